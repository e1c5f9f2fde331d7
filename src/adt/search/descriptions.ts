// Some systems shift the descriptions in a package listing down by one row. The search then supplies them.
import { isFailure } from "../../base/failure.ts";
import type { AdtClient } from "../client.ts";
import { tolerateFailure } from "../tolerated-failures.ts";
import { type ObjectReference, searchObjects } from "./search.ts";

/** The search also returns the members of function groups, which the listing omits. */
const MAX_EXTRA_HITS = 1000;

const getKey = ({ type, name }: ObjectReference) => `${type} ${name}`;

/** A shift leaves its first row without a description: the first of the listing, or a subpackage. */
function mayBeShifted(rows: ObjectReference[], subpackages: ObjectReference[]): boolean {
  return rows.some(({ description }) => description) &&
    [rows[0]!, ...subpackages].some(({ description }) => !description);
}

/** Returns `rows`, the listing of `packageName` in SAP's order, each with its own description or none. */
export async function correctDescriptions<Row extends ObjectReference>(
  adt: AdtClient,
  packageName: string,
  rows: Row[],
  subpackages: Row[],
): Promise<Row[]> {
  if (!mayBeShifted(rows, subpackages)) return rows;
  const search = { query: "*", package: packageName, maxResults: rows.length + MAX_EXTRA_HITS };
  const hits = await searchObjects(adt, search).catch(tolerateFailure);
  const descriptions = new Map(isFailure(hits) ? [] : hits.map((hit) => [getKey(hit), hit.description]));
  const comparable = rows.filter((row) => descriptions.get(getKey(row)));
  // Rows that share one description would also agree after a shift.
  const isConfirmed = new Set(comparable.map(({ description }) => description)).size > 1 &&
    comparable.every((row) => row.description === descriptions.get(getKey(row)));
  return isConfirmed ? rows : rows.map((row) => ({ ...row, description: descriptions.get(getKey(row)) }));
}
