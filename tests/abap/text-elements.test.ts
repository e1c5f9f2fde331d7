import assert from "node:assert/strict";
import { mergeTextElements, parseTextElements } from "../../src/abap/text-elements.ts";
import { areRecordingsMissing, readRecording } from "../support/recordings.ts";
import { catchFailure } from "./support.ts";

Deno.test("symbols are merged, each with a sufficient maxLength", () => {
  const stored =
    "@MaxLength:9\r\n001=a=b  \r\n\r\n01 =odd\r\n\r\n@MaxLength:3\r\n002=two\r\n\r\n@MaxLength:5\r\n003=gone\r\n";
  const changes = [{ key: "002", text: "longer" }, { key: "003", remove: true }, {
    key: "t01",
    text: "发票",
    maxLength: 20,
  }];
  assert.equal(
    mergeTextElements("symbols", stored, changes),
    "@MaxLength:9\n001=a=b  \n\n@MaxLength:3\n01 =odd\n\n@MaxLength:6\n002=longer\n\n@MaxLength:20\nT01=发票",
  );
  assert.equal(mergeTextElements("symbols", "@MaxLength:9\n001=a", [{ key: "001", text: "b" }]), "@MaxLength:9\n001=b");
});

Deno.test("a new selection text removes the dictionary reference of its own entry only", () => {
  const stored = "@DDICReference\nP_A     =Plant\n\n@DDICReference\nP_B     =Material\n\nP_C     =?...";
  assert.deepEqual(parseTextElements("selections", stored).slice(1), [
    { key: "P_B", text: "Material", fromDictionary: true },
    { key: "P_C", text: "" },
  ]);
  assert.equal(
    mergeTextElements("selections", stored, [{ key: "p_a", text: "Site" }, { key: "s_d", text: "Date" }]),
    "P_A     =Site\n\n@DDICReference\nP_B     =Material\n\nP_C     =?...\n\nS_D     =Date",
  );
});

Deno.test("merged headings always contain all five keys", () => {
  assert.equal(
    mergeTextElements("headings", "listHeader=x", [{ key: "COLUMNHEADER_2", text: " b" }, {
      key: "listHeader",
      remove: true,
    }]),
    "listHeader=\n\ncolumnHeader_1=\ncolumnHeader_2= b\ncolumnHeader_3=\ncolumnHeader_4=",
  );
});

Deno.test("entries that SAP would reject or misparse fail validation", () => {
  const cases = [
    ["symbols", [{ key: "1", text: "a" }], /exactly 3/],
    ["symbols", [{ key: "001", text: "a\n002=b" }], /line break/],
    ["symbols", [{ key: "001", text: "a".repeat(133) }], /132/],
    ["symbols", [{ key: "001", text: "a", maxLength: 133 }], /maxLength/],
    ["symbols", [{ key: "001" }], /no text/],
    ["symbols", [{ key: "a01", text: "a" }, { key: "A01", text: "b" }], /twice/],
    ["selections", [{ key: "P_TOO_LONG", text: "a" }], /at most 8/],
    ["selections", [{ key: "P_A", text: "a".repeat(31) }], /30/],
    ["headings", [{ key: "title", text: "a" }], /listHeader/],
    ["headings", [{ key: "listHeader", text: "a".repeat(71) }], /70/],
  ] as const;
  for (const [category, changes, expectedMessage] of cases) {
    assert.match(catchFailure(() => mergeTextElements(category, "", changes)).message, expectedMessage);
  }
  assert.equal(catchFailure(() => mergeTextElements("symbols", "<html>", [])).kind, "unreadable");
});

Deno.test("recorded text elements round-trip unchanged", { ignore: areRecordingsMissing }, () => {
  const cases = [
    ["symbols", "symbols", { key: "001", text: "Hello from issue 182", maxLength: 30 }],
    ["selections", "selections-padded-key", { key: "P_X", text: "Parameter X" }],
    ["headings", "headings-empty", { key: "listHeader", text: "" }],
  ] as const;
  for (const [category, file, expectedFirst] of cases) {
    const body = readRecording(`textelements-${file}.txt`);
    assert.deepEqual(parseTextElements(category, body)[0], expectedFirst);
    assert.equal(mergeTextElements(category, body, []), body.replaceAll("\r", ""));
  }
});
