// Releasing a request sends its objects to other systems, so each must be one that this server may change.
import { listNamePrefixes } from "../../adt/objects/object-types.ts";
import { functionModule } from "../../adt/objects/types/functions.ts";
import { type EntryOwner, readOwnerPackages, resolveEntryOwner } from "../../adt/transport/entries.ts";
import { getEntryLabel, type TransportEntry, type TransportRequest } from "../../adt/transport/request.ts";
import { Failure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { maintenanceMessages } from "../../messages/request-maintenance.ts";
import { transportMessages } from "../../messages/transports.ts";
import type { WriteSettings } from "../../settings/settings.ts";
import type { ChangeEnv } from "../env.ts";
import { hasPermittedName, isPermittedName, isPermittedPackage } from "./policy.ts";

function findNameViolation(
  writes: WriteSettings,
  entry: TransportEntry,
  owner: EntryOwner | undefined,
): string | undefined {
  if (!owner) return "its owning object cannot be determined";
  if (owner.index && hasPermittedName(writes, owner.index)) return undefined;
  const prefixes = listNamePrefixes(owner.type);
  const isModuleRefused = functionModule.aliases.includes(entry.type) &&
    !isPermittedName(writes, entry.name, functionModule.namePrefixes);
  const refusedName = isPermittedName(writes, owner.name, prefixes) ? isModuleRefused && entry.name : owner.name;
  return refusedName ? `${refusedName} does not start with ${writes.allowedPrefixes.join(" or ")}` : undefined;
}

function findPackageViolation(writes: WriteSettings, name: string): string | undefined {
  if (isPermittedPackage(writes, name)) return undefined;
  return name
    ? `its package ${name} is not among ${writes.allowedPackages?.join(", ")}`
    : "SAP does not report its package";
}

export async function assertPermittedContents(
  { adt, settings: { writes } }: ChangeEnv,
  { number, objects }: Pick<TransportRequest, "number" | "objects">,
  operation = "release",
): Promise<void> {
  const assertNoViolations = (violations: (string | undefined)[]) => {
    const notPermitted = violations.flatMap((violation, index) =>
      violation ? `${getEntryLabel(objects[index]!)}: ${violation}` : []
    );
    if (notPermitted.length === 0) return;
    throw new Failure("refused", `Cannot ${operation} ${number}: it holds ${notPermitted[0]}`, {
      next: operation === "release" ? transportMessages.releaseInSe09 : maintenanceMessages.useSe09,
      details: { notPermitted },
    });
  };
  const owners = await awaitAllResults(objects.map((entry) => resolveEntryOwner(adt, entry)));
  assertNoViolations(objects.map((entry, index) => findNameViolation(writes, entry, owners[index])));
  if (!writes.allowedPackages) return;
  const packages = await readOwnerPackages(adt, owners.filter((owner) => owner !== undefined));
  assertNoViolations(packages.map((name) => findPackageViolation(writes, name)));
}
