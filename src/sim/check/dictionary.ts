import { getAnnotationValue, parseTable, type TableDefinition, type TableField } from "../abap/table-definition.ts";
import { type BuiltInType, builtInTypes, Dictionary } from "../state/dictionary.ts";
import { getDocument } from "../state/documents.ts";
import { findElements, getElementName, getElementText } from "../xml.ts";
import { checkAppend } from "./append.ts";
import { type CheckContext, createErrorFinding, type Finding, isMissing } from "./finding.ts";

const TYPE_KINDS = ["DTEL", "TABL", "STRU", "TTYP", "VIEW", "DDLS", "CLAS", "INTF"];
const TABLE_ANNOTATIONS = ["AbapCatalog.tableCategory", "AbapCatalog.deliveryClass"];
const UNIT_ANNOTATIONS: Record<string, string> = {
  CURR: "Semantics.amount.currencyCode",
  QUAN: "Semantics.quantity.unitOfMeasure",
};

/** Returns the message of each [condition, message] pair whose condition is truthy. */
function collectErrors(...cases: [unknown, string][]): string[] {
  return cases.flatMap(([condition, text]) => condition ? [text] : []);
}

function getTypeErrors(type: BuiltInType | undefined): string[] {
  const builtInType = builtInTypes[type?.dataType ?? ""];
  if (!type || !builtInType) return [type ? `Data type ${type.dataType} does not exist` : "No data type defined"];
  const [minLength, maxLength] = typeof builtInType.length === "number"
    ? [builtInType.length, builtInType.length]
    : builtInType.length;
  const mayHaveDecimals = ["P", "F"].includes(builtInType.abapKind);
  return collectErrors(
    [type.length < minLength || type.length > maxLength, `Length ${type.length} is not allowed for ${type.dataType}`],
    [type.decimals > (mayHaveDecimals ? type.length : 0), `${type.decimals} decimal places are not allowed here`],
  );
}

function getDocumentErrors(check: CheckContext): string[] {
  const { system, object, view } = check;
  const dictionary = new Dictionary(system.repository, view);
  const root = getDocument(view(object));
  const type = dictionary.getBuiltInType(object);
  switch (object.kind.code) {
    case "DOMA": {
      const values = findElements(root, "doma:content", "doma:valueInformation", "doma:fixValues", "doma:fixValue");
      const tooLongValue = values.map((value) => getElementText(value, "doma:low")).find((low) =>
        type && low.length > type.length
      );
      return [
        ...getTypeErrors(type),
        ...collectErrors([tooLongValue, `Fixed value ${tooLongValue} is longer than the domain`]),
      ];
    }
    case "DTEL":
    case "TTYP": {
      const { kind, name } = dictionary.getBaseType(object);
      if (/predefined/i.test(kind)) return getTypeErrors(type);
      if (kind === "domain") {
        return collectErrors([isMissing(check, name, "DOMA"), `No active domain ${name} available`]);
      }
      return collectErrors([isMissing(check, name, ...TYPE_KINDS), `Type ${name} is not active or does not exist`]);
    }
    case "SRVB": {
      const name = getElementName(root, "srvb:services", "srvb:content", "srvb:serviceDefinition");
      return collectErrors([
        isMissing(check, name, "SRVD"),
        `Service definition ${name} is not active or does not exist`,
      ]);
    }
  }
  return [];
}

export function checkDocument(check: CheckContext): Finding[] {
  return getDocumentErrors(check).map((text) => createErrorFinding(check.object, text));
}

function getHeaderErrors(
  { system, object }: CheckContext,
  { keyword, name, base, annotations, fields }: TableDefinition,
): string[] {
  const isTable = object.kind.code === "TABL";
  const expected = system.release.isLegacy ? "type" : isTable ? "table" : "structure";
  const missing = ["EndUserText.label", ...(isTable ? TABLE_ANNOTATIONS : [])]
    .filter((annotation) => !getAnnotationValue(annotations, annotation));
  return collectErrors(
    [!base && keyword !== expected, `"define ${expected}" expected`],
    [name !== object.name.toLowerCase(), `The name ${name} does not match the object ${object.name}`],
    [missing.length, `Annotation ${missing[0]} is missing`],
    [!fields.length, `${object.name} has no fields`],
    [isTable && !fields[0]?.key, `Table ${object.name} must have a key field at its start`],
  );
}

function getFieldErrors(
  check: CheckContext,
  dictionary: Dictionary,
  field: TableField,
  precedingFields: TableField[],
): string[] {
  const isTable = check.object.kind.code === "TABL";
  const [name, typeName] = [field.name.toUpperCase(), field.type.replace("reference to ", "").toUpperCase()];
  const type = dictionary.getFieldType(field);
  const unitAnnotation = UNIT_ANNOTATIONS[type?.dataType ?? ""];
  const isBuiltIn = field.type.startsWith("abap.");
  return collectErrors(
    [!isBuiltIn && isMissing(check, typeName, ...TYPE_KINDS), `Type ${typeName} is not active or does not exist`],
    [name && precedingFields.some((other) => other.name === field.name), `Field ${name} is specified twice`],
    [name.length > 30, `The field name ${name} is too long`],
    [
      isTable && field.key && precedingFields.some(({ key }) => !key),
      `Key field ${name} follows a field that is not a key`,
    ],
    [field.key && ["STRING", "RAWSTRING", "FLTP"].includes(type?.dataType ?? ""), `${name} cannot be a key field`],
    [
      unitAnnotation && !getAnnotationValue(field.annotations, unitAnnotation),
      `Field ${name} needs the annotation ${unitAnnotation}`,
    ],
  ).concat(isBuiltIn ? getTypeErrors(type) : []);
}

export function checkTable(check: CheckContext): Finding[] {
  const { system, object, view } = check;
  const definition = parseTable(view(object)?.text ?? "");
  if ("errorLine" in definition) {
    return [createErrorFinding(object, "Syntax error in the definition", definition.errorLine)];
  }
  const dictionary = new Dictionary(system.repository, view);
  return [
    ...getHeaderErrors(check, definition).map((text) => createErrorFinding(object, text)),
    ...checkAppend(check, dictionary, definition),
    ...definition.fields.flatMap((field, index, fields) =>
      getFieldErrors(check, dictionary, field, fields.slice(0, index)).map((text) =>
        createErrorFinding(object, text, field.line)
      )
    ),
  ];
}
