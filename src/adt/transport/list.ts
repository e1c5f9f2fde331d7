// Lists a user's open requests. Some systems wrongly return an empty list for the unfiltered query.
import { uniqueBy } from "../../base/collections.ts";
import { Failure, ignoreFailureKinds } from "../../base/failure.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { type AdtClient, parseXmlResponse } from "../client.ts";
import { sendToTransportService } from "../discovery.ts";
import { matchAnyCondition, matchAnyValue, matchValue } from "../sql/conditions.ts";
import { selectRows } from "../sql/select.ts";
import { matchSubquery } from "../sql/statement.ts";
import { fromTable, toLeftJoin } from "../sql/tables.ts";
import { isOpen, parseRequests, type TransportRequest } from "./request.ts";

export interface OpenRequests {
  /** Those that the user owns or has a task in, newest first. `readRequest` returns their tasks and objects. */
  requests: TransportRequest[];
  /** False if requests may be missing, because no exhaustive query succeeded. */
  complete: boolean;
}

const MAX_ROWS = 20_000;
const ignoreUnavailable = ignoreFailureKinds("notFound", "unsupported", "sap", "transport", "unreadable");

async function readOrganizerTree(adt: AdtClient, query: Record<string, string>): Promise<TransportRequest[]> {
  const operation = "list the transport requests";
  const { body } = await sendToTransportService(adt, {
    operation,
    path: "transportrequests",
    query: { ...query, targets: "true" },
    accept: "application/vnd.sap.adt.transportorganizertree.v1+xml, */*;q=0.5",
  });
  return parseRequests(await parseXmlResponse(operation, body, "root"));
}

/** Runs the searches that the user has saved in Eclipse, with their filters. Never creates one. */
async function runSavedSearches(adt: AdtClient): Promise<TransportRequest[]> {
  const root = await adt.requestXml({
    operation: "read the saved transport searches",
    path: "cts/transportrequests/searchconfiguration/configurations",
    accept: "application/vnd.sap.adt.configurations.v1+xml",
  }, "configurations");
  const uris = root.getChildren("configuration").flatMap((each) => each.findChild("link")?.getAttribute("href") || []);
  return (await Promise.all(uris.map((configUri) => readOrganizerTree(adt, { configUri })))).flat();
}

/** `undefined` if the query result is truncated. */
async function selectOpenRequests(adt: AdtClient, user: string): Promise<TransportRequest[] | undefined> {
  const isOwner = matchValue("AS4USER", user);
  const hasOwnTask = matchSubquery("TRKORR", fromTable("E070", "STRKORR", isOwner));
  const tables = [
    fromTable(
      "E070",
      "TRKORR STRKORR TRFUNCTION TRSTATUS TARSYSTEM AS4USER",
      matchAnyValue("TRSTATUS", ["D", "L"]),
      user !== "*" && matchAnyCondition([isOwner, hasOwnTask]),
    ),
    toLeftJoin(fromTable("E07T", "TRKORR AS4TEXT")),
  ];
  const { rows, isComplete } = await selectRows(adt, { tables, limit: MAX_ROWS });
  if (!isComplete) return undefined;
  // A request has one text for each language.
  const headers = uniqueBy(rows, (row) => row.TRKORR);
  const rowsByParent = Map.groupBy(headers, (row) => row.STRKORR?.trim() ?? "");
  const toTask = ({ TRKORR = "", AS4USER = "", AS4TEXT = "", TRSTATUS = "" }: Record<string, string>) => (
    { number: TRKORR, owner: AS4USER, description: AS4TEXT, status: TRSTATUS, objects: [] }
  );
  return (rowsByParent.get("") ?? []).filter((row) => /^[KWT]$/.test(row.TRFUNCTION ?? "")).map((row) => ({
    ...toTask(row),
    type: row.TRFUNCTION ?? "",
    target: row.TARSYSTEM ?? "",
    directObjects: [],
    tasks: (rowsByParent.get(row.TRKORR ?? "") ?? []).map(toTask),
  }));
}

/** A `userInput` of `*` selects all users. */
export async function listOpenRequests(adt: AdtClient, userInput: string): Promise<OpenRequests> {
  const user = userInput.trim().toUpperCase();
  if (!/^\S{1,12}$/.test(user)) {
    throw new Failure("input", `${JSON.stringify(userInput.slice(0, 40))} is not an SAP user name`, {
      next: connectionMessages.correctArguments,
    });
  }
  const toOpenRequests = (candidates: TransportRequest[], complete: boolean) => {
    const matches = candidates.filter((request) =>
      isOpen(request) && (user === "*" || [request, ...request.tasks].some(({ owner }) => owner === user))
    );
    const requests = uniqueBy(matches, ({ number }) => number);
    return { requests: requests.sort((a, b) => a.number < b.number ? 1 : -1), complete };
  };
  const unfiltered = await readOrganizerTree(adt, { user });
  if (unfiltered.length) return toOpenRequests(unfiltered, true);
  const [filtered, savedSearchHits, tableHits] = await Promise.all([
    readOrganizerTree(adt, { user, requestType: "KWT", requestStatus: "D" }).catch(ignoreUnavailable),
    runSavedSearches(adt).catch(ignoreUnavailable),
    selectOpenRequests(adt, user).catch(ignoreUnavailable),
  ]);
  if (filtered?.length) return toOpenRequests(filtered, true);
  return toOpenRequests([...tableHits ?? [], ...savedSearchHits ?? []], tableHits !== undefined);
}
