import { findLineEnd } from "./text.ts";
import type { Span, Token } from "./tokens.ts";

export interface FunctionParameter {
  name: string;
  byValue?: boolean;
  typing?: "TYPE" | "LIKE" | "TYPE REF TO";
  type?: string;
  default?: string;
  optional?: boolean;
}

export interface FunctionSignature {
  importing: FunctionParameter[];
  exporting: FunctionParameter[];
  changing: FunctionParameter[];
  tables: FunctionParameter[];
  exceptions: string[];
  /** Class names; a resumable one is written `RESUMABLE(NAME)`. */
  raising: string[];
}

export const SECTIONS = ["importing", "exporting", "changing", "tables", "exceptions", "raising"] as const;
const UNTYPED = "##ADT_PARAMETER_UNTYPED";
const TYPING = /^(?:TYPE|LIKE|STRUCTURE)$/;
const NAME = String.raw`[\w/%$][\w/%$-]*`;
const PARAMETER = new RegExp(String.raw`^(?:(VALUE|REFERENCE)\(!?(${NAME})\)|!?(${NAME}))$`);
const EXCEPTION = new RegExp(String.raw`^(?:RESUMABLE\(${NAME}\)|${NAME})$`);
const TYPE_NAME = /^[\w/%$][\w/%$=>~-]*$/;
const DEFAULT_VALUE = /^(?:'(?:[^']|'')*'(?:\(\w{3}\))?|`(?:[^`]|``)*`|[\w/%$+-][\w/%$=>~-]*)$/;

const findSectionByName = (word: string) => SECTIONS.find((section) => section === word.toLowerCase());

interface Word extends Span {
  text: string;
  startsLine: boolean;
}

/** Joins `VALUE ( x )` and `'Ja' ( 001 )` into one word each, in upper case except for literals. */
function mergeTokens(source: string, tokens: Token[]): Word[] {
  const words: Word[] = [];
  let endOfLine = -1;
  for (const { text, upper, start, end } of tokens) {
    const last = words.at(-1);
    const tokenText = /^['`]/.test(text) ? text : upper;
    if (last && (last.end === start || text === ")" || last.text.endsWith("("))) {
      Object.assign(last, { text: last.text + tokenText, end });
    } else words.push({ text: tokenText, start, end, startsLine: start > endOfLine });
    if (start > endOfLine) endOfLine = findLineEnd(source, start);
  }
  return words;
}

/**
 * Parses the sections of a signature. With `onePerLine`, as in an SE37 block, an entry must start its line or follow
 * its section's keyword: otherwise a line of prose would be parsed as a list of exceptions.
 */
export function parseSignature(
  source: string,
  tokens: Token[],
  { onePerLine, createError }: { onePerLine: boolean; createError: (offset: number) => Error },
): FunctionSignature {
  const words = mergeTokens(source, tokens);
  let index = 0;
  const peek = (lookahead = 0) => words[index + lookahead]?.text ?? "";
  const accept = (text: string) => peek() === text && ++index > 0;
  const expect = (pattern: RegExp): RegExpExecArray => {
    const match = pattern.exec(peek());
    if (!match) throw createError((words[index] ?? words[index - 1])?.start ?? 0);
    index++;
    return match;
  };
  // Parameters may be named like keywords: `EXCEPTIONS STRUCTURE rsexc` declares one.
  const isTypedName = () => TYPING.test(peek(1)) && !words[index + 1]?.startsLine;

  function parseType(): string {
    const parts = [expect(TYPE_NAME)[0]];
    const isTableKind = /^(?:ANY|STANDARD|SORTED|HASHED|INDEX)$/.test(parts[0] ?? "");
    if (isTableKind && !isTypedName() && accept("TABLE")) parts.push("TABLE");
    if (/^(?:TABLE|LINE|RANGE)$/.test(parts.at(-1) ?? "") && accept("OF")) parts.push("OF", expect(TYPE_NAME)[0]);
    return parts.join(" ");
  }

  function parseParameter(): FunctionParameter {
    const [, passing, enclosedName, bareName] = expect(PARAMETER);
    const parameter: FunctionParameter = {
      name: enclosedName ?? bareName ?? "",
      ...(passing === "VALUE" && { byValue: true }),
    };
    if (TYPING.test(peek()) && !(words[index]?.startsLine && isTypedName())) {
      const isType = expect(TYPING)[0] === "TYPE";
      const isReference = isType && peek(1) === "TO" && accept("REF") && accept("TO");
      const keyword = isType ? "TYPE" : "LIKE";
      parameter.typing = isReference ? "TYPE REF TO" : keyword;
      parameter.type = parseType();
      // SE37 shows a flat structure as `LIKE s STRUCTURE s`.
      if (peek() === "STRUCTURE" && peek(1) === parameter.type) index += 2;
    }
    while (!isTypedName()) {
      if (accept("OPTIONAL")) parameter.optional = true;
      else if (parameter.default === undefined && accept("DEFAULT")) parameter.default = expect(DEFAULT_VALUE)[0];
      else if (accept(UNTYPED)) {
        delete parameter.typing;
        delete parameter.type;
      } else break;
    }
    return parameter;
  }

  const signature: FunctionSignature = {
    importing: [],
    exporting: [],
    changing: [],
    tables: [],
    exceptions: [],
    raising: [],
  };
  let section: typeof SECTIONS[number] | undefined;
  let sectionStartIndex = 0;
  for (let word; (word = words[index]);) {
    const nextSection = isTypedName() ? undefined : findSectionByName(word.text);
    if (nextSection) [section, sectionStartIndex] = [nextSection, ++index];
    else if (word.text.startsWith("##")) index++;
    else if (!section || (onePerLine && !word.startsLine && index !== sectionStartIndex)) throw createError(word.start);
    else if (section === "exceptions" || section === "raising") signature[section].push(expect(EXCEPTION)[0]);
    else signature[section].push(parseParameter());
  }
  return signature;
}

function formatParameter(parameter: FunctionParameter, isTable: boolean): string {
  const { name, byValue, typing, type } = parameter;
  const isKeyword = findSectionByName(name) || TYPING.test(name) || name === "DEFAULT" || name === "OPTIONAL";
  const byReference = isKeyword && !isTable ? `REFERENCE(${name})` : name;
  return [
    byValue ? `VALUE(${name})` : byReference,
    typing ? `${typing} ${type}` : `TYPE ${isTable ? "STANDARD TABLE" : "ANY"}`,
    // A default makes a parameter optional, and ABAP does not allow both words.
    parameter.default === undefined ? parameter.optional && "OPTIONAL" : `DEFAULT ${parameter.default}`,
    !typing && UNTYPED,
  ].filter(Boolean).join(" ");
}

/** The FUNCTION statement as ADT writes it. */
export function formatSignature(name: string, signature: FunctionSignature): string {
  const lines = SECTIONS.flatMap((section) => {
    const entries = signature[section].map((entry) =>
      `    ${typeof entry === "string" ? entry : formatParameter(entry, section === "tables")}`
    );
    return entries.length > 0 ? [`  ${section.toUpperCase()}`, ...entries] : [];
  });
  return `${[`FUNCTION ${name}`, ...lines].join("\n")}.`;
}
