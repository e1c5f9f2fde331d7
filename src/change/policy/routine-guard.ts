// `methodSource` quotes none of the text that it replaces, so the routine must be as this client last saw it.
import { createDiff } from "../../abap/diff.ts";
import { findMatchingRoutines } from "../../abap/outline.ts";
import { createStructureParser, type StructureParser } from "../../abap/structure.ts";
import { computeRevision, countLines } from "../../abap/text.ts";
import { getPartLabel, type Part } from "../../adt/objects/object.ts";
import { type Content, getContentRevision } from "../../adt/source/source-store.ts";
import { Failure } from "../../base/failure.ts";
import { sourceMessages } from "../../messages/source.ts";
import type { Rewrite } from "../commands/rewrite.ts";
import type { ChangeEnv } from "../env.ts";

/** The text is empty if `source` has no implementation of `method`. */
function findRoutine(
  source: string,
  method: string,
  parseStructure = createStructureParser(),
): { text: string; firstLine: number; lastLine: number } {
  const [routine] = findMatchingRoutines(parseStructure(source), method);
  if (!routine?.hasBody) return { text: "", firstLine: 0, lastLine: 0 };
  const text = source.slice(routine.start, routine.end);
  const lastLine = countLines(source.slice(0, routine.end));
  return { text, firstLine: lastLine - countLines(text) + 1, lastLine };
}

/** Ignores what the pretty printer changes. */
const hashRoutine = (text: string) => computeRevision(text.replace(/\s+/g, "").toUpperCase());

const EMPTY_ROUTINE = /^\s*METHOD\s+\S+\s*\.\s*ENDMETHOD\s*\.\s*$/i;

/** Refuses `rewrite` unless this client has read or written the current text of the routine. */
export function guardRoutine(
  { adt, readTracker }: ChangeEnv,
  part: Part,
  { method, expectedRevision, parseStructure }: {
    method: string;
    expectedRevision?: string;
    parseStructure?: StructureParser;
  },
  rewrite: Rewrite,
): Rewrite {
  function listReadTexts(current: Content, currentRoutine: ReturnType<typeof findRoutine>): string[] {
    return readTracker.listReads(part, current, expectedRevision).flatMap(({ revision, ranges }) => {
      const { text, firstLine, lastLine } = revision === getContentRevision(current)
        ? currentRoutine
        : findRoutine(adt.cache.sources.findByRevision(part.uri, revision) ?? "", method);
      return text && ranges.some(([from, to]) => from <= firstLine && to >= lastLine) ? [text] : [];
    });
  }
  return {
    async apply(current) {
      const next = await rewrite.apply(current);
      const routine = findRoutine(current.text, method, parseStructure);
      const { text } = routine;
      if (text && !EMPTY_ROUTINE.test(text) && !readTracker.hasWrittenRoutine(part, hashRoutine(text))) {
        const readTexts = listReadTexts(current, routine);
        if (!readTexts.includes(text)) {
          const reason = readTexts[0] ? "it has changed since it was read" : "you have not read its current text";
          throw new Failure("conflict", `Cannot replace ${method.toUpperCase()} in ${getPartLabel(part)}: ${reason}`, {
            next: sourceMessages.readRoutineAgain,
            details: { diff: readTexts[0] && await createDiff(readTexts[0], text) },
          });
        }
      }
      readTracker.recordWrittenRoutine(part, hashRoutine(findRoutine(next.text, method).text));
      return next;
    },
  };
}
