// The objects that change the behavior of a BAdI or a CDS object. A comparison of a package lists them by itself.
import { Failure, ignoreFailureKinds } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { connectionMessages } from "../../messages/connection.ts";
import type { AdtClient } from "../client.ts";
import { readSpotBadis } from "../enhancements/badi-definitions.ts";
import { selectBadiImplementations } from "../enhancements/registrations.ts";
import { getTypeName } from "../objects/object-types.ts";
import { getPart, type SapObject, toSapObject } from "../objects/object.ts";
import { findObjectsByName } from "../objects/resolve.ts";
import { cdsTypes } from "../objects/types/cds.ts";
import { badiImplementation } from "../objects/types/enhancements.ts";
import { readReferencingObjects } from "../search/where-used.ts";
import { readContent } from "../source/content.ts";

/** Only its source tells an extension from another user of an object. */
const MAX_CANDIDATES = 200;

async function listBadiImplementations(adt: AdtClient, { name, type }: SapObject): Promise<SapObject[]> {
  const [spot] = await findObjectsByName(adt, name, getTypeName(type));
  if (!spot) return [];
  const rows = await selectBadiImplementations(adt, (await readSpotBadis(adt, spot)).map((badi) => badi.name));
  return rows.map(({ ENHNAME }) => toSapObject(badiImplementation, ENHNAME!));
}

/** Also lists access controls and metadata extensions. */
async function listCdsExtensions(adt: AdtClient, base: SapObject): Promise<SapObject[]> {
  const candidates = (await readReferencingObjects(adt, base)).flatMap((user) => {
    const type = cdsTypes.find(({ id, listHosts }) => id === user.type && listHosts);
    return type ? toSapObject(type, user.name) : [];
  });
  if (candidates.length > MAX_CANDIDATES) {
    throw new Failure("limit", `${candidates.length} CDS objects use it, and at most ${MAX_CANDIDATES} are read`, {
      next: connectionMessages.reduceRequestSize,
    });
  }
  const extensions = await awaitAllResults(candidates.map(async (object) => {
    const content = await readContent(adt, getPart(object), "active").catch(ignoreFailureKinds("notFound"));
    const hosts = object.type.listHosts!({ object, text: content?.text ?? "", properties: {} });
    return hosts.some(({ name, type }) => name === base.name && type === getTypeName(base.type)) ? [object] : [];
  }));
  return extensions.flat();
}

export function listExtensions(adt: AdtClient, object: SapObject): Promise<SapObject[]> {
  if (object.type.enhancementKind === "spot") return listBadiImplementations(adt, object);
  return cdsTypes.includes(object.type) ? listCdsExtensions(adt, object) : Promise.resolve([]);
}
