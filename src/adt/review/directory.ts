// Reads packages and transport entries for many names at once, so that only a few objects need requests of their own.
import { splitIntoBatches } from "../../base/collections.ts";
import { awaitAllResults } from "../../base/promises.ts";
import type { AdtClient } from "../client.ts";
import { LOCAL_COMPONENTS } from "../objects/types/packages.ts";
import { matchAnyValue } from "../sql/conditions.ts";
import { selectWithFallback } from "../sql/fallback.ts";
import { type QueryTable, type Row, SqlUnavailableError } from "../sql/query.ts";
import { fromObjectDirectory, fromTable, toLeftJoin } from "../sql/tables.ts";
import { assertTolerable } from "../tolerated-failures.ts";
import type { TransportRequest } from "../transport/request.ts";

const NAMES_PER_STATEMENT = 200;
/** Workbench requests, and their correction and repair tasks. */
const WORKBENCH_FUNCTIONS = ["K", "S", "R"];
const OPEN_STATUSES = ["D", "L"];

export interface Directory {
  /** Whether an object of this name is local, or has an entry in another open request. */
  isCandidate(name: string): boolean;
  /** Whether the object comes from another system, or another released request has an entry for it. */
  wasDelivered(directoryType: string, name: string): boolean;
}

async function selectByNames(adt: AdtClient, names: string[], getTables: (batch: string[]) => QueryTable[]) {
  const results = await awaitAllResults(
    splitIntoBatches(names, NAMES_PER_STATEMENT).map((batch) =>
      selectWithFallback(adt, { tables: getTables(batch), distinct: true })
    ),
  );
  if (results.some(({ isComplete }) => !isComplete)) throw new SqlUnavailableError("SAP truncated the result");
  return Map.groupBy(results.flatMap(({ rows }) => rows), (row) => row.OBJ_NAME);
}

const isLocalRow = ({ KORRFLAG, DLVUNIT = "" }: Row) => KORRFLAG !== "X" || LOCAL_COMPONENTS.includes(DLVUNIT);

/** Undefined if SAP does not run the queries. */
export async function readDirectory(
  adt: AdtClient,
  request: TransportRequest,
  names: string[],
): Promise<Directory | undefined> {
  const [objectRows, entryRows] = await awaitAllResults([
    selectByNames(adt, names, (batch) => [
      fromObjectDirectory(undefined, "OBJECT OBJ_NAME SRCSYSTEM DEVCLASS", matchAnyValue("OBJ_NAME", batch)),
      toLeftJoin(fromTable("TDEVC", "DEVCLASS KORRFLAG DLVUNIT")),
    ]),
    selectByNames(adt, names, (batch) => [
      fromTable("E071", "TRKORR PGMID OBJECT OBJ_NAME", matchAnyValue("OBJ_NAME", batch)),
      fromTable("E070", "TRKORR STRKORR TRSTATUS", matchAnyValue("TRFUNCTION", WORKBENCH_FUNCTIONS)),
    ]),
  ]).catch((error) => {
    if (!(error instanceof SqlUnavailableError)) assertTolerable(error, "logon");
    return [];
  });
  if (!objectRows || !entryRows) return undefined;
  const listOtherEntries = (name: string) =>
    entryRows.get(name)?.filter(({ TRKORR, STRKORR }) => (STRKORR || TRKORR) !== request.number) ?? [];
  const isOpenRow = ({ TRSTATUS = "" }: Row) => OPEN_STATUSES.includes(TRSTATUS);
  return {
    isCandidate: (name) => objectRows.get(name)?.some(isLocalRow) || listOtherEntries(name).some(isOpenRow),
    wasDelivered: (directoryType, name) =>
      // The number of a request starts with the id of its system.
      objectRows.get(name)?.some(({ OBJECT, SRCSYSTEM }) =>
        OBJECT === directoryType && SRCSYSTEM && !request.number.startsWith(SRCSYSTEM)
      ) || listOtherEntries(name).some((row) => row.OBJECT === directoryType && !row.STRKORR && !isOpenRow(row)),
  };
}
