// The declarations that a page of ABAP source uses, from the definitions that are known so far.
import { type Declarations, type Member, parseDeclarations } from "./class-definitions.ts";
import {
  findReferenceComponents,
  findUsedMembers,
  listScopedStatements,
  type ScopedStatement,
} from "./member-usage.ts";

const GENERIC_TYPES = ["DATA", "OBJECT"];

export class MemberContext {
  readonly #declarations: Map<string, Declarations>;
  readonly #statements: ScopedStatement[];
  readonly #componentClasses: Map<string, string | undefined>;
  /** The members whose declaration is on the page. */
  readonly #shownMembers: Set<Member>;

  constructor(source: string, shownLines: Set<number>) {
    this.#declarations = parseDeclarations(source);
    this.#statements = listScopedStatements(source, shownLines);
    this.#componentClasses = findReferenceComponents(source);
    const members = [...this.#declarations.values()].flatMap(({ members }) => [...members.values()]);
    this.#shownMembers = new Set(members.filter(({ line }) => shownLines.has(line)));
  }

  /** Adds the declarations of another source. Those that are already known take precedence. */
  addSource(source: string): void {
    const globals = this.#declarations.get("")!.members;
    for (const [name, declarations] of parseDeclarations(source)) {
      if (!this.#declarations.has(name)) this.#declarations.set(name, declarations);
      for (const [key, member] of name ? [] : declarations.members) if (!globals.has(key)) globals.set(key, member);
    }
  }

  /** Whether `name` is a known class, or a global, own or inherited type. */
  declares(name: string): boolean {
    return this.#declarations.has(name) ||
      [...this.#listOwnClasses()].some((owner) => this.#declarations.get(owner)?.members.get(name)?.kind === "type");
  }

  /** The classes that enclose the page, their superclasses, and then the program's global declarations. */
  #listOwnClasses(): Set<string> {
    const names = new Set(this.#statements.map(({ owner }) => owner).filter(Boolean));
    for (const name of names) {
      const superclass = this.#declarations.get(name)?.superclass;
      if (superclass) names.add(superclass);
    }
    return names.add("");
  }

  /**
   * `entries` has the heading and the used members of each class, own and inherited ones first.
   * `requiredClasses` are the definitions that were looked up, in the same order; missing ones can add entries.
   */
  findUsage(): { entries: Map<string, string>; requiredClasses: string[] } {
    const requiredClasses = new Set<string>();
    const findDeclarations = (name: string) => {
      if (name && !GENERIC_TYPES.includes(name)) requiredClasses.add(name);
      return this.#declarations.get(name);
    };
    const usedMembers = findUsedMembers(this.#statements, findDeclarations, this.#componentClasses);
    const names = [...new Set([...this.#listOwnClasses(), ...requiredClasses])];
    const entries = new Map<string, string>();
    for (const declarations of names.flatMap((name) => this.#declarations.get(name) ?? [])) {
      const members = [...usedMembers.get(declarations) ?? []].filter((member) => !this.#shownMembers.has(member));
      const lines = new Set([declarations.heading ?? [], members.map(({ text }) => text)].flat());
      if (members.length) entries.set(declarations.name, [...lines].join("\n"));
    }
    return { entries, requiredClasses: names.filter((name) => requiredClasses.has(name)) };
  }
}
