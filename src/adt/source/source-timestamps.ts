// Reads the change timestamp of each include, for many objects in one SELECT.
import { splitIntoBatches } from "../../base/collections.ts";
import { awaitAllResults } from "../../base/promises.ts";
import type { AdtClient } from "../client.ts";
import type { Part, SapObject } from "../objects/object.ts";
import { matchAnyCondition, matchPattern } from "../sql/conditions.ts";
import type { Row } from "../sql/query.ts";
import { selectRows } from "../sql/select.ts";
import { fromTable } from "../sql/tables.ts";
import { isSqlRefusal } from "../sql/data-preview.ts";
import { assertTolerable } from "../tolerated-failures.ts";

export interface ChangeTimestamp {
  /** Compared for equality only: an import keeps the source system's time. */
  signature: string;
  /** YYYYMMDDhhmmss in SAP's time zone, for each include of the part, active or not. */
  times: string[];
  /** Whether one of these includes has an inactive version. */
  hasDraft: boolean;
  /** Whether REPOSRC has this kind of part for any of the queried objects, which verifies the name of its include. */
  isKindListed: boolean;
}

/** `undefined` if SAP has no timestamp for any include of the object. */
export type TimestampLookup = (part: Part) => ChangeTimestamp | undefined;

export const getKindKey = ({ object, name }: Part): string => `${object.type.id} ${name}`;

export const OBJECTS_PER_SELECT = 60;
const MAX_ROWS = 20_000;

/** The names of the object's includes, where a trailing `*` matches any suffix. */
function getIncludePatterns(object: SapObject): string[] {
  if (object.type.parts.main?.language !== "abap") return [];
  return object.type.storedIncludes?.listPatterns(object) ?? [object.name];
}

function containsInclude({ object, name }: Part, include: string): boolean {
  return object.type.storedIncludes?.containsPart(include, object, name) ?? include === object.name;
}

async function readTimestampRows(adt: AdtClient, names: string[]): Promise<Row[]> {
  if (names.length === 0 || adt.cache.sqlRefusals.has("table REPOSRC")) return [];
  const matchesAnyName = matchAnyCondition(names.map((name) => matchPattern("PROGNAME", name)));
  const tables = [fromTable("REPOSRC", "PROGNAME R3STATE UDAT UTIME", matchesAnyName)];
  try {
    const { rows, isComplete } = await selectRows(adt, { tables, limit: MAX_ROWS });
    return isComplete && rows.every((row) => row.PROGNAME && row.UDAT && row.UTIME) ? rows : [];
  } catch (error) {
    assertTolerable(error);
    if (isSqlRefusal(error)) adt.cache.sqlRefusals.add("table REPOSRC");
    return [];
  }
}

/** Also covers the members of `objects`. If the query fails or is truncated, its objects have no timestamps. */
export async function readTimestamps(adt: AdtClient, objects: SapObject[]): Promise<TimestampLookup> {
  const rowsByName = new Map<string, Row[]>();

  await awaitAllResults(
    splitIntoBatches(objects, OBJECTS_PER_SELECT).map(async (batch) => {
      const names = [...new Set(batch.flatMap(getIncludePatterns))];
      const rows = await readTimestampRows(adt, names);
      for (const name of names) {
        const prefix = name.endsWith("*") && name.slice(0, -1);
        rowsByName.set(name, rows.filter(({ PROGNAME }) => prefix ? PROGNAME!.startsWith(prefix) : PROGNAME === name));
      }
    }),
  );
  const getRows = (object: SapObject) => getIncludePatterns(object).flatMap((name) => rowsByName.get(name) ?? []);
  const listedKinds = new Map<string, boolean>();
  function isKindListed(part: Part): boolean {
    const isListed = listedKinds.get(getKindKey(part)) ??
      objects.some((object) =>
        object.type === part.object.type &&
        getRows(object).some(({ PROGNAME }) => containsInclude({ ...part, object }, PROGNAME!))
      );
    listedKinds.set(getKindKey(part), isListed);
    return isListed;
  }
  return (part) => {
    const objectRows = getRows(part.object);
    const partRows = objectRows.filter(({ PROGNAME }) => containsInclude(part, PROGNAME!));
    return objectRows.length === 0 ? undefined : {
      signature: partRows.map((row) => Object.values(row).join(" ")).sort().join(),
      hasDraft: partRows.some(({ R3STATE }) => R3STATE === "I"),
      isKindListed: isKindListed(part),
      times: partRows.map(({ UDAT, UTIME }) => `${UDAT}${UTIME}`.replace(/\D/g, "")),
    };
  };
}
