// The source of a server-driven type: JSON in the layout of SAP's abap-file-formats.
import { createInvalidDataError } from "../sap-error.ts";
import type { RepositoryObject, Revision } from "./objects.ts";

/** The keys that the simulator interprets. */
export interface JsonSource {
  header?: { description?: string };
  uniqueIndex?: boolean;
  indexFields?: { fieldName?: string }[];
  interval?: { numberLengthDomain?: string };
  generalInformation?: { className?: string; catalogName?: string };
  events?: { entityName?: string }[];
}

export const getJsonSource = (revision: Revision | undefined): JsonSource => JSON.parse(revision?.text ?? "{}");

function parseJsonSource(text: string): JsonSource {
  try {
    return { ...JSON.parse(text || "{}") };
  } catch {
    throw createInvalidDataError("Error while parsing a JSON stream");
  }
}

/** The format omits initial values, and stores the names of repository objects and fields in upper case. */
function normalizeValue(key: string, value: unknown): unknown {
  if (value === false || value === "" || Array.isArray(value) && !value.length) return undefined;
  const isName = /^((class|catalog|field|entity)Name|numberLengthDomain)$/.test(key) && typeof value === "string";
  return isName ? value.toUpperCase() : value;
}

/** Returns the text to store, and sets the description of `object`. The body's language is ignored. */
export function normalizeJsonSource(object: RepositoryObject, text: string, { keepsDescription = false } = {}): string {
  const { header, ...content } = parseJsonSource(text);
  if (!keepsDescription) object.description = header?.description ?? object.description;
  const { description, masterLanguage } = object;
  const storedHeader = { ...header, description, originalLanguage: masterLanguage.toLowerCase() };
  return JSON.stringify({ formatVersion: "1", header: storedHeader, ...content }, normalizeValue, 2);
}
