import type { AdtClient } from "../../adt/client.ts";
import type { Part } from "../../adt/objects/object.ts";
import { canHaveAppends, listAppends } from "../../adt/search/appends.ts";
import { tolerateFailure } from "../../adt/tolerated-failures.ts";
import { omitIfEmpty } from "../../base/collections.ts";
import { isFailure } from "../../base/failure.ts";

const MAX_LISTED_APPENDS = 50;

/** The result fields that name the appends of a table or structure. A failed lookup does not fail the read. */
export async function getAppendFields(adt: AdtClient, { object, name }: Part) {
  if (name !== "main" || !canHaveAppends(object)) return {};
  const appends = await listAppends(adt, object).catch(tolerateFailure);
  if (isFailure(appends)) return { appends: "unknown" };
  return {
    appends: omitIfEmpty(appends.slice(0, MAX_LISTED_APPENDS).map((append) => append.name)),
    moreAppends: Math.max(0, appends.length - MAX_LISTED_APPENDS) || undefined,
  };
}
