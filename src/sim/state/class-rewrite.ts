// A class is stored as one include for each method, so its source can be returned in another layout.
import { type RepositoryObject, storeRevision } from "./objects.ts";

/** Sorts the methods of the latest main source by name, and drops the lines between them. */
export function reassembleClass(object: RepositoryObject): void {
  const part = object.kind.code === "CLAS" ? object.parts.get("main") : undefined;
  const revision = part?.inactive ?? part?.active;
  if (!revision) return;
  const lines = revision.text.split("\n");
  const startIndexes = lines.flatMap((line, index) => /^\s*METHOD\s/i.test(line) ? [index] : []);
  const endIndexes = lines.flatMap((line, index) => /^\s*ENDMETHOD\b/i.test(line) ? [index] : []);
  if (startIndexes.length === 0 || startIndexes.length !== endIndexes.length) return;
  const methods = startIndexes.map((start, index) => lines.slice(start, endIndexes[index]! + 1).join("\n")).sort();
  const text = [...lines.slice(0, startIndexes[0]), ...methods, ...lines.slice(endIndexes.at(-1)! + 1)].join("\n");
  storeRevision(object, "main", { ...revision, text });
}
