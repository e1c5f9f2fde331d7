// The coverage of a test run: counters by program, class and procedure, and the hit counts of single statements.
import { randomBytes } from "node:crypto";
import { formatUriFragment } from "../abap/statements.ts";
import { createXmlResponse, requireContentType, type RouteCall, type SimResponse } from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { ADT } from "../releases.ts";
import { RELATIONS } from "../render/references.ts";
import type { Statement } from "../runtime/api.ts";
import type { RepositoryObject } from "../state/objects.ts";
import { getCompiledSources, getPartProgramName } from "../state/program-sources.ts";
import type { System } from "../state/system.ts";
import { getPartUri } from "../state/uris.ts";
import { addPrefix, declareNamespaces, findElement, findElements, parseXml, renderLink, renderXml } from "../xml.ts";
import { resolveObjectSets } from "./object-sets.ts";

const COVERAGE_PATH = "runtime/traces/coverage";

const getResultUri = (id = "") => `${ADT}${COVERAGE_PATH}/results/${id}`;
const getProgram = ({ source: { object } }: Statement) => object.group ?? object;
const getProcedureKey = ({ source: { object, part }, className, eventName }: Statement) =>
  [getPartProgramName(object, part), className, eventName].join(".");

/** Sums the counts of runs that loaded the same statement. Returns the `external` element of a test run's result. */
export function storeMeasurement(system: System, statements: Statement[]): string {
  const id = randomBytes(16).toString("hex").toUpperCase();
  const groups = Map.groupBy(statements, (each) => `${getProcedureKey(each)} ${each.line} ${each.column}`);
  const addCounts = (sum: Statement, { hitCount, trueCount }: Statement) => ({
    ...sum,
    hitCount: sum.hitCount + hitCount,
    trueCount: trueCount === undefined ? undefined : (sum.trueCount ?? 0) + trueCount,
  });
  system.engine.coverage.set(id, [...groups.values()].map((group) => group.reduce(addCounts)));
  const uri = `${ADT}${COVERAGE_PATH}/measurements/${id}`;
  return renderXml("external", {}, renderXml("coverage", { "adtcore:uri": uri, ...declareNamespaces("adtcore") }));
}

/** A procedure counts as one branch, and a condition as two. */
function renderCounters(statements: Statement[]): string {
  const calls = statements.filter(({ isHeader }) => isHeader).map(({ hitCount }) => hitCount);
  const outcomes = statements.flatMap(({ hitCount, trueCount }) =>
    trueCount === undefined ? [] : [trueCount, hitCount - trueCount]
  );
  const counts = {
    branch: [...calls, ...outcomes],
    procedure: calls,
    statement: statements.map(({ hitCount }) => hitCount),
  };
  const counters = Object.entries(counts).map(([type, hitCounts]) =>
    renderXml("coverage", { type, total: hitCounts.length, executed: hitCounts.filter(Boolean).length })
  );
  return renderXml("coverages", {}, counters);
}

function getStatementUri(system: System, { source: { object, part }, line, column, endLine, endColumn }: Statement) {
  const fragment = formatUriFragment({ line, column }, { line: endLine, column: endColumn });
  return getPartUri(system.release, object, part) + fragment;
}

function renderReference(system: System, statement: Statement, name = statement.eventName): string {
  const attributes = addPrefix("adtcore", { uri: getStatementUri(system, statement), name });
  return renderXml("adtcore:objectReference", { ...attributes, ...declareNamespaces("adtcore") });
}

/** The levels of the result tree. A node of the middle level links to its statements. */
const LEVELS: ((statement: Statement) => string)[] = [
  (statement) => getPartProgramName(getProgram(statement)),
  (statement) => statement.className ?? statement.source.object.name,
  ({ eventName }) => eventName,
];

function renderNodes(call: RouteCall, statements: Statement[], path: string[] = []): string {
  const getName = LEVELS[path.length];
  if (!getName) return "";
  const nodes = [...Map.groupBy(statements, getName)].map(([name, members]) => {
    const href = `${getResultUri(call.params.id)}/statements/ADT_ROOT_NODE/${
      [...path, name].map(encodeURIComponent).join("/")
    }`;
    return renderXml(
      "node",
      {},
      renderReference(call.system, members[0]!, name),
      renderCounters(members),
      path.length === 1 && renderLink({ href, rel: `${RELATIONS}${COVERAGE_PATH}/results/statements` }),
      renderNodes(call, members, [...path, name]),
    );
  });
  return renderXml("nodes", {}, nodes);
}

function getMeasuredStatements({ system, params }: RouteCall): Statement[] {
  return system.engine.coverage.get(params.id ?? "") ?? [];
}

/** A result without `nodes` is how SAP reports that nothing was measured. */
function queryMeasurement(call: RouteCall): SimResponse {
  requireContentType(call, "application/xml");
  const objects = resolveObjectSets(call, findElement(parseXml(call.request.body, "cov:query"), "adtcore:objectSets"));
  const members = new Set<RepositoryObject>(
    objects.flatMap((each) => getCompiledSources(call.system.repository, each)).map(({ object }) => object),
  );
  const statements = getMeasuredStatements(call).filter(({ source }) => members.has(source.object));
  const resultUri = getResultUri(call.params.id);
  return createXmlResponse(renderXml(
    "cov:result",
    { name: "ADT_ROOT_NODE", ...declareNamespaces("cov") },
    renderLink({ href: resultUri, rel: "self" }),
    renderLink({ href: `${resultUri}/statements`, rel: `${RELATIONS}${COVERAGE_PATH}/results/bulkstatements` }),
    statements.length > 0 && renderNodes(call, statements),
    renderXml("summary", {}, renderCounters(statements)),
  ));
}

function renderProcedure(system: System, name: string, statements: Statement[]): string {
  const [header] = statements as [Statement];
  const elements = statements.map((statement) => {
    const { hitCount, trueCount } = statement;
    const reference = renderReference(system, statement);
    const branch = trueCount !== undefined &&
      renderXml(
        "branch",
        { kind: "conditional", executedTrue: trueCount, executedFalse: hitCount - trueCount },
        reference,
      );
    return renderXml("statement", { executed: hitCount }, reference, branch);
  });
  return renderXml(
    "cov:statementsResponse",
    { name },
    renderLink({ href: getStatementUri(system, header), rel: `${RELATIONS}source` }),
    renderXml("procedure", { executed: header.hitCount }, renderReference(system, header)),
    elements,
  );
}

function readStatements(call: RouteCall): SimResponse {
  requireContentType(call, "application/xml");
  const paths = findElements(parseXml(call.request.body, "cov:statementsBulkRequest"), "statementsRequest")
    .map(({ attributes }) => attributes.get?.split("/ADT_ROOT_NODE/")[1]);
  const statements = getMeasuredStatements(call).filter((statement) =>
    paths.includes(LEVELS.slice(0, 2).map((getName) => encodeURIComponent(getName(statement))).join("/"))
  );
  const responses = [...Map.groupBy(statements, getProcedureKey)]
    .map(([name, members]) => renderProcedure(call.system, name, members));
  return createXmlResponse(renderXml("cov:statementsBulkResponse", declareNamespaces("cov"), responses));
}

export const coverageRoutes: Route[] = [
  { method: "POST", path: `${COVERAGE_PATH}/measurements/:id`, handle: queryMeasurement },
  { method: "POST", path: `${COVERAGE_PATH}/results/:id/statements`, handle: readStatements },
];
