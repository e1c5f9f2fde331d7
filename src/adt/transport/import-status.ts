// The export and imports of a released request, from the transport log of the connected system.
import type { AdtClient } from "../client.ts";
import { describeMissingContent, tolerateSqlRefusal } from "../definitions/definition-queries.ts";
import { matchValue } from "../sql/conditions.ts";
import { selectAllRows } from "../sql/fallback.ts";
import type { Row } from "../sql/query.ts";
import { fromTable } from "../sql/tables.ts";
import { tolerateFailure } from "../tolerated-failures.ts";

const STEP_NAMES: Record<string, string> = { E: "export", "<": "forwarding", I: "import" };

function describeReturnCode(code: number): string {
  if (code >= 12) return "aborted";
  if (code >= 8) return "errors";
  return code > 0 ? "warnings" : "ok";
}

function formatStep({ TARSYSTEM, TRSTEP = "", RETCODE = "", TRTIME = "" }: Row) {
  const returnCode = /^\d+$/.test(RETCODE.trim()) ? Number(RETCODE) : undefined;
  return {
    system: TARSYSTEM,
    step: STEP_NAMES[TRSTEP] ?? TRSTEP,
    result: returnCode === undefined ? "unknown" : describeReturnCode(returnCode),
    returnCode,
    time: TRTIME.trim().replace(/^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)$/, "$1-$2-$3T$4:$5:$6Z"),
  };
}

/** A step such as the Dictionary activation is listed only if it did not end with return code 0. */
export async function readImportStatus(adt: AdtClient, number: string) {
  const table = fromTable("TPALOG", "TARSYSTEM TRSTEP RETCODE TRTIME", matchValue("TRKORR", number));
  const rows = await selectAllRows(adt, "TRTIME TRSTEP", table).catch(tolerateSqlRefusal).catch(tolerateFailure);
  if (!Array.isArray(rows)) return { note: describeMissingContent("import status", rows) };
  const steps = rows.filter(({ TRSTEP = "", RETCODE }) => TRSTEP in STEP_NAMES || Number(RETCODE) !== 0);
  return {
    steps: steps.map(formatStep),
    note: "This is the log of the connected system. An import that is not listed may be in the target system's log.",
  };
}
