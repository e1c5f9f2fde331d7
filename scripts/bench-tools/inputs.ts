// Generated ABAP. The same seed gives the same texts.
import type { ObjectSpec, Simulator } from "../../src/sim/mod.ts";

const WORDS = "order price tax ledger stock vendor batch quota route margin credit plant".split(" ");

export const createArray = <T>(count: number, createItem: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => createItem(index));

export const appendIndex = (prefix: string, index: number) => prefix + String(index).padStart(5, "0");

/** A comment that occurs once in each routine, as a target for edits and searches. */
export const getMarker = (index: number) => `" step ${appendIndex("s", index)}`;

export class InputGenerator {
  #state: number;

  constructor(seed: number) {
    this.#state = seed;
  }

  generateInteger(bound: number): number {
    this.#state = this.#state * 48271 % 2147483647;
    return this.#state % bound;
  }

  createWords(count: number): string {
    return createArray(count, () => WORDS[this.generateInteger(WORDS.length)]).join(" ");
  }

  /** About 20 lines and 600 characters that work on `result`. */
  createBody(index: number): string {
    const blocks = [
      () =>
        `    IF result > ${this.generateInteger(900)}.\n      result = result - ${
          this.generateInteger(90)
        }.\n    ENDIF.`,
      () => `    DO ${this.generateInteger(9)} TIMES.\n      result = result + sy-index.\n    ENDDO.`,
      () => `    " ${this.createWords(8)}\n    result = result * ${this.generateInteger(9)}.`,
      () => `    result = result + strlen( '${this.createWords(4)}. ENDMETHOD.' ).`,
      () => `    result = strlen( |${this.createWords(3)} { result }| ).`,
    ];
    return [`    ${getMarker(index)}`, ...createArray(9, () => blocks[this.generateInteger(blocks.length)]!())].join(
      "\n",
    );
  }

  /** Its methods are `m00000` and so on. */
  createClassSource(name: string, methodCount: number, declarations: string[] = []): string {
    return [
      `CLASS ${name} DEFINITION PUBLIC FINAL CREATE PUBLIC.\n  PUBLIC SECTION.`,
      ...declarations,
      ...createArray(methodCount, (index) => `    METHODS ${appendIndex("m", index)} RETURNING VALUE(result) TYPE i.`),
      `ENDCLASS.\n\nCLASS ${name} IMPLEMENTATION.`,
      ...createArray(
        methodCount,
        (index) => `  METHOD ${appendIndex("m", index)}.\n${this.createBody(index)}\n  ENDMETHOD.\n`,
      ),
      "ENDCLASS.",
    ].join("\n");
  }

  /** The statements of a program or a function module. */
  createStatements(bodyCount: number): string {
    return ["  DATA result TYPE i.", ...createArray(bodyCount, (index) => this.createBody(index))].join("\n");
  }

  createModuleSource(name: string, bodyCount: number): string {
    return `FUNCTION ${name}\n  IMPORTING\n    VALUE(quantity) TYPE i.\n${
      this.createStatements(bodyCount)
    }\nENDFUNCTION.`;
  }

  createClass(name: string, methodCount: number): ObjectSpec & { source: string } {
    return { type: "CLAS", name, source: this.createClassSource(name, methodCount) };
  }

  createProgram(name: string, bodyCount: number): ObjectSpec & { source: string } {
    return { type: "PROG", name, source: `REPORT ${name}.\n${this.createStatements(bodyCount)}` };
  }

  createModule(name: string, bodyCount: number): ObjectSpec {
    return { type: "FUNC", name, group: "ZGROUP", source: this.createModuleSource(name, bodyCount) };
  }
}

/** Adds objects named `prefix` plus an index to the package `ZMANY`, and returns their names. */
export function addObjects(
  sap: Simulator,
  count: number,
  prefix: string,
  createItem: (name: string) => ObjectSpec,
): string[] {
  const names = createArray(count, (index) => appendIndex(prefix, index));
  for (const name of names) sap.add({ package: "ZMANY", ...createItem(name) });
  return names;
}
