// From a name, and perhaps a line, to a position at which SAP can resolve the name.
import { findNameOffsets } from "../../abap/name-search.ts";
import { findSimilarNames } from "../../abap/similarity.ts";
import { Failure, isFailure } from "../../base/failure.ts";
import { usageMessages } from "../../messages/usage.ts";
import { getPartLabel, type Part } from "../objects/object.ts";
import { findMemberLocation } from "./member-location.ts";
import type { NamePosition } from "./navigation.ts";
import type { IndexedSource, SourceReader } from "./source-reader.ts";

const MAX_CANDIDATES = 10;
const SYMBOL = /^[\w/<>=~-]+$/;
const NAME = /<\w+>|[\w/]+/g;

/** The positions of the last name in `symbol`, which may be qualified, as in `object->method`. */
function listPositions({ part, index }: IndexedSource, symbol: string): NamePosition[] {
  const name = SYMBOL.test(symbol) && symbol.match(NAME)?.at(-1);
  if (!name) return [];
  return findNameOffsets(index.text, symbol, part.kind.language).map((offset) => (
    { part, name, ...index.getPosition(offset + symbol.lastIndexOf(name)), source: index.text }
  ));
}

function createUnknownSymbolError(part: Part, symbol: string, sources: IndexedSource[], line?: number): Failure {
  const lines = line
    ? [...new Set(sources.flatMap((each) => listPositions(each, symbol)).map((each) => each.line))]
    : [];
  const names = sources.flatMap(({ index }) =>
    (line ? index.getLine(line) : index.text).toUpperCase().match(NAME) ?? []
  );
  return new Failure(
    "input",
    `${symbol.slice(0, 130)} does not occur in ${line ? `line ${line} of ` : ""}the ${getPartLabel(part)}`,
    {
      next: usageMessages.pickSymbol,
      details: {
        candidates: findSimilarNames([...new Set(names)], symbol, MAX_CANDIDATES),
        ...lines.length > 0 && { occursInLines: lines.slice(0, MAX_CANDIDATES) },
      },
    },
  );
}

/** `symbol` is in upper case. Without `line`, the declaration of a member takes precedence over the first occurrence. */
export async function findSymbolPosition(
  reader: SourceReader,
  part: Part,
  symbol: string,
  line?: number,
): Promise<NamePosition & { isDeclaration?: boolean }> {
  const source = await reader.readSource(part);
  if (line || part.kind.language !== "abap") {
    const position = listPositions(source, symbol).find((each) => each.line === (line || each.line));
    if (!position) throw createUnknownSymbolError(part, symbol, [source], line);
    return position;
  }
  try {
    return { ...await findMemberLocation(reader, part, symbol), isDeclaration: true };
  } catch (error) {
    if (!isFailure(error, "input") || error.details?.isAmbiguous) throw error;
  }
  const sources = [source, ...await reader.readAllSources(part.object)];
  const [position] = sources.flatMap((each) => listPositions(each, symbol));
  if (!position) throw createUnknownSymbolError(part, symbol, sources);
  return position;
}
