import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { createDataElementSpec, createTableSpec } from "../../src/sim/mod.ts";
import { getXmlValues, testWithSimulator } from "./raw-client.ts";

async function postToIcf(sap, path, body, password = "demo") {
  const headers = { authorization: `Basic ${btoa(`DEVELOPER:${password}`)}`, "content-type": "application/json" };
  const response = await fetch(`${sap.url}/sap/bc/${path}`, { method: "POST", headers, body: JSON.stringify(body) });
  const bytes = Buffer.from(await response.arrayBuffer());
  return { status: response.status, type: response.headers.get("content-type"), bytes, body: bytes.toString() };
}

const callJsonMethod = async (sap, method, input) =>
  JSON.parse((await postToIcf(sap, `ZMP_ICF/${method}`, input)).body);
const callXmlMethod = (sap, method, INPUT) => postToIcf(sap, `ZAA_ICF/${method}`, { INPUT });

/** Returns the values of every field `name`, at any depth of `value`. */
function collectFieldValues(value, name) {
  return Object.entries(value).flatMap(([key, inner]) =>
    typeof inner === "object" ? collectFieldValues(inner, name) : key === name ? [String(inner)] : []
  );
}

const documented = [
  ["GET_PACKAGE_LIST", { IV_PATTERN: "z*", IV_UNKNOWN: 1 }, "TEXT", ["Invoicing"]],
  ["GET_OBJECT_LIST_BY_PACKAGE", { IV_PACKAGE: "ZDEMO", IV_OBJECT_TYPE: "CLAS" }, "OBJ_NAME", [
    "ZCL_INVOICE",
    "ZCX_INVOICE",
  ]],
  ["GET_PROGRAM_LIST", { IV_PACKAGE: "ZDEMO", IV_DATE_TO: "2026-01-15" }, "UDAT", ["2026-01-15", "2026-01-15"]],
  ["GET_FIELD_LIST_BY_TEXT", { IV_TEXT: "Invoice number" }, "TABNAME", ["ZINVOICE", "ZINVOICE_ITEM"]],
  ["GET_PROGRAM_SOURCE", { IV_PROGRAM: "ZINVOICE_REPORT", IV_WITH_INCLUDES: "X" }, "NAME", [
    "ZINVOICE_REPORT",
    "ZINVOICE_REPORT_FORMS",
  ]],
  ["GET_FUNCTION_DETAIL", { IV_FUNCTION: "Z_INVOICE_DUE_DATE" }, "PARAMTYPE", ["I", "I", "E", "X"]],
  ["GET_VERSION_SOURCE", { IV_OBJECT_NAME: "RSPARAM", IV_VERSION: 0 }, "VERSNO", ["00000"]],
  ["GET_TCODE_INFO", { IV_TCODE: "ZINVOICES" }, "PGMNA", ["ZINVOICE_REPORT"]],
  ["GET_OBJECT_TYPE", { IV_OBJECT_NAME: "RFC_PING" }, "DEVCLASS", ["BASIS"]],
];
const inferred = [
  ["GET_TABLE_LIST", { IV_PATTERN: "ZINVOICE_*" }, "TEXT", ["Invoice items"]],
  ["GET_TABLE_DETAIL", { IV_TABLE: "SBOOK" }, "INDEXNAME", ["ORD", "ORD"]],
  ["GET_DATA_ELEMENT_DETAIL", { IV_NAME: "ZINVOICE_STATUS" }, "TEXT", ["Invoice status", "Open", "Paid", "Cancelled"]],
  ["GET_FUNCTION_LIST", { IV_GROUP: "SRFC" }, "FMODE", ["R"]],
  ["GET_VERSION_LIST", { IV_OBJECT_NAME: "RSPARAM", IV_OBJECT_TYPE: "PROG" }, "ZEIT", ["09:30:00"]],
  ["GET_CLASS_DETAIL", { IV_CLASS: "ZCX_INVOICE" }, "CMPNAME", ["CONSTRUCTOR", "REASON"]],
  ["GET_TRANSPORT_LIST", { IV_USER: "DEVELOPER" }, "TEXT", ["Invoicing: next changes"]],
  ["GET_WHERE_USED_LIST", { IV_OBJECT_NAME: "ZCL_INVOICE", IV_OBJECT_TYPE: "CLAS" }, "INCLUDE", [
    "ZINVOICE_REPORT_FORMS",
  ]],
];

testWithSimulator("all 17 methods respond in both dialects while SQL and ADT are disabled", async (sap, client) => {
  for (const [method, input, name, expected] of [...documented, ...inferred]) {
    const response = await callJsonMethod(sap, method, input);
    assert.deepEqual([response.RETURN.TYPE, response.RESULT.length > 0, collectFieldValues(response, name)], [
      "S",
      true,
      expected,
    ], method);
    assert.deepEqual(getXmlValues((await callXmlMethod(sap, method, input)).body, name), expected, method);
  }
  assert.equal((await client.get("compatibility/graph")).status, 403);
  assert.equal((await postToIcf(sap, "ZMP_ICF/GET_PACKAGE_LIST", {}, "wrong")).status, 401);
}, { sql: false, joins: false, adtAllowed: false });

testWithSimulator(
  "a legacy service has only the documented methods and returns an empty body for no matches",
  async (sap) => {
    for (const [method, input] of documented) {
      assert.equal(
        (await callXmlMethod(sap, method, input)).status,
        200,
        method,
      );
    }
    for (const [method, input] of inferred) assert.equal((await callXmlMethod(sap, method, input)).status, 404, method);
    assert.equal((await callXmlMethod(sap, "GET_FIELD_LIST_BY_TEXT", { IV_TEXT: "nothing" })).bytes.length, 0);
  },
  { icfMethods: "documented", icfOldDefects: true },
);

testWithSimulator("unknown objects and missing filters are reported in RETURN", async (sap) => {
  const names = ["PROGRAM", "FUNCTION", "TCODE", "OBJECT_NAME", "TABLE", "NAME", "CLASS", "TRKORR"];
  const unknown = { ...Object.fromEntries(names.map((name) => [`IV_${name}`, "ZNONE"])), IV_VERSION: 1 };
  for (const [method] of [...documented, ...inferred].filter(([name]) => name !== "GET_PACKAGE_LIST")) {
    assert.equal((await callJsonMethod(sap, method, unknown)).RETURN.TYPE, "E", method);
  }
  const unwrapped = await postToIcf(sap, "ZAA_ICF/GET_PROGRAM_LIST", { IV_PACKAGE: "ZDEMO" });
  assert.match(unwrapped.body, /<TYPE>S<.*IV_PACKAGE.*<RESULT\/>/);
  assert.deepEqual((await callJsonMethod(sap, "GET_PROGRAM_LIST", { IV_PACKAGE: "ZNONE" })).RESULT, []);
});

testWithSimulator("asXML has the service's encoding defects", async (sap) => {
  sap.add({
    type: "PROG",
    name: "ZFEED",
    source: 'REPORT zfeed.\n\f  " 회사 <&>',
    attributes: { "screen.0100": "Start" },
  });
  const { type, bytes, body } = await callXmlMethod(sap, "GET_PROGRAM_SOURCE", {
    IV_PROGRAM: "ZFEED",
    IV_WITH_SCREENS: "X",
  });
  assert.deepEqual([type, bytes.subarray(0, 3).toString("hex")], ["text/html; charset=utf-8", "efbbbf"]);
  const parts = [
    'encoding="utf-16"',
    "\n\f  &quot; 회사 &lt;&amp;&gt;",
    "<INCLUDES/><SCREENS><ZAA_S_SCREENS><DNUM>0100<",
  ];
  for (const part of parts) assert.ok(body.includes(part), part);
});

testWithSimulator("a function module's source is returned in the format of its include", async (sap) => {
  const response = await callJsonMethod(sap, "GET_FUNCTION_DETAIL", { IV_FUNCTION: "Z_INVOICE_DUE_DATE" });
  assert.match(response.RETURN.MESSAGE, /LZINVOICE_UTILU01/);
  assert.match(
    response.FUNC_SOURCE,
    /^FUNCTION Z_INVOICE_DUE_DATE\.\r\n\*"[^]*\*" +VALUE\(IV_DAYS\) TYPE I DEFAULT 30\r\n/,
  );
}, { icfDetails: "topLevel" });

testWithSimulator("a search term is matched literally", async (sap) => {
  sap.add({ ...createDataElementSpec("ZRATE", "회사's 5%_", "WAERS"), masterLanguage: "KO" });
  sap.add(createDataElementSpec("ZOTHER", "회사's 50x", "WAERS"));
  sap.add(createTableSpec("ZRATES", "Rates", "key rate : zrate;"));
  const { RESULT } = await callJsonMethod(sap, "GET_FIELD_LIST_BY_TEXT", { IV_TEXT: "회사's 5%_" });
  assert.deepEqual(RESULT.map(({ USED_TABLES }) => USED_TABLES), [[{ TABNAME: "ZRATES", FIELDNAME: "RATE" }]]);
});

testWithSimulator("a request is listed with the objects of its tasks", async (sap) => {
  const { number } = sap.addTransport({ owner: "COLLEAGUE", text: "Fix", objects: ["ZCL_INVOICE"] });
  assert.deepEqual(
    collectFieldValues(await callJsonMethod(sap, "GET_TRANSPORT_LIST", { IV_TRKORR: number }), "OBJ_NAME"),
    ["ZCL_INVOICE"],
  );
});

testWithSimulator("a list is truncated at IV_MAX_ROWS or 50,000 rows, with type W and TOTAL_ROWS", async (sap) => {
  for (const [IV_MAX_ROWS, expectedRowCount] of [[2, 2], [undefined, 50000]]) {
    const { RETURN, RESULT } = await callJsonMethod(sap, "GET_TABLE_LIST", { IV_PACKAGE: "ZFILL", IV_MAX_ROWS });
    assert.deepEqual([RETURN.TYPE, RETURN.TOTAL_ROWS, RESULT.length], ["W", 50001, expectedRowCount]);
    assert.match(RETURN.MESSAGE, /\(전체 50001건\)/);
  }
  assert.ok((await callXmlMethod(sap, "GET_TABLE_LIST", { IV_PATTERN: "*" })).bytes.length > 10e6);
  assert.ok((await postToIcf(sap, "ZMP_ICF/GET_TABLE_LIST", { IV_PATTERN: "*" })).bytes.length > 9e6);
}, { fillerTables: 50001 });
