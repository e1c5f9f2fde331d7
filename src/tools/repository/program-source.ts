// Extends get_program_source to the names in an object list that are no program names: class, interface, function group.
import { CLASS_INCLUDE_SUFFIXES, getGroupProgramName, getPoolIncludeName } from "../../abap/include-names.ts";
import { tolerateFailure } from "../../adt/tolerated-failures.ts";
import { isRecord } from "../../base/collections.ts";
import { isFailure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { repositoryMessages } from "../../messages/repository.ts";
import type { Env } from "../tool.ts";
import { toSourceText } from "./envelope.ts";
import { assemblePoolSource } from "./pool-source.ts";
import { addWarnings, type BackendResult, createErrorResponse, type Fields, type MethodArguments } from "./response.ts";

type MethodCaller = (args: MethodArguments) => Promise<BackendResult>;

export interface SourceBackends {
  /** Both use the back end that their method is routed to. */
  getProgramSource: MethodCaller;
  getObjectType: MethodCaller;
  usesService: boolean;
  /** Absent if only the service may be used. */
  getProgramSourceOverAdt?: MethodCaller;
}

const PROGRAM_NAME_BUILDERS: Record<string, (name: string) => string> = {
  CLAS: (name) => getPoolIncludeName(name, "CP"),
  INTF: (name) => getPoolIncludeName(name, "IP"),
  FUGR: getGroupProgramName,
};

const getRows = ({ response: { type, result } }: BackendResult): Fields[] =>
  type !== "E" && Array.isArray(result.RESULT) ? result.RESULT.filter(isRecord) : [];

const getSource = (result: BackendResult) => toSourceText(getRows(result)[0]?.SOURCE_CODE);

const parsePoolName = (program: string) => /^(.{30})[CI]P$/.exec(program)?.[1]?.replace(/=+$/, "");

/** The service omits a class's includes from INCLUDES, and ADT has no index of them. */
async function addLocalIncludes(result: BackendResult, name: string, readProgram: MethodCaller): Promise<void> {
  const [row] = getRows(result);
  if (!row) return;
  const includes = await awaitAllResults(
    Object.values(CLASS_INCLUDE_SUFFIXES).map(async (suffix) => {
      const NAME = getPoolIncludeName(name, suffix);
      return { NAME, SOURCE_CODE: getSource(await readProgram({ program: NAME })) };
    }),
  );
  row.INCLUDES = includes.filter(({ SOURCE_CODE }) => SOURCE_CODE?.trim());
}

async function readPoolFromService(program: string, backends: SourceBackends, env: Env): Promise<BackendResult> {
  const name = parsePoolName(program)!;
  const readInclude = async (include: string) => getSource(await backends.getProgramSource({ program: include }));
  const [result, pool] = await Promise.all([
    backends.getProgramSource({ program }),
    assemblePoolSource(name, program.endsWith("CP"), readInclude, env.adt.logon.settings.concurrency),
  ]);
  if (!pool) {
    const advice = repositoryMessages.useAdtForClasses[env.settings.language];
    return { backend: "icf", response: createErrorResponse(`The service returns no include of ${name}.`, advice) };
  }
  const RESULT = [{ ...getRows(result)[0], NAME: program, SOURCE_CODE: pool.source }];
  const messages = ["Assembled from its includes, so line numbers can differ from those in ADT."];
  const response = { type: "S" as const, messages, result: { RESULT } };
  if (pool.missingMethods.length) {
    const names = pool.missingMethods.join(", ");
    addWarnings(
      response,
      `No source was found for these methods, which is expected only if they are abstract or optional: ${names}.`,
    );
  }
  return { backend: "icf", response };
}

/** ADT returns a class in one request, and with its own line numbers, so it is preferred to the service. */
async function readPool(program: string, args: MethodArguments, backends: SourceBackends, env: Env) {
  const { getProgramSource, getProgramSourceOverAdt, usesService } = backends;
  async function completeResult(result: BackendResult, readProgram: MethodCaller) {
    if (args.with_includes && program.endsWith("CP")) {
      await addLocalIncludes(result, parsePoolName(program)!, readProgram);
    }
    return result;
  }
  if (!usesService) return completeResult(await getProgramSource({ program }), getProgramSource);
  const adtResult = await getProgramSourceOverAdt?.({ program }).catch(tolerateFailure);
  if (adtResult && !isFailure(adtResult) && getSource(adtResult)) {
    return completeResult(adtResult, getProgramSourceOverAdt!);
  }
  return completeResult(await readPoolFromService(program, backends, env), getProgramSource);
}

/** A program takes precedence over another object of the same name, which its generated program name still selects. */
export async function readProgramSource(
  args: MethodArguments,
  backends: SourceBackends,
  env: Env,
): Promise<BackendResult> {
  const name = String(args.program);
  if (parsePoolName(name)) return readPool(name, args, backends, env);
  const programResult = await backends.getProgramSource(args);
  if (programResult.response.type !== "E") return programResult;

  const lookup = await backends.getObjectType({ object_name: name }).catch(tolerateFailure);
  const rows = isFailure(lookup) ? [] : getRows(lookup);
  // The service's field names are inferred, so the type is recognized by its value.
  const findRow = (type: string) => rows.find((row) => Object.values(row).includes(type));
  const type = Object.keys(PROGRAM_NAME_BUILDERS).find(findRow);
  if (!type || findRow("PROG")) return programResult;

  const program = PROGRAM_NAME_BUILDERS[type]!(name);
  const result = parsePoolName(program)
    ? await readPool(program, args, backends, env)
    : await backends.getProgramSource({ ...args, program });
  for (const row of getRows(result)) row.DEVCLASS ||= findRow(type)!.DEVCLASS;
  result.response.messages.unshift(`${name} has the type ${type}, and its program is ${program}.`);
  return result;
}
