// Shared by the readers of objects whose content ADT does not serve, and which are read from SAP's tables.
import type { AdtClient } from "../client.ts";
import { createMissingObjectFailure } from "../discovery.ts";
import type { SapObject } from "../objects/object.ts";
import { findExactHit } from "../search/search.ts";
import { SqlUnavailableError } from "../sql/query.ts";
import { toSapLanguage } from "../sql/text-tables.ts";
import { getIdentity } from "../system.ts";

export const getSapLanguage = async (adt: AdtClient): Promise<string> =>
  toSapLanguage((await getIdentity(adt)).language ?? "EN");

/** For `.catch`: returns SAP's refusal of a query, and rethrows any other error. */
export function tolerateSqlRefusal(error: unknown): SqlUnavailableError {
  if (error instanceof SqlUnavailableError) return error;
  throw error;
}

/** `content` names what the refused query would have returned. */
export const describeMissingContent = (content: string, refusal: Error): string =>
  `The ${content} can be read only by SQL, which failed: ${refusal.message}`;

/** For `.catch`: without SQL, the search still proves that `object` exists, and gives its description and package. */
export function createSearchFallback(adt: AdtClient, object: SapObject, content: string) {
  return async (error: unknown) => {
    const refusal = tolerateSqlRefusal(error);
    const hit = await findExactHit(adt, object.name, object.type.id);
    if (!hit) throw createMissingObjectFailure(object);
    return { description: hit.description, package: hit.package, missing: describeMissingContent(content, refusal) };
  };
}

/** The number in a NUMC or INT column, or `undefined` for 0. */
export const parsePosition = (value: string | undefined): number | undefined => Number(value) || undefined;

export const parseFlag = (value: string | undefined): true | undefined => value === "X" || undefined;
