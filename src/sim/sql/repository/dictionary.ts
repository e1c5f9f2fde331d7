// The Dictionary's catalog tables. An active version has AS4LOCAL = A, a draft N.
import { getAnnotationValue, type TableField } from "../../abap/table-definition.ts";
import { listIndexFields, splitIndexName } from "../../kinds/table-index.ts";
import { type BuiltInType, builtInTypes, Dictionary, shortTypeNames } from "../../state/dictionary.ts";
import { getDocument } from "../../state/documents.ts";
import { getJsonSource } from "../../state/json-source.ts";
import {
  getActiveRevision,
  getLatestRevision,
  type RepositoryObject,
  type Revision,
  type Row,
} from "../../state/objects.ts";
import type { System } from "../../state/system.ts";
import { findElement, findElements, getElementName, getElementText, type XmlNode } from "../../xml.ts";
import { defineTable, type SqlTable } from "../table.ts";
import {
  getAttributesByPrefix,
  getFillerTableNames,
  getMasterLanguageKey,
  getObjectsByKind,
  toSapFlag,
} from "./values.ts";

interface DictionaryVersion {
  object: RepositoryObject;
  dictionary: Dictionary;
  root: XmlNode | undefined;
  revision: Revision;
}

const VERSION_COLUMNS = "*AS4LOCAL:C1 *AS4VERS:N4";
const TEXT_VERSION_COLUMNS = `*DDLANGUAGE:C1 ${VERSION_COLUMNS}`;
const TYPE_COLUMNS = "DATATYPE:C4 LENG:N6 DECIMALS:N6";
const FOREIGN_KEY = /foreign\s+key\s*(?:\[\s*([\d.*]+)\s*,\s*([\d.*]+)\s*\]\s*)?([\w/]+)/i;
const cardinalities: Record<string, string> = { "1": "1", "0..1": "C", "1..*": "N", "0..*": "CN" };

function createVersionRowProvider(
  codes: string[],
  getRows: (version: DictionaryVersion) => Row | Row[],
): (system: System) => Row[] {
  return (system) =>
    getObjectsByKind(system, ...codes).flatMap((object) => {
      const { active, inactive } = object.parts.get("main") ?? {};
      return [active, inactive].flatMap((revision) => {
        if (!revision) return [];
        const dictionary = new Dictionary(
          system.repository,
          revision === active ? getActiveRevision : getLatestRevision,
        );
        const root = object.kind.format === "document" ? getDocument(revision) : undefined;
        const AS4LOCAL = revision === active ? "A" : "N";
        const commonColumns = { AS4LOCAL, DDLANGUAGE: getMasterLanguageKey(object), DDTEXT: object.description };
        return [getRows({ object, dictionary, root, revision })].flat().map((row) => ({ ...commonColumns, ...row }));
      });
    });
}

function getTypeColumns(type: BuiltInType | undefined): Row {
  if (!type) return {};
  const { dataType, length, decimals } = type;
  const INTTYPE = builtInTypes[dataType]?.abapKind ?? "";
  return { DATATYPE: shortTypeNames[dataType] ?? dataType, LENG: length, DECIMALS: decimals, INTTYPE };
}

function getDomainName(dictionary: Dictionary, element: RepositoryObject | undefined): string {
  const base = element?.kind.code === "DTEL" ? dictionary.getBaseType(element) : undefined;
  return base?.kind === "domain" ? base.name : "";
}

const tableClasses: Record<string, string> = { TABL: "TRANSP", STRU: "INTTAB", VIEW: "VIEW" };

const getDefinedTableRows = createVersionRowProvider(Object.keys(tableClasses), ({ object, dictionary }) => ({
  TABNAME: object.name,
  TABCLASS: object.attributes.base ? "APPEND" : tableClasses[object.kind.code] ?? "",
  SQLTAB: object.attributes.base ?? "",
  CONTFLAG: getAnnotationValue(dictionary.getDefinition(object)?.annotations ?? [], "AbapCatalog.deliveryClass")?.[1] ??
    "",
}));

function getTableRows(system: System): Row[] {
  const filler = { AS4LOCAL: "A", DDLANGUAGE: "E", TABCLASS: "TRANSP", CONTFLAG: "A" };
  const getDescription = (name: string) => `긴 목록을 만들기 위해 생성된 테이블이며 데이터는 없습니다 ${name}`;
  return getDefinedTableRows(system).concat(
    getFillerTableNames(system).map((name) => ({ ...filler, TABNAME: name, DDTEXT: getDescription(name) })),
  );
}

function createFieldRow(dictionary: Dictionary, field: TableField): Row {
  const [, CARD = "", CARDLEFT = "", checkTable = ""] = FOREIGN_KEY.exec(field.addition) ?? [];
  return {
    FIELDNAME: field.name.toUpperCase(),
    KEYFLAG: toSapFlag(field.key),
    NOTNULL: toSapFlag(field.notNull),
    ROLLNAME: field.type.startsWith("abap.") ? "" : field.type.replace("reference to ", "").toUpperCase(),
    DOMNAME: getDomainName(dictionary, dictionary.findTypeByName(field.type)),
    ...getTypeColumns(dictionary.getFieldType(field)),
    CHECKTABLE: checkTable.toUpperCase(),
    FRKART: getAnnotationValue(field.annotations, "AbapCatalog.foreignKey.keyType")?.replace("#", "").replace(
      "NON_KEY",
      "REF",
    )
      .replace("TEXT_KEY", "TEXT") ?? "",
    CARDLEFT: cardinalities[CARDLEFT] ?? "",
    CARD: cardinalities[CARD] ?? "",
  };
}

const getFieldRows = createVersionRowProvider(["TABL", "STRU"], ({ object, dictionary }) => {
  const rows = (dictionary.getDefinition(object)?.fields ?? []).flatMap((field): Row[] => {
    if (!field.isInclude) return [createFieldRow(dictionary, field)];
    const included = dictionary.getFields(dictionary.findTypeByName(field.type), [object]);
    const marker = { FIELDNAME: ".INCLUDE", KEYFLAG: toSapFlag(field.key), PRECFIELD: field.type.toUpperCase() };
    return [
      marker,
      ...included.map((includedField) => createFieldRow(dictionary, { ...includedField, key: field.key })),
    ];
  });
  const appendedRows = dictionary.getAppends(object).flatMap((append) => [
    { FIELDNAME: ".INCLU--AP", PRECFIELD: append.name },
    ...dictionary.getFields(append, [object]).map((field) => createFieldRow(dictionary, field)),
  ]);
  return [...rows, ...appendedRows].map((row, index) => ({ ...row, TABNAME: object.name, POSITION: index + 1 }));
});

const getDataElementRows = createVersionRowProvider(["DTEL"], ({ object, dictionary, root }) => {
  const getLabel = (name: string) => getElementText(root, "dtel:dataElement", `dtel:${name}FieldLabel`);
  return {
    ROLLNAME: object.name,
    DOMNAME: getDomainName(dictionary, object),
    ...getTypeColumns(dictionary.getBuiltInType(object)),
    REPTEXT: getLabel("heading"),
    SCRTEXT_S: getLabel("short"),
    SCRTEXT_M: getLabel("medium"),
    SCRTEXT_L: getLabel("long"),
  };
});

const getDomainRows = createVersionRowProvider(["DOMA"], ({ object, dictionary, root }) => {
  const output = findElement(root, "doma:content", "doma:outputInformation");
  return {
    DOMNAME: object.name,
    ...getTypeColumns(dictionary.getBuiltInType(object)),
    OUTPUTLEN: getElementText(output, "doma:length"),
    LOWERCASE: toSapFlag(getElementText(output, "doma:lowercase") === "true"),
    CONVEXIT: getElementText(output, "doma:conversionExit"),
    ENTITYTAB: getElementName(root, "doma:content", "doma:valueInformation", "doma:valueTableRef"),
  };
});

const getFixedValueRows = createVersionRowProvider(
  ["DOMA"],
  ({ object, root }) =>
    findElements(root, "doma:content", "doma:valueInformation", "doma:fixValues", "doma:fixValue").map((
      value,
      index,
    ) => ({
      DOMNAME: object.name,
      VALPOS: index + 1,
      DOMVALUE_L: getElementText(value, "doma:low"),
      DOMVALUE_H: getElementText(value, "doma:high"),
      DDTEXT: getElementText(value, "doma:text"),
    })),
);

/** The attribute `index.Z01` lists the fields of index Z01, prefixed with `UNIQUE` for a unique index. */
const getIndexObjectRows = createVersionRowProvider(["INDX"], ({ object, revision }) => {
  const { tableName: SQLTAB, id: INDEXNAME } = splitIndexName(object);
  const UNIQUEFLAG = toSapFlag(getJsonSource(revision).uniqueIndex);
  return listIndexFields(revision).map((FIELDNAME, index) => ({
    SQLTAB,
    INDEXNAME,
    UNIQUEFLAG,
    FIELDNAME,
    POSITION: index + 1,
  }));
});

const getIndexFieldRows = (system: System) => [...getIndexAttributeRows(system), ...getIndexObjectRows(system)];

const getIndexAttributeRows = createVersionRowProvider(
  ["TABL"],
  ({ object }) =>
    getAttributesByPrefix(object, "index").flatMap(([INDEXNAME, value]) => {
      const commonColumns = { SQLTAB: object.name, INDEXNAME, UNIQUEFLAG: toSapFlag(value.startsWith("UNIQUE ")) };
      return value.replace(/^UNIQUE /, "").split(" ").map((FIELDNAME, index) => ({
        ...commonColumns,
        FIELDNAME,
        POSITION: index + 1,
      }));
    }),
);

/** The attribute `tables` lists the base tables of a view. */
const getViewTableRows = createVersionRowProvider(
  ["VIEW"],
  ({ object }) =>
    object.attributes.tables?.split(" ").map((TABNAME, index) => ({
      VIEWNAME: object.name,
      TABNAME,
      TABPOS: index + 1,
    })) ??
      [],
);

const accessModes: Record<string, string> = { standard: "T", sorted: "S", hashed: "H", index: "I" };

const getTableTypeRows = createVersionRowProvider(["TTYP"], ({ object, dictionary, root }) => {
  const ROWTYPE = dictionary.getBaseType(object).name;
  const rowKind = dictionary.findTypeByName(ROWTYPE)?.kind.code;
  return {
    TYPENAME: object.name,
    ROWTYPE,
    ROWKIND: !ROWTYPE ? "" : rowKind === "DTEL" ? "E" : rowKind === "TTYP" ? "L" : "S",
    ACCESSMODE: accessModes[getElementText(root, "ttyp:accessType")] ?? "A",
    ...(!ROWTYPE && getTypeColumns(dictionary.getBuiltInType(object))),
  };
});

const getMessageRows = createVersionRowProvider(
  ["MSAG"],
  ({ object, root }) =>
    findElements(root, "mc:messages").map(({ attributes }) => ({
      SPRSL: getMasterLanguageKey(object),
      ARBGB: object.name,
      MSGNR: attributes["mc:msgno"] ?? "",
      TEXT: attributes["mc:msgtext"] ?? "",
    })),
);

export const dictionaryTables: SqlTable[] = [
  defineTable(
    "DD01L",
    `*DOMNAME:C30 ${VERSION_COLUMNS} ${TYPE_COLUMNS} OUTPUTLEN:N6 LOWERCASE:C1 ENTITYTAB:C30 CONVEXIT:C5`,
    getDomainRows,
  ),
  defineTable("DD01T", `*DOMNAME:C30 ${TEXT_VERSION_COLUMNS} DDTEXT:C60`, getDomainRows),
  defineTable("DD02L", `*TABNAME:C30 ${VERSION_COLUMNS} TABCLASS:C8 SQLTAB:C30 CONTFLAG:C1`, getTableRows),
  defineTable("DD02T", `*TABNAME:C30 ${TEXT_VERSION_COLUMNS} DDTEXT:C60`, getTableRows),
  defineTable(
    "DD03L",
    `*TABNAME:C30 *FIELDNAME:C30 ${VERSION_COLUMNS} *POSITION:N4 KEYFLAG:C1 ROLLNAME:C30 CHECKTABLE:C30 INTTYPE:C1 ` +
      `PRECFIELD:C30 NOTNULL:C1 ${TYPE_COLUMNS} DOMNAME:C30 DEPTH:N2`,
    getFieldRows,
  ),
  defineTable("DD04L", `*ROLLNAME:C30 ${VERSION_COLUMNS} DOMNAME:C30 ${TYPE_COLUMNS}`, getDataElementRows),
  defineTable(
    "DD04T",
    `*ROLLNAME:C30 ${TEXT_VERSION_COLUMNS} DDTEXT:C60 REPTEXT:C55 SCRTEXT_S:C10 SCRTEXT_M:C20 SCRTEXT_L:C40`,
    getDataElementRows,
  ),
  defineTable("DD07L", `*DOMNAME:C30 ${VERSION_COLUMNS} *VALPOS:N4 DOMVALUE_L:C10 DOMVALUE_H:C10`, getFixedValueRows),
  defineTable("DD07T", `*DOMNAME:C30 ${TEXT_VERSION_COLUMNS} *VALPOS:N4 DDTEXT:C60 DOMVALUE_L:C10`, getFixedValueRows),
  defineTable(
    "DD08L",
    `*TABNAME:C30 *FIELDNAME:C30 ${VERSION_COLUMNS} CHECKTABLE:C30 FRKART:C4 CARDLEFT:C1 CARD:C2`,
    (system) => getFieldRows(system).filter(({ CHECKTABLE }) => CHECKTABLE),
  ),
  defineTable(
    "DD12L",
    `*SQLTAB:C30 *INDEXNAME:C3 ${VERSION_COLUMNS} UNIQUEFLAG:C1`,
    (system) => getIndexFieldRows(system).filter(({ POSITION }) => POSITION === 1),
  ),
  defineTable("DD17S", `*SQLTAB:C30 *INDEXNAME:C3 *POSITION:N4 ${VERSION_COLUMNS} FIELDNAME:C30`, getIndexFieldRows),
  defineTable(
    "DD26S",
    `*VIEWNAME:C30 ${VERSION_COLUMNS} *TABNAME:C30 *TABPOS:N4 FORTABNAME:C30 FORFIELD:C30`,
    getViewTableRows,
  ),
  defineTable(
    "DD40L",
    `*TYPENAME:C30 *AS4LOCAL:C1 ROWTYPE:C30 ROWKIND:C1 ${TYPE_COLUMNS} ACCESSMODE:C1`,
    getTableTypeRows,
  ),
  defineTable("DD40T", `*TYPENAME:C30 *DDLANGUAGE:C1 *AS4LOCAL:C1 DDTEXT:C60`, getTableTypeRows),
  defineTable("T100", "*SPRSL:C1 *ARBGB:C20 *MSGNR:C3 TEXT:C73", getMessageRows),
  defineTable(
    "TOBJT",
    "*LANGU:C1 *OBJECT:C10 TTEXT:C60",
    (system) =>
      getObjectsByKind(system, "SUSO").map((object) => ({
        LANGU: getMasterLanguageKey(object),
        OBJECT: object.name,
        TTEXT: object.description,
      })),
  ),
  defineTable("DOKIL", "*ID:C2 *OBJECT:C60 *LANGU:C1 *TYP:C1", () => []),
];
