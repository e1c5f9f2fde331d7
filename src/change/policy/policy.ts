// The write policy: which objects and systems may be changed. It refuses if the information is missing.
import { getObjectLabel, type Part, type SapObject } from "../../adt/objects/object.ts";
import { isSqlAllowed, SQL_DISABLED_REASON } from "../../adt/sql/data-preview.ts";
import { getIdentity, getProductionClients } from "../../adt/system.ts";
import { Failure } from "../../base/failure.ts";
import { createWildcardMatcher } from "../../base/wildcard.ts";
import { changeMessages } from "../../messages/changes.ts";
import { extensionMessages } from "../../messages/extensions.ts";
import { objectMessages } from "../../messages/objects.ts";
import type { WriteSettings } from "../../settings/settings.ts";
import type { ChangeEnv } from "../env.ts";

/** `namePrefixes` are what SAP's conventions put before a customer's name, such as `SAPM`. */
export function isPermittedName(
  { allowedPrefixes }: WriteSettings,
  name: string,
  namePrefixes: string[] = [],
): boolean {
  const [, namespace = "", localName = ""] = /^(\/[^/]+\/)?(.*)$/s.exec(name)!;
  const unprefixedNames = namePrefixes.filter((prefix) => localName.startsWith(prefix)).map((prefix) =>
    namespace + localName.slice(prefix.length)
  );
  return [name, ...unprefixedNames].some((candidate) =>
    allowedPrefixes.some((prefix) => candidate.startsWith(prefix.replace(/\*$/, "")))
  );
}

/** An index is permitted by the name of its table, or by its ID. */
export function hasPermittedName(writes: WriteSettings, object: SapObject): boolean {
  const { name, type: { tableIndex, namePrefixes } } = object;
  return [name, tableIndex?.getId(object) ?? name].some((each) => isPermittedName(writes, each, namePrefixes));
}

/** A new local package may have any name: it is empty and is never transported. */
export function assertPermittedName(writes: WriteSettings, object: SapObject, { isNew = false } = {}): void {
  if (isNew && object.type.isPackage && object.name.startsWith("$")) return;
  for (const each of object.group ? [object.group, object] : [object]) {
    if (each.type.collection && hasPermittedName(writes, each)) continue;
    const reason = each.type.collection
      ? `only names that start with ${writes.allowedPrefixes.join(" or ")} may be changed${
        each === object ? "" : `, and it is in ${getObjectLabel(each)}`
      }`
      : "this server does not know the type";
    const nameAdvice = !object.group && each.type.isUserExit?.(each.name)
      ? extensionMessages.permitUserExit(each.name, [...writes.allowedPrefixes, each.name].join(","))
      : changeMessages.usePermittedName;
    throw new Failure("refused", `Cannot change ${getObjectLabel(object)}: ${reason}`, {
      next: each.type.collection ? nameAdvice : objectMessages.findWithSearch,
    });
  }
}

/** Checks the names of the further objects that activating `text` in `part` creates, such as a CDS view's SQL view. */
export function assertPermittedGeneratedNames(writes: WriteSettings, { kind, object }: Part, text: string): void {
  const name = kind.listGeneratedNames?.(text).find((each) => each !== object.name && !isPermittedName(writes, each));
  if (!name) return;
  const reason = `its source defines ${name}, and only names that start with ${
    writes.allowedPrefixes.join(" or ")
  } may be changed`;
  throw new Failure("refused", `Cannot change ${getObjectLabel(object)}: ${reason}`, {
    next: changeMessages.usePermittedName,
  });
}

export function isPermittedPackage({ allowedPackages }: WriteSettings, name: string): boolean {
  return !allowedPackages || name !== "" && allowedPackages.some((pattern) => createWildcardMatcher(pattern)(name));
}

/** `packageName` is "" if SAP did not report the package of the target. */
export function assertPermittedPackage(writes: WriteSettings, targetLabel: string, packageName: string): void {
  if (packageName && isPermittedPackage(writes, packageName)) return;
  const reason = packageName
    ? `its package ${packageName} is not among ${writes.allowedPackages?.join(", ")}`
    : "SAP does not report its package";
  throw new Failure("refused", `Cannot change ${targetLabel}: ${reason}`, { next: changeMessages.usePermittedPackage });
}

function assertNotProductionClient(
  operation: string,
  client: string | undefined,
  productionClientIds: string[] = [],
): void {
  if (productionClientIds.length === 0 || client && !productionClientIds.includes(client)) return;
  const clientLabel = client
    ? `client ${client}`
    : `client ${productionClientIds.join(", ")}, and does not report the logon client`;
  throw new Failure("refused", `Cannot ${operation} here: SAP marks as production ${clientLabel}`, {
    next: changeMessages.useDevelopmentSystem,
  });
}

/** For an operation that a read-only server permits, but that executes code. */
export async function assertNotProduction(env: Pick<ChangeEnv, "settings" | "adt">, operation: string): Promise<void> {
  const { role, refusal } = env.settings.writes;
  // An invalid safety setting can be a misspelled `prod`.
  if (refusal?.kind === "settings") throw refusal;
  if (role === "prod") {
    throw new Failure("refused", `Cannot ${operation} here: ABAP_MCP_SYSTEM_ROLE is prod`, {
      next: changeMessages.useDevelopmentSystem,
    });
  }
  const [{ client }, productionClientIds] = await Promise.all([getIdentity(env.adt), getProductionClients(env.adt)]);
  assertNotProductionClient(operation, client, productionClientIds);
}

export async function assertWritableSystem(
  { settings, adt }: Pick<ChangeEnv, "settings" | "adt">,
): Promise<void> {
  const { writes } = settings;
  if (writes.refusal) throw writes.refusal;
  const [{ client }, productionClientIds] = await Promise.all([getIdentity(adt), getProductionClients(adt)]);
  assertNotProductionClient("change anything", client, productionClientIds);
  if (writes.role || productionClientIds?.length === 0) return;
  const reason = productionClientIds
    ? `it shares its code with the production client ${productionClientIds.join(", ")}`
    : isSqlAllowed(adt)
    ? "SAP does not report whether this is a production system"
    : `whether this is a production system is unknown, because ${SQL_DISABLED_REASON}`;
  throw new Failure("refused", `Cannot change anything here: ${reason}`, {
    next: changeMessages.setSystemRole(adt.logon.settings.settingsFile),
  });
}
