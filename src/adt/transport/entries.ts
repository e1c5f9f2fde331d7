// Resolves an entry of a request's object list to the repository object that owns it, and to its package.
import { POOL_NAME_LENGTH } from "../../abap/include-names.ts";
import { splitIntoBatches } from "../../base/collections.ts";
import { ignoreFailureKinds } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import type { AdtClient } from "../client.ts";
import { readMetadata } from "../objects/metadata.ts";
import {
  findDocumentationOwner,
  findSubtypeOwner,
  findTypesByDirectoryType,
  getDirectoryType,
  isPackageType,
} from "../objects/object-types.ts";
import { type ObjectType, type SapObject, toSapObject } from "../objects/object.ts";
import { findObjectsByName } from "../objects/resolve.ts";
import { functionGroup, functionModule } from "../objects/types/functions.ts";
import { abapClass, abapInterface, program } from "../objects/types/programs.ts";
import { tableIndex } from "../objects/types/server-driven.ts";
import { listExactHits, type ObjectReference } from "../search/search.ts";
import { matchAnyValue, matchValue } from "../sql/conditions.ts";
import { selectRows } from "../sql/select.ts";
import { fromTable } from "../sql/tables.ts";
import type { TransportEntry } from "./request.ts";

/** An entry of the object directory. */
export interface EntryOwner {
  type: string;
  name: string;
  /** Set if the entry is an index of this table. An index is written, and permitted, as an object of its own. */
  index?: SapObject;
}

const NAMES_PER_STATEMENT = 200;

const PROGRAM_TYPE = getDirectoryType(program.id);
const POOL_TYPES_BY_LETTER: Record<string, ObjectType> = { C: abapClass, I: abapInterface };
const createOwner = ({ id }: ObjectType, name: string): EntryOwner => ({ type: getDirectoryType(id), name });
const removePadding = (name: string) => name.slice(0, POOL_NAME_LENGTH).replace(/=+$/, "");

/** Classes and function groups consist of programs with generated names. */
function getProgramOwner(name: string, wbtype: string): EntryOwner {
  const poolType = wbtype.startsWith(PROGRAM_TYPE) && !name.includes("=")
    ? undefined
    : POOL_TYPES_BY_LETTER[name.charAt(POOL_NAME_LENGTH)];
  if (poolType) return createOwner(poolType, removePadding(name));
  const [, namespace = "", mainProgramGroup, includeGroup] = /^(\/\w+\/)?(?:SAPL(\w+)|L(\w+)[A-Z$]\w\w)$/.exec(name) ??
    [];
  const group = mainProgramGroup ?? (namespace && wbtype.startsWith(PROGRAM_TYPE) ? undefined : includeGroup);
  return group ? createOwner(functionGroup, namespace + group) : createOwner(program, name);
}

/** Strips the documentation class prefix, or the message or screen number suffix. */
function getObjectName({ type, name }: TransportEntry): string {
  if (type === "DOCU") return name.slice(2);
  if (type === "MESS") return name.slice(0, -3);
  return type === "DYNP" ? name.slice(0, -4) : name;
}

/** The name of an index entry is the padded table name, followed by the ID. */
function parseIndexEntry({ type, name }: TransportEntry): SapObject | undefined {
  const [, table, id] = tableIndex.aliases.includes(type) && /^((?:\/\w+\/)?\w{1,30}) +(\w{1,3})$/.exec(name.trim()) ||
    [];
  return id ? toSapObject(tableIndex, `${table}~${id}`) : undefined;
}

function getSubobjectOwner(entry: TransportEntry): EntryOwner | undefined {
  const { type: subtype, name, wbtype } = entry;
  const type = subtype === "DOCU" ? findDocumentationOwner(name.slice(0, 2)) : findSubtypeOwner(subtype)?.directoryType;
  if (!type) return undefined;
  // Names are padded to a fixed width, and followed by the method, index, screen or message.
  const ownerName = getObjectName(entry).trim().split(" ")[0]!;
  if (type === PROGRAM_TYPE) return getProgramOwner(ownerName, wbtype);
  return { type, name: removePadding(ownerName), index: parseIndexEntry(entry) };
}

/** `undefined` if the owner cannot be determined. */
export async function resolveEntryOwner(adt: AdtClient, entry: TransportEntry): Promise<EntryOwner | undefined> {
  const { pgmid, type, name } = entry;
  if (pgmid === "R3TR") return { type, name };
  if (pgmid !== "LIMU") return undefined;
  if (!functionModule.aliases.includes(type)) return getSubobjectOwner(entry);
  const [module] = await findObjectsByName(adt, name, functionModule.id).catch(ignoreFailureKinds("input")) ?? [];
  return module?.group && createOwner(functionGroup, module.group.name);
}

export async function searchOwner(adt: AdtClient, { type, name }: EntryOwner): Promise<ObjectReference | undefined> {
  return (await listExactHits(adt, name, type)).find((hit) => getDirectoryType(hit.type) === type);
}

async function readPackageFromMetadata(adt: AdtClient, { type, name }: EntryOwner): Promise<string> {
  const rows = findTypesByDirectoryType(type);
  if (rows[0]?.subtypeNeedsSearch) return (await searchOwner(adt, { type, name }))?.package ?? "";
  for (const row of rows) {
    const pendingMetadata = Promise.resolve().then(() => readMetadata(adt, toSapObject(row, name)));
    const metadata = await pendingMetadata.catch(ignoreFailureKinds("notFound", "unsupported", "input"));
    if (metadata) return metadata.package;
  }
  return "";
}

/** The package of each owner, or "". TADIR also lists deleted objects, and types that ADT does not serve. */
export async function readOwnerPackages(adt: AdtClient, owners: EntryOwner[]): Promise<string[]> {
  const names = [...new Set(owners.map(({ name }) => name))];
  const batches = splitIntoBatches(names, NAMES_PER_STATEMENT);
  const selections = await awaitAllResults(batches.map((batch) => {
    const conditions = [matchValue("PGMID", "R3TR"), matchAnyValue("OBJ_NAME", batch)];
    const tables = [fromTable("TADIR", "OBJECT OBJ_NAME DEVCLASS", ...conditions)];
    return selectRows(adt, { tables, limit: 10 * batch.length }).catch(
      ignoreFailureKinds("sap", "notFound", "unsupported"),
    );
  }));
  const rows = selections.flatMap((selection) => selection?.rows ?? []);
  const packagesByOwner = new Map<string, string | Promise<string>>(
    rows.map((row) => [`${row.OBJECT} ${row.OBJ_NAME}`, row.DEVCLASS ?? ""]),
  );
  return awaitAllResults(owners.map(async (owner) => {
    const key = `${owner.type} ${owner.name}`;
    if (isPackageType(owner.type)) return owner.name;
    const indexMetadata = owner.index &&
      await readMetadata(adt, owner.index).catch(ignoreFailureKinds("notFound", "unsupported"));
    if (indexMetadata?.package) return indexMetadata.package;
    if (!packagesByOwner.has(key)) packagesByOwner.set(key, readPackageFromMetadata(adt, owner));
    return await packagesByOwner.get(key)!;
  }));
}
