// Every intended difference from the released build. A released client notices each, so it needs a changelog entry.
import assert from "node:assert/strict";

/** `path` matches the start of a line of the failure output: snapshot, case name, field path. */
const intendedDifferences: { path: RegExp; reason: string }[] = [
  { path: /^writes: adt_apply_changes\.json\.changes/, reason: "An object in `created` has no row in `changes`" },
  {
    path: /^reads: adt_read_source, (lines|method)\.json\.revision/,
    reason: "The revision of a partial read has its line range",
  },
  {
    path: /^reads: adt_read_source, TTYP \w+\.(body|json\.(revision|lines|totalLines))/,
    reason: "The definition has the further keys `keyAlias` and `secondaryKeys`",
  },
  { path: /^tools: adt_run_unit_tests\.annotations\.readOnlyHint/, reason: "A test can change data" },
  { path: /^reads: adt_get_dumps, id\.json\.whatHappened/, reason: "SAP's prose can contain business data" },
  { path: /^reads: adt_read_source, context\.body/, reason: "The context has only the members that the text uses" },
  {
    path: /^writes: adt_edit_source, verify\.json\.atc\.findings\.2/,
    reason: "The simulator's ATC, which is abaplint, does not expect a check of sy-subrc after INSERT FROM TABLE",
  },
];

/** `incompatibilities` are from `findIncompatibilities`. */
export function assertOnlyIntendedDifferences(snapshotName, incompatibilities) {
  const format = (value) => JSON.stringify(value)?.slice(0, 250) ?? "absent";
  const lines = incompatibilities.map((found) => ({ ...found, path: `${snapshotName}: ${found.path}` }))
    .filter((found) => !intendedDifferences.some(({ path }) => path.test(found.path)))
    .map(({ path, released, current }) => `${path}: released ${format(released)}, current ${format(current)}`);
  assert(lines.length === 0, `Incompatible, and not in tests/compatibility/differences.ts:\n${lines.join("\n")}`);
}
