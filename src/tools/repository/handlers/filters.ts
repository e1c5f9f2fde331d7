// Distinguishes an empty list from a filter that names a nonexistent package, function group or type.
import type { AdtClient } from "../../../adt/client.ts";
import { findTypesByName } from "../../../adt/objects/object-types.ts";
import { searchObjects } from "../../../adt/search/search.ts";
import { matchPattern } from "../../../adt/sql/conditions.ts";
import { selectWithFallback } from "../../../adt/sql/fallback.ts";
import { type QueryTable, SqlUnavailableError } from "../../../adt/sql/query.ts";
import { fromObjectDirectory, fromTable } from "../../../adt/sql/tables.ts";
import { createWildcardMatcher } from "../../../base/wildcard.ts";
import { CODE_VALUES } from "../code-values.ts";
import { createNotFoundFailure, type MethodRequest } from "./handler.ts";

/** The first hit may not match the pattern, because the search has wildcards besides `*`. */
const MAX_SEARCH_HITS = 50;

async function checkExistence(adt: AdtClient, table: QueryTable, objectType: string, query: string): Promise<boolean> {
  try {
    return (await selectWithFallback(adt, { tables: [table], orderBy: Object.keys(table.columns), limit: 1 })).rows
      .length > 0;
  } catch (error) {
    if (!(error instanceof SqlUnavailableError)) throw error;
    const hits = await searchObjects(adt, { query, objectType, maxResults: MAX_SEARCH_HITS });
    return hits.some(({ name, type }) => type.startsWith(objectType) && createWildcardMatcher(query)(name));
  }
}

export async function assertFiltersExist(
  { adt, textArgs: { package: name, group, object_type: type } }: MethodRequest,
) {
  if (
    name && !await checkExistence(adt, fromTable("TDEVC", "DEVCLASS", matchPattern("DEVCLASS", name)), "DEVC/K", name)
  ) {
    throw createNotFoundFailure("package", name, "get_package_list");
  }
  if (
    group &&
    !await checkExistence(
      adt,
      fromObjectDirectory("FUGR", "OBJ_NAME", matchPattern("OBJ_NAME", group)),
      "FUGR/F",
      group,
    )
  ) {
    throw createNotFoundFailure("function group", group);
  }
  if (!name || !type || type.includes("*") || findTypesByName(type).length > 0 || CODE_VALUES.OBJECT?.[type]) return;
  if (!await checkExistence(adt, fromObjectDirectory(type, "OBJECT"), type, "*")) {
    throw createNotFoundFailure("object in the system of the type", type, "explain_fields with the field OBJECT");
  }
}
