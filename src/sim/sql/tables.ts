// The tables that SQL can read: SAP system tables, which are computed from the state, and Dictionary tables.
import { builtInTypes, Dictionary } from "../state/dictionary.ts";
import { getActiveRevision } from "../state/objects.ts";
import type { System } from "../state/system.ts";
import { classTables } from "./repository/classes.ts";
import { classicObjectTables } from "./repository/classic-objects.ts";
import { crossReferenceTables } from "./repository/cross-references.ts";
import { dictionaryTables } from "./repository/dictionary.ts";
import { directoryTables } from "./repository/directory.ts";
import { enhancementTables } from "./repository/enhancements.ts";
import { logTables } from "./repository/logs.ts";
import { programTables } from "./repository/programs.ts";
import { defineTable, type SqlTable } from "./table.ts";

const clientNames: Record<string, string> = { S: "SAP AG", C: "Development", P: "Production", T: "Test", D: "Demo" };

const clientTable = defineTable(
  "T000",
  "*MANDT:C3 MTEXT:C25 ORT01:C25 MWAER:C5 CCCATEGORY:C1 CCCORACTIV:C1 CCNOCLIIND:C1 LOGSYS:C10",
  ({ switches }) =>
    Object.entries(switches.clients).sort().map(([MANDT, CCCATEGORY]) => ({
      MANDT,
      MTEXT: clientNames[CCCATEGORY] ?? "",
      ORT01: "Walldorf",
      MWAER: "EUR",
      CCCATEGORY,
      CCCORACTIV: CCCATEGORY === "C" ? "1" : "2",
    })),
);

const systemTables = [
  clientTable,
  defineTable("SCICHKV_HD", "*CHECKVID:N10 CIUSER:C12 CHECKVNAME:C30", () => [{ CHECKVID: 1, CHECKVNAME: "DEFAULT" }]),
  ...directoryTables,
  ...programTables,
  ...dictionaryTables,
  ...classTables,
  ...enhancementTables,
  ...classicObjectTables,
  ...crossReferenceTables,
  ...logTables,
];

/** An active Dictionary table with its stored rows, filtered by the logon client if it is client-dependent. */
function findDictionaryTable({ repository }: System, name: string): SqlTable | undefined {
  const table = repository.get("TABL", name);
  if (!table || !getActiveRevision(table)) return undefined;
  const dictionary = new Dictionary(repository, getActiveRevision);
  const fields = dictionary.getFields(table).map((field) => ({ field, type: dictionary.getFieldType(field) }));
  const clientField = fields[0]?.type?.dataType === "CLNT" ? fields[0].field.name.toUpperCase() : undefined;
  return {
    name,
    columns: fields.map(({ field, type }) => ({
      name: field.name.toUpperCase(),
      type: builtInTypes[type?.dataType ?? ""]?.abapKind ?? "C",
      length: type?.length ?? 0,
      decimals: type?.decimals ?? 0,
      key: field.key,
    })),
    getRows: (_system, client) =>
      clientField
        ? table.rows.map((row) => ({ [clientField]: client, ...row })).filter((row) => row[clientField] === client)
        : table.rows,
  };
}

export function findTableByName(system: System, name: string): SqlTable | undefined {
  return systemTables.find((table) => table.name === name) ?? findDictionaryTable(system, name);
}
