// Finds the include of an object that holds a method or FORM.
import { JoinedSources, type NamedSource } from "../../abap/joined-sources.ts";
import { findMatchingRoutines } from "../../abap/outline.ts";
import type { SourceStructure } from "../../abap/structure.ts";
import { sliceLines } from "../../abap/text.ts";
import { omitIfEmpty } from "../../base/collections.ts";
import { copyWithDetails, isFailure } from "../../base/failure.ts";
import type { AdtClient } from "../client.ts";
import { getPartAddress, getParts, type Part } from "../objects/object.ts";
import type { Version } from "./content.ts";
import { canHaveIncludes, type ProgramSource, type ReadOptions, readProgramSources } from "./program-sources.ts";

/** A main source stands for its whole object. Any other part stands for itself. */
export const hasOtherSources = ({ name, object }: Part): boolean =>
  name === "main" && (canHaveIncludes(object) || getParts(object).filter(({ kind }) => kind.language).length > 1);

/** The main source takes precedence, unless it has only a declaration whose implementation can be in an include. */
export const isRoutineInMainSource = ({ object }: Part, structure: SourceStructure, method: string): boolean =>
  findMatchingRoutines(structure, method).some(({ hasBody }) => hasBody || !canHaveIncludes(object));

/** Runs `search` on the sources of the object of `main`. Its failure names the includes that could not be read. */
export async function runWithAllSources<T>(
  adt: AdtClient,
  main: Part,
  options: ReadOptions,
  search: (sources: (ProgramSource & NamedSource)[]) => T,
): Promise<T> {
  const { sources, unreadNames } = await readProgramSources(adt, main.object, options);
  try {
    return search(sources.map((source) => ({ ...source, address: getPartAddress(source.part) })));
  } catch (error) {
    if (!isFailure(error)) throw error;
    const objectUri = error.details.objectUri ?? getPartAddress(main);
    throw copyWithDetails(error, { objectUri, notSearched: omitIfEmpty(unreadNames) });
  }
}

export function locateRoutine(
  adt: AdtClient,
  main: Part,
  method: string,
  options: { version: Version; replacement: ProgramSource },
) {
  return runWithAllSources(adt, main, options, (sources) => {
    const joined = new JoinedSources(sources);
    const routine = joined.findRoutine(method);
    const { source } = joined.locateLine(routine.from);
    const definition = routine.definition && joined.locateLine(routine.definition[0]);
    // A page shows the declaration only if it is in the same source.
    const declaration = definition && definition.source !== source
      ? {
        objectUri: definition.source.address,
        line: definition.line,
        text: sliceLines(joined.text, ...routine.definition!).trim(),
      }
      : undefined;
    return {
      part: source.part,
      method: joined.getLocalName(routine),
      declaration,
      texts: sources.map(({ text }) => text),
    };
  });
}
