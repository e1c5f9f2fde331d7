// The definition of a lock object.
import { createDocumentCodec } from "./codec.ts";
import { descriptionField } from "./data-types.ts";
import { booleanKind, createEnumKind, createNameKind, type ValueKind } from "./values.ts";

const lockModeKind = createEnumKind("E", "S", "X");

/** The negation of SAP's `parameterWanted`, so that a row without the key is a parameter of the lock modules. */
const excludedKind: ValueKind = {
  ...booleanKind,
  initial: "true",
  parse: (stored) => stored === "false",
  serialize: (input) => booleanKind.serialize(input) && String(String(input) === "false"),
};

export const lockObjectCodec = createDocumentCodec({
  label: "lock object",
  prefix: "enqu",
  namespace: "http://www.sap.com/adt/ddic/enqu",
  fields: [
    descriptionField,
    { key: "allowRfc", selector: "content/allowRFC", kind: booleanKind },
    { key: "table", selector: "content/primaryTable/tableName", kind: createNameKind() },
    { key: "lockMode", selector: "content/primaryTable/lockMode", kind: lockModeKind },
    {
      key: "secondaryTables",
      selector: "content/secondaryTables/secondaryTable",
      rows: {
        identityKeys: ["table"],
        fields: [
          { key: "table", selector: "tableName", kind: createNameKind() },
          { key: "lockMode", selector: "lockMode", kind: lockModeKind },
        ],
      },
    },
    {
      key: "parameters",
      selector: "content/lockParameters/lockParameter",
      rows: {
        identityKeys: ["field", "table"],
        isReplaceOnly: true,
        // SAP derives an empty list again, with every parameter excluded: each lock would cover the whole table.
        minCount: 1,
        requiredKeys: ["name", "table"],
        fields: [
          { key: "excluded", selector: "parameterWanted", kind: excludedKind },
          { key: "name", selector: "parameterName", kind: createNameKind() },
          { key: "table", selector: "tableName", kind: createNameKind() },
          { key: "field", selector: "fieldName", kind: createNameKind() },
        ],
      },
    },
  ],
  requiredKeys: ["table"],
});
