// What SAP's tables record about the implementations of BAdIs and customer exits.
import { splitIntoBatches } from "../../base/collections.ts";
import { awaitAllResults } from "../../base/promises.ts";
import type { AdtClient } from "../client.ts";
import { matchAnyValue } from "../sql/conditions.ts";
import { selectAllRows } from "../sql/fallback.ts";
import type { Row } from "../sql/query.ts";
import { fromTable, toLeftJoin } from "../sql/tables.ts";

const NAMES_PER_STATEMENT = 100;
const MAX_BADI_NAME_LENGTH = 30;
const MAX_CLASSIC_NAME_LENGTH = 20;

/** SAP rejects a literal that is wider than its column, so names longer than `maxLength` are dropped. */
async function selectByNames(names: string[], maxLength: number, select: (batch: string[]) => Promise<Row[]>) {
  const batches = splitIntoBatches(
    [...new Set(names)].filter(({ length }) => length <= maxLength),
    NAMES_PER_STATEMENT,
  );
  return (await awaitAllResults(batches.map(select))).flat();
}

export const selectBadiImplementations = (adt: AdtClient, badiNames: string[]): Promise<Row[]> =>
  selectByNames(badiNames, MAX_BADI_NAME_LENGTH, (batch) =>
    selectAllRows(
      adt,
      "BADI_NAME BADI_IMPL",
      fromTable("BADIIMPL_ENH", "BADI_NAME BADI_IMPL ENHNAME SPOTNAME ACTIVE", matchAnyValue("BADI_NAME", batch)),
    ));

/** `column` holds `names`: those of the BAdIs, or of their interfaces. */
export const selectClassicBadis = (
  adt: AdtClient,
  column: "EXIT_NAME" | "INTER_NAME",
  names: string[],
): Promise<Row[]> =>
  selectByNames(
    names,
    column === "EXIT_NAME" ? MAX_CLASSIC_NAME_LENGTH : MAX_BADI_NAME_LENGTH,
    (batch) =>
      selectAllRows(
        adt,
        "EXIT_NAME",
        fromTable("SXS_INTER", "EXIT_NAME INTER_NAME", matchAnyValue(column, batch)),
        toLeftJoin(fromTable("SXS_ATTR", "EXIT_NAME INTERNAL")),
      ),
  );

/** One row for each filter value. */
export const selectClassicImplementations = (adt: AdtClient, badiNames: string[]): Promise<Row[]> =>
  selectByNames(badiNames, MAX_CLASSIC_NAME_LENGTH, (batch) =>
    selectAllRows(
      adt,
      "EXIT_NAME IMP_NAME",
      fromTable("SXC_EXIT", "EXIT_NAME IMP_NAME FLT_VAL", matchAnyValue("EXIT_NAME", batch)),
      toLeftJoin(fromTable("SXC_ATTR", "IMP_NAME ACTIVE")),
    ));

export const selectClassicClasses = (adt: AdtClient, implementationNames: string[]): Promise<Row[]> =>
  selectByNames(
    implementationNames,
    MAX_CLASSIC_NAME_LENGTH,
    (batch) =>
      selectAllRows(adt, "IMP_NAME", fromTable("SXC_CLASS", "IMP_NAME IMP_CLASS", matchAnyValue("IMP_NAME", batch))),
  );

/** The SMOD enhancement of each exit function module. */
export const selectExitEnhancements = (adt: AdtClient, moduleNames: string[]): Promise<Row[]> =>
  selectByNames(
    moduleNames,
    MAX_BADI_NAME_LENGTH,
    (batch) => selectAllRows(adt, "MEMBER", fromTable("MODSAP", "MEMBER NAME", matchAnyValue("MEMBER", batch))),
  );

/** The CMOD project of each enhancement, with `STATUS` A if it is active. */
export const selectExitProjects = (adt: AdtClient, enhancementNames: string[]): Promise<Row[]> =>
  selectByNames(enhancementNames, MAX_BADI_NAME_LENGTH, (batch) =>
    selectAllRows(
      adt,
      "MEMBER",
      fromTable("MODACT", "MEMBER NAME", matchAnyValue("MEMBER", batch)),
      toLeftJoin(fromTable("MODATTR", "NAME STATUS")),
    ));
