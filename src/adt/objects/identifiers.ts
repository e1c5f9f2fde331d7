// Converts each form in which SAP or a result names an object to an address: a URI, `NAME` or `TYPE NAME [part]`.
import { CLASS_INCLUDE_SUFFIXES, parseGroupName, POOL_NAME_LENGTH } from "../../abap/include-names.ts";
import { Failure } from "../../base/failure.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { findSubtypeOwner, findTypesByName, getTypeName, objectTypes } from "./object-types.ts";
import { functionGroup } from "./types/functions.ts";
import { abapClass, abapInterface, program } from "./types/programs.ts";

export interface Identifier {
  address: string;
  /** The identifier names a subobject of `address`, such as a method, a section or a screen. */
  isSubobject?: boolean;
  method?: string;
}

const MAX_IDENTIFIER_CHARS = 500;
const POOL_SUFFIX = /^(?:C[PSUOITL]|CM\w{3}|CC(?:DEF|IMP|MAC|AU)|I[PUT])$/;
/** The number that follows the name of a screen's program or of a message's class. */
const NUMBER_SUFFIXES: Record<string, RegExp> = { DYNP: / ?\d{4}$/, MESS: / ?\d{3}$/ };

export function isUri(address: string): boolean {
  const [firstWord = ""] = address.trim().split(/\s/, 1);
  return /^\/?sap\/bc\/|:\/\/|^\/\//i.test(firstWord) || firstWord.split("/").length > 3;
}

/** The name of a program that SAP generates for a class, an interface or a function group. */
function parseGeneratedName(name: string): Identifier | undefined {
  if (/^(\/\w+\/)?SAPL\w+$/.test(name)) return { address: `${getTypeName(functionGroup)} ${parseGroupName(name)}` };
  // Callers miscount the padding, so any number of `=` is accepted.
  const [, owner, suffix = ""] = /^([\w/]+)=+(\w+)$/.exec(name) ??
    [name, name.slice(0, POOL_NAME_LENGTH), name.slice(POOL_NAME_LENGTH)];
  if (!POOL_SUFFIX.test(suffix)) return undefined;
  const address = `${getTypeName(suffix.startsWith("I") ? abapInterface : abapClass)} ${owner}`;
  const partName = Object.keys(CLASS_INCLUDE_SUFFIXES).find((part) => CLASS_INCLUDE_SUFFIXES[part] === suffix);
  if (partName) return { address: `${address} ${partName}` };
  return { address, isSubobject: !["CP", "CS", "IP", "IU"].includes(suffix) };
}

/** `NAME`, `TYPE NAME` or `TYPE NAME part`, where the name may be a generated one or `CLASS=>METHOD`. */
function parseTypeAndName(text: string): Identifier {
  const [, owner, method] = /^([\w/]+(?: [\w/]+)?)[=-]>([\w/~]+)$/.exec(text) ?? [];
  if (owner) return { address: owner, isSubobject: true, method };
  const words = text.split(" ");
  const isProgramName = words.length === 1 || text.includes("=") ||
    findTypesByName(words[0]!).some((type) => type.isProgram);
  const generated = isProgramName && words.length <= 2 && parseGeneratedName(words.at(-1)!.toUpperCase());
  return generated || { address: text };
}

/** A `LIMU` entry of an object list. A method name follows the class name, which is padded to a fixed width. */
function parseSubobject(type: string, name: string): Identifier | undefined {
  const ownerType = findSubtypeOwner(type);
  const isIndexAddress = name.includes("~") && findTypesByName(type).some((row) => row.tableIndex);
  if (!ownerType || isIndexAddress) return undefined;
  const [first = "", second] = name.replace(NUMBER_SUFFIXES[type] ?? /$/, "").split(" ");
  if (type === "METH") {
    const method = second ?? (first.slice(POOL_NAME_LENGTH) || undefined);
    return { address: `${ownerType.directoryType} ${first.slice(0, POOL_NAME_LENGTH)}`, isSubobject: true, method };
  }
  const owner = parseTypeAndName(`${type === "CINC" ? getTypeName(program) : ownerType.directoryType} ${first}`);
  return { ...owner, isSubobject: owner.isSubobject || !ownerType.isWhole };
}

/** `data element ZX` or `class ZCL_X (testclasses)`, as messages write them. */
function replaceLabel(text: string): string {
  const [, label = "", name, part = ""] = /^(?:the )?(.+?) (\S+)(?: \((\w+)\))?$/i.exec(text) ?? [];
  const type = objectTypes.find((row) => row.label.toLowerCase() === label.toLowerCase());
  if (!type) return text;
  // A name of one word, such as `include`, can be an alias of several types.
  const typeName = !part && findTypesByName(label).length ? label : type.id;
  return `${typeName} ${name} ${type.inGroup ? "" : part}`.trim();
}

export function parseIdentifier(identifier: string): Identifier {
  if (identifier.length > MAX_IDENTIFIER_CHARS || isUri(identifier)) return { address: identifier };
  // A package listing puts the description after the name.
  const text = identifier.trim().replace(/\s+/g, " ").replace(/^(\S+): .*/, "$1").replace(/^(R3TR|LIMU) (?=\S+ )/i, "");
  const [, type = "", name = ""] = /^(\w{4}) (.+)$/.exec(text.toUpperCase()) ?? [];
  return parseSubobject(type, name) ?? parseTypeAndName(replaceLabel(text));
}

/** The method of a call, which is named by `method` or as part of `objectUri`. */
export function getMethod({ objectUri, method }: { objectUri: string; method?: string }): string | undefined {
  const methodInUri = parseIdentifier(objectUri).method;
  if (!method || !methodInUri || method.trim().toUpperCase() === methodInUri.toUpperCase()) {
    return method ?? methodInUri;
  }
  throw new Failure("input", `objectUri names the method ${methodInUri}, but method is ${method.slice(0, 130)}`, {
    next: connectionMessages.correctArguments,
  });
}
