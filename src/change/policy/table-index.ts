// The rules for activating a table index. SAP activates it together with its table.
import type { Finding } from "../../adt/checks/findings.ts";
import { getObjectLabel, getPart, type SapObject } from "../../adt/objects/object.ts";
import { readContent } from "../../adt/source/content.ts";
import { hasDuplicateRows } from "../../adt/sql/select.ts";
import { ignoreRequestFailure } from "../../adt/tolerated-failures.ts";
import { Failure, ignoreFailureKinds } from "../../base/failure.ts";
import { savedDefinitionMessages } from "../../messages/saved-definitions.ts";
import { type ChangeContext, getChangedObjects } from "../change.ts";
import { assessDataRisk } from "./data-loss.ts";

/** Throws if activating `index` would also activate a draft of its table that is not in `activatedObjects`. */
export async function assertTableHasNoDraft(
  { objectStates }: ChangeContext,
  index: SapObject,
  activatedObjects: SapObject[],
): Promise<void> {
  const table = index.type.tableIndex?.getTable(index);
  if (!table || activatedObjects.some(({ uri }) => uri === table.uri)) return;
  if (!(await objectStates.readFreshMetadata(table)).hasDraft) return;
  const message = `Cannot activate ${getObjectLabel(index)}: that would also activate the draft of ${table.name}`;
  throw new Failure("conflict", message, { next: savedDefinitionMessages.activateTableFirst(table.name) });
}

/** Refuses a new unique constraint over duplicates, and requires a confirmation if its table may have rows. */
export async function checkIndexActivation(context: ChangeContext, index: SapObject): Promise<void> {
  const { env: { adt }, plan, objectStates, confirmations, change } = context;
  const { tableIndex } = index.type;
  if (!tableIndex || plan.isNew(tableIndex.getTable(index))) return;
  const [table, main] = [tableIndex.getTable(index), getPart(index)];
  const [next, active] = await Promise.all([
    plan.finalSaves.get(main.uri)?.then(({ after }) => after) ?? objectStates.readContent(main),
    plan.isNew(index) ? undefined : readContent(adt, main, "active").catch(ignoreFailureKinds("notFound")),
    assertTableHasNoDraft(context, index, getChangedObjects(change)),
  ]);
  const fields = tableIndex.listUniqueFields(next.text);
  const activeFields = active && active.version !== "inactive" ? tableIndex.listUniqueFields(active.text) : [];
  const isAlreadyUnique = activeFields.length > 0 && activeFields.every((field) => fields.includes(field));
  if (fields.length === 0 || isAlreadyUnique) return;

  const constraint = `${fields.join(", ")} must be unique for index ${index.name}`;
  const [hasDuplicates, risk] = await Promise.all([
    hasDuplicateRows(adt, table.name, fields).catch(ignoreRequestFailure),
    assessDataRisk(adt, table.name, constraint),
  ]);
  if (hasDuplicates) {
    throw new Failure("refused", `Table ${table.name} has duplicate rows, but ${constraint}`, {
      next: savedDefinitionMessages.removeDuplicates,
    });
  }
  if (!risk) return;
  const content = [fields, risk.onlyInClients];
  const text = savedDefinitionMessages.warnUniqueIndex(index.name, table.name, fields.join(", "));
  confirmations.addConsequence({ kind: "dataLoss", subject: index.uri, content, text });
}

/** 7.58 reports a unique index that the database rejected as active, with only a warning. */
export function assertUniqueIndexCreated(index: SapObject, activeText: string | undefined, warnings: Finding[]): void {
  if (!activeText || !index.type.tableIndex?.listUniqueFields(activeText).length) return;
  const warning = warnings.find(({ objectUri, text }) => objectUri === index.uri || /index|索引|인덱스/i.test(text));
  if (!warning) return;
  const message = `SAP reports ${getObjectLabel(index)} as active, but it may not exist in the database: ` +
    warning.text;
  throw new Failure("sap", message, { next: savedDefinitionMessages.removeDuplicates, details: { activated: true } });
}
