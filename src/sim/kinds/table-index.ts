// Secondary indexes, named `TABLE~ID`.
import { type CheckContext, createErrorFinding, type Finding } from "../check/finding.ts";
import { createInvalidDataError } from "../sap-error.ts";
import { Dictionary } from "../state/dictionary.ts";
import { getJsonSource } from "../state/json-source.ts";
import { getActiveRevision, getLatestRevision, type RepositoryObject, type Revision } from "../state/objects.ts";
import type { Repository } from "../state/repository.ts";
import { createMissingElementError, getElementName } from "../xml.ts";
import type { KindBehavior } from "./behavior.ts";

export function splitIndexName({ name }: RepositoryObject): { tableName: string; id: string } {
  const [tableName = "", id = ""] = name.split("~");
  return { tableName, id };
}

export const listTableIndexes = (repository: Repository, table: RepositoryObject): RepositoryObject[] =>
  repository.getAll("INDX").filter((index) => splitIndexName(index).tableName === table.name);

export const listIndexFields = (revision: Revision | undefined): string[] =>
  getJsonSource(revision).indexFields?.map(({ fieldName = "" }) => fieldName) ?? [];

function checkIndex({ system: { repository, release }, object, view }: CheckContext): Finding[] {
  const { tableName } = splitIndexName(object);
  const table = repository.get("TABL", tableName);
  const dictionary = new Dictionary(repository, view);
  const tableFields = dictionary.getFields(table);
  const fields = listIndexFields(view(object));
  const createError = (text: string) => [createErrorFinding(object, text)];
  if (!table || !tableFields.length) return createError(`Table ${tableName} is not active`);
  if (!fields.length) return createError(`Index ${object.name} has no fields`);
  const unknownField = fields.find((field) => !tableFields.some(({ name }) => name.toUpperCase() === field));
  if (unknownField !== undefined) return createError(`Field ${unknownField} does not exist in table ${tableName}`);
  if (!getJsonSource(view(object)).uniqueIndex) return [];

  const clientField = dictionary.getFieldType(tableFields[0]!)?.dataType === "CLNT" && tableFields[0]!.name;
  if (clientField && !fields.includes(clientField.toUpperCase())) {
    return createError(`Unique index ${object.name} must contain the client field`);
  }
  const active = getActiveRevision(object);
  if (active && !getJsonSource(active).uniqueIndex) {
    return createError(`Index ${object.name} can be made unique only by a database conversion`);
  }
  const keys = new Set(table.rows.map((row) => JSON.stringify(fields.map((field) => row[field] ?? ""))));
  if (keys.size === table.rows.length) return [];
  const finding = createErrorFinding(object, `Index ${object.name} could not be created in the database`);
  return [{ ...finding, type: release.basis < 816 ? "W" : "E" }];
}

export const tableIndexBehavior: KindBehavior = {
  acceptName(name) {
    if (!/^(\/\w+\/)?\w+~\w+$/.test(name)) throw createInvalidDataError(`The index name ${name} is not valid`);
    return name.replace(/(~\w{3})\w+$/, "$1");
  },
  createContent({ repository }, object, root) {
    const tableName = getElementName(root, "adtcore:containerRef");
    if (!tableName) throw createMissingElementError("adtcore:containerRef");
    if (tableName !== splitIndexName(object).tableName || !repository.get("TABL", tableName)) {
      throw createInvalidDataError(`Table ${tableName} does not exist`);
    }
    return "";
  },
  check: checkIndex,
};

/** An index without fields prevents the activation of its table. */
export const tableBehavior: KindBehavior = {
  check: ({ system, object }) =>
    listTableIndexes(system.repository, object).filter((index) => !listIndexFields(getLatestRevision(index)).length)
      .map((index) => createErrorFinding(object, `Index ${index.name} has no fields`)),
};
