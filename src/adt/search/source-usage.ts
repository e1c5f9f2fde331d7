// A usage as a line of a source, with its enclosing routine.
import type { RoutineRange } from "../../abap/source-index.ts";
import type { Part } from "../objects/object.ts";
import type { IndexedSource } from "./source-reader.ts";

export interface SourceUsage {
  part: Part;
  /** Absent if SAP's position could not be matched with the source. */
  line?: number;
  text?: string;
  routine?: Pick<RoutineRange, "name" | "kind" | "className">;
  isInTestMethod?: boolean;
  /** The line belongs to a declaration outside routines, which executes nothing. */
  isInDeclaration?: boolean;
  /** The line implements or redefines the member, and does not call it. */
  isImplementation?: boolean;
}

export interface UsageSearch {
  method: "index" | "text";
  /** What SAP resolved the position to, or the scope of the text search. */
  description: string;
  usages: SourceUsage[];
  /** Referencing objects for which no line is known. */
  objectsWithoutLines: string[];
  /** The number of referencing objects beyond `maxObjects`. */
  omittedObjectCount: number;
  /** The errors of the reads that failed. */
  errors: string[];
}

/** `name` is the name of the member, to recognize its METHOD statement and its redefinition. */
export function createSourceUsage({ part, index }: IndexedSource, line: number, name: string): SourceUsage {
  const text = index.getLine(line).trim();
  if (part.kind.language !== "abap") return { part, line, text };
  const routine = index.findRoutineAt(line);
  const isMember = (candidate: string) => candidate === name || candidate.endsWith(`~${name}`);
  const redefinition = index.declarations.find((declaration) =>
    declaration.isRedefinition && isMember(declaration.name) && index.getPosition(declaration.nameOffset).line === line
  );
  if (redefinition) {
    const routine = { name: redefinition.name, kind: "method" as const, className: redefinition.owner };
    return { part, line, text, routine, isImplementation: true };
  }
  if (!routine) {
    const isInDeclaration = index.declarations.some(({ statement: { start, end } }) =>
      index.getPosition(start).line <= line && line <= index.getPosition(end - 1).line
    );
    return { part, line, text, isInDeclaration };
  }
  // A method that is implemented under an alias has another name, and then no code follows on its line.
  const isImplementation = routine.kind === "method" && routine.from === line &&
    (isMember(routine.name) || /^METHOD\s+[^\s.]+\s*\.\s*(?:".*)?$/i.test(text));
  return { part, line, text, routine, isInTestMethod: index.isTestMethod(routine), isImplementation };
}
