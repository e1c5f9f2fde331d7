import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { getDirectoryType, objectTypes } from "../../src/adt/objects/object-types.ts";
import { directoryOnlyTypes } from "../../src/adt/objects/types/directory-only.ts";
import { startFixture } from "../support/fixture.ts";

/** Paths below src/ that may name a type, each with its reason. */
const ALLOWED_PATHS = {
  "adt/objects/types/": "the type table",
  "sim/": "the simulator has its own table",
  "tools/repository/": "each ICF method is about fixed types, and selects their values from SAP's tables",
  "icf/methods.ts": "the parameters and examples of those methods",
  "adt/objects/attachments.ts": "PROG is a column name",
  "adt/definitions/": "each reader belongs to one row, which imports it",
  "adt/sql/conditions.ts": "PROG is a column name",
  "adt/sql/fallback.ts": "probes SQL access with the package $TMP, and the table imports the SQL layer",
  "adt/search/package-tree.ts": "requests the nodes of a package, and the table imports it",
  "adt/search/search.ts": "corrects a defect of SAP's search for two types, and the table imports it",
  "selftest/": "creates sample objects of fixed types",
  "tools/functions/": "these tools are about function modules",
  "tools/inspect/run-class.ts": "runs classes only",
};

Deno.test("no file outside the type table has a type literal or compares with a row", () => {
  const names = [...objectTypes, ...directoryOnlyTypes].map(({ id }) => getDirectoryType(id))
    // TYPE is also an ABAP keyword.
    .filter((name) => name !== "TYPE").concat("FUNC", "INCL", "STRU").join("|");
  const patterns = [
    // A string or regular expression that starts with a type name, unless it is a list of examples.
    new RegExp(`(["'\`]|/\\^\\(?)(${names})(["'\`/|]| \\$\\{| \\()`),
    new RegExp(`(^|[{,]) *(${names}):`),
    /\btype [!=]== (abap[A-Z]\w+|function[A-Z]\w+|groupInclude|program|include|domain|dataElement|table)\b(?!\.)/,
  ];
  const root = new URL("../../src/", import.meta.url);
  const paths = readdirSync(root, { recursive: true }).map((path) => path.replaceAll("\\", "/"))
    .filter((path) => path.endsWith(".ts"));
  const violations = paths.flatMap((path) =>
    readFileSync(new URL(path, root), "utf8").split("\n")
      .filter((line) => !/^\s*(\/\/|\/?\*)/.test(line) && patterns.some((pattern) => pattern.test(line)))
      .map((line) => `${path}: ${line.trim()}`)
  );
  const allowedPaths = Object.keys(ALLOWED_PATHS);
  assert.deepEqual(violations.filter((line) => !allowedPaths.some((path) => line.startsWith(path))), []);
});

Deno.test("the names that a DDL source defines pass the name guard", async () => {
  await using fixture = await startFixture();
  const createSource = (annotation, name = "ZVIEW") =>
    `${annotation}\ndefine view ${name} as select from zinvoice { key invoice_id }`;
  const creation = { objectType: "DDLS", name: "ZVIEW", description: "View", package: "$TMP" };
  for (
    const source of [
      createSource("@AbapCatalog.sqlViewName: 'SAPVIEW'"),
      createSource("@AbapCatalog: { sqlviewname /* comment */ : 'sapview' }"),
      createSource("@AbapCatalog.sqlViewAppendName: 'SAPVIEW'"),
      createSource("@AbapCatalog.sqlViewName: 'ZSQLVIEW'", "SapView"),
    ]
  ) {
    assert.match(
      (await fixture.expectFailure("refused", "adt_create_object", { ...creation, source })).message,
      /defines SAPVIEW/,
    );
  }
  assert.deepEqual(fixture.listWriteRequests(), []);

  const source = createSource("// sqlViewName: 'SAPVIEW'\n@AbapCatalog.sqlViewName: 'ZSQLVIEW'");
  await fixture.expectSuccess("adt_create_object", { ...creation, source });
  fixture.sap.clearRequests();
  const edits = [{ oldString: "ZSQLVIEW", newString: "SAPVIEW" }];
  await fixture.expectFailure("refused", "adt_edit_source", { objectUri: "DDLS ZVIEW", edits, activate: false });
  assert.deepEqual(fixture.listWriteRequests(), []);
});

for (const release of ["740", "750"]) {
  Deno.test(`${release} without lock support reports a missing service instead of the lock extension`, async () => {
    await using fixture = await startFixture({ sim: { release }, settings: { ABAP_MCP_SYSTEM_ROLE: "dev" } });
    const common = { name: "ZNEW", description: "New", package: "$TMP" };
    const calls = {
      adt_create_domain: { dataType: "CHAR", length: 4 },
      adt_create_object: { objectType: "TABL", source: "define table znew { key id : abap.int4 not null; }" },
    };
    for (const [tool, args] of Object.entries(calls)) {
      const { message, next } = await fixture.expectFailure("unsupported", tool, { ...common, ...args });
      assert.match(message, /offers no (domain|table) service/);
      assert.doesNotMatch(next, /abapfs_extensions/);
    }
    assert.deepEqual(fixture.listWriteRequests(), []);
  });
}
