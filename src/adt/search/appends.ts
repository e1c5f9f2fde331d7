// Lists the append structures of a table or structure, which its own source does not name.
import { parseAppendBase } from "../../abap/extension-base.ts";
import { Failure, ignoreFailureKinds } from "../../base/failure.ts";
import { connectionMessages } from "../../messages/connection.ts";
import type { AdtClient } from "../client.ts";
import { getPart, type SapObject, toSapObject } from "../objects/object.ts";
import { structure } from "../objects/types/dictionary.ts";
import { readContent } from "../source/content.ts";
import { matchValue } from "../sql/conditions.ts";
import { selectAllRows } from "../sql/fallback.ts";
import { SqlUnavailableError } from "../sql/query.ts";
import { fromTable } from "../sql/tables.ts";
import { readReferencingObjects } from "./where-used.ts";

const MAX_CANDIDATES = 100;

export const canHaveAppends = ({ type }: SapObject): boolean => type.storage?.isTable !== undefined;

/** The where-used list does not tell an append from another structure that uses `base`, so each source is read. */
async function listAppendsByUsage(adt: AdtClient, base: SapObject): Promise<SapObject[]> {
  const candidates = (await readReferencingObjects(adt, base)).filter(({ type }) => type === structure.id)
    .map(({ name }) => name).sort().map((name) => toSapObject(structure, name));
  if (candidates.length > MAX_CANDIDATES) {
    const reason = `${candidates.length} structures use it, and at most ${MAX_CANDIDATES} are read without SQL`;
    throw new Failure("limit", `Cannot list the appends of ${base.name}: ${reason}`, {
      next: connectionMessages.reduceRequestSize,
    });
  }
  const contents = await Promise.all(
    candidates.map((each) => readContent(adt, getPart(each), "active").catch(ignoreFailureKinds("notFound"))),
  );
  return candidates.filter((_, index) => parseAppendBase(contents[index]?.text ?? "") === base.name);
}

/** The active appends of `base`, by name. SQL comes first: the where-used list of a central table is very long. */
export async function listAppends(adt: AdtClient, base: SapObject): Promise<SapObject[]> {
  const headers = fromTable("DD02L", "TABNAME", matchValue("SQLTAB", base.name), matchValue("TABCLASS", "APPEND"));
  try {
    return (await selectAllRows(adt, "TABNAME", headers)).map(({ TABNAME }) => toSapObject(structure, TABNAME!));
  } catch (error) {
    if (!(error instanceof SqlUnavailableError)) throw error;
    return listAppendsByUsage(adt, base);
  }
}
