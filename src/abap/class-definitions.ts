// The declarations of classes, interfaces and programs, by member name.
import { createKeywordMatcher, parseStatements, scanStatementSpans, type Statement } from "./statements.ts";
import { opensDefinition } from "./structure.ts";
import { createLineFinder } from "./text.ts";
import { getTokenName } from "./tokens.ts";

export interface Member {
  kind: "method" | "data" | "type" | "event" | "alias" | "form";
  /** The declaration on one line, without comments. */
  text: string;
  line: number;
  isPrivate: boolean;
  /** The class that its value, its rows or its return value refer to. */
  referencedClass?: string;
  /** The `referencedClass` of each parameter. */
  parameters: Map<string, string | undefined>;
  /** The member that an alias stands for. */
  target?: string;
}

export interface Declarations {
  /** Empty for the global declarations of a program. */
  name: string;
  /** The statement that opens the definition. */
  heading?: string;
  superclass?: string;
  /** A FORM's key is `FORM NAME`. A redefinition is omitted, as it has no signature. */
  members: Map<string, Member>;
}

const MEMBER_KINDS: Record<string, Member["kind"]> = {
  METHODS: "method",
  DATA: "data",
  CONSTANTS: "data",
  PARAMETERS: "data",
  "SELECT-OPTIONS": "data",
  "FIELD-SYMBOLS": "data",
  STATICS: "data",
  TYPES: "type",
  EVENTS: "event",
  ALIASES: "alias",
};

export const getMemberKind = (keyword: string): Member["kind"] | undefined =>
  MEMBER_KINDS[keyword.replace(/^CLASS-/, "")];

const isClassOrInterface = createKeywordMatcher("CLASS", "INTERFACE");
const endsDefinition = createKeywordMatcher("ENDCLASS", "ENDINTERFACE");
export const opensRoutine = createKeywordMatcher("METHOD", "FORM", "FUNCTION");
export const endsRoutine = createKeywordMatcher("ENDMETHOD", "ENDFORM", "ENDFUNCTION");

function formatStatement({ tokens }: Statement): string {
  const tokenTexts = tokens.map(({ text, start }, index) =>
    (index === 0 || tokens[index - 1]?.end === start ? "" : " ") + text.replace(/^!/, "")
  );
  return `${tokenTexts.join("")}.`;
}

/** The definition of a source's first class or interface, with one statement per line. */
export function extractDefinition(source: string): string {
  const lines: string[] = [];
  let isDone = false;
  scanStatementSpans(source, (start, end) => {
    if (isDone || (lines.length === 0 && !isClassOrInterface(source, start))) return;
    isDone = lines.length > 0 && endsDefinition(source, start);
    for (const statement of isDone ? [] : parseStatements(source, start, end)) {
      const words = statement.tokens.map(({ upper }) => upper);
      if (lines.length === 0 ? opensDefinition(words) : words.length > 0) lines.push(formatStatement(statement));
    }
  });
  return lines.join("\n");
}

/** Each name before TYPE or LIKE in `words`, with the class after its REF TO. */
export function parseTypedNames(words: string[]): Map<string, string | undefined> {
  const names = new Map<string, string | undefined>();
  let name = "";
  for (const [index, word] of words.entries()) {
    if (word === "TYPE" || word === "LIKE") {
      name = words[words[index - 1] === ")" ? index - 2 : index - 1] ?? "";
      names.set(name, undefined);
    } else if (word === "TO" && words[index - 1] === "REF") names.set(name, words[index + 1]);
  }
  return names;
}

function createMember(kind: Member["kind"], words: string[], fields: Pick<Member, "text" | "line" | "isPrivate">) {
  const typedNames = parseTypedNames(words);
  const valueName = kind === "method" ? words[words.indexOf("RETURNING") + 3] : words[1];
  const referencedClass = kind !== "method" || words.includes("RETURNING") ? typedNames.get(valueName!) : undefined;
  return { kind, ...fields, referencedClass, parameters: typedNames, target: kind === "alias" ? words[3] : undefined };
}

/** Joins the statements from BEGIN OF to END OF, as a chain if they have one keyword. */
function formatBlock(statements: Statement[]): string {
  const texts = statements.map(formatStatement);
  const [keyword] = statements[0]!.tokens;
  if (statements.some(({ tokens }) => tokens[0]?.upper !== keyword!.upper)) return texts.join(" ");
  return `${keyword!.text}: ${texts.map((text) => text.slice(keyword!.text.length + 1, -1)).join(", ")}.`;
}

/** The classes and interfaces that `source` defines, and its global declarations under the name "". */
export function parseDeclarations(source: string): Map<string, Declarations> {
  const globals: Declarations = { name: "", members: new Map() };
  const declarations = new Map([["", globals]]);
  const getLineNumber = createLineFinder(source);
  let [owner, isPrivate, isInRoutine, depth] = [globals, false, false, 0];
  let block: Statement[] = [];

  function addBlock(kind: Member["kind"], line: number): void {
    const words = block[0]!.tokens.map(getTokenName);
    const isEnum = words[3] === "ENUM" && words.length > 4;
    const member = createMember(kind, [], { text: formatBlock(block), line, isPrivate });
    owner.members.set(words[isEnum || words[3] === "MESH" ? 4 : 3]!, member);
    const structureName = words.includes("STRUCTURE") && words[words.indexOf("STRUCTURE") + 1];
    const valueNames = block.slice(1, -1).map(({ tokens }) => getTokenName(tokens[1]));
    for (const name of isEnum ? structureName ? [structureName] : valueNames : []) {
      owner.members.set(name, { ...member, kind: "data" });
    }
    block = [];
  }

  function visitStatement(statement: Statement): void {
    const words = statement.tokens.map(getTokenName);
    const [keyword = "", name = "", third] = words;
    const kind = name === "=" ? undefined : getMemberKind(keyword);
    const getFields = () => ({ text: formatStatement(statement), line: getLineNumber(statement.end - 1), isPrivate });
    if (opensDefinition(words)) {
      const superclass = words.includes("INHERITING") ? words[words.indexOf("INHERITING") + 2] : undefined;
      declarations.set(name, owner = { name, heading: formatStatement(statement), superclass, members: new Map() });
      [isPrivate, depth, block] = [false, 0, []];
    } else if (keyword === "ENDCLASS" || keyword === "ENDINTERFACE") [owner, isPrivate] = [globals, false];
    else if (name === "SECTION") isPrivate = keyword === "PRIVATE";
    else if (keyword === "FORM") globals.members.set(`FORM ${name}`, createMember("form", words, getFields()));
    else if (depth > 0 || kind && name === "BEGIN" && third === "OF") {
      block.push(statement);
      if (third === "OF") depth += Number(name === "BEGIN") - Number(name === "END");
      if (depth === 0) addBlock(kind ?? "data", getFields().line);
    } else if (kind && name !== "(" && !words.includes("REDEFINITION")) {
      owner.members.set(name, createMember(kind, words, getFields()));
    }
  }

  scanStatementSpans(source, (start, end) => {
    if (!isInRoutine) parseStatements(source, start, end).forEach(visitStatement);
    if (isInRoutine) isInRoutine = !endsRoutine(source, start);
    else isInRoutine = opensRoutine(source, start);
  });
  return declarations;
}
