import { findDeclaredTypes, findDeclaredVariables } from "./declarations.ts";
import { parseStatements, scanStatementSpans } from "./statements.ts";
import { getTokenName, type Token } from "./tokens.ts";

export interface Reference {
  name: string;
  usage: "class" | "table" | "type" | "function";
}

/** With `mayBeVariable`, a declared variable of that name takes precedence over the repository object. */
interface ReferenceCandidate extends Reference {
  mayBeVariable?: boolean;
}

const NAME = /^(?:\/\w+\/\w|[A-Z])\w*$/;
const BUILT_IN = new RegExp(
  "^(?:[BCDFINPSTX]|X?STRING|INT8|DECFLOAT(?:16|34)?|UTCLONG|ANY|DATA|OBJECT|SIMPLE|CLIKE|[CX]SEQUENCE|NUMERIC|" +
    "TABLE|STRUCTURE|FOR|CURSOR|SY|SYST|SCREEN|SPACE|TEXT|ME|SUPER|ABAP_(?:BOOL|TRUE|FALSE|UNDEFINED))$",
);
const TYPE_WORDS = /^(?:STANDARD|SORTED|HASHED|INDEX|ANY|TABLE|RANGE|LINE|OF|REF|TO)$/;
const CONSTRUCTORS = /^(?:(NEW|CAST|THROW)|VALUE|CONV|CORRESPONDING|REF|EXACT|COND|SWITCH|REDUCE|FILTER)$/;
const SIGNATURES = /^(?:(?:CLASS-)?METHODS|FORM|FUNCTION)$/;

function parseTypeReference(words: string[], keyword: number): ReferenceCandidate {
  let index = keyword + 1;
  while (TYPE_WORDS.test(words[index] ?? "") && (words[index] !== "ANY" || words[index + 1] === "TABLE")) {
    // A generic table type ends here.
    if (words[index++] === "TABLE" && words[index] !== "OF") {
      return { name: "", usage: "type" };
    }
  }
  const [name = "", component] = (words[index] ?? "").split("-");
  const isObject = words[index - 1] === "TO" || ["EXCEPTION", "OBJECT"].includes(words[1] ?? "") &&
      ["RAISE", "CREATE"].includes(words[0] ?? "");
  const mayBeVariable = words[keyword] !== "TYPE";
  if (component !== undefined) return { name, usage: "table", mayBeVariable };
  return { name, usage: isObject ? "class" : "type", mayBeVariable };
}

/** The table that a writing SQL statement names. MODIFY, INSERT and DELETE also apply to internal tables. */
function findModifiedTable([keyword = "", first = "", second = ""]: string[]): ReferenceCandidate | undefined {
  if (keyword === "UPDATE" || keyword === "TABLES") return { name: first, usage: "table" };
  if (["DELETE FROM", "INSERT INTO"].includes(`${keyword} ${first}`) && second !== "MEMORY") {
    return { name: second, usage: "table" };
  }
  const isWrite = /^(?:MODIFY|INSERT|DELETE)$/.test(keyword) && second === "FROM";
  return isWrite ? { name: first, usage: "table", mayBeVariable: true } : undefined;
}

function* findCandidates(tokens: Token[]): Generator<ReferenceCandidate> {
  const words = tokens.map(getTokenName);
  const [keyword = ""] = words;
  const modifiedTable = findModifiedTable(words);
  if (modifiedTable) yield modifiedTable;
  let isSelect = false;
  let listsClasses = false;
  for (const [index, word] of words.entries()) {
    const [previous = "", next = ""] = [words[index - 1], words[index + 1]];
    if (/^['`|}]/.test(word)) {
      if (keyword === "CALL" && previous === "FUNCTION") yield { name: word.slice(1, -1), usage: "function" };
      continue;
    }
    isSelect ||= word === "SELECT" && next !== "=";
    const inSql = isSelect || (modifiedTable && !modifiedTable.mayBeVariable);
    for (const [, name = "", selector] of word.matchAll(/(?:^|[@>[])([\w/]+)(=>|~)/g)) {
      if (selector === "=>" || !inSql) yield { name, usage: "class" };
    }
    if (/^(?:INTO|EXCEPTIONS|SYSTEM-EXCEPTIONS)$/.test(word)) listsClasses = false;
    const constructor = words[index + 2] === "(" && CONSTRUCTORS.exec(word);

    if (listsClasses && !/^(?:BEFORE|UNWIND|RESUMABLE)$/.test(word)) yield { name: word, usage: "class" };
    else if (word === "CATCH" ? index === 0 : word === "RAISING" && SIGNATURES.test(keyword)) listsClasses = true;
    else if (constructor) yield { name: next, usage: constructor[1] ? "class" : "type" };
    else if (inSql) {
      if (isSelect && (word === "FROM" || word === "JOIN")) yield { name: next, usage: "table" };
    } else if (/^(?:TYPE|LIKE|STRUCTURE)$/.test(word) && !/^(?:MESSAGE|DESCRIBE|ASSIGN)$/.test(keyword)) {
      yield parseTypeReference(words, index);
    } else if (["INHERITING FROM", "INSTANCE OF", " INTERFACES"].includes(`${previous} ${word}`)) {
      yield { name: next, usage: "class" };
    }
  }
}

/** The repository objects referenced in `text`, a part of `wholeSource`, in order of first use. */
export function findReferences(text: string, wholeSource: string): Reference[] {
  const types = findDeclaredTypes(wholeSource);
  let variables: Set<string> | undefined;
  const references = new Map<string, Reference>();
  scanStatementSpans(text, (start, end) => {
    for (const { tokens } of parseStatements(text, start, end)) {
      for (const { name, usage, mayBeVariable } of findCandidates(tokens)) {
        // Function modules have a separate namespace; classes and dictionary types share one.
        const key = usage === "function" ? `${name}()` : name;
        if (references.has(key) || !NAME.test(name) || BUILT_IN.test(name) || types.has(name)) continue;
        if (!mayBeVariable || !(variables ??= findDeclaredVariables(wholeSource)).has(name)) {
          references.set(key, { name, usage });
        }
      }
    }
  });
  return [...references.values()];
}
