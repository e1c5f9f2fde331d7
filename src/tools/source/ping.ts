import { getSapRelease, readIdentity } from "../../adt/system.ts";
import { omitIfEmpty } from "../../base/collections.ts";
import { type Failure, isFailure } from "../../base/failure.ts";
import { assertWritableSystem } from "../../change/policy/policy.ts";
import { checkMessages } from "../../messages/checks.ts";
import { toolsets as allToolsets } from "../../settings/settings.ts";
import { defineTool, type Env } from "../tool.ts";

async function findWriteRefusal(env: Env): Promise<Failure | undefined> {
  try {
    await assertWritableSystem(env);
  } catch (error) {
    if (!isFailure(error, "refused", "settings")) throw error;
    return error;
  }
  return env.system.lockManager.checkLockSupport();
}

async function readSystemInfo(env: Env) {
  const { adt, settings: { connection, writes, language, toolsets } } = env;
  const [identity, release, refusal] = await Promise.all([
    readIdentity(adt),
    getSapRelease(adt),
    findWriteRefusal(env),
  ]);
  const { origin, pathPrefix } = adt.logon.settings;
  const toolsetsOff = omitIfEmpty(allToolsets.filter((name) => !toolsets.includes(name)));
  return {
    url: origin + pathPrefix,
    system: identity.system,
    client: identity.client,
    user: identity.user,
    language: identity.language,
    release: release ?? "unknown",
    role: writes.role ?? "not set",
    mayWrite: !refusal,
    ...refusal
      ? { reason: refusal.message, next: refusal.next[language] }
      : { allowedPrefixes: writes.allowedPrefixes, allowedPackages: writes.allowedPackages },
    toolsetsOff,
    enableToolsets: toolsetsOff && checkMessages.appendToolset(toolsets.join())[language],
    hints: isFailure(connection) ? undefined : omitIfEmpty(connection.hints),
  };
}

export const pingTool = defineTool({
  name: "adt_ping",
  toolset: "core",
  effect: "read",
  description: "Log on to SAP. Gives system, client, user, release, role and whether writing is allowed.",
  input: {},
  run: (_, env) => readSystemInfo(env),
});
