// The file of a lock object.
import { createDefinitionContent } from "./definitions.ts";
import { type Definition, type FieldMap, formatFields, formatPosition, getHeader, parseFields } from "./fields.ts";
import type { FileMapping } from "./mapping.ts";

const HEADER_FIELDS: FieldMap = { ROOTTAB: "table", DDTEXT: "description" };
const TABLE_FIELDS: FieldMap = { TABNAME: "table", ENQMODE: "lockMode" };
const PARAMETER_FIELDS: FieldMap = { VIEWFIELD: "name", TABNAME: "table", FIELDNAME: "field" };

export const lockObjectFiles: FileMapping = {
  serialize({ name, texts }, { language, reportOmission }) {
    const { secondaryTables, parameters, ...definition } = JSON.parse(texts.main!);
    if (definition.allowRfc) reportOmission("RFC flag of a lock object");
    const tables: Definition[] = [definition, ...secondaryTables];
    return {
      DD25V: { VIEWNAME: name, DDLANGUAGE: language, AGGTYPE: "E", ...formatFields(HEADER_FIELDS, definition) },
      DD26E_TABLE: {
        DD26E: tables.map(({ table, lockMode }, index) => ({
          VIEWNAME: name,
          TABNAME: String(table),
          TABPOS: formatPosition(index),
          FORTABNAME: definition.table,
          ENQMODE: String(lockMode ?? ""),
        })),
      },
      DD27P_TABLE: {
        DD27P: parameters.filter(({ excluded }: Definition) => !excluded).map((
          parameter: Definition,
          index: number,
        ) => ({
          VIEWNAME: name,
          OBJPOS: formatPosition(index),
          ...formatFields(PARAMETER_FIELDS, parameter),
          KEYFLAG: "X",
          ENQMODE: tables.find(({ table }) => table === parameter.table)?.lockMode,
        })),
      },
    };
  },
  parse(input) {
    const header = getHeader(input, "DD25V", "VIEWNAME");
    header.ignoreElements("AGGTYPE");
    const definition = parseFields(HEADER_FIELDS, header);
    const tables = input.values.getRows("DD26E_TABLE").map((row) => {
      row.ignoreElements("VIEWNAME TABPOS FORTABNAME FORFIELD FORDIR");
      return parseFields(TABLE_FIELDS, row);
    });
    const parameters = input.values.getRows("DD27P_TABLE").map((row) => {
      row.ignoreElements("VIEWNAME OBJPOS KEYFLAG ENQMODE");
      return parseFields(PARAMETER_FIELDS, row);
    });
    return createDefinitionContent("ENQU", input.name, {
      ...definition,
      lockMode: tables.find(({ table }) => table === definition.table)?.lockMode,
      secondaryTables: tables.filter(({ table }) => table !== definition.table),
      parameters: parameters.length ? parameters : undefined,
    });
  },
};
