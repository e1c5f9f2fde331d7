// The usages that SAP's where-used index reports, matched with the sources of the referencing objects.
import { uniqueBy } from "../../base/collections.ts";
import { Failure, isFailure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { connectionMessages } from "../../messages/connection.ts";
import type { SapObject } from "../objects/object.ts";
import { tryParsePartUri } from "../objects/uri.ts";
import { tolerateFailure } from "../tolerated-failures.ts";
import { type MemberLocation, readPositionUri } from "./member-location.ts";
import type { IndexedSource, SourceReader } from "./source-reader.ts";
import { createSourceUsage, type SourceUsage, type UsageSearch } from "./source-usage.ts";
import { readUsageList, readUsageLocations, type ReferencingObject, type UsageLocation } from "./where-used.ts";

const findMethod = ({ index }: IndexedSource, name: string) =>
  index.routines.find((routine) => routine.kind === "method" && routine.name === name.toUpperCase());

/** That SAP counts from the start of the method is not established, so the line must also hold the snippet's text. */
function findSnippetLine(
  source: IndexedSource,
  { method, line, lineInMethod = 0, text }: UsageLocation,
): number | undefined {
  if (!method) return line;
  const candidates = [(findMethod(source, method)?.from ?? 1) + lineInMethod - 1, lineInMethod];
  return candidates.find((candidate) => {
    const lineText = source.index.getLine(candidate).trim();
    return lineText && text.includes(lineText);
  });
}

async function listObjectUsages(
  reader: SourceReader,
  user: ReferencingObject,
  snippets: UsageLocation[],
  name: string,
  errors: string[],
) {
  const readSource = async (part: SourceUsage["part"]) => {
    const source = await reader.readSource(part).catch(tolerateFailure);
    if (!isFailure(source)) return source;
    errors.push(source.message);
  };
  const toMethod = (method: string) => ({ name: method, kind: "method" as const, className: user.name });
  const usages = await awaitAllResults(snippets.map(async (snippet): Promise<SourceUsage[]> => {
    const part = tryParsePartUri(snippet.uri) ?? tryParsePartUri(user.uri, user);
    if (!part) return [];
    const source = await readSource(part);
    const line = source && findSnippetLine(source, snippet);
    if (source && line) return [createSourceUsage(source, line, name)];
    const routine = snippet.method ? toMethod(snippet.method) : undefined;
    return [{
      part,
      line: snippet.line,
      text: snippet.text,
      routine,
      isImplementation: /^METHOD\s/i.test(snippet.text),
    }];
  }));
  const part = tryParsePartUri(user.uri, user);
  if (!part) return usages.flat();
  // A row named `INTERFACE~METHOD` is an implementation, whether or not SAP has a snippet for it.
  const rowUsages = user.methods.flatMap((method): SourceUsage[] => {
    const hasSnippet = usages.flat().some(({ routine }) => routine?.name === method);
    return hasSnippet ? [] : [{ part, routine: toMethod(method), isImplementation: method.endsWith(`~${name}`) }];
  });
  return uniqueBy([...usages.flat(), ...rowUsages], (usage) => usage.line ? `${usage.part.uri} ${usage.line}` : usage);
}

/** The usages of `member`, or else of `object`. Throws `unsupported` if SAP resolves the position to another name. */
export async function searchIndex(
  reader: SourceReader,
  object: SapObject,
  member: MemberLocation | undefined,
  maxObjects: number,
): Promise<UsageSearch> {
  const { adt } = reader;
  const { name } = member ?? object;
  const positionUri = member && await readPositionUri(reader, member);
  const { description, identifier, users } = await readUsageList(adt, object, positionUri);
  if (member && !`${description} ${identifier}`.toUpperCase().split(/[^\w/]+/).includes(name)) {
    throw new Failure("unsupported", `SAP resolved the position of ${name} to "${description}"`, {
      next: connectionMessages.useSapGui,
    });
  }
  const shownUsers = users.slice(0, maxObjects);
  const snippets = await readUsageLocations(adt, shownUsers).catch(tolerateFailure);
  const errors = isFailure(snippets) ? [snippets.message] : [];
  const usages = await awaitAllResults(
    shownUsers.map((user, index) =>
      listObjectUsages(reader, user, isFailure(snippets) ? [] : snippets[index]!, name, errors)
    ),
  );
  return {
    method: "index",
    description,
    usages: usages.flat(),
    objectsWithoutLines: shownUsers.filter((_, index) => !usages[index]?.length).map((user) =>
      `${user.type} ${user.name}`
    ),
    omittedObjectCount: users.length - shownUsers.length,
    errors,
  };
}
