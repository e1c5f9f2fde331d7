// Resolves a URI in an SAP report to an object URI and an absolute source line.
import { findRoutineInStructure } from "../../abap/outline.ts";
import { SourceStructure } from "../../abap/structure.ts";
import { ignoreFailureKinds } from "../../base/failure.ts";
import type { AdtClient } from "../client.ts";
import { readContent } from "./content.ts";
import { getPartAddress } from "../objects/object.ts";
import { parseMethodName, parseSourcePosition, tryParsePartUri } from "../objects/uri.ts";

export interface SourceLocation {
  objectUri: string;
  line?: number;
}

/** Lines are those of the active version. SAP counts from the method's start where the URI names a method. */
export function createLocationResolver(adt: AdtClient): (uri: string) => Promise<SourceLocation> {
  const sources = new Map<string, Promise<SourceStructure>>();
  return async (uri) => {
    const part = tryParsePartUri(uri);
    const objectUri = part ? getPartAddress(part) : uri.split("#")[0]!;
    const { line } = parseSourcePosition(uri);
    const method = parseMethodName(uri);
    if (!line || !method || !part?.kind.language) return { objectUri, line: line || undefined };
    if (!sources.has(part.uri)) {
      sources.set(
        part.uri,
        readContent(adt, part, "active").then(({ text }) => new SourceStructure(text)),
      );
    }
    // For a local class, `method` is the class name, padded with spaces, followed by the method name.
    const routine = await sources.get(part.uri)!
      .then((structure) => findRoutineInStructure(structure, method.trim().replace(/\s+/, "=>")))
      .catch(ignoreFailureKinds("input", "notFound", "sap"));
    return { objectUri, line: routine && routine.from + line - 1 };
  };
}
