import { matchAnyCondition, matchDateRange, matchPattern, matchValue } from "../../../adt/sql/conditions.ts";
import { selectAllRows, selectWithFallback } from "../../../adt/sql/fallback.ts";
import { fromTable } from "../../../adt/sql/tables.ts";
import { joinTextTable } from "../../../adt/sql/text-tables.ts";
import { listOpenRequests } from "../../../adt/transport/list.ts";
import { readRequest, type Task, type TransportRequest } from "../../../adt/transport/request.ts";
import { uniqueBy } from "../../../base/collections.ts";
import { ignoreFailureKinds } from "../../../base/failure.ts";
import { createWildcardMatcher } from "../../../base/wildcard.ts";
import {
  createNotFoundFailure,
  createSqlRequiredFailure,
  formatMissingFieldsWarning,
  limitRows,
  type MethodHandler,
  pickFields,
} from "./handler.ts";

const ENTRY_COLUMNS = "PGMID OBJECT OBJ_NAME";

const getExactNumber = (trkorr: string | undefined) => trkorr?.includes("*") ? undefined : trkorr;
const createTransportNotFoundFailure = (number: string | undefined) =>
  createNotFoundFailure("transport", number, "get_transport_list with a user");

function toHeaderRow(header: Task, request: TransportRequest) {
  const isTask = header !== request;
  return {
    TRKORR: header.number,
    TEXT: header.description,
    ...!isTask && { TRFUNCTION: request.type, TARSYSTEM: request.target },
    TRSTATUS: header.status,
    AS4USER: header.owner,
    STRKORR: isTask ? request.number : "",
  };
}

export const transportListHandler: MethodHandler = {
  async handleRequest({ adt, textArgs: { trkorr, user, date_from, date_to }, limit, sapLanguage }) {
    const exactNumber = getExactNumber(trkorr);
    const [headers, entries] = await Promise.all([
      selectWithFallback(adt, {
        tables: [
          fromTable(
            "E070",
            "TRKORR TRFUNCTION TRSTATUS TARSYSTEM AS4USER AS4DATE STRKORR",
            trkorr && matchPattern("TRKORR", trkorr),
            user && matchPattern("AS4USER", user),
            ...matchDateRange("AS4DATE", date_from, date_to),
          ),
          ...joinTextTable(sapLanguage, "E07T", "TRKORR", "TEXT=AS4TEXT"),
        ],
        orderBy: ["AS4DATE", "TRKORR"],
        descending: true,
        limit,
      }),
      exactNumber && selectWithFallback(adt, {
        tables: [
          fromTable(
            "E070",
            "TRKORR",
            matchAnyCondition([matchValue("TRKORR", exactNumber), matchValue("STRKORR", exactNumber)]),
          ),
          fromTable("E071", `TRKORR AS4POS ${ENTRY_COLUMNS}`),
        ],
        orderBy: ["TRKORR", "AS4POS"],
      }),
    ]);
    if (!entries) return headers;
    if (
      headers.rows.length === 0 &&
      (await selectAllRows(adt, "TRKORR", fromTable("E070", "TRKORR", matchValue("TRKORR", exactNumber!)))).length === 0
    ) {
      throw createTransportNotFoundFailure(exactNumber);
    }
    // A released task's objects are in its request too.
    const objects = uniqueBy(entries.rows.map((row) => pickFields(row, ENTRY_COLUMNS)), (row) => JSON.stringify(row));
    return {
      rows: headers.rows.map((header) => ({ ...header, OBJECTS: objects })),
      warnings: entries.isComplete ? [] : [`OBJECTS ends after ${entries.rows.length} entries.`],
    };
  },
  async handleWithoutSql({ adt, textArgs: { trkorr, user, date_from, date_to }, limit }) {
    if (date_from || date_to) throw createSqlRequiredFailure("Filtering by date");
    const exactNumber = getExactNumber(trkorr);
    const [matchesNumber, matchesOwner] = [createWildcardMatcher(trkorr ?? "*"), createWildcardMatcher(user ?? "*")];
    const requestList = exactNumber ? undefined : await listOpenRequests(adt, !user || user.includes("*") ? "*" : user);
    const requests = requestList?.requests ??
      [await readRequest(adt, exactNumber!).catch(ignoreFailureKinds("transport", "notFound"))];
    const rows = requests.flatMap((request) => {
      if (!request) throw createTransportNotFoundFailure(exactNumber);
      return [request, ...request.tasks]
        .filter(({ number, owner }) => matchesNumber(number) && matchesOwner(owner))
        .map((header) => ({
          ...toHeaderRow(header, request),
          OBJECTS: exactNumber &&
            header.objects.map((entry) => ({ PGMID: entry.pgmid, OBJECT: entry.type, OBJ_NAME: entry.name })),
        }));
    });
    const warnings = [
      formatMissingFieldsWarning(`AS4DATE, the TRFUNCTION of tasks${requestList ? ", released requests" : ""}`),
    ];
    if (requestList?.complete === false) warnings.push("This system may have open requests that it does not list.");
    return { ...limitRows(rows, limit), warnings };
  },
};
