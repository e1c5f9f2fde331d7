// Finds the lines that can match a pattern without splitting the text. The exact matcher then tests only those.
import type { RE2JS } from "re2js";
import { findLineEnd } from "../../abap/text.ts";

/** Returns an offset in or before the first matching line from `lineStart` on, or -1 if no line matches. */
export type CandidateFinder = (text: string, lineStart: number) => number;

/** The native engine backtracks, so its time is proportional to the length of the literal. */
const MAX_LITERAL_CHARS = 32;
/** The characters whose upper case contains an ASCII letter, although the `i` flag equates them with none. */
const SPECIAL_CASE_CHARACTERS = [..."ßıŉſǰẖẗẘẙẚﬀﬁﬂﬃﬄﬅﬆ\u{1df95}"];

export function createLiteralFinder(literal: string, isCaseSensitive: boolean): CandidateFinder {
  if (isCaseSensitive) return (text, lineStart) => text.indexOf(literal.slice(0, MAX_LITERAL_CHARS), lineStart);
  const prefix = literal.toUpperCase().slice(0, MAX_LITERAL_CHARS);
  const escapedPrefix = RegExp.escape(prefix);
  const plainExpression = new RegExp(escapedPrefix, "gi");
  // Five times slower. A line with any character outside ASCII is a candidate.
  const generalExpression = new RegExp(`${escapedPrefix}|[^\\0-\\x7f]`, "gi");
  const isAscii = /^[ -~]*$/.test(prefix);
  let currentText: string | undefined;
  let expression = generalExpression;
  return (text, lineStart) => {
    if (text !== currentText) {
      const isPlain = isAscii && !SPECIAL_CASE_CHARACTERS.some((character) => text.includes(character));
      expression = isPlain ? plainExpression : generalExpression;
    }
    currentText = text;
    expression.lastIndex = lineStart;
    return expression.exec(text)?.index ?? -1;
  };
}

/** An instruction of an RE2 program. */
interface Instruction {
  op: number;
  out: number;
  arg: number;
  matchRune(codePoint: number): boolean;
}

const OPCODES = { alt: 1, altMatch: 2, fail: 5, match: 6, rune: 8, singleRune: 9, anyRune: 10, anyRuneInLine: 11 };
const MAX_STATES = 1000;
/** The instructions that may be visited to build states. After that, the exact matcher tests every line. */
const MAX_STEPS = 1_000_000;
const TABLE_WIDTH = 128;
const LINE_FEED = 10;
/** A state is the offset of its row in the transition table. Row 0 is unused, so that 0 marks a missing transition. */
const START_STATE = TABLE_WIDTH;
const CANDIDATE = -1;

const MAX_PREFIX_CHARS = 8;
const LATIN_1_CODES = Array.from({ length: 256 }, (_, code) => code);

const acceptsCodePoint = (instruction: Instruction, codePoint: number) =>
  instruction.op >= OPCODES.anyRune || instruction.matchRune(codePoint);

/** Follows `indexes` without consuming a character. Undefined if that reaches a match. */
function listReachedIndexes(instructions: Instruction[], indexes: number[]): number[] | undefined {
  const reachedIndexes = new Set(indexes);
  for (const index of reachedIndexes) {
    const { op, out, arg } = instructions[index]!;
    if (op === OPCODES.match) return undefined;
    if (!consumesCharacter(op) && op !== OPCODES.fail) reachedIndexes.add(out);
    if (op === OPCODES.alt || op === OPCODES.altMatch) reachedIndexes.add(arg);
  }
  return [...reachedIndexes];
}

const consumesCharacter = (op: number) => op >= OPCODES.rune && op <= OPCODES.anyRuneInLine;

/**
 * A native expression for the first characters of any match, which is ten times faster than the DFA. It has one
 * character class for each position, so it cannot backtrack. Each class accepts all code points above Latin-1.
 */
function createPrefixExpression(instructions: Instruction[], startIndex: number): RegExp {
  const characterClasses: string[] = [];
  let indexes = listReachedIndexes(instructions, [startIndex]);
  while (indexes && characterClasses.length < MAX_PREFIX_CHARS) {
    const consumers = indexes.map((index) => instructions[index]!).filter(({ op }) => consumesCharacter(op));
    const escapes = LATIN_1_CODES
      .filter((code) => code !== LINE_FEED && consumers.some((each) => acceptsCodePoint(each, code)))
      .map((code) => `\\u{${code.toString(16)}}`);
    characterClasses.push(`[${escapes.join("")}\\u{100}-\\u{10ffff}]`);
    indexes = listReachedIndexes(instructions, consumers.map(({ out }) => out));
  }
  return new RegExp(characterClasses.join(""), "gu");
}

/** A lazily built DFA over RE2's program. It ignores assertions such as `^` and `\b`, so it accepts a superset. */
class CandidateAutomaton {
  readonly #transitions = new Int32Array((MAX_STATES + 1) * TABLE_WIDTH);
  readonly #nonAsciiTransitions = new Map<string, number>();
  readonly #statesByKey = new Map<string, number>();
  /** For each state, the indexes of the instructions that consume the next character. */
  readonly #instructionSets: number[][] = [[]];
  readonly #prefixExpression: RegExp;
  #stepCount = 0;
  #acceptsEveryLine: boolean;

  constructor(private readonly instructions: Instruction[], private readonly startIndex: number) {
    this.#acceptsEveryLine = this.#resolveState([]) === CANDIDATE;
    this.#prefixExpression = createPrefixExpression(instructions, startIndex);
  }

  findCandidate(text: string, lineStart: number): number {
    if (this.#acceptsEveryLine) return lineStart;
    const prefixExpression = this.#prefixExpression;
    prefixExpression.lastIndex = lineStart;
    for (let match; (match = prefixExpression.exec(text));) {
      const lineEnd = findLineEnd(text, match.index);
      if (this.#acceptsRange(text, match.index, lineEnd)) return match.index;
      prefixExpression.lastIndex = lineEnd + 1;
    }
    return -1;
  }

  /** The range must lie within one line. */
  #acceptsRange(text: string, start: number, end: number): boolean {
    const transitions = this.#transitions;
    for (let offset = start, state = START_STATE; offset < end; offset++) {
      const code = text.charCodeAt(offset);
      const nextState = code < TABLE_WIDTH ? transitions[state + code]! : 0;
      if (nextState > 0) {
        state = nextState;
        continue;
      }
      const codePoint = text.codePointAt(offset)!;
      state = nextState || this.#addTransition(state, codePoint);
      if (state === CANDIDATE) return true;
      if (codePoint > 0xffff) offset++;
    }
    return false;
  }

  #addTransition(state: number, codePoint: number): number {
    const key = `${state} ${codePoint}`;
    const knownState = this.#nonAsciiTransitions.get(key);
    if (knownState) return knownState;
    const indexes = this.#instructionSets[state / TABLE_WIDTH]!;
    const successors = indexes.map((index) => this.instructions[index]!)
      .filter((each) => acceptsCodePoint(each, codePoint)).map(({ out }) => out);
    this.#stepCount += indexes.length + 10;
    const nextState = this.#resolveState(successors);
    if (codePoint < TABLE_WIDTH) this.#transitions[state + codePoint] = nextState;
    else this.#nonAsciiTransitions.set(key, nextState);
    return nextState;
  }

  /** The state of all instructions that are reachable from `indexes`, or from the start, without a character. */
  #resolveState(indexes: number[]): number {
    const reachedIndexes = listReachedIndexes(this.instructions, [this.startIndex, ...indexes]);
    this.#stepCount += reachedIndexes?.length ?? this.instructions.length;
    if (!reachedIndexes) return CANDIDATE;
    const consumingIndexes = reachedIndexes.filter((index) => consumesCharacter(this.instructions[index]!.op));
    const key = consumingIndexes.sort((a, b) => a - b).join();
    if (this.#stepCount > MAX_STEPS || this.#statesByKey.size === MAX_STATES) {
      this.#acceptsEveryLine = true;
      return CANDIDATE;
    }
    if (!this.#statesByKey.has(key)) {
      this.#statesByKey.set(key, (this.#instructionSets.push(consumingIndexes) - 1) * TABLE_WIDTH);
    }
    return this.#statesByKey.get(key)!;
  }
}

export function createExpressionFinder(expression: RE2JS): CandidateFinder {
  const { inst, start } = expression.re2().prog;
  const automaton = new CandidateAutomaton(inst, start);
  return (text, lineStart) => automaton.findCandidate(text, lineStart);
}
