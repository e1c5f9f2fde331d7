// Scans one source for its declarations, and for the references that can be resolved without type inference.
import { createPositionLookup, type Position, scanStatements, type Statement, type Word } from "../abap/statements.ts";
import type { RepositoryObject } from "../state/objects.ts";

export interface Source {
  object: RepositoryObject;
  part: string;
  text: string;
}

/** The range of a name. `text` is the name as written; in `interface~member` it is the member only. */
export interface NameRange extends Position {
  object: RepositoryObject;
  part: string;
  text: string;
}

export type Role = "declaration" | "implementation" | "use";

export interface Declaration {
  /** In upper case. */
  name: string;
  kind: "class" | "interface" | "method" | "attribute" | "constant" | "type" | "event" | "form";
  range: NameRange;
  statement: Statement;
  owner?: Declaration;
  visibility?: string;
  /** The members of a class or an interface, or the components of a structure. */
  members: Declaration[];
  superclass?: string;
  interfaces: string[];
  aliasTarget?: string;
  isRedefinition?: boolean;
}

export interface QualifiedName {
  range: NameRange;
  role: Role;
  name: string;
  /** The class or interface in which `name` is looked up. Absent for a FORM. */
  typeName?: string;
  /** The program of an external PERFORM. */
  programName?: string;
}

const MEMBER_KINDS: Record<string, Declaration["kind"]> = {
  METHODS: "method",
  ALIASES: "method",
  DATA: "attribute",
  CONSTANTS: "constant",
  TYPES: "type",
  EVENTS: "event",
};
const QUALIFIER = /(?<![\w/])([\w/]+)(?:=>|~)(?=([\w/]+)(?![\w/~]))/g;

export class SourceScan {
  /** Classes, interfaces and FORMs. */
  readonly declarations: Declaration[] = [];
  readonly qualifiedNames: QualifiedName[] = [];
  readonly #getPosition: (offset: number) => Position;
  readonly #typeBlocks: { name: string; line: number }[] = [];
  #declarationsByPosition?: Map<string, Declaration>;
  /** The enclosing class or interface. */
  #typeName?: string;
  /** The open definition, then its open structures. */
  #openDeclarations: Declaration[] = [];
  #visibility = "public";

  constructor(readonly source: Source) {
    this.#getPosition = createPositionLookup(source.text);
    for (const statement of scanStatements(source.text)) {
      this.#scanDeclaration(statement);
      this.#scanReferences(statement.words);
    }
  }

  /** The class, interface, FORM or member whose name is at `position`. */
  findDeclaration({ line, column }: Position): Declaration | undefined {
    this.#declarationsByPosition ??= new Map(
      this.declarations.flatMap((each) => [each, ...each.members]).map((
        each,
      ) => [`${each.range.line},${each.range.column}`, each]),
    );
    return this.#declarationsByPosition.get(`${line},${column}`);
  }

  /** The class or interface whose definition or implementation is the last to start at or before `line`. */
  findTypeName(line: number): string | undefined {
    return this.#typeBlocks.findLast((block) => block.line <= line)?.name;
  }

  #getRange(offset: number, length: number): NameRange {
    const { object, part, text } = this.source;
    return { object, part, ...this.#getPosition(offset), text: text.slice(offset, offset + length) };
  }

  /** The name at the start of `word`, and the range of its last segment. */
  #parseName(word: Word): { name: string; range: NameRange } {
    const [match = "", name = "", segment = ""] = /^!?((?:[\w/]+~)?([\w/]+))/.exec(word.text) ?? [];
    return { name, range: this.#getRange(word.start + match.length - segment.length, segment.length) };
  }

  #declare(
    kind: Declaration["kind"],
    word: Word,
    statement: Statement,
    owner = this.#openDeclarations.at(-1),
  ): Declaration {
    const visibility = owner && this.#visibility;
    const declaration = { ...this.#parseName(word), kind, statement, owner, visibility, members: [], interfaces: [] };
    (owner?.members ?? this.declarations).push(declaration);
    return declaration;
  }

  #addName(word: Word | undefined, typeName: string | undefined, role: Role = "use", programName?: string): void {
    if (word) this.qualifiedNames.push({ ...this.#parseName(word), typeName, role, programName });
  }

  #scanDeclaration(statement: Statement): void {
    const [first, second] = statement.words;
    const words = statement.words.map(({ text }) => text);
    if (first?.text === "ENDCLASS" || first?.text === "ENDINTERFACE") {
      [this.#typeName, this.#openDeclarations] = [undefined, []];
    }
    if (!first || !second || words[1]?.endsWith("=")) return;
    if (first.text === "FORM") this.#declare("form", second, statement);
    else if (first.text === "METHOD") this.#addName(second, this.#typeName, "implementation");
    else if (first.text === "CLASS" || first.text === "INTERFACE") {
      if (words.some((word) => ["DEFERRED", "LOAD", "LOCAL"].includes(word))) return;
      [this.#typeName, this.#openDeclarations, this.#visibility] = [second.text, [], "public"];
      this.#typeBlocks.push({ name: second.text, line: this.#getPosition(first.start).line });
      if (words[2] === "IMPLEMENTATION") return;
      const type = this.#declare(first.text === "CLASS" ? "class" : "interface", second, statement);
      if (words.includes("INHERITING")) type.superclass = words[words.indexOf("INHERITING") + 2];
      this.#openDeclarations = [type];
    } else if (this.#openDeclarations.length) this.#scanMember(statement, words, second);
  }

  /** The values of an enumerated type without STRUCTURE are constants of the enclosing class or interface. */
  #isInPlainEnum(): boolean {
    const words = this.#openDeclarations[1]?.statement.words;
    return words?.[3]?.text === "ENUM" && words[5]?.text !== "STRUCTURE";
  }

  #scanMember(statement: Statement, words: string[], nameWord: Word): void {
    const [keyword = "", second = "", third] = words;
    const kind = MEMBER_KINDS[keyword.replace(/^CLASS-/, "")];
    const structureName = third === "OF" ? statement.words[/^(ENUM|MESH)$/.test(words[3] ?? "") ? 4 : 3] : undefined;
    if (second === "SECTION") this.#visibility = keyword.toLowerCase();
    else if (keyword === "INTERFACES") {
      this.#openDeclarations[0]?.interfaces.push(second);
      for (const word of statement.words.slice(2)) this.#addName(word, second);
    } else if (!kind) return;
    else if (structureName && second === "BEGIN") {
      this.#openDeclarations.push(this.#declare(kind, structureName, statement));
    } else if (structureName && second === "END") {
      if (this.#openDeclarations.length > 1) this.#openDeclarations.pop();
      if (this.#openDeclarations.length === 1) this.#addName(structureName, this.#typeName, "declaration");
    } else if (this.#isInPlainEnum()) this.#declare("constant", nameWord, statement, this.#openDeclarations[0]);
    else {
      const member = this.#declare(kind, nameWord, statement);
      member.aliasTarget = keyword === "ALIASES" ? words[3] : undefined;
      member.isRedefinition = words.includes("REDEFINITION");
    }
  }

  #scanReferences(words: Word[]): void {
    const findWordAfter = (keyword: string) => words.find((_, index) => words[index - 1]?.text === keyword);
    const keyword = words[0]?.text ?? "";
    if (keyword === "PERFORM") {
      const programName = /\(([\w/]+)\)$/.exec(words[1]?.text ?? "")?.[1] ?? findWordAfter("PROGRAM")?.text;
      this.#addName(words[1], undefined, "use", programName);
    } else if (keyword === "RAISE" && words[1]?.text === "EVENT") this.#addName(words[2], this.#typeName);
    else if (keyword.endsWith("METHODS") && words[3]?.text === "EVENT") {
      this.#addName(words[4], findWordAfter("OF")?.text);
    }
    for (const { text, start } of words.filter((word) => !/^['`|]/.test(word.text))) {
      for (const { 0: match, 1: typeName, 2: name = "", index } of text.matchAll(QUALIFIER)) {
        const range = this.#getRange(start + index + match.length, name.length);
        this.qualifiedNames.push({ range, role: "use", typeName, name });
      }
    }
  }
}
