import { scanStatements } from "../abap/statements.ts";
import { createTextResponse, negotiateMediaType, type RouteCall } from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { formatUnsupported, runProgram } from "../runtime/run.ts";
import { SapError } from "../sap-error.ts";
import { getActiveRevision, type RepositoryObject } from "../state/objects.ts";
import { findTraceParameters } from "./traces.ts";

const MAX_INHERITANCE_DEPTH = 20;

/** The interface can also be implemented by a superclass. */
function isRunnable(call: RouteCall, abapClass: RepositoryObject | undefined, depth = 0): boolean {
  const text = abapClass && getActiveRevision(abapClass)?.text || "";
  const statements = [...scanStatements(text)].map(({ words }) => words.map((word) => word.text));
  if (statements.some(([keyword, name]) => keyword === "INTERFACES" && name === "IF_OO_ADT_CLASSRUN")) return true;
  const header = statements[0] ?? [];
  if (!header.includes("INHERITING") || depth > MAX_INHERITANCE_DEPTH) return false;
  return isRunnable(call, call.system.repository.get("CLAS", header[header.indexOf("FROM") + 1] ?? ""), depth + 1);
}

async function runClass(call: RouteCall): Promise<string> {
  const { system, params, request, context, user, logon: { client } } = call;
  const name = params.name?.toUpperCase() ?? "";
  const program = system.repository.get("CLAS", name);
  if (!program) return `Object ${name} of type CLAS does not exist.`;
  // A context that an earlier request opened is assumed to predate the activation.
  const isStale = request.headers.cookie?.includes(context.id);
  if (isStale || !isRunnable(call, program)) return "Error: Class does not implement if_oo_adt_classrun~main method!";
  const traceParameters = findTraceParameters(call);
  system.classRuns++;
  const { output, hasCommitted, failure, measurement } = await runProgram(system, {
    program,
    entryPoint: { kind: "classRun" },
    user,
    client,
    measure: Boolean(traceParameters),
  });
  // 501 tells a client that the request had no effect, so it leaves no trace either.
  const hasEffect = hasCommitted || failure?.kind !== "unsupported";
  if (traceParameters && hasEffect) {
    system.traces.add({ ...traceParameters, user, client, objectName: request.path, measurement });
  }
  if (failure?.kind === "unsupported") {
    throw new SapError(hasEffect ? 500 : 501, "ExceptionNotSupported", formatUnsupported(failure));
  }
  if (!failure) return output;
  const title = failure.kind === "runtimeError" ? `Runtime error ${failure.error}: ` : "";
  throw new SapError(500, "ExceptionRuntimeError", title + failure.text);
}

export const classRunRoutes: Route[] = [{
  method: "POST",
  path: "oo/classrun",
  discovery: { title: "Run a class", templates: ["/{classname}"] },
  handle: () => createTextResponse("Object  of type CLAS does not exist."),
}, {
  method: "POST",
  path: "oo/classrun/:name",
  async handle(call) {
    negotiateMediaType(call, "text/plain");
    return createTextResponse(await runClass(call));
  },
}];
