// Joins of language-dependent text tables, with English as the fallback language.
import { matchValue } from "./conditions.ts";
import type { QueryTable, Row } from "./query.ts";
import { fromTable, toLeftJoin } from "./tables.ts";

/** `TEXT_EN` holds the English fallback of the field `TEXT`. */
const ENGLISH_SUFFIX = "_EN";

const LANGUAGE_COLUMNS = {
  TDEVCT: "SPRAS",
  TRDIRT: "SPRSL",
  D020T: "LANG",
  TFTIT: "SPRAS",
  FUNCT: "SPRAS",
  DD02T: "DDLANGUAGE",
  DD04T: "DDLANGUAGE",
  DD07T: "DDLANGUAGE",
  DD25T: "DDLANGUAGE",
  DD30T: "DDLANGUAGE",
  VARIT: "LANGU",
  TSTCT: "SPRSL",
  E07T: "LANGU",
  SEOCLASSTX: "LANGU",
};

/** Left-joins `table` on `keys`, once in `sapLanguage` and once in English. See `applyEnglishFallback`. */
export function joinTextTable(
  sapLanguage: string,
  table: keyof typeof LANGUAGE_COLUMNS,
  keys: string,
  columns: string,
): QueryTable[] {
  const joinLanguage = (language: string, textColumns: string) =>
    toLeftJoin(fromTable(table, `${keys} ${textColumns}`, matchValue(LANGUAGE_COLUMNS[table], language)));
  const englishColumns = columns.replace(
    /(\w+)(?:=(\w+))?/g,
    (_, field, column = field) => `${field}${ENGLISH_SUFFIX}=${column}`,
  );
  return [joinLanguage(sapLanguage, columns), ...sapLanguage === "E" ? [] : [joinLanguage("E", englishColumns)]];
}

/** Fills each empty text of `row` with its English fallback, and removes the fallback fields. */
export function applyEnglishFallback(row: Row): void {
  for (const field in row) {
    if (!field.endsWith(ENGLISH_SUFFIX)) continue;
    row[field.slice(0, -ENGLISH_SUFFIX.length)] ||= row[field]!;
    delete row[field];
  }
}

/** Each entry is a two-letter ISO code followed by SAP's one-character code. */
const SAP_LANGUAGES = "ZH1 TH2 KO3 RO4 SL5 HR6 MS7 UK8 ET9 ARA HEB CSC DED ENE FRF ELG HUH ITI JAJ DAK PLL ZFM " +
  "NLN NOO PTP SKQ RUR ESS TRT FIU SVV BGW LTX LVY AFa ISb CAc SHd IDi";

export const toSapLanguage = (isoCode: string): string =>
  SAP_LANGUAGES.split(" ").find((entry) => entry.startsWith(isoCode.toUpperCase()))?.[2] ?? "E";
