// The schemas of XML-only objects: their elements, in the order that SAP requires.

export interface Field {
  name: string;
  fields?: Field[];
  repeats?: true;
  /** Omitted from the stored document if it was not submitted. */
  optional?: true;
  /** A number, padded with zeros to this width. */
  digits?: number;
  maxLength?: number;
  /** The allowed values. The first is the initial value. */
  oneOf?: string[];
  initial?: string;
  /** Stored as submitted, without validation. */
  opaque?: true;
}

function createFieldBuilders(prefix: string) {
  const createField = (name: string, options: Omit<Field, "name"> = {}): Field => ({
    name: `${prefix}:${name}`,
    ...options,
  });
  return {
    field: createField,
    group: (name: string, ...fields: Field[]) => createField(name, { fields }),
    number: (name: string, digits = 6) => createField(name, { digits }),
    flags: (...names: string[]) => names.map((name) => createField(name, { oneOf: ["false", "true"] })),
  };
}

const doma = createFieldBuilders("doma");
const domain = [doma.group(
  "content",
  doma.group("typeInformation", doma.field("datatype"), doma.number("length"), doma.number("decimals")),
  doma.group(
    "outputInformation",
    doma.number("length"),
    doma.number("style", 2),
    doma.field("conversionExit", { maxLength: 5 }),
    ...doma.flags("signExists", "lowercase", "ampmFormat"),
  ),
  doma.group(
    "valueInformation",
    doma.field("valueTableRef"),
    ...doma.flags("appendExists"),
    doma.group(
      "fixValues",
      doma.field("fixValue", {
        repeats: true,
        fields: [
          doma.number("position", 4),
          doma.field("low", { maxLength: 10 }),
          doma.field("high", { maxLength: 10 }),
          doma.field("text", { maxLength: 60 }),
        ],
      }),
    ),
  ),
)];

const dtel = createFieldBuilders("dtel");
const references = ["refToPredefinedAbapType", "refToDictionaryType"];
const dataElement = [dtel.group(
  "dataElement",
  dtel.field("typeKind", { oneOf: ["domain", "predefinedAbapType", ...references, "refToClifType"] }),
  dtel.field("typeName"),
  dtel.field("dataType"),
  dtel.number("dataTypeLength"),
  dtel.number("dataTypeDecimals"),
  ...Object.entries({ short: 10, medium: 20, long: 40, heading: 55 }).flatMap(([label, maxLength]) => [
    dtel.field(`${label}FieldLabel`, { maxLength }),
    dtel.number(`${label}FieldLength`, 2),
    dtel.field(`${label}FieldMaxLength`, { digits: 2, initial: String(maxLength) }),
  ]),
  ...["searchHelp", "searchHelpParameter", "setGetParameter", "defaultComponentName"].map((name) => dtel.field(name)),
  ...dtel.flags("deactivateInputHistory", "changeDocument", "leftToRightDirection", "deactivateBIDIFiltering"),
)];

const ttyp = createFieldBuilders("ttyp");
const rowKinds = ["refToClassOrInterfaceType", "rangeTypeOnPredefinedType", "rangeTypeOnDataelement"];
const tableType = [
  ttyp.group(
    "rowType",
    ttyp.field("typeKind", { oneOf: ["predefinedAbapType", "dictionaryType", ...references, ...rowKinds] }),
    ttyp.field("typeName"),
    ttyp.group(
      "builtInType",
      ttyp.field("dataType", { initial: "CHAR" }),
      ttyp.field("length", { digits: 6, initial: "1" }),
      ttyp.number("decimals"),
    ),
    ttyp.field("rangeType"),
  ),
  ttyp.number("initialRowCount", 5),
  ttyp.field("accessType", { oneOf: ["standard", "sorted", "hashed", "index", "notSpecified"] }),
  ttyp.group(
    "primaryKey",
    ttyp.field("definition", { oneOf: ["standard", "rowType", "keyComponents", "empty", "notSpecified"] }),
    ttyp.field("kind", { oneOf: ["nonUnique", "unique", "notSpecified"] }),
    ttyp.field("components", { opaque: true }),
    ttyp.field("alias"),
  ),
  ttyp.field("secondaryKeys", { opaque: true }),
  ttyp.field("valueHelps", { opaque: true, optional: true }),
];

const mc = createFieldBuilders("mc");
const messageClass = ["messages", "deletedmessages"].map((name) => mc.field(name, { repeats: true, fields: [] }));

const pak = createFieldBuilders("pak");
const packageFields = [
  pak.field("attributes"),
  pak.field("superPackage"),
  pak.field("applicationComponent"),
  pak.group("transport", pak.field("softwareComponent"), pak.field("transportLayer")),
  pak.field("translation", { optional: true }),
  ...["useAccesses", "packageInterfaces", "subPackages"].map((name) => pak.field(name, { opaque: true })),
];

const srvb = createFieldBuilders("srvb");
const serviceBinding = [
  srvb.group(
    "services",
    srvb.group(
      "content",
      srvb.field("serviceDefinition"),
      srvb.field("bindingTypeData", { opaque: true, optional: true }),
    ),
  ),
  srvb.group("binding", srvb.field("implementation")),
];

const ts = createFieldBuilders("ts");
const tableSettings = [
  ts.field("dataClassCategory", { oneOf: ["APPL0", "APPL1", "APPL2", "USER", "USER1"] }),
  ts.field("sizeCategory", { oneOf: [..."0123456789"] }),
  ts.group("buffering", ts.field("allowed", { initial: "N" }), ts.field("type"), ts.field("areaKeyFields")),
  ts.field("storageType", { initial: "C" }),
  ...ts.flags("loggingEnabled"),
];

const enqu = createFieldBuilders("enqu");
const lockedTable = [enqu.field("tableName"), enqu.field("lockMode", { oneOf: ["E", "S", "X"] })];
const lockParameter = [
  ...enqu.flags("parameterWanted"),
  ...["parameterName", "tableName", "fieldName"].map((name) => enqu.field(name)),
];
const lockObject = [enqu.group(
  "content",
  ...enqu.flags("allowRFC"),
  enqu.group("primaryTable", ...lockedTable),
  enqu.group("secondaryTables", enqu.field("secondaryTable", { repeats: true, fields: lockedTable })),
  enqu.group("lockParameters", enqu.field("lockParameter", { repeats: true, fields: lockParameter })),
  enqu.field("lockModules", { opaque: true }),
)];

const suso = createFieldBuilders("suso");
const authorizationObject = [suso.group(
  "content",
  ...["objectClassName", "objectClassDescription", "criticality", "privileged", "ownContext"].map((name) =>
    suso.field(name)
  ),
  suso.group(
    "authFields",
    suso.field("authField", { repeats: true, fields: [suso.field("name"), suso.field("description")] }),
  ),
  suso.group("activities", suso.field("activity", { repeats: true, fields: [suso.field("code"), suso.field("text")] })),
)];

const sktd = createFieldBuilders("sktd");
const knowledgeDocument = [
  sktd.field("refObject"),
  ...["element", "instruction"].map((name) => sktd.field(name, { repeats: true, opaque: true })),
];

/** By root element. */
const createEnhancementFields = (prefix: string): Field[] =>
  ["contentCommon", "contentSpecific"].map((name) => ({ name: `${prefix}:${name}`, opaque: true }));

export const schemas: Record<string, Field[]> = {
  "doma:domain": domain,
  "enho:objectData": createEnhancementFields("enho"),
  "enhs:objectData": createEnhancementFields("enhs"),
  "wbobj:wbobj": dataElement,
  "ttyp:tableType": tableType,
  "mc:messageClass": messageClass,
  "pak:package": packageFields,
  "srvb:serviceBinding": serviceBinding,
  "ts:tableSettings": tableSettings,
  "enqu:lockobject": lockObject,
  "suso:suso": authorizationObject,
  "sktd:docu": knowledgeDocument,
};
