// The members of a container object: a function group's modules and includes.
import { getGroupIncludeName } from "../../abap/include-names.ts";
import { ignoreFailureKinds } from "../../base/failure.ts";
import type { AdtClient } from "../client.ts";
import { readMetadata } from "./metadata.ts";
import { deduplicateObjects, getObjectLabel, type SapObject, toSapObject } from "./object.ts";
import { listChildNodes } from "../search/package-tree.ts";
import { groupInclude } from "./types/functions.ts";
import { tryParsePartUri } from "./uri.ts";

/** SAP creates this include together with the group. */
export const isTopInclude = ({ name, group }: SapObject): boolean =>
  group !== undefined && name === getGroupIncludeName(group.name, "TOP");

export const getTopInclude = (group: SapObject): SapObject =>
  toSapObject(groupInclude, getGroupIncludeName(group.name, "TOP"), group);

async function listLinkedUris(adt: AdtClient, object: SapObject): Promise<string[]> {
  const structure = await adt.requestXml({
    operation: `list the members of ${getObjectLabel(object)}`,
    path: `${object.uri}/objectstructure`,
    query: { version: "inactive", withShortDescriptions: true },
  }, "objectStructureElement").catch(ignoreFailureKinds("notFound"));
  if (structure) return structure.findAll("link").map((link) => link.getAttribute("href"));
  // Older releases may offer no structure for a group. The tree
  // lists a missing group as empty, so the metadata is read too.
  const [nodes] = await Promise.all([listChildNodes(adt, object.name, object.type.id), readMetadata(adt, object)]);
  return nodes.map(({ uri }) => uri);
}

/** Excludes the generated UXX include, which lists the modules' includes. */
export async function listMembers(adt: AdtClient, object: SapObject): Promise<SapObject[]> {
  if (!object.type.hasMembers) return [];
  const linkedObjects = (await listLinkedUris(adt, object)).flatMap((uri) => tryParsePartUri(uri)?.object ?? []);
  const generatedName = getGroupIncludeName(object.name, "UXX");
  return deduplicateObjects(
    linkedObjects.filter(({ group, name }) => group?.uri === object.uri && name !== generatedName),
  );
}
