// A source with lookups by line and by offset. Each analysis runs on first use.
import { listDeclarations, type MemberDeclaration } from "./member-declarations.ts";
import { SourceStructure } from "./structure.ts";
import { createLineFinder, findLineStart } from "./text.ts";

export interface RoutineRange {
  name: string;
  kind: "method" | "form" | "module" | "function";
  className?: string;
  from: number;
  to: number;
}

const TEST_FIXTURE_METHOD = /^(?:CLASS_)?(?:SETUP|TEARDOWN)$/;

export class SourceIndex {
  #declarations?: MemberDeclaration[];
  #routines?: RoutineRange[];
  #lines?: string[];
  #getLineNumber?: (offset: number) => number;

  constructor(readonly text: string) {}

  get declarations(): MemberDeclaration[] {
    return this.#declarations ??= listDeclarations(this.text);
  }

  get routines(): RoutineRange[] {
    if (this.#routines) return this.#routines;
    const { classes, routines } = new SourceStructure(this.text);
    const methods = [...classes.values()].flatMap(({ name: className, methods }) =>
      [...methods.values()].flatMap(({ name, implementation }): RoutineRange[] =>
        implementation ? [{ name, kind: "method", className, from: implementation.from, to: implementation.to }] : []
      )
    );
    return this.#routines = [
      ...methods,
      ...routines.map(({ name, kind, range: { from, to } }) => ({ name, kind, from, to })),
    ];
  }

  /** `line` is 1-based and `column` is 0-based, as in ADT's URIs. */
  getPosition(offset: number): { line: number; column: number } {
    this.#getLineNumber ??= createLineFinder(this.text);
    return { line: this.#getLineNumber(offset), column: offset - findLineStart(this.text, offset) };
  }

  getLine(line: number): string {
    return (this.#lines ??= this.text.split("\n"))[line - 1] ?? "";
  }

  findRoutineAt(line: number): RoutineRange | undefined {
    return this.routines.find(({ from, to }) => from <= line && line <= to);
  }

  /** Whether ABAP Unit calls `routine`. */
  isTestMethod({ name, className }: RoutineRange): boolean {
    return this.declarations.some((declaration) =>
      declaration.isForTesting &&
      (TEST_FIXTURE_METHOD.test(name)
        ? declaration.name === className
        : declaration.owner === className && declaration.name === name)
    );
  }
}
