// The lines that a rename leaves alone although they may refer to the member: literals, dynamic calls and aliases.
import { findUncheckedMentions } from "../../abap/name-mentions.ts";
import type { Renaming } from "../../abap/rename.ts";
import { SourceIndex } from "../../abap/source-index.ts";
import type { AdtClient } from "../../adt/client.ts";
import { getPartAddress, type Part, type SapObject } from "../../adt/objects/object.ts";
import { type ProgramSource, readProgramSources } from "../../adt/source/program-sources.ts";
import { tolerateFailure } from "../../adt/tolerated-failures.ts";
import { omitIfEmpty, uniqueBy } from "../../base/collections.ts";
import { isFailure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";

const MAX_SEARCHED_OBJECTS = 20;
const MAX_LISTED_LINES = 10;
const MAX_LINE_CHARS = 120;

interface SearchedSources {
  sources: ProgramSource[];
  unsearchedObjectCount: number;
}

export async function readSearchedSources(adt: AdtClient, objects: SapObject[]): Promise<SearchedSources> {
  const results = await awaitAllResults(
    objects.slice(0, MAX_SEARCHED_OBJECTS).map((object) =>
      readProgramSources(adt, object, { version: "active" }).catch(tolerateFailure)
    ),
  );
  const readObjects = results.flatMap((result) => isFailure(result) ? [] : [result.sources]);
  return { sources: readObjects.flat(), unsearchedObjectCount: objects.length - readObjects.length };
}

const formatLine = (part: Part, line: number, text: string) => (
  { objectUri: getPartAddress(part), line, text: text.trim().slice(0, MAX_LINE_CHARS) }
);

/** The aliases that keep `oldName` for the renamed member, as do the callers that use them. */
export function listUnchangedAliases({ oldName, newName }: Renaming, renamedSources: ProgramSource[]) {
  return renamedSources.flatMap(({ part, text }) => {
    const index = new SourceIndex(text);
    return index.declarations
      .filter(({ name, aliasTarget }) => name === oldName && aliasTarget?.endsWith(`~${newName.toUpperCase()}`))
      .map(({ nameOffset }) => index.getPosition(nameOffset).line)
      .map((line) => formatLine(part, line, index.getLine(line)));
  }).slice(0, MAX_LISTED_LINES);
}

/** `renamedSources` take precedence over the same parts in `searched`. */
export function getMentionFields(name: string, renamedSources: ProgramSource[], searched: SearchedSources) {
  const mentions = uniqueBy([...renamedSources, ...searched.sources], ({ part }) => part.uri)
    .filter(({ part }) => part.kind.language === "abap")
    .flatMap(({ part, text }) => findUncheckedMentions(text, name).map((mention) => ({ part, ...mention })));
  const [dynamicCalls = [], literals = []] = ["dynamicCall", "literal"].map((requestedKind) =>
    mentions.filter(({ kind }) => kind === requestedKind).slice(0, MAX_LISTED_LINES)
      .map(({ part, line, text }) => formatLine(part, line, text))
  );
  return {
    dynamicCalls: omitIfEmpty(dynamicCalls),
    literals: omitIfEmpty(literals),
    moreLines: mentions.length - dynamicCalls.length - literals.length || undefined,
    objectsNotSearched: searched.unsearchedObjectCount || undefined,
  };
}
