// The file of a table, structure or append. ADT has source code where abapGit has the Dictionary's rows.
import { createDigits, type FieldMap, flag, formatDefinition, formatFields, getHeader, parseFields } from "./fields.ts";
import type { FileMapping } from "./mapping.ts";
import { deriveTableRows, listFieldTypes } from "./table-rows.ts";
import { formatTableSource } from "./table-source.ts";

const SETTINGS_FIELDS: FieldMap = {
  TABKAT: "sizeCategory",
  TABART: "dataClass",
  PUFFERUNG: "bufferingType",
  SCHFELDANZ: ["bufferedKeyFields", { ...createDigits(3), parse: (text) => text || "000" }],
  PROTOKOLL: ["logging", flag],
  BUFALLOW: "buffering",
};
const DEFAULT_SETTINGS = { sizeCategory: "0", dataClass: "APPL0", buffering: "N" };

export const tableFiles: FileMapping = {
  listReferencedTypes: ({ texts }) => listFieldTypes(texts.main!),
  serialize({ name, texts }, output) {
    const { isTable, header, fieldTables } = deriveTableRows(name, texts.main!, output);
    const settings = { ...DEFAULT_SETTINGS, ...JSON.parse(texts.settings || "{}") };
    return {
      DD02V: header,
      DD09L: isTable && { TABNAME: name, AS4LOCAL: "A", ...formatFields(SETTINGS_FIELDS, settings) },
      ...fieldTables,
    };
  },
  parse(input) {
    const { name, values } = input;
    const header = getHeader(input, "DD02V", "TABNAME");
    const texts: Record<string, string> = { main: formatTableSource(name, header, values) };
    const settingsRow = values.getChild("DD09L");
    settingsRow.ignoreElements("TABNAME AS4LOCAL");
    if (settingsRow.exists && header.getText("TABCLASS") === "TRANSP") {
      const settings = parseFields(SETTINGS_FIELDS, settingsRow);
      for (const [key, value] of Object.entries(DEFAULT_SETTINGS)) settings[key] ||= value;
      texts.settings = formatDefinition(settings);
    }
    return { typeName: "TABL", name, description: header.getText("DDTEXT") || name, texts };
  },
};
