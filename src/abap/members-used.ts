// Finds the members that a source declares for other objects, and those that another source uses.
import { removeDdlComments } from "./ddl-text.ts";
import { listWordStatements, type WordStatement } from "./word-statements.ts";

export interface Member {
  name: string;
  /** For a parameter, its method or function module. */
  routine?: string;
  /** For a component, its outermost structure. */
  structure?: string;
}

const ROUTINE_DECLARATION = /^(?:(?:CLASS-)?(?:METHODS|EVENTS)|FUNCTION|FORM)$/;
const DATA_DECLARATION = /^(?:(?:CLASS-)?DATA|CONSTANTS|TYPES|INTERFACES|ALIASES|PARAMETERS|SELECT-OPTIONS)$/;
const SQL_STATEMENT = /^(?:SELECT|UPDATE|DELETE|OPEN|WITH)$/;

export function getMemberKey({ name, routine, structure }: Member): string {
  if (routine) return `${routine}( ${name} )`;
  return structure ? `${structure}-${name}` : name;
}

function listParameters(words: string[]): string[] {
  return words.flatMap((word, index) => {
    if (!/^(?:TYPE|LIKE|STRUCTURE)$/.test(word)) return [];
    return words[index - (words[index - 1] === ")" ? 2 : 1)] ?? [];
  });
}

/** Excludes private sections and the local declarations of routines. */
export function listAbapMembers(source: string): Member[] {
  let isHidden = false;
  const openStructures: string[] = [];
  return listWordStatements(source).flatMap(({ words }): Member[] => {
    const [keyword = "", name = "", third, fourth = ""] = words;
    if (/^END(?:CLASS|METHOD|FORM|FUNCTION)$/.test(keyword)) isHidden = false;
    if (isHidden) return [];
    isHidden = /^(?:METHOD|FORM|FUNCTION|PRIVATE)$/.test(keyword);
    if (ROUTINE_DECLARATION.test(keyword)) {
      if (words.includes("REDEFINITION")) return [];
      return [{ name }, ...listParameters(words).map((parameter) => ({ name: parameter, routine: name }))];
    }
    if (!DATA_DECLARATION.test(keyword) || name === "(") return [];
    const [structure] = openStructures;
    if (third !== "OF") return [{ name, structure }];
    if (name === "END") {
      openStructures.pop();
      return [];
    }
    // The values of an enumeration are members of their own.
    const isEnumeration = fourth === "ENUM" && words.length > 4;
    openStructures.push(isEnumeration ? "" : fourth);
    return [{ name: isEnumeration ? words[4]! : fourth, structure }];
  });
}

/** The last name of each element of a table or CDS definition, or the first one if it is followed by a type. */
export function listDdlMembers(source: string): Member[] {
  const code = removeDdlComments(source, "''").toUpperCase()
    .replace(/@<?[\w.]+(?:\s*:\s*(?:\[[^\]]*\]|\{[^}]*\}|''|[#\w.-]+))?/g, " ");
  const elements = code.slice(code.indexOf("{") + 1, code.lastIndexOf("}")).replace(/\([^()]*\)/g, " ").split(/[,;]/);
  return elements.flatMap((element) => {
    const [name] = /[\w/]+(?=\s*:)/.exec(element) ?? /[\w/]+(?=\s*$)/.exec(element) ?? [];
    return name ? { name } : [];
  });
}

interface UsageScope {
  /** The name of the object that declares the members. */
  ownerName: string;
  /** Whether the members are visible without a selector, as in a subclass. */
  isInherited: boolean;
}

const splitNames = (word: string) => word.replace(/^'|'$/g, "").split(/->|=>|[-~@]/);

/** Whether the statement creates an object whose class is `className` or is inferred. */
function constructsClass(words: string[], className: string): boolean {
  if (words[0] === "CREATE" && !words.includes("TYPE")) return true;
  return words.some((word, index) =>
    (word === className || word === "#") && /^(?:NEW|TYPE|THROW)$/.test(words[index - 1] ?? "")
  );
}

function usesMember({ words }: WordStatement, { name, routine }: Member, scope: UsageScope): boolean {
  const { ownerName, isInherited } = scope;
  if (routine) {
    if (!words.some((word, index) => word === name && words[index + 1] === "=")) return false;
    if (routine !== "CONSTRUCTOR") return words.some((word) => splitNames(word).includes(routine));
    return constructsClass(words, ownerName) || isInherited && words.includes("SUPER->CONSTRUCTOR");
  }
  const needsNoSelector = isInherited ||
    (SQL_STATEMENT.test(words[0] ?? "") || words.includes("VALUE") || words.includes("PROGRAM")) &&
      words.some((word) => splitNames(word)[0] === ownerName);
  return words.some((word) => {
    if (!word.includes(name) || /^['`|}]/.test(word)) return false;
    const [first = "", ...selected] = splitNames(word);
    if (needsNoSelector) return first === name || selected.includes(name);
    const isOfOtherObject = first !== ownerName && (/^(?:ME|SY)$/.test(first) || /^[\w/]+(?:=>|~)[\w/]+$/.test(word));
    return selected.includes(name) && !isOfOtherObject;
  });
}

/** Compares names only, so `statements` must come from a source that refers to the owner of `members`. */
export function filterUsedMembers(members: Member[], statements: WordStatement[], scope: UsageScope): Member[] {
  const used = members.filter((member) => statements.some((statement) => usesMember(statement, member, scope)));
  return used.filter(({ routine }) => !used.some((member) => !member.routine && member.name === routine));
}
