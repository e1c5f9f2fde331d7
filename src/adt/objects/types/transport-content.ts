// Which parts a transport entry carries, and which types a reference can name.
import { CLASS_INCLUDE_SUFFIXES, POOL_NAME_LENGTH } from "../../../abap/include-names.ts";
import type { SapObject } from "../type-definition.ts";
import { TEXT_CATEGORIES } from "./text-elements.ts";

/** Screens, GUI statuses, documentation and the like, which ADT does not serve. */
const UNREADABLE_SUBTYPES = ["CUAD", "DYNP", "DOCU", "FUGT", "VIET"];

/** The names of the parts that a `LIMU` entry carries, wholly or partly. None if its content cannot be read. */
export function listSubobjectParts(subtype: string, name: string, { type }: SapObject): readonly string[] {
  if (subtype === "INDX") return type.tableIndex ? ["main"] : [];
  if (UNREADABLE_SUBTYPES.includes(subtype)) return [];
  if (subtype === "REPT") return TEXT_CATEGORIES;
  if (subtype === "TABT") return ["settings"];
  if (subtype === "FUNC") return ["main", "processingType"];
  if (subtype !== "CINC") return ["main"];
  const suffix = name.slice(POOL_NAME_LENGTH).trim();
  return [Object.entries(CLASS_INCLUDE_SUFFIXES).find(([, each]) => each === suffix)?.[0] ?? "localtypes"];
}

const DATA_TYPES = ["CLAS", "INTF", "DDLS", "TABL", "DTEL", "TTYP", "VIEW"];

/** Directory types or type ids. Among objects that share a name, a reference names the first. */
export const TYPES_BY_USAGE = {
  class: ["CLAS", "INTF"],
  type: DATA_TYPES,
  table: DATA_TYPES,
  domain: ["DOMA"],
  function: ["FUGR/FF"],
  functionGroup: ["FUGR/F"],
  program: ["PROG", "FUGR/I"],
  messageClass: ["MSAG"],
  transformation: ["XSLT"],
  transaction: ["TRAN"],
  lockObject: ["ENQU"],
  searchHelp: ["SHLP"],
  serviceDefinition: ["SRVD"],
  package: ["DEVC"],
};

export type Usage = keyof typeof TYPES_BY_USAGE;

/** The precedence of the type `id` for `usage`; -1 if `usage` cannot name it. */
export const getUsagePrecedence = (usage: Usage, id: string): number =>
  TYPES_BY_USAGE[usage].findIndex((type) => id === type || id.startsWith(`${type}/`));

/** The keys of JSON definitions whose values name another object. `typeName` is absent, as it depends on `typeKind`. */
export const USAGES_BY_DEFINITION_KEY: Record<string, Usage> = {
  valueTable: "table",
  rangeType: "type",
  searchHelp: "searchHelp",
  serviceDefinition: "serviceDefinition",
  superPackage: "package",
};
