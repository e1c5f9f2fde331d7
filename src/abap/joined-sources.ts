// Finds a routine in the sources of one program, where a class's definition and implementation can be in different ones.
import { copyWithDetails, isFailure } from "../base/failure.ts";
import { findMatchingRoutines, findRoutineInStructure, type Routine } from "./outline.ts";
import { SourceStructure } from "./structure.ts";
import { countLines } from "./text.ts";

export interface NamedSource {
  /** The `objectUri` that addresses the source. */
  address: string;
  text: string;
  /** A new routine is not added to it. */
  isReadOnly?: boolean;
}

/** Terminates an incomplete last statement. */
const SEPARATOR = "\n.\n";

export class JoinedSources<Source extends NamedSource> {
  readonly text: string;
  readonly structure: SourceStructure;
  readonly #lineOffsets = [0];

  constructor(readonly sources: Source[]) {
    this.text = sources.map(({ text }) => text).join(SEPARATOR);
    this.structure = new SourceStructure(this.text);
    for (const { text } of sources) this.#lineOffsets.push(this.#lineOffsets.at(-1)! + countLines(text + SEPARATOR));
  }

  /** Maps a line of the joined text to its source and its line there. */
  locateLine(line: number): { source: Source; line: number } {
    const index = this.#lineOffsets.findLastIndex((offset) => offset < line);
    return { source: this.sources[index]!, line: line - this.#lineOffsets[index]! };
  }

  /** Throws if no routine or several routines match `name`. */
  findRoutine(name: string): Routine {
    try {
      return findRoutineInStructure(this.structure, name);
    } catch (error) {
      const matches = findMatchingRoutines(this.structure, name);
      if (!isFailure(error) || matches.length === 0) throw error;
      const foundIn = [...new Set(matches.map(({ from }) => this.locateLine(from).source.address))];
      throw copyWithDetails(error, { foundIn });
    }
  }

  /** The name by which `routine` is found in its own source, which may lack the declaration of an alias. */
  getLocalName({ owner, qualifiedName, start, end }: Routine): string {
    const [, writtenName] = /^METHOD\s+([\w/~]+)/i.exec(this.text.slice(start, end)) ?? [];
    return writtenName ? `${owner}=>${writtenName}` : qualifiedName;
  }
}
