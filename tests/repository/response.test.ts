import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseResponse } from "../../src/icf/response.ts";

const RETURN = { TYPE: "S", MESSAGE: "", TOTAL_ROWS: "1" };
const RETURN_XML = "<RETURN><TYPE>S</TYPE><MESSAGE/><TOTAL_ROWS>1</TOTAL_ROWS></RETURN>";
const wrapInAsXml = (values) =>
  '\uFEFF<?xml version="1.0" encoding="utf-16"?>\n<asx:abap xmlns:asx="http://www.sap.com/abapxml" version="1.0">' +
  `<asx:values>${values}</asx:values></asx:abap>`;

function serializeXml(name, value, rowName) {
  const tag = name.replaceAll("/", "_-");
  const content = typeof value === "string"
    ? value.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;")
    : Array.isArray(value)
    ? value.map((row) => serializeXml(rowName, row, rowName)).join("")
    : Object.entries(value).map(([field, fieldValue]) => serializeXml(field, fieldValue, rowName)).join("");
  return content ? `<${tag}>${content}</${tag}>` : `<${tag}/>`;
}

const text = fc.string({ unit: fc.constantFrom(..." 01a<>&'\"\n\t회码😀", "&amp;", "]]>", "true") });
const row = fc.record({
  NAME: text,
  "/ACME/FIELD": text,
  HEADER: fc.record({ ONLY: text }),
  SCREENS: fc.array(fc.record({ DNUM: text }), { maxLength: 3 }),
  LINES: fc.array(text, { maxLength: 3 }),
});
const rows = fc.array(row, { maxLength: 3 });
const TABLES = ["SCREENS", "LINES"];
const propertyOptions = { seed: 4, numRuns: 100, endOnFailure: true };

Deno.test("both dialects round-trip the rows for any row count and row element name", async () => {
  await fc.assert(
    fc.asyncProperty(rows, fc.constantFrom("item", "ZDEMO_S_ROW", "/ACME/ROW"), async (RESULT, rowName) => {
      const expected = JSON.parse(JSON.stringify({ RETURN, RESULT }));
      assert.deepEqual(
        await parseResponse(wrapInAsXml(RETURN_XML + serializeXml("RESULT", RESULT, rowName)), TABLES),
        expected,
      );
      assert.deepEqual(await parseResponse(`\uFEFF${JSON.stringify(expected)}`, TABLES), expected);
    }),
    propertyOptions,
  );
});

Deno.test("a truncated response is never parsed as a shorter one", async () => {
  await fc.assert(
    fc.asyncProperty(rows, fc.nat(), async (RESULT, truncationIndex) => {
      for (
        const body of [
          wrapInAsXml(RETURN_XML + serializeXml("RESULT", RESULT, "item")),
          JSON.stringify({ RETURN, RESULT }),
        ]
      ) {
        assert.equal(await parseResponse(body.slice(0, truncationIndex % (body.length - 1)), TABLES), undefined);
      }
    }),
    propertyOptions,
  );
});

Deno.test("fields missing from the catalog and encoding defects are parsed; other bodies are rejected", async () => {
  const cases = [
    [wrapInAsXml(`${RETURN_XML}<X><item>a</item></X>`), ["a"]],
    [wrapInAsXml(`${RETURN_XML}<X><ROW><A>1</A></ROW><ROW><A>2</A></ROW></X>`), [{ A: "1" }, { A: "2" }]],
    [wrapInAsXml(`${RETURN_XML}<X>\n <A>  0100</A>\n <B/>\n</X>`), { A: "  0100", B: "" }],
    [wrapInAsXml(`${RETURN_XML}<X>a\fb\x01</X>`), "ab"],
    [wrapInAsXml(`<OUTPUT>${RETURN_XML}<X>a</X></OUTPUT>`), "a"],
    ['{"RETURN":{},"X":"a\fb"}', "ab"],
    ['{"RETURN":{},"X":[12345678901234567890.10,true,false,null]}', ["12345678901234567890.10", "X", "", ""]],
    ['{"RETURN":{},"X":[-12,{"A":true},false,null]}', ["-12", { A: "X" }, "", ""]],
  ];
  for (const [body, expected] of cases) assert.deepEqual((await parseResponse(body, [])).X, expected);
  for (const body of ["{}", "[]", "<a/>", wrapInAsXml(""), "Service down"]) {
    assert.equal(await parseResponse(body, []), undefined);
  }
});
