// Drives the executable with a real MCP client, against its built-in simulator.
import assert from "node:assert/strict";
// @ts-types="@modelcontextprotocol/sdk/client/index"
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
// @ts-types="@modelcontextprotocol/sdk/client/stdio"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { BINARY } from "./binary.ts";

interface Result {
  objects: { objectUri: string; description: string; package: string }[];
  errors: { objectUri: string; line: number; text: string }[];
  options: { transport?: string; label: string; description: string }[];
  changes: { objectUri: string; diff: string }[];
  findings: { test: string; text: string }[];
  stops: { line: number; source: string; variables: Record<string, unknown> }[];
  message: string;
  diff: string;
  /** The text after the JSON line, if the result contains source code. */
  source: string;
  [field: string]: unknown;
}

const client = new Client({ name: "demo", version: "1" });
await client.connect(new StdioClientTransport({ command: BINARY, args: ["--demo"], env: { ABAP_MCP_LANG: "en" } }));

async function runStep(
  title: string,
  name: string,
  args: Record<string, unknown>,
  { fails = false } = {},
): Promise<Result> {
  console.log(`\n${title}\n  > ${name}`);
  const { content, isError } = await client.callTool({ name, arguments: args });
  const [jsonLine = "", ...source] = (content as { text: string }[])[0]!.text.split("\n");
  assert.equal(isError, fails, jsonLine);
  return { ...JSON.parse(jsonLine), source: source.join("\n") };
}

const printIndented = (...texts: string[]) => console.log(texts.join("\n").replace(/^/gm, "    "));
const formatFields = (result: Result, ...names: string[]) =>
  names.map((name) => `${name}: ${JSON.stringify(result[name])}`).join(", ");
const formatErrors = ({ errors }: Result) =>
  errors.map(({ objectUri, line, text }) => `${objectUri}, line ${line}: ${text}`);
const formatDiffs = ({ changes }: Result) =>
  changes.flatMap(({ objectUri, diff }) => [objectUri, ...diff.split("\n").filter((line) => /^[-+]/.test(line))]);
const createEdit = (oldString: string, newString: string) => ({ oldString, newString });

const { objects: [invoice] } = await runStep("1. Find the class", "adt_search_objects", { query: "ZCL_INVOICE" });
const { objectUri } = invoice!;
printIndented(`${objectUri}: ${invoice!.description}, package ${invoice!.package}`);

printIndented((await runStep("2. Read one method", "adt_read_source", { objectUri, method: "calculate_tax" })).source);

const typo = { objectUri, method: "calculate_tax", edits: [createEdit("c_tax_percent", "c_tax_procent")] };
const question = await runStep("3. Edit it. The package is transportable, so the server asks", "adt_edit_source", typo);
const { transport, description } = question.options.find((option) => option.transport)!;
printIndented(question.message, `Answer: ${transport} (${description})`);

const syntaxFailure = await runStep("4. The edit has a typo, and SAP's check stops the save", "adt_edit_source", {
  ...typo,
  transport,
}, { fails: true });
printIndented(...formatErrors(syntaxFailure), formatFields(syntaxFailure, "written"));

const added = await runStep(
  "5. Add a method, activate it in the transport, and run the unit tests",
  "adt_edit_source",
  {
    objectUri,
    transport,
    verify: ["unit"],
    edits: [
      createEdit(
        "    METHODS post\n",
        "    METHODS count_items\n      RETURNING VALUE(rv_count) TYPE i.\n\n    METHODS post\n",
      ),
      createEdit(
        "  METHOD post.\n",
        "  METHOD count_items.\n    rv_count = lines( mt_items ).\n  ENDMETHOD.\n\n  METHOD post.\n",
      ),
    ],
  },
);
printIndented(added.diff, "", formatFields(added, "written", "activated", "transport", "verified"));

const createRenameChange = (address: string, ...fragments: string[]) => ({
  objectUri: address,
  edits: fragments.map((fragment) => createEdit(fragment, fragment.replace("get_total", "gross_total"))),
});
const changes = [
  createRenameChange("ZIF_INVOICE", "METHODS get_total"),
  createRenameChange(objectUri, "METHOD zif_invoice~get_total", "= zif_invoice~get_total"),
  createRenameChange(`${objectUri}/includes/testclasses`, "get_total"),
];
const incompleteRename = await runStep(
  "6. Rename an interface method, forgetting the test. The change set fails its check and is rolled back",
  "adt_apply_changes",
  { changes: changes.slice(0, 2), transport },
  { fails: true },
);
printIndented(...formatErrors(incompleteRename), formatFields(incompleteRename, "rolledBack"));

const completeRename = await runStep("7. The complete rename is activated as one change set", "adt_apply_changes", {
  changes,
  transport,
});
printIndented(...formatDiffs(completeRename), "", formatFields(completeRename, "activated", "changeId"));

const undone = await runStep("8. Undo it", "adt_undo", {});
printIndented(...formatDiffs(undone), "", formatFields(undone, "activated", "undone"));

const discount = {
  objectUri: "ZCL_DISCOUNT",
  test: "gives_ten_percent",
  source: `CLASS zcl_discount DEFINITION PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS apply IMPORTING iv_amount TYPE i iv_percent TYPE i RETURNING VALUE(rv_amount) TYPE i.
ENDCLASS.
CLASS zcl_discount IMPLEMENTATION.
  METHOD apply.
    DATA(lv_discount) = iv_percent DIV 100 * iv_amount.
    rv_amount = iv_amount - lv_discount.
  ENDMETHOD.
ENDCLASS.`,
  testclasses: `CLASS ltc_discount DEFINITION FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS gives_ten_percent FOR TESTING.
ENDCLASS.
CLASS ltc_discount IMPLEMENTATION.
  METHOD gives_ten_percent.
    cl_abap_unit_assert=>assert_equals( act = zcl_discount=>apply( iv_amount = 250 iv_percent = 10 ) exp = 225 ).
  ENDMETHOD.
ENDCLASS.`,
};
const created = await runStep("9. Create a class with a test", "adt_apply_changes", {
  changes: [
    {
      objectType: "CLAS",
      name: discount.objectUri,
      description: "Discounts",
      package: "$TMP",
      source: discount.source,
    },
    { objectUri: `CLAS ${discount.objectUri} testclasses`, source: discount.testclasses },
  ],
});
printIndented(formatFields(created, "activated"));

const failedRun = await runStep("10. The test fails on a computed value", "adt_run_unit_tests", {
  objectUri: discount.objectUri,
});
assert.equal(failedRun.failed, 1);
printIndented(...failedRun.findings.flatMap(({ test, text }) => [test, text]));

const { stops: [stop] } = await runStep("11. One debug call shows why: the discount is 0", "adt_debug", {
  objectUri: discount.objectUri,
  test: discount.test,
  breakpoints: [{ line: 8 }],
});
assert.equal(stop!.variables.LV_DISCOUNT, "0");
printIndented(`line ${stop!.line}: ${stop!.source}`, JSON.stringify(stop!.variables));

const fixed = await runStep("12. Multiply before dividing", "adt_edit_source", {
  objectUri: discount.objectUri,
  edits: [createEdit("iv_percent DIV 100 * iv_amount", "iv_amount * iv_percent / 100")],
});
printIndented(fixed.diff);

const passedRun = await runStep("13. The test passes, with coverage", "adt_run_unit_tests", {
  objectUri: discount.objectUri,
  coverage: true,
});
assert.equal(passedRun.passed, true);
printIndented(formatFields(passedRun, "passed", "coverage"));

await client.close();
