import { z } from "zod";
import { createTableDefinition, type NewField } from "../../abap/table-definition.ts";
import { getPart, type Part, toSapObject } from "../../adt/objects/object.ts";
import { table } from "../../adt/objects/types/dictionary.ts";
import { Failure } from "../../base/failure.ts";
import { createInitialRewrite, type Rewrite } from "../../change/commands/rewrite.ts";
import { createObject } from "../../change/commands/single.ts";
import { dictionaryMessages } from "../../messages/dictionary.ts";
import { assertUnused, count, flag, packageName, text, transport } from "../parameters.ts";
import { defineTool } from "../tool.ts";
import { assertRequiredInputs, describeDescriptionInput, describeNameInput } from "./missing-inputs.ts";

const optionalText = text.optional();
const fieldSchema = z.object({
  name: text,
  type: optionalText.describe("Data element, or char(10), dec(15,2), dats…"),
  dataElement: optionalText,
  length: count,
  decimals: count,
  key: flag,
  reference: optionalText.describe("For an amount or quantity: its currency or unit field"),
});

function parseField({ dataElement, type, ...rest }: z.output<typeof fieldSchema>): NewField {
  if (dataElement && dataElement.toUpperCase() !== type?.toUpperCase()) {
    assertUnused({ type }, ["type"], `with dataElement ${dataElement} in field ${rest.name}`);
  }
  const fieldType = dataElement ?? type;
  if (fieldType) return { ...rest, type: fieldType };
  throw new Failure("input", `Cannot define the table: field ${rest.name} has no type`, {
    next: dictionaryMessages.fieldsHint,
  });
}

const isClientField = ({ name, type }: NewField) =>
  /^mandt$/i.test(name.trim()) || /^(mandt|symandt|(abap\.)?clnt(\(3\))?)$/i.test(type.trim());

/** Prepends a client key field. If the first field is already a client field, its `key` defaults to true instead. */
function ensureClientField(fields: NewField[]): NewField[] {
  const [first, ...others] = fields;
  if (first && isClientField(first)) return [{ key: true, ...first }, ...others];
  const name = fields.some(({ name }) => /^client$/i.test(name.trim())) ? "mandt" : "client";
  return [{ name, type: "abap.clnt", key: true }, ...fields];
}

export const createTableTool = defineTool({
  name: "adt_create_table",
  toolset: "core",
  effect: "create",
  description:
    "Create and activate a transparent table. A client key field comes first unless clientDependent is false.",
  input: {
    name: optionalText,
    description: optionalText,
    fields: z.array(fieldSchema).optional(),
    clientDependent: flag,
    deliveryClass: optionalText.describe("Default A"),
    dataClass: optionalText.describe("APPL0, APPL1…"),
    sizeCategory: optionalText.describe("0 to 9"),
    package: packageName,
    transport,
  },
  run(args, env) {
    assertRequiredInputs("missing_inputs", args.name, args, {
      name: describeNameInput(16),
      description: describeDescriptionInput(60),
      fields: { label: dictionaryMessages.fieldsLabel, hint: dictionaryMessages.fieldsHint },
    });
    const { description, deliveryClass, dataClass, sizeCategory } = args;
    const object = toSapObject(table, args.name);
    const inputFields = args.fields.map(parseField);
    const fields = args.clientDependent === false ? inputFields : ensureClientField(inputFields);
    const source = createTableDefinition({ name: object.name, description, deliveryClass, fields });
    const settingsPart = getPart(object, "settings");
    const additionalWrites: [Part, Rewrite][] = dataClass || sizeCategory
      ? [[settingsPart, createInitialRewrite(settingsPart, JSON.stringify({ dataClass, sizeCategory }))]]
      : [];
    return createObject(env, object, { description, package: args.package, text: source }, args, additionalWrites);
  },
});
