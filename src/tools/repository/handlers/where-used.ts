// References to an object, from ADT's where-used list or, on a release without it, the cross-reference tables.
import type { SapObject } from "../../../adt/objects/object.ts";
import { readReferencingObjects } from "../../../adt/search/where-used.ts";
import { matchValue } from "../../../adt/sql/conditions.ts";
import { selectWithFallback } from "../../../adt/sql/fallback.ts";
import { type QueryTable, SqlUnavailableError } from "../../../adt/sql/query.ts";
import { fromTable } from "../../../adt/sql/tables.ts";
import { isFailure } from "../../../base/failure.ts";
import { toDirectoryEntry } from "./directory.ts";
import {
  compareByName,
  limitRows,
  type MethodHandler,
  type MethodRequest,
  type MethodResult,
  resolveSingleObject,
} from "./handler.ts";

const CROSS_TYPES: Record<string, string> = { "FUGR/FF": "F", "PROG/P": "R", "TRAN/T": "T" };
const CROSS_NAME_WIDTH = 30;

function getIndexTable({ type: { id }, name }: SapObject): QueryTable | undefined {
  if (id.endsWith("/I")) return fromTable("D010INC", "INCLUDE=MASTER NAME=INCLUDE", matchValue("INCLUDE", name));
  if (CROSS_TYPES[id] && name.length <= CROSS_NAME_WIDTH) {
    return fromTable("CROSS", "INCLUDE NAME", matchValue("TYPE", CROSS_TYPES[id]), matchValue("NAME", name));
  }
  if (/^(TABL|VIEW|DTEL|TTYP|CLAS|INTF|DDLS)/.test(id)) {
    return fromTable("WBCROSSGT", "INCLUDE NAME", matchValue("OTYPE", "TY"), matchValue("NAME", name));
  }
}

async function listReferencesFromIndex(
  { adt, limit }: MethodRequest,
  object: SapObject,
  unsupportedError: unknown,
): Promise<MethodResult> {
  const indexTable = getIndexTable(object);
  if (!indexTable) throw unsupportedError;
  const rowSet = await selectWithFallback(adt, { tables: [indexTable], orderBy: ["INCLUDE"], distinct: true, limit })
    .catch(
      (error) => {
        throw error instanceof SqlUnavailableError ? unsupportedError : error;
      },
    );
  const warning = `This release has no where-used list, so only ABAP code was searched, in ${indexTable.name}. ` +
    "Uses in the dictionary, in CDS and on screens are missing.";
  return { ...rowSet, warnings: [warning] };
}

export const whereUsedListHandler: MethodHandler = {
  async handleRequest(request) {
    const { adt, textArgs, limit } = request;
    const object = await resolveSingleObject(adt, textArgs.object_name!, textArgs.object_type);
    try {
      const referencingObjects = (await readReferencingObjects(adt, object)).sort(compareByName);
      const rows = referencingObjects.map((referencingObject) => ({
        INCLUDE: referencingObject.name,
        NAME: object.name,
        OBJECT: toDirectoryEntry(referencingObject).OBJECT,
      }));
      return limitRows(rows, limit);
    } catch (error) {
      if (!isFailure(error, "unsupported")) throw error;
      return listReferencesFromIndex(request, object, error);
    }
  },
};
