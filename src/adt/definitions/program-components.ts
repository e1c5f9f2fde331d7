// The screens, GUI statuses and variants of a program. Variant values can be business data, and are never read.
import { omitIfEmpty } from "../../base/collections.ts";
import type { AdtClient } from "../client.ts";
import type { SapObject } from "../objects/object.ts";
import { listChildNodes } from "../search/package-tree.ts";
import { matchAnyValue, matchValue } from "../sql/conditions.ts";
import { selectAllRows } from "../sql/fallback.ts";
import { fromTable } from "../sql/tables.ts";
import { joinTextTable } from "../sql/text-tables.ts";
import { describeMissingContent, getSapLanguage, parseFlag, tolerateSqlRefusal } from "./definition-queries.ts";

export const selectScreens = (adt: AdtClient, programName: string, sapLanguage: string) =>
  selectAllRows(
    adt,
    "DNUM",
    fromTable("D020S", "PROG DNUM", matchValue("PROG", programName)),
    ...joinTextTable(sapLanguage, "D020T", "PROG DNUM=DYNR", "TEXT=DTXT"),
  );

/** `subtype` is `PS` in `PROG/PS`. */
async function listNodeNames(adt: AdtClient, { name, type }: SapObject, subtype: string): Promise<string[]> {
  return (await listChildNodes(adt, name, type.id)).filter((node) => node.type.endsWith(`/${subtype}`))
    .map((node) => node.name);
}

export async function readScreens(adt: AdtClient, object: SapObject, programName: string): Promise<object> {
  const sapLanguage = await getSapLanguage(adt);
  const fieldTable = fromTable("D021T", "DYNR FLDN", matchValue("PROG", programName));
  const [screens, fields] = await Promise.all([
    selectScreens(adt, programName, sapLanguage).catch(tolerateSqlRefusal),
    selectAllRows(adt, "DYNR FLDN", fieldTable).catch(tolerateSqlRefusal),
  ]);
  const note = "ADT serves no screen layout or flow logic.";
  if (!Array.isArray(screens)) {
    const numbers = await listNodeNames(adt, object, "PS");
    return { screens: numbers.map((number) => ({ number })), missing: describeMissingContent("texts", screens), note };
  }
  const fieldsByScreen = Map.groupBy(Array.isArray(fields) ? fields : [], ({ DYNR }) => DYNR);
  return {
    screens: screens.map(({ DNUM, TEXT }) => ({
      number: DNUM,
      description: TEXT || undefined,
      fieldsWithText: omitIfEmpty([...new Set(fieldsByScreen.get(DNUM)?.map(({ FLDN }) => FLDN))]),
    })),
    missing: Array.isArray(fields) ? undefined : describeMissingContent("fields", fields),
    note,
  };
}

export async function readStatuses(adt: AdtClient, object: SapObject, programName: string): Promise<object> {
  const conditions = [matchValue("PROGNAME", programName), matchAnyValue("OBJ_TYPE", ["C", "F"])];
  const [sapLanguage, rows] = await Promise.all([
    getSapLanguage(adt),
    selectAllRows(adt, "OBJ_CODE SPRSL", fromTable("RSMPTEXTS", "OBJ_TYPE OBJ_CODE SPRSL TEXT", ...conditions))
      .catch(tolerateSqlRefusal),
  ]);
  if (!Array.isArray(rows)) {
    const statuses = (await listNodeNames(adt, object, "PC")).map((name) => ({ name }));
    return { statuses, missing: describeMissingContent("texts and function codes", rows) };
  }
  // All languages are selected, so that an untranslated entry is listed too.
  const listEntries = (type: string) =>
    [...Map.groupBy(rows.filter(({ OBJ_TYPE }) => OBJ_TYPE === type), ({ OBJ_CODE }) => OBJ_CODE)]
      .map(([name, texts]) => {
        const findText = (language: string) => texts.find(({ SPRSL }) => SPRSL === language);
        return { name, description: (findText(sapLanguage) ?? findText("E") ?? texts[0])?.TEXT };
      });
  return { statuses: listEntries("C"), functionCodes: listEntries("F"), note: "ADT serves no menus or toolbars." };
}

export async function readVariants(adt: AdtClient, _object: SapObject, programName: string): Promise<object> {
  const rows = await selectAllRows(
    adt,
    "VARIANT",
    fromTable("VARID", "REPORT VARIANT PROTECTED", matchValue("REPORT", programName)),
    ...joinTextTable(await getSapLanguage(adt), "VARIT", "REPORT VARIANT", "VTEXT"),
  ).catch(tolerateSqlRefusal);
  if (!Array.isArray(rows)) return { missing: describeMissingContent("variants", rows) };
  return {
    variants: rows.map((row) => (
      { name: row.VARIANT, description: row.VTEXT || undefined, protected: parseFlag(row.PROTECTED) }
    )),
    note: "Only the variants of the logon client are listed, without their values.",
  };
}
