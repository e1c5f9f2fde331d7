// The source of a server-driven type: JSON in the layout of SAP's abap-file-formats.
import { isRecord } from "../../../base/collections.ts";
import type { JsonCodec } from "../type-definition.ts";
import {
  assertRequiredValues,
  createDefinitionError,
  formatJson,
  getValueAtPath,
  type JsonObject,
  type JsonSchema,
  mergeDefinition,
  type ObjectShape,
  parseDefinition,
} from "./json-shape.ts";

const UPPER_CASE_KEY = /^(name|(class|catalog|field|entity)Name|numberLengthDomain)$/;
const COMMON_SHAPE: ObjectShape = {
  formatVersion: "string",
  header: { description: "string", originalLanguage: "string", abapLanguageVersion: "string" },
};

export function createServerDrivenCodec(typeSchema: JsonSchema): JsonCodec {
  const schema = { ...typeSchema, shape: typeSchema.shape && { ...COMMON_SHAPE, ...typeSchema.shape } };

  /** `description` is accepted for `header.description`, as in the definitions of all other types. */
  function mergeText(stored: JsonObject, text: string, isFragmentEdit?: boolean): JsonObject {
    const { description, ...input } = parseDefinition(schema, text);
    if (description !== undefined) input.header = { ...isRecord(input.header) && input.header, description };
    return mergeDefinition(schema, stored, input, isFragmentEdit);
  }

  return {
    format: "json",
    toText: formatJson,
    validate: (text) => assertRequiredValues(schema, mergeText({}, text)),
    merge(stored, text, isFragmentEdit) {
      const merged = mergeText(stored, text, isFragmentEdit);
      const required = ["formatVersion", "header.description", ...schema.required ?? []];
      assertRequiredValues({ ...schema, required }, merged, stored);
      const [language, storedLanguage] = [merged, stored].map((root) =>
        getValueAtPath(root, "header.originalLanguage")
      );
      if (storedLanguage && language !== storedLanguage) {
        throw createDefinitionError(schema, `header.originalLanguage is ${storedLanguage}, and cannot be changed`);
      }
      return merged;
    },
  };
}

/** SAP omits initial values, converts names to upper case, and orders the keys by its schema. */
export function normalizeServerDrivenText(text: string): string {
  return formatJson(JSON.parse(text || "{}", (key, value) => {
    if (isRecord(value)) return Object.fromEntries(Object.entries(value).sort(([a], [b]) => a < b ? -1 : 1));
    if (value === false || value === "" || Array.isArray(value) && value.length === 0) return undefined;
    return typeof value === "string" && UPPER_CASE_KEY.test(key) ? value.toUpperCase() : value;
  }));
}
