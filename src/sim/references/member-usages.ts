// The where-used list of a member: its occurrences, grouped into the nodes that SAP reports.
import { parseOutline } from "../abap/outline.ts";
import { createPositionLookup } from "../abap/statements.ts";
import { getActiveRevision, type RepositoryObject } from "../state/objects.ts";
import type { System } from "../state/system.ts";
import { type AbapSymbol, listOccurrences, type Occurrence } from "./reference-index.ts";

export interface UsageNode {
  object: RepositoryObject;
  part: string;
  /** Set in a method of a global class. */
  method?: string;
  occurrences: Occurrence[];
}

/** Finds the method of a global class that contains a line of `part`. */
export function createMethodLookup(object: RepositoryObject) {
  const text = object.kind.code === "CLAS" ? getActiveRevision(object)?.text ?? "" : "";
  const getPosition = createPositionLookup(text);
  const methods = parseOutline(text).flatMap(({ components }) => components).flatMap(({ name, implementation }) =>
    implementation
      ? { name, first: getPosition(implementation.block.start).line, last: getPosition(implementation.block.end).line }
      : []
  );
  return (part: string, line: number) =>
    part === "main" ? methods.find(({ first, last }) => first <= line && line <= last) : undefined;
}

export async function listUsageNodes(system: System, symbol: AbapSymbol): Promise<UsageNode[]> {
  const usages = (await listOccurrences(system, symbol)).filter(({ role }) => role !== "declaration");
  return [...Map.groupBy(usages, ({ object }) => object)].flatMap(([object, objectUsages]) => {
    const findMethod = createMethodLookup(object);
    const groups = Map.groupBy(objectUsages, ({ part, line }) => `${part} ${findMethod(part, line)?.name}`);
    return [...groups.values()].map((occurrences) => {
      const { part, line } = occurrences[0]!;
      return { object, part, method: findMethod(part, line)?.name, occurrences };
    });
  });
}
