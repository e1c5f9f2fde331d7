// Finds data elements by the text of their labels, and the table fields that use them.
import { KEYS_PER_SELECT } from "../../../adt/sql/client-join.ts";
import { compareValue, matchAnyCondition, matchAnyValue, matchPattern } from "../../../adt/sql/conditions.ts";
import { selectAllRows, selectWithFallback } from "../../../adt/sql/fallback.ts";
import { MAX_ROWS, SqlUnavailableError } from "../../../adt/sql/query.ts";
import { fromTable } from "../../../adt/sql/tables.ts";
import { joinTextTable } from "../../../adt/sql/text-tables.ts";
import { splitIntoBatches } from "../../../base/collections.ts";
import type { Fields } from "../response.ts";
import { LABEL_COLUMNS } from "./data-elements.ts";
import { type MethodHandler, type MethodRequest } from "./handler.ts";

/** Searches all languages, because `term` need not be in the logon language. */
async function searchElementsByLabel({ adt, limit }: MethodRequest, term: string) {
  const searchLabels = (spellings: string[], ignoreCase: boolean) => {
    const columns = `DDTEXT ${LABEL_COLUMNS}`.split(" ");
    const labelCondition = matchAnyCondition(
      columns.flatMap((column) => spellings.map((spelling) => matchPattern(column, `*${spelling}*`, ignoreCase))),
    );
    return selectWithFallback(adt, {
      tables: [fromTable("DD04T", "ROLLNAME", labelCondition)],
      orderBy: ["ROLLNAME"],
      distinct: true,
      limit,
    });
  };
  const [lower, upper] = [term.toLowerCase(), term.toUpperCase()];
  // The database and JavaScript may convert non-ASCII letters, such as ß, to upper case differently.
  const canIgnoreCase = [...term].every((letter) => letter < "\x80" || letter.toLowerCase() === letter.toUpperCase());
  try {
    if (canIgnoreCase) return { ...await searchLabels([term], lower !== upper), warnings: [] };
  } catch (error) {
    if (!(error instanceof SqlUnavailableError) || lower === upper) throw error;
  }
  const capitalize = (start: RegExp) => lower.replace(start, (letter) => letter.toUpperCase());
  const spellings = [...new Set([term, lower, upper, capitalize(/^./u), capitalize(/(?<=^| )./gu)])];
  return {
    ...await searchLabels(spellings, false),
    warnings: [`Searched only as spelled in: ${spellings.join(", ")}.`],
  };
}

/** The SAP language of the result texts: that of the script of `term`, or else `logonLanguage`. */
function detectTermLanguage(term: string, logonLanguage: string): string {
  if (/\p{Script=Hangul}/u.test(term)) return "3";
  if (/[\p{Script=Hiragana}\p{Script=Katakana}]/u.test(term)) return "J";
  return /\p{Script=Han}/u.test(term) && !"MJ".includes(logonLanguage) ? "1" : logonLanguage;
}

export const fieldListByTextHandler: MethodHandler = {
  async handleRequest(request) {
    const { adt, textArgs: { text: term = "" } } = request;
    const textTables = joinTextTable(detectTermLanguage(term, request.sapLanguage), "DD04T", "ROLLNAME", "TEXT=DDTEXT");
    const candidates = await searchElementsByLabel(request, term);
    const rows: Fields[] = [];
    let remainingRows = MAX_ROWS;
    for (const batch of splitIntoBatches(candidates.rows.map((row) => row.ROLLNAME!), KEYS_PER_SELECT)) {
      const nameCondition = matchAnyValue("ROLLNAME", batch);
      const [elements, usages] = await Promise.all([
        selectAllRows(
          adt,
          "ROLLNAME",
          fromTable("DD04L", "ROLLNAME DOMNAME DATATYPE LENG", nameCondition),
          ...textTables,
        ),
        selectWithFallback(adt, {
          tables: [
            fromTable("DD03L", "ROLLNAME TABNAME FIELDNAME", nameCondition),
            fromTable(
              "DD02L",
              "TABNAME",
              compareValue("TABCLASS", "<>", "INTTAB"),
              compareValue("TABCLASS", "<>", "APPEND"),
            ),
          ],
          orderBy: ["ROLLNAME", "TABNAME", "FIELDNAME"],
          limit: remainingRows,
        }),
      ]);
      const usagesByElement = Map.groupBy(usages.rows, (usage) => usage.ROLLNAME);
      const truncatedElement = usages.isComplete ? undefined : usages.rows.at(-1)?.ROLLNAME ?? batch[0];
      for (const element of elements) {
        const fields = usagesByElement.get(element.ROLLNAME) ?? [];
        rows.push({ ...element, USED_TABLES: fields.map(({ TABNAME, FIELDNAME }) => ({ TABNAME, FIELDNAME })) });
        if (element.ROLLNAME !== truncatedElement) continue;
        const warning = `Stopped at ${
          MAX_ROWS - remainingRows + usages.rows.length
        } uses: USED_TABLES of ${truncatedElement} may be incomplete.`;
        const total = candidates.isComplete ? candidates.rows.length : candidates.total;
        return { rows, isComplete: false, total, warnings: [...candidates.warnings, warning] };
      }
      remainingRows -= usages.rows.length;
    }
    return { ...candidates, rows };
  },
};
