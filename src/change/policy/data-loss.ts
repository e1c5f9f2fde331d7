// Detects changes that would drop table data, which the journal cannot restore.
import { parseTableFields } from "../../abap/table-fields.ts";
import type { AdtClient } from "../../adt/client.ts";
import { findTypesByName, getTypeName } from "../../adt/objects/object-types.ts";
import { getObjectLabel, getPart, type SapObject, toSapObject } from "../../adt/objects/object.ts";
import { findObjectsByName } from "../../adt/objects/resolve.ts";
import { table } from "../../adt/objects/types/dictionary.ts";
import { readReferencingObjects } from "../../adt/search/where-used.ts";
import { readContent } from "../../adt/source/content.ts";
import { matchValue } from "../../adt/sql/conditions.ts";
import { countRows, selectRows } from "../../adt/sql/select.ts";
import { fromTable } from "../../adt/sql/tables.ts";
import { getIdentity, readClients } from "../../adt/system.ts";
import { ignoreRequestFailure } from "../../adt/tolerated-failures.ts";
import { ignoreFailureKinds } from "../../base/failure.ts";
import { dictionaryMessages } from "../../messages/dictionary.ts";
import type { LocalizedText } from "../../messages/localized-text.ts";
import { questionMessages } from "../../messages/questions.ts";
import type { ChangeContext } from "../change.ts";

/** Beyond this many dependent objects, the search stops and a confirmation is required. */
const MAX_DEPENDENTS = 200;

/** Requires a confirmation if `operation` would drop data in `object` or in a table that depends on it. */
export async function checkDataLoss(
  context: ChangeContext,
  object: SapObject,
  operation: "activation" | "deletion",
): Promise<void> {
  const { detectDataLoss, storage } = object.type;
  if (!detectDataLoss || context.plan.isNew(object)) return;
  const { adt } = context.env;
  const main = getPart(object);
  const [active, next] = await Promise.all([
    readContent(adt, main, "active").catch(ignoreFailureKinds("notFound")),
    context.plan.finalSaves.get(main.uri)?.then(({ after }) => after) ?? context.objectStates.readContent(main),
  ]);
  if (!active || active.version === "inactive") return;
  const changes = operation === "deletion" ? [`${object.name} is deleted`] : detectDataLoss(active.text, next.text);
  if (changes.length === 0) return;

  const tables = new Set<string>();
  const search = { adt, tables, visited: new Set<string>() };
  // Deleting a type drops no column, unless the type is an append.
  const isComplete = await collectTables(search, object, active.text, operation === "activation").catch(
    ignoreRequestFailure,
  );
  const describeLoss = (name: string) =>
    (name === object.name && storage?.isTable?.(active.text) || operation === "deletion"
      ? ""
      : `in ${getObjectLabel(object)}, `) +
    changes.join("; ");
  const risks = await Promise.all([...tables].sort().map((name) => assessDataRisk(adt, name, describeLoss(name))));
  // The row count is no part of the content, as it can change between the question and every answer.
  const addLoss = (affected: string, text: LocalizedText, clients?: string[]) =>
    context.confirmations.addConsequence({
      kind: "dataLoss",
      subject: `${object.uri} ${affected}`,
      content: [changes, clients],
      table: affected === "*" ? `tables that use ${object.name}` : affected,
      text,
    });
  for (const risk of risks) if (risk) addLoss(risk.table, risk.text, risk.onlyInClients);
  if (!isComplete) addLoss("*", dictionaryMessages.warnUnknownDependents(object.name, changes.join("; ")));
}

interface TableSearch {
  adt: AdtClient;
  tables: Set<string>;
  visited: Set<string>;
}

/** Adds the tables that store values of `object` to `search.tables`. Returns false if the list may be incomplete. */
async function collectTables(
  search: TableSearch,
  object: SapObject,
  text: string,
  includeDependents: boolean,
): Promise<boolean> {
  const { adt, tables, visited } = search;
  if (visited.has(object.uri)) return true;
  if (visited.add(object.uri).size > MAX_DEPENDENTS) return false;
  const { storage } = object.type;
  if (storage?.isTable?.(text)) tables.add(object.name);
  const base = storage?.getExtendedName?.(text);
  const [bases, dependents] = await Promise.all([
    base ? findObjectsByName(adt, base, getTypeName(table)) : [] as SapObject[],
    includeDependents ? listDictionaryDependents(adt, object) : [],
  ]);
  if (base && bases.length === 0 || dependents.length > MAX_DEPENDENTS) return false;
  const outcomes = await Promise.all([...bases, ...dependents].map(async (dependent) => {
    // An XML definition has no field list, and depends on the one type that it references.
    if (getPart(dependent).kind.codec) return collectTables(search, dependent, "", true);
    const source = (await readContent(adt, getPart(dependent), "active")).text;
    // A foreign key is a reference too, but stores nothing of the object.
    const fields = parseTableFields(source);
    const storesValues = bases.includes(dependent) || fields.length === 0 ||
      fields.some(({ type }) => type.split(/[ .]/)[0] === object.name);
    return !storesValues || collectTables(search, dependent, source, true);
  }));
  return outcomes.every(Boolean);
}

async function listDictionaryDependents(adt: AdtClient, object: SapObject): Promise<SapObject[]> {
  const dependentTypes = object.type.storage?.dependentTypes.flatMap(findTypesByName) ?? [];
  return (await readReferencingObjects(adt, object)).flatMap((dependent) => {
    const type = dependentTypes.find(({ id }) => dependent.type.startsWith(id));
    return type ? [toSapObject(type, dependent.name)] : [];
  });
}

interface DataRisk {
  table: string;
  text: LocalizedText;
  /** Set if the logon client has no rows. */
  onlyInClients?: string[];
}

export async function assessDataRisk(
  adt: AdtClient,
  tableName: string,
  lossDescription: string,
): Promise<DataRisk | undefined> {
  const rowCount = await countRows(adt, tableName).catch(ignoreRequestFailure);
  if (rowCount === undefined) {
    return { table: tableName, text: questionMessages.warnUncountedDataLoss(tableName, lossDescription) };
  }
  if (rowCount > 0) {
    return { table: tableName, text: questionMessages.warnDataLoss(tableName, String(rowCount), lossDescription) };
  }
  const uncountedClients = await listUncountedClients(adt, tableName).catch(ignoreRequestFailure);
  if (!uncountedClients) {
    return { table: tableName, text: questionMessages.warnUncountedDataLoss(tableName, lossDescription) };
  }
  if (uncountedClients.length === 0) return undefined;
  const text = dictionaryMessages.warnRowsInOtherClients(tableName, uncountedClients.join(", "), lossDescription);
  return { table: tableName, text, onlyInClients: uncountedClients.toSorted() };
}

/** The data preview counts rows in the logon client only. SAP's reference clients (category S) hold no user data. */
async function listUncountedClients(adt: AdtClient, tableName: string): Promise<string[]> {
  const [{ client }, clients, header] = await Promise.all([
    getIdentity(adt),
    readClients(adt),
    selectRows(adt, { tables: [fromTable("DD02L", "CLIDEP", matchValue("TABNAME", tableName))], limit: 1 }).catch(
      ignoreRequestFailure,
    ),
  ]);
  if (header?.rows[0]?.CLIDEP?.trim() === "") return [];
  return clients.filter((row) => row.MANDT !== client && row.CCCATEGORY !== "S").map((row) => row.MANDT ?? "?");
}
