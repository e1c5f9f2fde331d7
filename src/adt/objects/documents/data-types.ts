// The definitions of domains, data elements and table types.
import { createBuiltInFields, getDefaultOutputLength, getImpliedSize } from "./built-in.ts";
import { createDocumentCodec, type Values } from "./codec.ts";
import type { Field } from "./layout.ts";
import {
  booleanKind,
  createDigitsKind,
  createEnumKind,
  createIntegerKind,
  createNameKind,
  createTextKind,
  nameListKind,
} from "./values.ts";

export const descriptionField: Field = {
  key: "description",
  selector: "@adtcore:description",
  kind: createTextKind(60),
};
const nestFields = (parent: string, fields: Field[]) =>
  fields.map((field) => ({ ...field, selector: `${parent}/${field.selector}` }));

const PREDEFINED = "predefinedAbapType";
const REFERENCE_KINDS = ["refToPredefinedAbapType", "refToDictionaryType"];

/** Depending on `typeKind`, SAP uses either `typeName` or the built-in type, and silently discards the other. */
function deriveTypeValues(changed: Values, stored: Values, namedKind: string): Values | string {
  const isBuiltIn = (kind: unknown) => /predefined/i.test(String(kind));
  const changedSizeKey = ["dataType", "length", "decimals"].find((key) => key in changed);
  const canInferKind = !stored.typeName && !("typeKind" in changed);
  const inferredKind = canInferKind && (changed.typeName ? namedKind : changed.dataType && PREDEFINED);
  const keepsKind = !inferredKind || stored.typeKind && isBuiltIn(inferredKind) === isBuiltIn(stored.typeKind);
  const typeKind = keepsKind ? changed.typeKind ?? stored.typeKind! : inferredKind;
  const kind: Values = keepsKind ? {} : { typeKind };
  if (isBuiltIn(typeKind)) {
    if (changed.typeName) return `typeName is ignored while typeKind is ${typeKind}`;
    return { ...kind, ...getImpliedSize(changed), ...changed.typeKind && { typeName: "" } };
  }
  if (changedSizeKey && !("typeName" in changed)) {
    return `${changedSizeKey} comes from ${
      stored.typeName || "typeName"
    }: change it there, or set typeKind to ${PREDEFINED}`;
  }
  return kind;
}

export const domainCodec = createDocumentCodec({
  label: "domain",
  prefix: "doma",
  namespace: "http://www.sap.com/dictionary/domain",
  fields: [
    descriptionField,
    ...nestFields("content/typeInformation", createBuiltInFields("datatype", "length", "decimals")),
    ...nestFields("content/outputInformation", [
      { key: "outputLength", selector: "length", kind: createIntegerKind(6) },
      { selector: "style", initial: "00" },
      { key: "conversionExit", selector: "conversionExit", kind: createNameKind(5) },
      { key: "sign", selector: "signExists", kind: booleanKind },
      { key: "lowercase", selector: "lowercase", kind: booleanKind },
      { selector: "ampmFormat", kind: booleanKind },
    ]),
    ...nestFields("content/valueInformation", [
      { key: "valueTable", selector: "valueTableRef@adtcore:name", kind: createNameKind() },
      { selector: "appendExists", kind: booleanKind },
      {
        key: "fixedValues",
        selector: "fixValues/fixValue",
        rows: {
          identityKeys: ["low", "high"],
          positionSelector: "position",
          fields: [
            { selector: "position", kind: createDigitsKind(4) },
            { key: "low", selector: "low", kind: createTextKind(10) },
            { key: "high", selector: "high", kind: createTextKind(10) },
            { key: "text", selector: "text", kind: createTextKind(60) },
          ],
        },
      },
    ]),
  ],
  deriveValues(changed, stored) {
    const size = getImpliedSize(changed);
    const needsOutputLength = !stored.outputLength && changed.dataType && !("outputLength" in changed);
    return {
      ...size,
      ...needsOutputLength && { outputLength: getDefaultOutputLength({ ...stored, ...changed, ...size }) },
    };
  },
});

export const LABEL_LIMITS = { short: 10, medium: 20, long: 40, heading: 55 };

/** A label's length changes only if the new label exceeds it. */
function deriveLabelLengths(changed: Values, stored: Values): Values {
  return Object.fromEntries(
    Object.entries(LABEL_LIMITS).flatMap(([label, maxLength]) => {
      const [key, requiredLength] = [`${label}Length`, String(changed[`${label}Label`] ?? "").length];
      return key in changed || requiredLength <= Number(stored[key])
        ? []
        : [[key, stored[key] ? requiredLength : maxLength]];
    }),
  );
}

export const dataElementCodec = createDocumentCodec({
  label: "data element",
  prefix: "dtel",
  namespace: "http://www.sap.com/adt/dictionary/dataelements",
  fields: [
    descriptionField,
    ...nestFields("dataElement", [
      {
        key: "typeKind",
        selector: "typeKind",
        kind: createEnumKind("domain", PREDEFINED, ...REFERENCE_KINDS, "refToClifType"),
      },
      { key: "typeName", selector: "typeName", kind: createNameKind() },
      ...createBuiltInFields("dataType", "dataTypeLength", "dataTypeDecimals"),
      ...Object.entries(LABEL_LIMITS).flatMap(([label, maxLength]) => [
        { key: `${label}Label`, selector: `${label}FieldLabel`, kind: createTextKind(maxLength) },
        { key: `${label}Length`, selector: `${label}FieldLength`, kind: createIntegerKind(2, maxLength) },
        { selector: `${label}FieldMaxLength`, initial: String(maxLength) },
      ]),
      { key: "searchHelp", selector: "searchHelp", kind: createNameKind() },
      { key: "searchHelpParameter", selector: "searchHelpParameter", kind: createNameKind() },
      { key: "parameterId", selector: "setGetParameter", kind: createNameKind(20) },
      { key: "componentName", selector: "defaultComponentName", kind: createNameKind() },
      { selector: "deactivateInputHistory", kind: booleanKind },
      { key: "changeDocument", selector: "changeDocument", kind: booleanKind },
      { selector: "leftToRightDirection", kind: booleanKind },
      { selector: "deactivateBIDIFiltering", kind: booleanKind },
    ]),
  ],
  deriveValues(changed, stored) {
    const type = deriveTypeValues(changed, stored, "domain");
    return typeof type === "string" ? type : { ...type, ...deriveLabelLengths(changed, stored) };
  },
});

const OTHER_ROW_KINDS = ["refToClassOrInterfaceType", "rangeTypeOnPredefinedType", "rangeTypeOnDataelement"];

export const tableTypeCodec = createDocumentCodec({
  label: "table type",
  prefix: "ttyp",
  namespace: "http://www.sap.com/dictionary/tabletype",
  fields: [
    descriptionField,
    ...nestFields("rowType", [
      {
        key: "typeKind",
        selector: "typeKind",
        kind: createEnumKind(PREDEFINED, "dictionaryType", ...REFERENCE_KINDS, ...OTHER_ROW_KINDS),
      },
      { key: "typeName", selector: "typeName", kind: createNameKind() },
      ...nestFields("builtInType", createBuiltInFields("dataType", "length", "decimals")),
      { key: "rangeType", selector: "rangeType", kind: createNameKind() },
    ]),
    { key: "initialRows", selector: "initialRowCount", kind: createIntegerKind(5) },
    {
      key: "accessType",
      selector: "accessType",
      kind: createEnumKind("standard", "sorted", "hashed", "index", "notSpecified"),
    },
    ...nestFields("primaryKey", [
      {
        key: "keyDefinition",
        selector: "definition",
        kind: createEnumKind("standard", "rowType", "keyComponents", "empty", "notSpecified"),
      },
      { key: "keyKind", selector: "kind", kind: createEnumKind("nonUnique", "unique", "notSpecified") },
      {
        key: "keyComponents",
        selector: "components/component",
        rows: {
          identityKeys: ["name"],
          isReplaceOnly: true,
          fields: [{ key: "name", selector: "@name", kind: createNameKind() }],
        },
      },
      { key: "keyAlias", selector: "alias", kind: createNameKind() },
    ]),
    { selector: "secondaryKeys/allowed", initial: "notSpecified" },
    {
      key: "secondaryKeys",
      selector: "secondaryKeys/secondaryKey",
      rows: {
        identityKeys: ["name"],
        isReplaceOnly: true,
        fields: [
          { key: "name", selector: "@identifier", kind: createNameKind() },
          { key: "description", selector: "@description", kind: createTextKind(80) },
          { key: "language", selector: "@language", kind: createTextKind(1), initial: "E" },
          {
            key: "access",
            selector: "@access",
            kind: createEnumKind("nonUniqueSorted", "uniqueSorted", "uniqueHashed"),
          },
          { key: "definition", selector: "@definition", kind: createEnumKind("keyComponents", "rowType") },
          { key: "components", selector: "components/component*@name", kind: nameListKind },
        ],
      },
    },
  ],
  deriveValues: (changed, stored) => deriveTypeValues(changed, stored, "dictionaryType"),
});
