import type { ClassOutline, MethodOutline, RoutineOutline, Visibility } from "./outline-types.ts";
import { createKeywordMatcher, parseStatements, scanStatementSpans, type Statement } from "./statements.ts";
import { createLineFinder } from "./text.ts";
import { getTokenName, type Span } from "./tokens.ts";

export interface SourceSpan extends Span {
  from: number;
  to: number;
}

export interface ScannedClass extends Omit<ClassOutline, "methods"> {
  methods: Map<string, MethodOutline<SourceSpan>>;
  aliases: Map<string, string>;
}

interface ScannedRoutine extends Omit<RoutineOutline, "lines"> {
  /** INPUT or OUTPUT: two dialog modules may share a name. */
  event?: string;
  range: SourceSpan;
}

const BLOCKS = ["CLASS", "INTERFACE", "METHOD", "FORM", "MODULE", "FUNCTION"];
const opensOrClosesBlock = createKeywordMatcher(...BLOCKS.flatMap((word) => [word, `END${word}`]));
const declaresMember = createKeywordMatcher(
  ...["PUBLIC", "PROTECTED", "PRIVATE", "INTERFACES", "ALIASES", "CONSTANTS", "(?:CLASS-)?(?:METHODS|DATA)"],
);
const ROUTINE_KINDS: Record<string, RoutineOutline["kind"]> = { FORM: "form", MODULE: "module", FUNCTION: "function" };
const VISIBILITIES: Record<string, Visibility> = { PUBLIC: "public", PROTECTED: "protected", PRIVATE: "private" };

/** True for the statement that opens a class's or an interface's declarations, not for a forward declaration. */
export function opensDefinition(words: string[]): boolean {
  const addition = words[0] === "INTERFACE" ? words[2] : words[3];
  const opens = words[0] === "INTERFACE" ? !addition?.includes("=") : words[0] === "CLASS" && words[2] === "DEFINITION";
  return opens && /^[\w/]+$/.test(words[1] ?? "") && !["DEFERRED", "LOAD", "LOCAL"].includes(addition ?? "");
}

/** The classes and routines of a source, with offsets. Bodies are skipped without tokenizing. */
export class SourceStructure {
  readonly classes = new Map<string, ScannedClass>();
  readonly routines: ScannedRoutine[] = [];
  /** The classes and interfaces whose definition is in the source. */
  readonly definedClasses = new Set<string>();
  /** The offset of the ENDCLASS statement of each class's implementation. */
  readonly implementationEnds = new Map<string, number>();
  readonly getLineNumber: (offset: number) => number;
  private owner?: ScannedClass;
  /** Set inside a definition only. */
  private section?: Visibility;
  private structureDepth = 0;
  private body?: SourceSpan;

  constructor(source: string) {
    this.getLineNumber = createLineFinder(source);
    scanStatementSpans(source, (start, end) => {
      if (opensOrClosesBlock(source, start) || (this.section && declaresMember(source, start))) {
        for (const statement of parseStatements(source, start, end)) this.visitStatement(statement);
      } else if (this.body) this.body.end = end;
    });
    this.closeBody();
  }

  private visitStatement(statement: Statement): void {
    const words = statement.tokens.map(getTokenName);
    const [keyword = "", name = "", third] = words;
    const routineKind = ROUTINE_KINDS[keyword];
    if (name.endsWith("=") || (keyword.startsWith("END") && words.length === 1)) {
      // With `=` it is an assignment to a variable that is named like a keyword.
      if (keyword === "ENDCLASS" && this.owner && !this.section) {
        this.implementationEnds.set(this.owner.name, statement.start);
      }
      if (keyword === "ENDCLASS" || keyword === "ENDINTERFACE") return this.enterClass(undefined);
      if (this.body) this.body.end = statement.end;
      if (words.length === 1) this.closeBody();
    } else if (opensDefinition(words)) {
      const kind = keyword === "CLASS" ? "class" : "interface";
      const owner = this.getOrCreateClass(name, kind);
      this.definedClasses.add(name);
      if (words.includes("INHERITING")) owner.superclass = words[words.indexOf("INHERITING") + 2];
      this.enterClass(owner, kind === "class" ? "private" : "public");
    } else if (keyword === "CLASS" && third === "IMPLEMENTATION") {
      this.enterClass(this.getOrCreateClass(name, "class"));
    } else if (keyword === "METHOD" && name) {
      // A class's method include has no CLASS statement around it.
      getOrCreateMethod(this.owner ?? this.getOrCreateClass("", "class"), name).implementation = this.openBody(
        statement,
      );
    } else if (routineKind && name) {
      this.enterClass(undefined);
      const event = routineKind === "module" ? third ?? "INPUT" : undefined;
      this.routines.push({ name, kind: routineKind, event, range: this.openBody(statement) });
    } else if (this.owner && this.section) this.declareMember(this.owner, this.section, words, statement);
  }

  private declareMember(owner: ScannedClass, visibility: Visibility, words: string[], statement: Statement): void {
    const [keyword = "", name = "", third, fourth = ""] = words;
    const isStatic = keyword.startsWith("CLASS-") || keyword === "CONSTANTS";
    const modifiers = { visibility, ...(isStatic && { static: true }) };
    if (name === "SECTION" && VISIBILITIES[keyword]) this.section = VISIBILITIES[keyword];
    else if (keyword === "INTERFACES") owner.interfaces.push(name);
    else if (keyword === "ALIASES") owner.aliases.set(name, fourth);
    else if (keyword.endsWith("METHODS")) {
      Object.assign(getOrCreateMethod(owner, name), modifiers, { definition: this.toSourceSpan(statement) });
    } else if (keyword.endsWith("DATA") || keyword === "CONSTANTS") {
      const structureBoundary = third === "OF" ? name : undefined;
      if (this.structureDepth === 0) {
        const line = this.getLineNumber(statement.tokens[1]?.start ?? statement.start);
        const constant = keyword === "CONSTANTS" && { constant: true };
        owner.attributes.push({ name: structureBoundary ? fourth : name, ...modifiers, ...constant, line });
      }
      if (structureBoundary) this.structureDepth += structureBoundary === "BEGIN" ? 1 : -1;
    }
  }

  private enterClass(owner: ScannedClass | undefined, section?: Visibility): void {
    this.closeBody();
    this.owner = owner;
    this.section = section;
    this.structureDepth = 0;
  }

  private getOrCreateClass(name: string, kind: ScannedClass["kind"]): ScannedClass {
    const scannedClass = this.classes.get(name) ??
      { name, kind, interfaces: [], attributes: [], methods: new Map(), aliases: new Map() };
    this.classes.set(name, scannedClass);
    return scannedClass;
  }

  private toSourceSpan({ start, end }: Span): SourceSpan {
    return { start, end, from: this.getLineNumber(start), to: this.getLineNumber(end - 1) };
  }

  // In a draft that lacks an END statement, a body ends with its last statement before the next block.
  private openBody(statement: Statement): SourceSpan {
    this.closeBody();
    return this.body = this.toSourceSpan(statement);
  }

  private closeBody(): void {
    if (this.body) this.body.to = this.getLineNumber(this.body.end - 1);
    this.body = undefined;
  }
}

export type StructureParser = (source: string) => SourceStructure;

/** The parser keeps its last result, so that the steps of one read or edit parse a source once. */
export function createStructureParser(): StructureParser {
  let last: { source: string; structure: SourceStructure } | undefined;
  return (source) => {
    if (last?.source !== source) last = { source, structure: new SourceStructure(source) };
    return last.structure;
  };
}

function getOrCreateMethod(owner: ScannedClass, nameOrAlias: string): MethodOutline<SourceSpan> {
  const name = owner.aliases.get(nameOrAlias) ?? nameOrAlias;
  const method = owner.methods.get(name) ?? (name.includes("~") ? { name, visibility: "public" } : { name });
  owner.methods.set(name, method);
  return method;
}
