import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseFunctionSignature, toAdtFunctionSource } from "../../src/abap/function-module.ts";
import { catchFailure, PROPERTY_OPTIONS } from "./support.ts";

const ruler = `*"${"-".repeat(70)}`;
const body = '* a comment\n  ev_text = iv_name.\n*" another\nENDFUNCTION.\n';
const buildSe37Source = (lines: string[], heading = '*"*"Local Interface:') =>
  ["FUNCTION z_greet.", ruler, heading, ...lines.map((line) => `*"  ${line}`), ruler, body].join("\n");
const stored =
  "* header\nFUNCTION z_greet\n  IMPORTING\n    iv_name TYPE string.\n  old.\nENDFUNCTION.\nFORM f. ENDFORM.\n";
const convertSource = (input: string, options = {}) =>
  toAdtFunctionSource(input, { name: "Z_GREET", stored, ...options });

Deno.test("an SE37 block in any language becomes the FUNCTION statement", () => {
  const block = [
    "IMPORTING",
    "   VALUE(IV_NAME) TYPE  STRING DEFAULT 'Mr. \"O''Neil\" '",
    "   VALUE(IV_YES) LIKE  SY-UCOMM DEFAULT 'Ja'(001)",
    "   REFERENCE(IO_LOG) TYPE REF TO",
    "       /ACME/CL_LOG",
    "       OPTIONAL",
    "   VALUE(OBJECT) LIKE  NAST STRUCTURE  NAST",
    "   REFERENCE(TYPE) DEFAULT -1",
    "EXPORTING",
    "   VALUE(EV_ANY)",
    "CHANGING",
    "   REFERENCE(CT_ROWS) TYPE  ANY TABLE",
    "TABLES",
    "    ET_LOG STRUCTURE  BAPIRET2 OPTIONAL",
    "    ET_ANY",
    "    EXCEPTIONS STRUCTURE  RSEXC",
    "RAISING",
    "    RESUMABLE(CX_A)",
    "    CX_B",
  ];
  const statement = `FUNCTION z_greet
  IMPORTING
    VALUE(IV_NAME) TYPE STRING DEFAULT 'Mr. "O''Neil" '
    VALUE(IV_YES) LIKE SY-UCOMM DEFAULT 'Ja'(001)
    IO_LOG TYPE REF TO /ACME/CL_LOG OPTIONAL
    VALUE(OBJECT) LIKE NAST
    REFERENCE(TYPE) TYPE ANY DEFAULT -1 ##ADT_PARAMETER_UNTYPED
  EXPORTING
    VALUE(EV_ANY) TYPE ANY ##ADT_PARAMETER_UNTYPED
  CHANGING
    CT_ROWS TYPE ANY TABLE
  TABLES
    ET_LOG LIKE BAPIRET2 OPTIONAL
    ET_ANY TYPE STANDARD TABLE ##ADT_PARAMETER_UNTYPED
    EXCEPTIONS LIKE RSEXC
  RAISING
    RESUMABLE(CX_A)
    CX_B.`;
  const headings = ['*"*"Lokale Schnittstelle:', '*"*"本地接口：', '*"*"로컬 인터페이스:', '*"*"Interfase local'];
  for (const heading of [...headings, '*" Local Interface:', '*"*"Update Function Module:\n*"\n*"*"Local Interface:']) {
    const input = buildSe37Source(block, heading);
    const converted = convertSource(input);
    assert.equal(converted.replace(/\n+/g, "\n"), `${statement}\n${body}`);
    assert.equal(converted.split("\n").length, input.split("\n").length, "the body keeps its line numbers");
    assert.equal(convertSource(converted), converted);
  }
});

Deno.test("a source without parameters keeps the stored signature, unless dropSignature is set", () => {
  for (const input of ["  new.", "  new.\nENDFUNCTION.\n"]) {
    assert.equal(convertSource(input), stored.replace("old", "new"));
  }
  const sourceWithoutSignature = `FUNCTION z_greet.\n${body}`;
  assert.equal(
    convertSource(sourceWithoutSignature),
    `FUNCTION z_greet\n  IMPORTING\n    iv_name TYPE string.\n${body}`,
  );
  assert.equal(convertSource(sourceWithoutSignature, { dropSignature: true }), sourceWithoutSignature);
  assert.equal(convertSource("  new.", { stored: undefined }), "FUNCTION Z_GREET.\n  new.\nENDFUNCTION.\n");
  assert.equal(convertSource(buildSe37Source([])).replace(/\n+/g, "\n"), convertSource(sourceWithoutSignature));
  assert.equal(
    convertSource(buildSe37Source([]), { dropSignature: true }).replace(/\n+/g, "\n"),
    sourceWithoutSignature,
  );
  assert.deepEqual(
    parseFunctionSignature(convertSource("x.", { stored: buildSe37Source(["EXCEPTIONS", "A"]) })).exceptions,
    ["A"],
  );
});

Deno.test("an SE37 block is parsed across empty lines and comments, and without its FUNCTION line", () => {
  const input = buildSe37Source(["EXCEPTIONS", "A\n\n* why", "B"]);
  for (const source of [input, input.replace("FUNCTION z_greet.\n", "")]) {
    assert.deepEqual(parseFunctionSignature(convertSource(source)).exceptions, ["A", "B"]);
    assert.match(convertSource(source), /\* why\n\* a comment/);
  }
  assert.match(convertSource(buildSe37Source([]).replace("* a comment", '*" a comment')), /\n\* " a comment\n/);
});

Deno.test("a source that cannot be converted losslessly is rejected", () => {
  const lines = [
    "not a parameter",
    "VALUE(A) TYPE",
    "VALUE(A) TYPE I DEFAULT 'open",
    "VALUE(A) TYPE I. WRITE x",
    "* x",
  ];
  for (const line of lines) {
    assert.ok(catchFailure(() => convertSource(buildSe37Source(["IMPORTING", line]))).message.endsWith(line), line);
  }
  assert.match(catchFailure(() => convertSource(buildSe37Source(["IMPORTIERT", "VALUE(A)"]))).message, /IMPORTIERT/);
  assert.match(catchFailure(() => convertSource("FUNCTION z_other.\nENDFUNCTION.")).message, /Z_OTHER/);
  assert.match(catchFailure(() => convertSource(`${stored}FUNCTION z_b.\nENDFUNCTION.`)).message, /Z_B/);
  const buildWithTwoSignatures = (inline: string) =>
    buildSe37Source(["IMPORTING", "REFERENCE(A) TYPE I"]).replace("z_greet", `z_greet ${inline}`);
  assert.match(
    catchFailure(() => convertSource(buildWithTwoSignatures("IMPORTING b TYPE i"))).message,
    /different signatures/,
  );
  assert.doesNotMatch(convertSource(buildWithTwoSignatures("IMPORTING a TYPE i")), /REFERENCE/);
});

Deno.test("the signature is parsed in the formats that SAP generates", () => {
  const empty =
    "FUNCTION z\n \" You can use the template 'functionModuleParameter' to add here the signature!\n.\nENDFUNCTION.";
  assert.deepEqual(Object.values(parseFunctionSignature(empty)).flat(), []);
  const signature = parseFunctionSignature(
    "function z importing a type i value(b) like t-f default 'x' exceptions e f\n.",
  );
  assert.deepEqual(signature.importing, [
    { name: "A", typing: "TYPE", type: "I" },
    { name: "B", byValue: true, typing: "LIKE", type: "T-F", default: "'x'" },
  ]);
  assert.deepEqual(signature.exceptions, ["E", "F"]);
});

Deno.test("any signature round-trips through the SE37 format", () => {
  const name = fc.constantFrom("A", "IV_B", "/N/C", "TYPE", "TABLES", "OPTIONAL", "DEFAULT", "TABLE", "VALUE");
  const typing = fc.constantFrom(
    {},
    { typing: "TYPE", type: "ANY" },
    { typing: "TYPE", type: "INDEX TABLE" },
    { typing: "LIKE", type: "MARA-MATNR" },
    { typing: "TYPE REF TO", type: "ZCL_A=>TY_B" },
  );
  const literal = fc.string().map((text) => ({ default: `'${text.replaceAll("'", "''")}'` }));
  const extra = fc.oneof(fc.constantFrom({}, { optional: true }, { default: "SY-DATUM" }), literal);
  const parameters = fc.array(
    fc.tuple(name, fc.constantFrom({}, { byValue: true }), typing, extra)
      .map(([name, ...rest]) => Object.assign({ name }, ...rest)),
    { maxLength: 3 },
  );
  const sections = { importing: parameters, exporting: parameters, changing: parameters };
  fc.assert(
    fc.property(fc.record(sections), fc.constantFrom("  ", '\n*"        '), (signature, separator) => {
      const lines = Object.entries(signature).flatMap(([section, entries]) => [
        section.toUpperCase(),
        ...entries.map((entry) =>
          [
            `${entry.byValue ? "VALUE" : "REFERENCE"}(${entry.name})`,
            entry.typing,
            entry.type,
            entry.default && `DEFAULT ${entry.default}`,
            entry.optional && "OPTIONAL",
          ].filter(Boolean).join(separator)
        ),
      ]);
      const converted = convertSource(buildSe37Source([...lines, "EXCEPTIONS", "FAILED"]));
      assert.deepEqual(parseFunctionSignature(converted), {
        ...signature,
        tables: [],
        exceptions: ["FAILED"],
        raising: [],
      });
      assert.ok(converted.endsWith(body));
    }),
    PROPERTY_OPTIONS,
  );
});
