// The gateway's error log. No response was recorded: the layout follows what other clients parse.
import { createTextResponse, type RouteCall, type SimResponse } from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { toIsoSeconds } from "../render/references.ts";
import { createInvalidParameterError, localizeText, SapError } from "../sap-error.ts";
import type { GatewayError } from "../state/logs.ts";
import { formatTimestamp } from "../state/objects.ts";
import { escapeXml, renderTextElements, renderXml } from "../xml.ts";
import { createFeedResponse, renderAtomPerson } from "./feeds.ts";

const MAX_PAGE_SIZE = 100;
const RECENT_MS = 24 * 3_600_000;

const getErrorId = ({ type, transactionId }: GatewayError) => `${type}Error/${transactionId}`;

function renderSection(id: string, title: string, rows: (string | number)[][]): string {
  const renderRow = (cells: (string | number)[]) => renderXml("tr", {}, cells.map((td) => renderTextElements({ td })));
  return renderXml("h4", { id }, title) + renderXml("table", {}, rows.map(renderRow));
}

function renderErrorHtml(error: GatewayError, language: string): string {
  const serviceLabel = localizeText({ EN: "Service Name", DE: "Servicename" }, language);
  return [
    renderSection("HEADER", "Header Information", [["Short Text", error.text], ["Username", error.user]]),
    renderSection("SERVICE", "Service Information", [[serviceLabel, error.service], ["Request URI", error.requestUri]]),
    renderSection("CONTEXT", "Error Context", [["ERROR_INFO", error.text]]),
    renderSection("STACK", "Call Stack", error.stack.map(({ event, program, line }) => [event, program, line])),
  ].join("");
}

/** Without `$query`, only recent errors match. The parameters `from` and `to` of the dump feed are ignored. */
function parseQuery({ system, request: { query: { $query } } }: RouteCall): ((error: GatewayError) => boolean)[] {
  if (!$query) return [({ at }) => at.getTime() > Date.now() - RECENT_MS];
  const conditions = /^and\((.+)\)$/.exec($query.replaceAll(" ", ""))?.[1]?.split(/(?<=\)),/) ?? [""];
  return conditions.map((condition) => {
    const user = /^equals\(username,([^(),]+)\)$/.exec(condition)?.[1];
    if (user) return (error) => error.user === user;
    const [, operator, bound] = /^(greater|less)OrEquals\(timestamp,(\d{14})\)$/.exec(condition) ?? [];
    if (!bound || !system.logs.filtersGatewayByTime) throw createInvalidParameterError("$query", $query);
    return ({ at }) => operator === "less" ? formatTimestamp(at) <= bound : formatTimestamp(at) >= bound;
  });
}

function listErrors(call: RouteCall): SimResponse {
  const predicates = parseQuery(call);
  const errors = call.system.logs.gatewayErrors.filter((error) => predicates.every((matches) => matches(error)))
    .sort((a, b) => b.at.getTime() - a.at.getTime())
    .slice(0, Math.min(Number(call.request.query.$top) || MAX_PAGE_SIZE, MAX_PAGE_SIZE));
  const entries = errors.map((error) =>
    renderXml(
      "atom:entry",
      {},
      renderAtomPerson("atom:author", `${error.user} (${error.user.toLowerCase()})`),
      renderTextElements({ "atom:id": getErrorId(error) }),
      renderXml("atom:summary", { type: "html" }, escapeXml(renderErrorHtml(error, call.language))),
      renderTextElements({
        "atom:title": `${error.type} Error: ${error.text}`,
        "atom:updated": toIsoSeconds(error.at),
      }),
    )
  );
  return createFeedResponse(call, [], renderTextElements({ "atom:title": "SAP Gateway Error Log" }), entries);
}

function readError({ system, params, language }: RouteCall): SimResponse {
  const id = `${params.type}/${params.transactionId}`;
  const error = system.logs.gatewayErrors.find((each) => getErrorId(each) === id);
  if (!error) throw new SapError(404, "ExceptionResourceNotFound", `Error ${id} does not exist`);
  return createTextResponse(renderErrorHtml(error, language), "text/html");
}

// Discovery does not list the service.
export const gatewayErrorRoutes: Route[] = [
  { method: "GET", path: "gw/errorlog", handle: listErrors },
  { method: "GET", path: "gw/errorlog/:type/:transactionId", handle: readError },
];
