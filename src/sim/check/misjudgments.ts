// Errors that abaplint reports for valid code, because it lacks a definition or a rule of the language.
import { createPositionLookup, scanStatements } from "../abap/statements.ts";
import type { LintIssue } from "./abaplint.ts";
import { concernsUnknownInterface } from "./inheritance.ts";
import type { LintFile } from "./lint-files.ts";

/** The files of table types omit their keys. */
const concernsDictionaryKey = ({ message }: LintIssue, files: LintFile[]) =>
  /^Key \S+ not found in table type/.test(message) && files.some(({ name }) => name.endsWith(".ttyp.xml"));

/** A structure of character-like components is itself character-like. */
const CHARACTER_LIKE_STRUCTURE = /not character like, StructureType/;

const IMPLICIT_PARAMETER =
  /^"(failed|mapped|reported|result)" not found|parameter "?(failed|mapped|reported|result|create|update|delete)\b|must be supplied/i;

/** The methods of RAP handlers and savers have undeclared parameters, and abaplint takes their results for inputs. */
const concernsImplicitParameter = ({ message }: LintIssue, files: LintFile[]) =>
  IMPLICIT_PARAMETER.test(message) &&
  files.some(({ origin, text }) => origin && /\bINHERITING\s+FROM\s+cl_abap_behavior_/i.test(text));

/** A local class can name a test class as its friend, although the test include follows it. */
function concernsTestClassFriend({ message }: LintIssue, files: LintFile[]): boolean {
  const friend = /^Friend class (\w+) does not exist/.exec(message)?.[1];
  const definition = new RegExp(`\\bCLASS\\s+${friend}\\s+DEFINITION\\b`, "i");
  return friend !== undefined && files.some(({ origin, text }) => origin && definition.test(text));
}

/** abaplint's message for an expression that it parses but cannot analyze. */
const UNANALYZED_EXPRESSION = /^\w+, unexpected$/;

/** The helper variables of a constructor expression are local to it, and a later expression can reuse their names. */
function concernsHelperVariable({ message, file, start }: LintIssue, files: LintFile[]): boolean {
  const name = /^Variable ([\w<>]+) already defined|^"(<\w+>)" not found/.exec(message)?.slice(1).find(Boolean);
  if (!name) return false;
  const text = files.find((each) => each.name === file)?.text ?? "";
  const getPosition = createPositionLookup(text);
  const statement = scanStatements(text).find(({ end }) => getPosition(end).line >= start.line);
  const declaration = new RegExp(`\\b(FOR|INDEX INTO) ${name} `, "i");
  return declaration.test(statement?.words.map((word) => word.text).join(" ") ?? "");
}

/** abaplint derives no type for these inline declarations, or a table type for the result of a single match. */
function concernsInlineDeclaration({ message, file }: LintIssue, files: LintFile[]): boolean {
  if (message.includes("InlineFS, could not determine type")) return true;
  const [, exception, match] = /^"(\w+)" not found|^Table without header, cannot access fields, (\w+)$/.exec(message) ??
    [];
  if (!exception && !match) return false;
  const prefix = exception ? "\\bCLEANUP\\s+INTO" : "\\bFIND\\s+(?!\\s*ALL\\b)[^.]*\\bRESULTS";
  const declaration = new RegExp(`${prefix}\\s+(DATA|FINAL)\\(${exception ?? match}\\)`, "i");
  return declaration.test(files.find(({ name }) => name === file)?.text ?? "");
}

/** `files` are the compilation unit and its dependencies. */
export function isMisjudgment(issue: LintIssue, files: LintFile[]): boolean {
  return /Include not used/i.test(issue.message) || CHARACTER_LIKE_STRUCTURE.test(issue.message) ||
    UNANALYZED_EXPRESSION.test(issue.message) || concernsImplicitParameter(issue, files) ||
    concernsHelperVariable(issue, files) || concernsTestClassFriend(issue, files) ||
    concernsDictionaryKey(issue, files) || concernsInlineDeclaration(issue, files) ||
    concernsUnknownInterface(issue, files);
}
