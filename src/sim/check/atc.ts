// The checks of the ABAP Test Cockpit, each emulated by an abaplint rule.
import type { AtcFinding } from "../state/atc.ts";
import { getActiveRevision, type RepositoryObject } from "../state/objects.ts";
import type { System } from "../state/system.ts";
import { runLint } from "./abaplint.ts";
import { getCompilationUnitFiles, getDependencyFiles } from "./lint-files.ts";

const CRITICAL = "Critical Statements";
const EXTENDED_CHECK = "Extended Program Check (SLIN)";

/** By abaplint rule: priority, title of the check, and the rule's settings. */
const checks: Record<string, [number, string, object?]> = {
  parser_error: [1, "Syntax Check"],
  dangerous_statement: [1, CRITICAL],
  avoid_use: [1, CRITICAL, { break: true }],
  db_operation_in_loop: [2, "Search DB Operations in Loops"],
  select_performance: [2, "Search problematic SELECT * statements"],
  unreachable_code: [2, EXTENDED_CHECK],
  check_subrc: [3, "SY-SUBRC Handling"],
  obsolete_statement: [3, EXTENDED_CHECK, { move: true, compute: true, refresh: true, occurs: true, ranges: true }],
  unused_variables: [3, EXTENDED_CHECK],
};

const rules = Object.fromEntries(Object.entries(checks).map(([rule, [, , settings = true]]) => [rule, settings]));

/** Checks the active version. The findings of a program or function group cover its includes too. */
export async function runAtcChecks(system: System, object: RepositoryObject): Promise<AtcFinding[]> {
  if (!getActiveRevision(object)) return [];
  const check = { system, object, view: getActiveRevision };
  const files = getCompilationUnitFiles(check);
  const issues = await runLint({
    release: system.release,
    rules,
    files,
    dependencies: getDependencyFiles(check, files),
  });
  return issues.flatMap(({ file, rule, message, start: { line } }) => {
    const origin = files.find(({ name }) => name === file)?.origin;
    const [priority, checkTitle] = checks[rule] ?? [1, "Syntax Check"];
    if (!origin || (object.group && origin.object !== object)) return [];
    // A module's parameters reach abaplint as variables, and an include's variables may be used outside it.
    if (rule === "unused_variables" && ["FUNC", "INCL", "FINC"].includes(origin.object.kind.code)) return [];
    return { ...origin, line, priority, checkTitle, messageId: rule.toUpperCase(), messageTitle: message };
  });
}
