// The effect of a release on the repository.
import type { System } from "./system.ts";
import { getRequestEntries, isRecordedIn, type TransportRequest } from "./transports.ts";

export function getRecordedObjects({ repository }: System, entries: string[]) {
  return repository.getAll().filter((object) => isRecordedIn(entries, object));
}

/** Removes empty tasks, and adds each object's active revision to its version history. */
export function completeRelease(system: System, request: TransportRequest): void {
  request.tasks = request.tasks.filter(({ entries }) => entries.length);
  for (
    const { active, history } of getRecordedObjects(system, getRequestEntries(request)).flatMap((
      { parts },
    ) => [...parts.values()])
  ) {
    if (active) history.push({ revision: active, transport: request.number });
  }
}
