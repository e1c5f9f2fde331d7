// Finds matching lines in linear time: RE2 does not backtrack.
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { findLineEnd } from "../../abap/text.ts";
import { Failure, getErrorMessage } from "../../base/failure.ts";
import { throwIfCancelled } from "../../base/call-context.ts";
import { workflowMessages } from "../../messages/workflow.ts";
import { type CandidateFinder, createExpressionFinder, createLiteralFinder } from "./candidate-finder.ts";

export interface LineMatch {
  line: number;
  text: string;
}

/** RE2's matching time is proportional to the line length times the instruction count. */
const MAX_INSTRUCTIONS = 5000;
/** A response needs several turns of the event loop, and each waits for a slice. */
const TIME_SLICE_MS = 2;
const MAX_LINE_CHARS = 255;

export async function createLineMatcher(
  pattern: string,
  { regex = false, caseSensitive = false },
): Promise<LineMatcher> {
  const createPatternFailure = (reason: string) =>
    new Failure("input", `Cannot search for ${JSON.stringify(pattern.slice(0, 80))}: ${reason}`, {
      next: workflowMessages.fixPattern,
    });
  if (/[\r\n]/.test(pattern)) throw createPatternFailure("it has more than one line");
  if (!regex) {
    const upperCasePattern = pattern.toUpperCase();
    return new LineMatcher(
      createLiteralFinder(pattern, caseSensitive),
      (line) => caseSensitive ? line.includes(pattern) : line.toUpperCase().includes(upperCasePattern),
    );
  }
  const { RE2JS } = await import("re2js");
  let compiled;
  try {
    compiled = RE2JS.compile(pattern, caseSensitive ? 0 : RE2JS.CASE_INSENSITIVE);
  } catch (error) {
    throw createPatternFailure(getErrorMessage(error).slice(0, 200));
  }
  if (compiled.programSize() > MAX_INSTRUCTIONS) throw createPatternFailure("it repeats too much");
  return new LineMatcher(createExpressionFinder(compiled), (line) => compiled.test(line));
}

/** For one search. It yields to the event loop every `TIME_SLICE_MS`, within a source and between sources. */
export class LineMatcher {
  #sliceDeadline = performance.now() + TIME_SLICE_MS;

  constructor(
    private readonly findCandidate: CandidateFinder,
    private readonly matchesLine: (line: string) => boolean,
  ) {}

  /** Returns up to `maxLines` matches from `startLine` on. */
  async findMatches(source: string, startLine: number, maxLines: number): Promise<LineMatch[]> {
    const matches: LineMatch[] = [];
    for (let offset = 0, line = 1; offset < source.length && matches.length < maxLines; line++) {
      if (performance.now() >= this.#sliceDeadline) {
        await yieldToEventLoop();
        throwIfCancelled();
        this.#sliceDeadline = performance.now() + TIME_SLICE_MS;
      }
      const candidateOffset = this.findCandidate(source, offset);
      if (candidateOffset < 0) break;
      let lineEnd = findLineEnd(source, offset);
      for (; lineEnd < candidateOffset; line++) lineEnd = findLineEnd(source, offset = lineEnd + 1);
      const text = source.slice(offset, lineEnd);
      if (line >= startLine && this.matchesLine(text)) {
        matches.push({ line, text: text.trim().slice(0, MAX_LINE_CHARS).toWellFormed() });
      }
      offset = lineEnd + 1;
    }
    return matches;
  }
}
