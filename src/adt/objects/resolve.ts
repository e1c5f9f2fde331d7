// Resolves an `objectUri` argument (a URI, a name, or a type and a name) to one part of one object.
import { getGroupProgramName, parseGroupName } from "../../abap/include-names.ts";
import { Failure, isFailure } from "../../base/failure.ts";
import { suppressUnhandledRejection } from "../../base/promises.ts";
import { objectMessages } from "../../messages/objects.ts";
import type { AdtClient } from "../client.ts";
import { matchValue } from "../sql/conditions.ts";
import { selectRows } from "../sql/select.ts";
import { fromTable } from "../sql/tables.ts";
import { isUri, parseIdentifier } from "./identifiers.ts";
import { findTypesByName, objectTypes } from "./object-types.ts";
import { getPart, parseSapName, type Part, type SapObject, toSapObject } from "./object.ts";
import { listExactHits } from "../search/search.ts";
import { tolerateFailure } from "../tolerated-failures.ts";
import { functionGroup, functionModule, groupInclude } from "./types/functions.ts";
import { parsePartUri, tryParsePartUri } from "./uri.ts";

/** The exact name need not be the first hit. */

/** Returns the part if `address` determines it without a request. */
export function parseUnambiguousAddress(address: string): Part | undefined {
  if (isUri(address)) return parsePartUri(address);
  const words = address.trim().split(/\s+/);
  const [type, ...others] = words.length > 1 ? findTypesByName(words[0]!) : [];
  if (!type || type.inGroup || others.length > 0 || words.length > 3) return undefined;
  // A SAP GUI URI can describe an object that does not exist, so the search must confirm the name.
  if (!type.collection && !type.readOnlyCollection) return undefined;
  return getPart(toSapObject(type, words[1]!), words[2]?.toLowerCase());
}

export async function findObjectsByName(adt: AdtClient, inputName: string, typeName?: string): Promise<SapObject[]> {
  const types = typeName ? findTypesByName(typeName) : [];
  const name = (types[0]?.parseName ?? parseSapName)(inputName);
  const objectType = types.length > 1 ? undefined : types[0]?.id ?? typeName?.toUpperCase();
  const objects = (await listExactHits(adt, name, objectType))
    .flatMap((hit) => tryParsePartUri(hit.uri, hit)?.object ?? [])
    .filter((object, index, all) => all.findIndex(({ uri }) => uri === object.uri) === index)
    .filter((object) => types.length === 0 || types.includes(object.type));
  // Supported types take precedence over a transaction or a generated object of the same name.
  const supportedObjects = objects.filter((object) => object.type.collection);
  return supportedObjects.length ? supportedObjects : objects;
}

/** The search does not find generated function modules, such as those of lock objects. */
async function findGeneratedModule(adt: AdtClient, name: string, typeName?: string): Promise<SapObject[]> {
  if (typeName && !findTypesByName(typeName).includes(functionModule)) return [];
  const tables = [fromTable("TFDIR", "PNAME", matchValue("FUNCNAME", parseSapName(name)))];
  const found = await selectRows(adt, { tables, limit: 1 }).catch(tolerateFailure);
  const group = !isFailure(found) && parseGroupName(found.rows[0]?.PNAME?.trim() ?? "");
  return group ? [toSapObject(functionModule, name, toSapObject(functionGroup, group))] : [];
}

/** The search does not find the numbered include that contains a function module's source. */
async function findModuleByInclude(adt: AdtClient, name: string): Promise<SapObject[]> {
  const [number] = /(?<=U)\d\d$/.exec(name) ?? [];
  const group = number && parseGroupName(name);
  if (!group) return [];
  const tables = [
    fromTable("TFDIR", "FUNCNAME", matchValue("PNAME", getGroupProgramName(group)), matchValue("INCLUDE", number)),
  ];
  const found = await selectRows(adt, { tables, limit: 1 }).catch(tolerateFailure);
  const moduleName = !isFailure(found) && found.rows[0]?.FUNCNAME;
  return moduleName ? [toSapObject(functionModule, moduleName, toSapObject(functionGroup, group))] : [];
}

async function findObjects(adt: AdtClient, name: string, typeName?: string): Promise<SapObject[]> {
  const hits = await findObjectsByName(adt, name, typeName);
  if (hits.length) return hits;
  const mayBeInclude = !typeName || findTypesByName(typeName).includes(groupInclude);
  const modules = mayBeInclude ? await findModuleByInclude(adt, parseSapName(name)) : [];
  return modules.length ? modules : findGeneratedModule(adt, name, typeName);
}

function describeMissingObject(name: string, typeName?: string): string {
  const [type] = findTypesByName(typeName ?? "");
  const missing = `There is no ${type?.label ?? "object"} ${name.toUpperCase()}`;
  return type || !typeName ? missing : `${missing} of type ${typeName.toUpperCase()}, or there is no such type`;
}

/** Splits `[TYPE] NAME [part]`. */
export function parseAddressWords(address: string): { name: string; typeName?: string; partName?: string } {
  const words = address.trim().split(/\s+/);
  const lastWord = words.at(-1)!.toLowerCase();
  const hasPart = words.length > (findTypesByName(words[0]!).length ? 2 : 1) &&
    objectTypes.some(({ parts, definitions }) => Object.hasOwn({ ...parts, ...definitions }, lastWord));
  const [first = "", ...rest] = hasPart ? words.slice(0, -1) : words;
  const [name, typeName] = rest.length ? [rest.join(" "), first] : [first];
  return { name, typeName, partName: hasPart ? lastWord : undefined };
}

export async function resolvePart(adt: AdtClient, identifier: string): Promise<Part> {
  const { address } = parseIdentifier(identifier);
  const parsedPart = parseUnambiguousAddress(address);
  if (parsedPart) return parsedPart;
  const { name, typeName, partName } = parseAddressWords(address);
  const [found, ...others] = await findObjects(adt, name, typeName);
  if (!found) {
    throw new Failure("notFound", describeMissingObject(name, typeName), { next: objectMessages.findWithSearch });
  }
  if (others.length === 0) return getPart(found, partName);
  throw new Failure("input", `${found.name} is the name of ${others.length + 1} objects`, {
    next: objectMessages.selectCandidate,
    details: { candidates: [found, ...others].map(({ type, uri }) => ({ type: type.id, objectUri: uri })) },
  });
}

export const resolveObject = async (adt: AdtClient, address: string): Promise<SapObject> =>
  (await resolvePart(adt, address)).object;

/**
 * Like `resolvePart`, but saves a round trip: `callback` starts with the cached part while the name is resolved again.
 * It must await `confirmed` before it changes anything; if the name resolves to another part, it runs again.
 */
export async function runWithResolvedPart<T>(
  adt: AdtClient,
  address: string,
  callback: (part: Part, confirmed?: Promise<void>) => Promise<T>,
): Promise<T> {
  const parsedPart = parseUnambiguousAddress(parseIdentifier(address).address);
  if (parsedPart) return callback(parsedPart);
  const { resolvedNames } = adt.cache;
  const key = address.trim().toUpperCase();
  const previousUri = resolvedNames.get(key);
  const cachedPart = previousUri === undefined ? undefined : tryParsePartUri(previousUri);
  const pendingPart = suppressUnhandledRejection(resolvePart(adt, address));
  const confirmed = suppressUnhandledRejection(pendingPart.then((part) => {
    if (part.uri !== cachedPart?.uri) {
      throw new Failure("conflict", `${key} now names another object`, { next: objectMessages.findWithSearch });
    }
  }));
  const speculativeResult = cachedPart && suppressUnhandledRejection(callback(cachedPart, confirmed));
  await Promise.allSettled([speculativeResult]);
  const part = await pendingPart.catch((error) => {
    resolvedNames.delete(key);
    throw error;
  });
  // The URI of an unknown type does not determine its part.
  if (part.object.type.collection) resolvedNames.set(key, part.uri);
  return part.uri === cachedPart?.uri ? speculativeResult! : callback(part);
}
