// The active definitions of search helps and classic views.
import { omitIfEmpty } from "../../base/collections.ts";
import type { AdtClient } from "../client.ts";
import { createMissingObjectFailure } from "../discovery.ts";
import type { SapObject } from "../objects/object.ts";
import { matchValue } from "../sql/conditions.ts";
import { selectAllRows } from "../sql/fallback.ts";
import { fromObjectDirectory, fromTable, toLeftJoin } from "../sql/tables.ts";
import { joinTextTable } from "../sql/text-tables.ts";
import {
  createSearchFallback,
  describeMissingContent,
  getSapLanguage,
  parseFlag,
  parsePosition,
  tolerateSqlRefusal,
} from "./definition-queries.ts";

const VIEW_CLASSES: Record<string, string> = {
  D: "database",
  P: "projection",
  C: "maintenance",
  H: "help",
  A: "append",
};

/** The rows of `table` for `object`, in the order of the first of `columns`. */
const selectList = (adt: AdtClient, { name }: SapObject, key: string, table: string, columns: string) =>
  selectAllRows(adt, columns.split(" ")[0]!, fromTable(table, columns, matchValue(key, name)));

async function selectHeader(
  adt: AdtClient,
  object: SapObject,
  key: string,
  { table, textTable, columns }: { table: string; textTable: "DD30T" | "DD25T"; columns: string },
) {
  const [header] = await selectAllRows(
    adt,
    key,
    fromTable(table, `${key} ${columns}`, matchValue(key, object.name)),
    ...joinTextTable(await getSapLanguage(adt), textTable, key, "DDTEXT"),
    toLeftJoin(fromObjectDirectory(object.type.aliases[0], `${key}=OBJ_NAME DEVCLASS`)),
  );
  if (!header) throw createMissingObjectFailure(object);
  return header;
}

async function selectSearchHelp(adt: AdtClient, object: SapObject) {
  const key = "SHLPNAME";
  const columns = "ISSIMPLE SELMETHOD TEXTTAB SELMEXIT DIALOGTYPE";
  const parameterColumns = "FLPOSITION FIELDNAME ROLLNAME SHLPINPUT SHLPOUTPUT SHLPSELPOS SHLPLISPOS DEFAULTVAL";
  const [header, parameters, includes, assignments] = await Promise.all([
    selectHeader(adt, object, key, { table: "DD30L", textTable: "DD30T", columns }),
    selectList(adt, object, key, "DD32S", parameterColumns),
    selectList(adt, object, key, "DD31S", "SHPOSITION SUBSHLP"),
    selectList(adt, object, key, "DD33S", "FIELDNAME SUBSHLP SUBFIELD"),
  ]);
  return {
    description: header.DDTEXT,
    package: header.DEVCLASS || undefined,
    kind: parseFlag(header.ISSIMPLE) ? "elementary" : "collective",
    selectionMethod: header.SELMETHOD || undefined,
    textTable: header.TEXTTAB || undefined,
    exit: header.SELMEXIT || undefined,
    dialogType: header.DIALOGTYPE || undefined,
    parameters: parameters.map((row) => ({
      name: row.FIELDNAME,
      dataElement: row.ROLLNAME,
      import: parseFlag(row.SHLPINPUT),
      export: parseFlag(row.SHLPOUTPUT),
      selectionPosition: parsePosition(row.SHLPSELPOS),
      listPosition: parsePosition(row.SHLPLISPOS),
      default: row.DEFAULTVAL || undefined,
    })),
    includes: omitIfEmpty(
      includes.filter(({ SUBSHLP }) => SUBSHLP !== object.name).map(({ SUBSHLP }) => ({
        name: SUBSHLP,
        assignments: assignments.filter((row) => row.SUBSHLP === SUBSHLP)
          .map((row) => `${row.FIELDNAME} = ${row.SUBFIELD}`),
      })),
    ),
  };
}

async function selectView(adt: AdtClient, object: SapObject) {
  const key = "VIEWNAME";
  const conditionColumns = "POSITION NEGATION TABNAME FIELDNAME OPERATOR CONSTANTS AND_OR";
  const [header, tables, fields, conditions] = await Promise.all([
    selectHeader(adt, object, key, { table: "DD25L", textTable: "DD25T", columns: "AGGTYPE VIEWCLASS ROOTTAB" }),
    selectList(adt, object, key, "DD26S", "TABPOS TABNAME FORTABNAME FORFIELD"),
    selectList(adt, object, key, "DD27S", "OBJPOS VIEWFIELD TABNAME FIELDNAME KEYFLAG ROLLNAME"),
    // No source confirms these columns, so a refusal must not hide the rest.
    selectList(adt, object, "CONDNAME", "DD28S", conditionColumns).catch(tolerateSqlRefusal),
  ]);
  // Lock objects share these tables.
  if (header.AGGTYPE === "E") throw createMissingObjectFailure(object);
  return {
    description: header.DDTEXT,
    package: header.DEVCLASS || undefined,
    kind: VIEW_CLASSES[header.VIEWCLASS!] ?? header.VIEWCLASS,
    rootTable: header.ROOTTAB || undefined,
    tables: tables.map((row) => ({
      name: row.TABNAME,
      foreignKey: row.FORFIELD ? `${row.FORTABNAME}-${row.FORFIELD}` : undefined,
    })),
    fields: fields.map((row) => ({
      name: row.VIEWFIELD,
      source: `${row.TABNAME}-${row.FIELDNAME}`,
      key: parseFlag(row.KEYFLAG),
      dataElement: row.ROLLNAME || undefined,
    })),
    ...Array.isArray(conditions)
      ? {
        conditions: omitIfEmpty(conditions.map((row) =>
          [row.NEGATION, `${row.TABNAME}-${row.FIELDNAME}`, row.OPERATOR, row.CONSTANTS, row.AND_OR]
            .filter(Boolean).join(" ")
        )),
      }
      : { missing: describeMissingContent("join and selection conditions", conditions) },
  };
}

export const readSearchHelp = (adt: AdtClient, object: SapObject): Promise<object> =>
  selectSearchHelp(adt, object).catch(createSearchFallback(adt, object, "selection method and parameters"));

export const readView = (adt: AdtClient, object: SapObject): Promise<object> =>
  selectView(adt, object).catch(createSearchFallback(adt, object, "tables, fields and conditions"));
