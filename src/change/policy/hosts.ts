// An extension changes the behavior of its host, so a host that is not a permitted object needs a confirmation.
import { getDirectoryType, listNamePrefixes } from "../../adt/objects/object-types.ts";
import { getObjectLabel, type SapObject } from "../../adt/objects/object.ts";
import type { Host } from "../../adt/objects/type-definition.ts";
import { listExactHits } from "../../adt/search/search.ts";
import { tolerateFailure } from "../../adt/tolerated-failures.ts";
import { isFailure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { extensionMessages } from "../../messages/extensions.ts";
import type { ChangeContext } from "../change.ts";
import { isPermittedName, isPermittedPackage } from "./policy.ts";

/** A host whose package cannot be determined is not permitted. */
async function isPermittedHost({ env: { adt, settings: { writes } }, plan }: ChangeContext, host: Host) {
  if (!isPermittedName(writes, host.name, listNamePrefixes(host.type ?? ""))) return false;
  if (!writes.allowedPackages) return true;
  const hits = await listExactHits(adt, host.name).catch(tolerateFailure);
  if (isFailure(hits)) return false;
  const matches = hits.filter(({ type }) => !host.type || getDirectoryType(type) === getDirectoryType(host.type));
  // The creation step of a new host checks its package.
  if (matches.length === 0) return plan.isNewName(host.name);
  return matches.every((hit) => isPermittedPackage(writes, hit.package ?? ""));
}

/** Asks about each host that `object` has with `text` in its main part, and did not have with `previousText`. */
export async function checkHosts(
  context: ChangeContext,
  object: SapObject,
  text: string,
  previousText?: string,
): Promise<void> {
  const creation = context.plan.creations.get(object.uri);
  const listHosts = (mainText: string) =>
    (object.type.listHosts?.({ object, text: mainText, properties: creation?.properties ?? {} }) ?? [])
      .map((host) => ({ ...host, name: host.name.toUpperCase() }));
  const previousNames = creation || previousText === undefined ? [] : listHosts(previousText).map(({ name }) => name);
  await awaitAllResults(
    listHosts(text).filter(({ name }) => !previousNames.includes(name)).map(async (host) => {
      if (await isPermittedHost(context, host)) return;
      context.confirmations.addConsequence({
        kind: "host",
        subject: `${object.uri} ${host.name}`,
        content: creation?.properties,
        text: extensionMessages.warnExtension(getObjectLabel(object), `${host.label} ${host.name}`),
      });
    }),
  );
}
