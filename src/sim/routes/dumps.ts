import {
  createTextResponse,
  createXmlResponse,
  getAdtMediaType,
  negotiateMediaType,
  type RouteCall,
  type SimResponse,
} from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { createInvalidParameterError, localizeText, SapError } from "../sap-error.ts";
import { ADT, SYSTEM_ID } from "../releases.ts";
import { formatDumpTime, renderDumpText, renderSummaryHtml } from "../render/dump-text.ts";
import { RELATIONS, toIsoSeconds } from "../render/references.ts";
import { type Dump, INSTANCE } from "../state/dumps.ts";
import { formatTimestamp } from "../state/objects.ts";
import { declareNamespaces, escapeXml, renderTextElements, renderXml } from "../xml.ts";
import { createFeedResponse, renderAtomPerson } from "./feeds.ts";

const MAX_PAGE_SIZE = 100;
const DUMP_MEDIA_TYPE = getAdtMediaType("runtime.dump.v1+xml");
const getDumpUri = ({ key }: Dump) => `${ADT}runtime/dump/${encodeURIComponent(key)}`;

function renderFeedEntry(dump: Dump, language: string): string {
  const renderCategory = (term: string, EN: string, DE: string) =>
    renderXml("atom:category", { term, label: localizeText({ EN, DE }, language) });
  const occurredAt = toIsoSeconds(dump.at);
  return renderXml(
    "atom:entry",
    { "xml:lang": language },
    renderAtomPerson("atom:author", dump.user),
    renderCategory(dump.error, "ABAP runtime error", "ABAP-Laufzeitfehler"),
    renderCategory(dump.program, "Terminated ABAP program", "Abgebrochenes ABAP-Programm"),
    renderTextElements({ "atom:id": `${ADT}vit/runtime/dumps/${encodeURIComponent(dump.key)}` }),
    renderXml("atom:link", { href: `adt://${SYSTEM_ID}${getDumpUri(dump)}`, rel: "self", type: "text/plain" }),
    renderTextElements({ "atom:published": occurredAt }),
    renderXml("atom:summary", { type: "html" }, escapeXml(renderSummaryHtml(dump, language))),
    renderTextElements({ "atom:title": dump.shortText, "atom:updated": occurredAt }),
  );
}

function listDumps(call: RouteCall): SimResponse {
  const { system, language, request: { query: { $query, $top = "50", from, to }, url } } = call;
  const user = $query && /^and\(equals\(user,([^(),]+)\)\)$/.exec($query.replaceAll(" ", ""))?.[1];
  if ($query && !user) throw createInvalidParameterError("$query", $query);
  if (!/^\d+$/.test($top)) throw createInvalidParameterError("$top", $top);
  for (const [name, value] of Object.entries({ from, to })) {
    if (value && !/^\d{14}$/.test(value)) throw createInvalidParameterError(name, value);
  }
  const isInRange = ({ at }: Dump) => (!from || formatTimestamp(at) >= from) && (!to || formatTimestamp(at) <= to);
  const matches = system.dumps.filter((dump) => (!user || dump.user === user) && isInRange(dump)).reverse()
    .sort((a, b) => b.at.getTime() - a.at.getTime());
  const dumps = matches.slice(0, Math.min(Number($top) || MAX_PAGE_SIZE, MAX_PAGE_SIZE));
  const nextUrl = matches.length > dumps.length &&
    `${ADT}runtime/dumps?${new URLSearchParams({ ...call.request.query, to: formatTimestamp(dumps.at(-1)!.at) })}`;
  const title = {
    EN: "ABAP Short Dump Analysis: Selected ABAP Runtime Errors",
    DE: "ABAP-Dumpanalyse: Ausgewählte ABAP-Laufzeitfehler",
  };
  return createFeedResponse(
    call,
    [],
    renderAtomPerson("atom:author", "SAP AG"),
    renderAtomPerson("atom:contributor", SYSTEM_ID),
    renderXml("atom:link", { href: url, rel: "self", type: "application/atom+xml" }),
    nextUrl && renderXml("atom:link", { href: nextUrl, rel: "next", type: "application/atom+xml" }),
    renderTextElements({ "atom:title": localizeText(title, language), "atom:updated": toIsoSeconds(new Date()) }),
    dumps.map((dump) => renderFeedEntry(dump, language)),
  );
}

function requireDump({ system, params }: RouteCall): Dump {
  const dump = system.dumps.find(({ key }) => key === params.key);
  if (!dump) throw new SapError(404, "ExceptionResourceNotFound", `Runtime error ${params.key} does not exist`);
  return dump;
}

function readDump(call: RouteCall): SimResponse {
  const { language } = call;
  const dump = requireDump(call);
  const { date, time } = formatDumpTime(dump);
  const { error, user, exception } = dump;
  const links = [
    { relation: "contents", uri: `${getDumpUri(dump)}/formatted`, contentType: "text/plain" },
    { relation: "self", uri: getDumpUri(dump), contentType: DUMP_MEDIA_TYPE },
    { relation: `${RELATIONS}runtime/dump/termination`, uri: `adt://${SYSTEM_ID}${dump.uri}`, contentType: "" },
  ];
  const attributes = {
    title: `${
      localizeText({ EN: "Runtime Error", DE: "Laufzeitfehler" }, language)
    }: ${error} ${date} ${time} ${user} (${user})`,
    error,
    author: user,
    exception,
    terminatedProgram: dump.program,
    serverInstance: INSTANCE,
    datetime: toIsoSeconds(dump.at),
    systemDate: date,
    systemTime: time,
    language,
  };
  const root = renderXml(
    "dump:dump",
    { ...attributes, ...declareNamespaces("dump") },
    renderXml("dump:links", {}, links.map((link) => renderXml("dump:link", link))),
    renderXml(
      "dump:chapters",
      {},
      renderDumpText(dump, language).contents.map((chapter) => renderXml("dump:chapter", chapter)),
    ),
  );
  return createXmlResponse(root, negotiateMediaType(call, DUMP_MEDIA_TYPE));
}

export const dumpRoutes: Route[] = [
  { method: "GET", path: "runtime/dumps", discovery: { title: "Runtime Errors" }, handle: listDumps },
  { method: "GET", path: "runtime/dump/:key", handle: readDump },
  {
    method: "GET",
    path: "runtime/dump/:key/formatted",
    handle: (call) =>
      createTextResponse(renderDumpText(requireDump(call), call.language).text, negotiateMediaType(call, "text/plain")),
  },
];
