// Routes a method call to the ICF service or ADT, and wraps the response in the result envelope.
import { MAX_ROWS } from "../../adt/sql/query.ts";
import { assertTolerable } from "../../adt/tolerated-failures.ts";
import { Failure, ignoreFailureKinds } from "../../base/failure.ts";
import { type RequestValues, UnexpectedResponseFailure } from "../../icf/client.ts";
import { builtInMethods, type Method } from "../../icf/methods.ts";
import { createLocalizedText } from "../../messages/localized-text.ts";
import { repositoryMessages } from "../../messages/repository.ts";
import type { Env } from "../tool.ts";
import { addWarnings, type BackendResult, createErrorResponse, type MethodArguments } from "./response.ts";
import { buildEnvelope } from "./envelope.ts";
import { readProgramSource, type SourceBackends } from "./program-source.ts";
import { getRoute, type Route } from "./routing.ts";
import { explainEmptyResult, parseServiceResponse } from "./service-response.ts";

interface MethodCall {
  method: Method;
  args: MethodArguments;
  env: Env;
  /** The maximum row count of a list. */
  limit: number;
  route: Route;
  /** `method` without the catalog's overrides if ADT answers. */
  effectiveMethod: Method;
  values: RequestValues;
}

/** The service expects a false flag and an unlimited `max_rows` to be omitted. */
function toRemoteValues({ parameters, list }: Method, args: MethodArguments, limit: number): RequestValues {
  const effectiveArgs = { ...args, ...list && { max_rows: limit < MAX_ROWS ? limit : undefined } } as MethodArguments;
  return Object.fromEntries(
    Object.entries(parameters).flatMap(([name, { remoteName }]) => {
      const value = effectiveArgs[name];
      return value === undefined || value === false || value === "" ? [] : [[remoteName, value === true ? "X" : value]];
    }),
  );
}

function findArgumentError({ needsFilter, parameters }: Method, args: MethodArguments): string | undefined {
  const filters = Object.keys(parameters).filter((name) => name !== "max_rows");
  if (needsFilter && !filters.some((name) => args[name])) return `Give at least one of ${filters.join(", ")}.`;
  const reversedRange = ["line", "date"].find((prefix) =>
    args[`${prefix}_to`] && args[`${prefix}_from`]! > args[`${prefix}_to`]!
  );
  return reversedRange && `${reversedRange}_from is greater than ${reversedRange}_to.`;
}

async function callService(
  { method, args, env, limit, values }: MethodCall,
  mayFallBack: boolean,
): Promise<BackendResult> {
  const { language } = env.settings;
  const icfClient = env.system.getIcfClient();
  if (!icfClient) {
    throw new Failure(
      "settings",
      `Cannot call ${method.remoteName}: it requires the ICF service, and SAP_ICF_URL is not set`,
      { next: repositoryMessages.setServiceUrl },
    );
  }
  const { data, rawBytes } = await icfClient.call(method, values);
  if (!data && mayFallBack) {
    throw new UnexpectedResponseFailure("unreadable", `Cannot call ${method.remoteName}: the response is empty`, {
      next: repositoryMessages.checkService,
    });
  }
  const response = parseServiceResponse(method, data, limit, language);
  if (method.list) explainEmptyResult(response, args);
  if (response.type === "E" && mayFallBack) response.messages.push(repositoryMessages.correctInferredNames[language]);
  return { response, backend: "icf", rawBytes };
}

const getBuiltInMethod = (method: Method) => builtInMethods.find(({ tool }) => tool === method.tool)!;

async function callAdt({ method, args, env, limit }: MethodCall): Promise<BackendResult> {
  const response = await (await import("./handlers/mod.ts")).callMethodOverAdt(method.tool, args, env, limit);
  const { parameters } = getBuiltInMethod(method);
  const addedParameters = Object.keys(method.parameters).filter((name) =>
    !parameters[name] && args[name] !== undefined
  );
  if (addedParameters.length) {
    addWarnings(response, `Ignored parameters that only the ICF service supports: ${addedParameters.join(", ")}.`);
  }
  return { response, backend: "adt" };
}

async function callServiceWithAdtFallback(call: MethodCall): Promise<BackendResult> {
  try {
    return await callService(call, true);
  } catch (serviceError) {
    if (!(serviceError instanceof UnexpectedResponseFailure)) throw serviceError;
    const backendResult = await callAdt(call).catch((error) => {
      assertTolerable(error);
      throw new Failure(error.kind, `${serviceError.message}. Over ADT instead: ${error.message}`, {
        next: createLocalizedText((language) =>
          `${repositoryMessages.correctInferredNames[language]} ${error.next[language]}`
        ),
        cause: error,
      });
    });
    const advice = repositoryMessages.correctInferredNames[call.env.settings.language];
    backendResult.response.messages.push(
      `Read over ADT, as the service gave no valid response to ${call.method.remoteName}.`,
      advice,
    );
    return backendResult;
  }
}

const mayUseAdt = ({ method, env }: MethodCall) => !method.backend && !env.adt.logon.settings.icfOnly;

/** The service has versions of reports only, and `object_type` is optional, so an error falls back to ADT. */
async function readVersionSource(call: MethodCall): Promise<BackendResult> {
  const { args, env } = call;
  const backendResult = await callService(call, false);
  if (backendResult.response.type !== "E" || args.object_type === "PROG" || args.object_type === "REPS") {
    return backendResult;
  }
  const adtResult = mayUseAdt(call) && await callAdt(call).catch(ignoreFailureKinds("sap"));
  if (adtResult) adtResult.response.messages.push("Read over ADT, as the service has versions of programs only.");
  else backendResult.response.messages.push(repositoryMessages.useAdtForVersions[env.settings.language]);
  return adtResult || backendResult;
}

function callBackend(call: MethodCall): Promise<BackendResult> {
  if (call.route === "adt") return callAdt(call);
  if (call.route === "icfFirst") return callServiceWithAdtFallback(call);
  return call.method.tool === "get_version_source" ? readVersionSource(call) : callService(call, false);
}

function createCall(method: Method, args: MethodArguments, env: Env): MethodCall {
  const route = getRoute(method, env.adt.logon.settings);
  const limit = Math.min(Number(args.max_rows ?? env.settings.defaultMaxRows) || MAX_ROWS, MAX_ROWS);
  const effectiveMethod = route === "adt" ? getBuiltInMethod(method) : method;
  return { method, args, env, limit, route, effectiveMethod, values: toRemoteValues(effectiveMethod, args, limit) };
}

function createSourceBackends(call: MethodCall, catalog: readonly Method[]): SourceBackends {
  const { method, env, route } = call;
  const typeMethod = catalog.find(({ tool }) => tool === "get_object_type")!;
  return {
    getProgramSource: (args) => callBackend(createCall(method, args, env)),
    getObjectType: (args) => callBackend(createCall(typeMethod, args, env)),
    usesService: route !== "adt",
    getProgramSourceOverAdt: mayUseAdt(call) ? (args) => callAdt(createCall(method, args, env)) : undefined,
  };
}

/** A SAP GUI command prefix (`/n`, `/o`, `/*`). `/NS/CODE` is a transaction code in a namespace and does not match. */
const COMMAND_PREFIX = /^\/[NO*]\s*(?=[^/]+$|\/\w+\/)/;

export async function callMethod(
  method: Method,
  inputArgs: MethodArguments,
  env: Env,
  catalog: readonly Method[],
): Promise<object> {
  const startedAt = performance.now();
  const args = { ...inputArgs };
  if (args.include_from) args.with_includes = true;
  if (typeof args.tcode === "string") args.tcode = args.tcode.replace(COMMAND_PREFIX, "");
  const call = createCall(method, args, env);
  const { effectiveMethod } = call;
  const argumentError = findArgumentError(method, args);
  const { response, backend, rawBytes }: BackendResult = argumentError
    ? { response: createErrorResponse(argumentError) }
    : method.tool === "get_program_source"
    ? await readProgramSource(args, createSourceBackends(call, catalog), env)
    : await callBackend(call);
  const hasCatalogOverrides = effectiveMethod.remoteName !== method.remoteName ||
    Object.entries(effectiveMethod.parameters).some(([name, { remoteName }]) =>
      remoteName !== method.parameters[name]?.remoteName
    );
  if (hasCatalogOverrides && method.backend !== "adt") {
    response.messages.push(repositoryMessages.catalogUnused[env.settings.language]);
  }
  return buildEnvelope(method, args, response, {
    backend: backend ?? "none",
    sap_method: effectiveMethod.remoteName,
    sap_params: call.values,
    ms: Math.round(performance.now() - startedAt),
    raw_bytes: rawBytes,
  }, env.settings.maxOutputChars);
}
