// The object directory and transports list includes as PROG, but ADT serves them under other URIs.
// `PROG NAME` is tried as a program first, so that only an include costs an additional request.
import { parseIdentifier } from "../adt/objects/identifiers.ts";
import { resolveObject } from "../adt/objects/resolve.ts";
import { getTypeName } from "../adt/objects/object-types.ts";
import { include, program } from "../adt/objects/types/programs.ts";
import { groupInclude } from "../adt/objects/types/functions.ts";
import { isRecord } from "../base/collections.ts";
import { isFailure } from "../base/failure.ts";
import type { ChangeOutcome } from "../change/outcome.ts";
import { isPermittedName } from "../change/policy/policy.ts";
import { runTool } from "./run-tool.ts";
import type { Env, Tool } from "./tool.ts";

type Arguments = Record<string, unknown>;

function mapAddresses(args: Arguments, transform: (address: string) => string): Arguments {
  const { objectUri, objectUris, changes } = args;
  return {
    ...args,
    ...typeof objectUri === "string" && { objectUri: transform(objectUri) },
    ...Array.isArray(objectUris) && { objectUris: objectUris.map(transform) },
    ...Array.isArray(changes) && { changes: changes.filter(isRecord).map((change) => mapAddresses(change, transform)) },
  };
}

/** Returns `undefined` if no address names an include. After a refusal, only permitted include names are looked up. */
async function replaceIncludeAddresses(args: Arguments, env: Env, wasRefused: boolean) {
  const prefixes = [include, groupInclude].flatMap((type) => type.namePrefixes ?? []);
  const names = new Map<string, string>();
  mapAddresses(args, (identifier) => {
    const { address, isSubobject } = parseIdentifier(identifier);
    const name = new RegExp(`^${getTypeName(program)} (\\S+)$`).exec(address.toUpperCase())?.[1];
    const isCandidate = name && !isSubobject && (!wasRefused || isPermittedName(env.settings.writes, name, prefixes));
    if (isCandidate) names.set(identifier, name);
    return identifier;
  });
  const uris = new Map<string, string>();
  await Promise.allSettled([...names].map(async ([identifier, name]) => {
    uris.set(identifier, (await resolveObject(env.adt, `${getTypeName(include)} ${name}`)).uri);
  }));
  return uris.size > 0 ? mapAddresses(args, (identifier) => uris.get(identifier) ?? identifier) : undefined;
}

/** Repeating the call is safe: a change that addresses a missing or refused program fails before its first write. */
async function runWithIncludeFallback(tool: Tool, args: Arguments, env: Env): Promise<ChangeOutcome> {
  const outcome = await runTool(tool, args, env);
  const { completion, auditFields } = outcome;
  if (completion.status !== "failed" || auditFields.changeId || !isFailure(completion.error, "notFound", "refused")) {
    return outcome;
  }
  const correctedArgs = await replaceIncludeAddresses(args, env, completion.error.kind === "refused");
  return correctedArgs ? runTool(tool, correctedArgs, env) : outcome;
}

export const addIncludeFallback = (tool: Tool): Tool => ({
  ...tool,
  run: (args, env) => runWithIncludeFallback(tool, args, env),
});
