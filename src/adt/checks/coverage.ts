// The coverage that SAP measured during a test run: counters for each procedure, and the statements that did not run.
import { splitIntoBatches } from "../../base/collections.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { createElement, toXmlDocument, type XmlElement } from "../../base/xml.ts";
import { type AdtClient, IDEMPOTENT_POST } from "../client.ts";
import { createUnreadableError } from "../errors.ts";
import type { SapObject } from "../objects/object.ts";
import { buildObjectSets } from "./object-set.ts";

export interface Counter {
  executed: number;
  total: number;
}

export type CounterType = "statement" | "branch" | "procedure";

/** A leaf of SAP's result tree: a method, a FORM, a function module or an event block. */
export interface Procedure {
  /** Its source and start line, which identify it in both of SAP's responses. */
  key: string;
  name: string;
  /** A URI with the position. */
  uri: string;
  counters: Record<CounterType, Counter>;
}

export interface Measurement {
  /** Empty if nothing was measured, which is not 0 %. */
  procedures: Procedure[];
  bulkStatementsUri?: string;
  /** The statement links of the nodes that are not fully covered. */
  statementUris: string[];
}

export interface ProcedureStatements {
  /** The `key` of its procedure. */
  key: string;
  /** URIs with source ranges. */
  unexecutedUris: string[];
  /** Conditions that were only true or only false. */
  partialBranchUris: string[];
  /** The source changed after the measurement, so the positions may be wrong. */
  isOutdated: boolean;
}

const OPERATION = "read the coverage";
const NAMESPACE = { "xmlns:cov": "http://www.sap.com/adt/cov" };
const COVERAGE_PATH = /^\/sap\/bc\/adt\/runtime\/traces\/coverage(?:\/[\w-]+)+(?:\?|$)/;
const MAX_PAGES = 50;
const LINKS_PER_REQUEST = 100;

const findLink = (parent: XmlElement, relation: string) =>
  parent.getChildren("link").find((link) => link.getAttribute("rel").split("/").at(-1) === relation)
    ?.getAttribute("href");

const getReferenceUri = (parent: XmlElement) => parent.findChild("objectReference")?.getAttribute("uri") ?? "";

/** Removes the column and the end of the range from `uri`. */
const getProcedureKey = (uri: string) => uri.toLowerCase().replace(/(start=\d+).*/, "$1");

/** `uri` comes from a response, and must not direct the POST to another service. */
function postQuery(adt: AdtClient, uri: string, query: XmlElement, rootName: string): Promise<XmlElement> {
  if (!COVERAGE_PATH.test(uri)) throw createUnreadableError(OPERATION, "without a valid coverage link");
  return adt.requestXml({
    ...IDEMPOTENT_POST,
    operation: OPERATION,
    path: uri,
    contentType: "application/xml",
    accept: "application/xml, application/*",
    body: toXmlDocument(query),
  }, rootName);
}

function parseCounters(node: XmlElement): Procedure["counters"] {
  function parseCounter(type: CounterType): Counter {
    const element = node.findChild("coverages")?.children.find((each) => each.getAttribute("type") === type);
    const [executed = "", total = ""] = ["executed", "total"].map((name) => element?.getAttribute(name) ?? "0");
    if (!/^\d+ \d+$/.test(`${executed} ${total}`)) throw createUnreadableError(OPERATION, `without ${type} counters`);
    return { executed: Number(executed), total: Number(total) };
  }
  return { statement: parseCounter("statement"), branch: parseCounter("branch"), procedure: parseCounter("procedure") };
}

export const isFullyCovered = (counters: Procedure["counters"]): boolean =>
  Object.values(counters).every(({ executed, total }) => executed >= total);

/** Parents hold the sums of their children, so only leaves are returned. The keys are their paths in the tree. */
function parseLeaves(parent: XmlElement, parentPath = ""): [string, Procedure][] {
  return (parent.findChild("nodes")?.getChildren("node") ?? []).flatMap((node): [string, Procedure][] => {
    const name = node.findChild("objectReference")?.getAttribute("name") ?? "";
    const uri = getReferenceUri(node);
    const path = `${parentPath}\n${name} ${uri}`;
    const leaves = parseLeaves(node, path);
    return leaves.length ? leaves : [[path, { key: getProcedureKey(uri), name, uri, counters: parseCounters(node) }]];
  });
}

export async function readMeasurement(adt: AdtClient, uri: string, objects: SapObject[]): Promise<Measurement> {
  const query = createElement("cov:query", NAMESPACE, [buildObjectSets("adtcore:objectSets", objects)]);
  const pages: XmlElement[] = [];
  for (let pageUri: string | undefined = uri; pageUri; pageUri = findLink(pages.at(-1)!, "next")) {
    if (pages.length === MAX_PAGES) throw createUnreadableError(OPERATION, `longer than ${MAX_PAGES} pages`);
    pages.push(await postQuery(adt, pageUri, query, "result"));
  }
  const incompleteNodes = pages.flatMap((page) => page.findAll("node"))
    .filter((node) => !isFullyCovered(parseCounters(node)));
  return {
    procedures: [...new Map(pages.flatMap((page) => parseLeaves(page))).values()],
    bulkStatementsUri: findLink(pages[0]!, "bulkstatements"),
    statementUris: [...new Set(incompleteNodes.flatMap((node) => findLink(node, "statements") ?? []))],
  };
}

function parseStatements(response: XmlElement): ProcedureStatements {
  // A count can be a lower bound, such as ">= 3".
  const isZero = (element: XmlElement, name: string) => element.getAttribute(name).trim() === "0";
  return {
    key: getProcedureKey(findLink(response, "source") ?? ""),
    unexecutedUris: response.findAll("statement").filter((each) => isZero(each, "executed")).map(getReferenceUri),
    partialBranchUris: response.findAll("branch")
      .filter((branch) => isZero(branch, "executedTrue") !== isZero(branch, "executedFalse")).map(getReferenceUri),
    isOutdated: response.getChildren("link").some((link) => link.getAttribute("outdated") === "true"),
  };
}

export async function readStatements(
  adt: AdtClient,
  { bulkStatementsUri = "", statementUris }: Measurement,
): Promise<ProcedureStatements[]> {
  const responses = await awaitAllResults(
    splitIntoBatches(statementUris, LINKS_PER_REQUEST).map(async (batch) => {
      const requests = batch.map((get) => createElement("statementsRequest", { get }));
      const query = createElement("cov:statementsBulkRequest", NAMESPACE, requests);
      return await postQuery(adt, bulkStatementsUri, query, "statementsBulkResponse");
    }),
  );
  return responses.flatMap((root) => root.getChildren("statementsResponse").map(parseStatements));
}
