// Finds the members of classes and interfaces that some lines of a source use.
import {
  type Declarations,
  endsRoutine,
  getMemberKind,
  type Member,
  opensRoutine,
  parseTypedNames,
} from "./class-definitions.ts";
import { createKeywordMatcher, parseStatements, scanStatementSpans } from "./statements.ts";
import { createLineFinder } from "./text.ts";
import { getTokenName, type Span, type Token } from "./tokens.ts";

export interface ScopedStatement {
  tokens: Token[];
  /** The enclosing class or interface, or "". */
  owner: string;
  /** False for a statement that only declares variables for the shown ones. */
  isShown: boolean;
}

export type DeclarationLookup = (name: string) => Declarations | undefined;

const opensClass = createKeywordMatcher("CLASS", "INTERFACE");
const endsClass = createKeywordMatcher("ENDCLASS", "ENDINTERFACE");

/** The statements in `shownLines`, and the earlier statements of their routines. */
export function listScopedStatements(source: string, shownLines: Set<number>): ScopedStatement[] {
  const statements: ScopedStatement[] = [];
  const getLineNumber = createLineFinder(source);
  let owner = "";
  let precedingSpans: Span[] | undefined;
  scanStatementSpans(source, (start, end) => {
    if (opensClass(source, start)) {
      const words = parseStatements(source, start, end)[0]!.tokens.map(getTokenName);
      if (!words.includes("DEFERRED") && !words.includes("LOAD") && !words.includes("LOCAL")) owner = words[1] ?? "";
    } else if (opensRoutine(source, start)) precedingSpans = [];
    const [firstLine, lastLine] = [getLineNumber(start), getLineNumber(end - 1)];
    let line = firstLine;
    while (line <= lastLine && !shownLines.has(line)) line++;
    if (line > lastLine) precedingSpans?.push({ start, end });
    else {
      for (const span of [...precedingSpans?.splice(0) ?? [], { start, end }]) {
        for (const { tokens } of parseStatements(source, span.start, span.end)) {
          const isShown = tokens.slice(tokens.length > 1 ? 1 : 0).some((each) =>
            shownLines.has(getLineNumber(each.start))
          );
          statements.push({ tokens, owner, isShown });
        }
      }
    }
    if (endsRoutine(source, start)) precedingSpans = undefined;
    else if (endsClass(source, start)) owner = "";
  });
  return statements;
}

/** A selector and the name after it. An offset (`+`) starts a new name. */
const SEGMENT = /(^|->|=>|-|\+)[@!]?(<\w+>|[\w/~]+)/g;
const BEFORE_TYPE = /^(?:TYPE|OF|TO|VALUE|NEW|CONV|CORRESPONDING|REF|EXACT|COND|SWITCH|REDUCE|FILTER|CAST|STRUCTURE)$/;
/** In a declaration, any other word is a keyword or a declared name. */
const BEFORE_OPERAND = /^(?:TYPE|LIKE|OF|TO|VALUE|DEFAULT|FOR|LENGTH|DECIMALS|EVENT|STRUCTURE)$/;
const BEFORE_COMPARISON = /^(?:WHEN|AND|OR|NOT|WHILE|UNTIL)$/;
const MAX_INHERITANCE_DEPTH = 20;

class UsageCollector {
  readonly usedMembers = new Map<Declarations, Set<Member>>();
  /** The parameters and local variables of the current routine, with the class that each refers to. */
  #locals = new Map<string, string | undefined>();
  #statement: ScopedStatement = { tokens: [], owner: "", isShown: false };
  #words: string[] = [];
  #structureDepth = 0;

  constructor(
    private readonly findDeclarations: DeclarationLookup,
    private readonly componentClasses: Map<string, string | undefined>,
  ) {}

  /** Records the member `name` of `className`, inherited or from an interface, if `isPossible` accepts it. */
  #useMember(
    className: string | undefined,
    name: string,
    isPossible = (_: Member) => true,
    depth = 0,
  ): Member | undefined {
    const [interfaceName, interfaceMember] = name.split("~");
    if (interfaceMember) return this.#useMember(interfaceName, interfaceMember, isPossible, depth);
    const owner = className === undefined || depth > MAX_INHERITANCE_DEPTH
      ? undefined
      : this.findDeclarations(className);
    if (!owner) return undefined;
    const member = owner.members.get(name);
    if (!member || member.isPrivate && depth > 0) return this.#useMember(owner.superclass, name, isPossible, depth + 1);
    const resolved = member.target ? this.#useMember(owner.name, member.target, isPossible, depth + 1) : member;
    if (resolved ? !isPossible(resolved) : this.findDeclarations(member.target!.split("~")[0]!)) return undefined;
    if (this.#statement.isShown) this.usedMembers.set(owner, (this.usedMembers.get(owner) ?? new Set()).add(member));
    return resolved;
  }

  /** A name without a selector can be a keyword, so its position must suit the kind of member. */
  #resolveName(name: string, index: number, isWholeWord: boolean): string | undefined {
    const { owner } = this.#statement;
    const [previous = "", next] = [this.#words[index - 1], this.#words[index + 1]];
    if (name === "ME") return owner;
    if (name === "SUPER") return this.findDeclarations(owner)?.superclass;
    if (previous === "PERFORM") return this.#useMember("", `FORM ${name}`)?.referencedClass;
    const isCall = next === "(" || previous === "METHOD" || this.#words[1] === "HANDLER";
    const isPossible = ({ kind }: Member) => {
      if (kind === "method") return isWholeWord && isCall && !/^(?:VALUE|DATA|FINAL)$/.test(name);
      if (kind === "type") return BEFORE_TYPE.test(previous);
      if (kind === "event") return previous === "EVENT";
      return !this.#locals.has(name) && (index > 0 || !isWholeWord || /=$|^\($/.test(next ?? ""));
    };
    if (name.includes("~") && this.#words.includes("SELECT")) return undefined;
    const member = this.#useMember(owner, name, isPossible) ?? this.#useMember("", name, isPossible);
    return member ? member.referencedClass : this.#locals.get(name);
  }

  /** The class that the word at `index` refers to. `precedingClass` is that of the expression before it. */
  #resolveWord(index: number, precedingClass: string | undefined): string | undefined {
    const word = this.#words[index]!;
    let className = precedingClass;
    for (const { 0: segment, 1: selector, 2: name = "", index: offset } of word.matchAll(SEGMENT)) {
      if (word.startsWith("=>", offset + segment.length)) className = name;
      else if (selector === "-") className = this.componentClasses.get(name);
      else if (selector!.endsWith(">")) className = this.#useMember(className, name)?.referencedClass;
      else className = this.#resolveName(name, index, segment === word);
    }
    return className;
  }

  /** Returns the classes of the statement's first and last operand that refer to one. */
  #visitOperands(isDeclaration: boolean) {
    const { tokens } = this.#statement;
    const words = this.#words;
    const openParentheses: { className?: string; takesParameters: boolean }[] = [];
    let [firstClass, className]: (string | undefined)[] = [];
    for (const [index, word] of words.entries()) {
      const [previous = "", next] = [words[index - 1], words[index + 1]];
      const takesParameters = openParentheses.at(-1)?.takesParameters ?? /^(?:CALL|CREATE|RAISE)$/.test(words[0]!);
      const isParameter = next === "=" && takesParameters && !BEFORE_COMPARISON.test(previous);
      if (word === "(") {
        const isCall = tokens[index - 1]?.end === tokens[index]!.start && !/^(?:XSDBOOL|BOOLC)$/.test(previous);
        openParentheses.push({ className, takesParameters: isCall });
      } else if (word === ")") className = openParentheses.pop()?.className;
      else if (/^['`|}]/.test(word) || isParameter || isDeclaration && !BEFORE_OPERAND.test(previous)) {
        className = undefined;
      } else {
        className = this.#resolveWord(index, previous === ")" ? className : undefined);
        if (next === "(" && /^(?:NEW|CAST|THROW)$/.test(previous)) {
          className = word === "#" ? index === 3 ? firstClass : undefined : className ?? word;
          if (previous !== "CAST" && words[index + 2] !== ")") this.#useMember(className, "CONSTRUCTOR");
        }
      }
      firstClass ??= className;
    }
    return { firstClass, lastClass: className };
  }

  #declareLocals(): void {
    const [, name = "", third, fourth = ""] = this.#words;
    if (this.#structureDepth === 0) {
      const likeIndex = this.#words.indexOf("LIKE");
      const className = likeIndex < 0
        ? parseTypedNames(this.#words).get(name)
        : this.#resolveWord(this.#words[likeIndex + 1] === "LINE" ? this.#words.length - 1 : likeIndex + 1, undefined);
      this.#locals.set(third === "OF" ? fourth : name, className);
    }
    if (third === "OF") this.#structureDepth += Number(name === "BEGIN") - Number(name === "END");
  }

  visitStatement(statement: ScopedStatement, isInRoutine: boolean): void {
    this.#statement = statement;
    const words = this.#words = statement.tokens.map(getTokenName);
    const [keyword = "", second = ""] = words;
    if (keyword === "METHOD") {
      this.#locals = new Map(this.#useMember(statement.owner, second)?.parameters);
      return;
    }
    if (/^(?:FORM|FUNCTION|END(?:METHOD|FORM|FUNCTION))$/.test(keyword)) this.#locals = parseTypedNames(words);
    const isDeclaration = second !== "(" && second !== "=" &&
      (getMemberKind(keyword) !== undefined || keyword === "FORM");
    const { firstClass, lastClass } = this.#visitOperands(isDeclaration);
    if (isDeclaration && isInRoutine && keyword !== "FORM" && words.at(-1) !== "LIKE") this.#declareLocals();
    if (/^(?:CREATE OBJECT|RAISE EXCEPTION)$/.test(`${keyword} ${second}`) && words.includes("EXPORTING")) {
      const typeIndex = words.slice(0, 4).indexOf("TYPE");
      this.#useMember(typeIndex < 0 ? this.#resolveWord(2, undefined) : words[typeIndex + 1], "CONSTRUCTOR");
    }
    for (const [index, word] of words.entries()) {
      if (!/^@?(?:DATA|FINAL|FIELD-SYMBOL)$/.test(word) || words[index + 1] !== "(") continue;
      const rowClass = keyword === "LOOP" || keyword === "READ" ? firstClass : undefined;
      this.#locals.set(words[index + 2]!, index === 0 ? lastClass : keyword === "CATCH" ? second : rowClass);
    }
  }
}

/** The class of each name that `source` declares with one `TYPE REF TO` only. It stands in for a structure's type. */
export function findReferenceComponents(source: string): Map<string, string | undefined> {
  const classes = new Map<string, string | undefined>();
  for (const match of source.matchAll(/\b(\w+)\s+TYPE\s+REF\s+TO\s+([\w/]+)/gi)) {
    const [name, className] = [match[1]!.toUpperCase(), match[2]!.toUpperCase()];
    classes.set(name, classes.has(name) && classes.get(name) !== className ? undefined : className);
  }
  return classes;
}

/** The members that the shown `statements` use, by declaring class, in order of first use. */
export function findUsedMembers(
  statements: ScopedStatement[],
  findDeclarations: DeclarationLookup,
  componentClasses: Map<string, string | undefined>,
): Map<Declarations, Set<Member>> {
  const collector = new UsageCollector(findDeclarations, componentClasses);
  let isInRoutine = false;
  for (const statement of statements) {
    const [, endPrefix] = /^(END|)(?:METHOD|FORM|FUNCTION)$/.exec(statement.tokens[0]?.upper ?? "") ?? [];
    if (endPrefix !== undefined) isInRoutine = endPrefix === "";
    collector.visitStatement(statement, isInRoutine);
  }
  return collector.usedMembers;
}
