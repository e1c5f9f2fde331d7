// The result of adt_where_used for one member, and for callers at any depth.
import { readMetadata } from "../../adt/objects/metadata.ts";
import { getPartAddress, type Part } from "../../adt/objects/object.ts";
import { type CallEdge, CallHierarchy, getCallerName } from "../../adt/search/call-hierarchy.ts";
import { findMemberUsages, searchUsages } from "../../adt/search/member-usages.ts";
import { SourceReader } from "../../adt/search/source-reader.ts";
import type { SourceUsage, UsageSearch } from "../../adt/search/source-usage.ts";
import { omitIfEmpty, uniqueBy } from "../../base/collections.ts";
import type { Env } from "../tool.ts";
import { getMaxLinesPerObject, limitList, MAX_LINE_CHARS } from "./output-limits.ts";

const MAX_NAMES_PER_LINE = 15;
const MAX_ENTRY_POINTS = 100;

function formatUsage({ part, line, routine, text }: SourceUsage) {
  const isLocal = routine?.className && routine.className !== part.object.name;
  return {
    include: part.name === "main" ? undefined : part.name,
    line,
    method: routine && routine.kind !== "function"
      ? `${isLocal ? `${routine.className}=>` : ""}${routine.name}`
      : undefined,
    text: text?.slice(0, MAX_LINE_CHARS),
  };
}

function formatImplementations(usages: SourceUsage[]) {
  // A redefinition has two lines, of which the METHOD statement is the later one.
  const getKey = ({ part, routine }: SourceUsage) => `${part.object.uri} ${routine?.className} ${routine?.name}`;
  return uniqueBy(usages.filter(({ isImplementation }) => isImplementation), getKey).map((usage) => ({
    method: `${usage.routine?.className}=>${usage.routine?.name}`,
    objectUri: getPartAddress(usage.part),
    line: usage.line,
  }));
}

/** With a call hierarchy, which names the callers as well, each object gets fewer lines. */
function formatSearch(search: UsageSearch, hasHierarchy: boolean) {
  const { method, description, usages, objectsWithoutLines, omittedObjectCount, errors } = search;
  const groups = [
    ...Map.groupBy(usages.filter((usage) => !usage.isImplementation), ({ part }) => part.object.uri).values(),
  ];
  const maxLines = getMaxLinesPerObject(hasHierarchy ? Infinity : groups.length);
  return {
    answeredBy: method === "index"
      ? `SAP's index: ${description}`
      : `text search of ${description}; it also matches other symbols of this name, and misses aliases`,
    implementations: omitIfEmpty(formatImplementations(usages)),
    total: groups.length + objectsWithoutLines.length,
    users: groups.map((group) => {
      const { name, type, uri } = group[0]!.part.object;
      const lines = group.slice(0, maxLines).map(formatUsage);
      return { name, type: type.id, objectUri: uri, lines, moreLines: group.length - lines.length || undefined };
    }),
    usersWithoutLines: omitIfEmpty(objectsWithoutLines),
    linesMissing: [...new Set(errors)].slice(0, MAX_NAMES_PER_LINE).join("; ") || undefined,
    more: omittedObjectCount
      ? `${omittedObjectCount} more objects were not read. Raise maxResults for more.`
      : undefined,
  };
}

const formatNames = (names: string[]) => limitList(names, MAX_NAMES_PER_LINE).join(", ");

/** One entry for each test class. */
function formatTests(testMethods: string[]): string[] {
  return [...Map.groupBy(testMethods, (name) => name.split("=>")[0])].map(([testClass, names]) =>
    names.length === 1 ? `test ${names[0]}` : `test ${testClass} (${names.length} methods)`
  );
}

/** One entry for each callee. Test methods are only counted, since the entry points name their classes. */
function formatCallers(edges: CallEdge[]): string[] {
  return [...Map.groupBy(edges, ({ depth, callee }) => `${depth}: ${callee}`)].map(([heading, calleeEdges]) => {
    const callers = calleeEdges.filter(({ usage }) => !usage.isInTestMethod)
      .map(({ caller, usage: { line } }) => line ? `${caller} (line ${line})` : caller);
    const testCount = calleeEdges.length - callers.length;
    const tests = testCount && `${testCount} test method${testCount === 1 ? "" : "s"}`;
    return `${heading} is called by ${[formatNames(callers), tests].filter(Boolean).join(", ")}`;
  });
}

function formatHierarchy(hierarchy: CallHierarchy) {
  const entryPoints = [...[...hierarchy.entryPoints].sort(), ...formatTests(hierarchy.testMethods)];
  return {
    entryPoints: limitList(entryPoints, MAX_ENTRY_POINTS),
    callers: formatCallers(hierarchy.edges),
    cycles: omitIfEmpty(limitList(hierarchy.listCycles().map((cycle) => cycle.join(" -> ")), MAX_NAMES_PER_LINE)),
    notFollowed: omitIfEmpty([...hierarchy.incomplete].map(([reason, names]) => `${formatNames(names)}: ${reason}`)),
    foundByTextSearch: formatNames(hierarchy.textSearches) || undefined,
  };
}

export async function describeUsages(
  { adt, settings }: Env,
  part: Part,
  { member, depth = 1, maxResults }: { member?: string; depth?: number; maxResults?: number },
) {
  const { object } = part;
  const reader = new SourceReader(adt);
  const maxObjects = maxResults || settings.defaultMaxRows;
  const memberUsages = member ? await findMemberUsages(reader, part, member, maxObjects) : undefined;
  const search = memberUsages ?? await searchUsages(reader, object, undefined, maxObjects);
  // Throws notFound for a misspelled name, for which SAP also returns an empty list.
  if (!member && search.usages.length === 0) await readMetadata(adt, object);
  const { location, kind, name = object.name } = memberUsages ?? {};
  const routine = location && (kind === "form" || location.owner)
    ? { name, kind: kind === "form" ? "form" as const : "method" as const, className: location.owner }
    : undefined;
  const rootName = location && routine && getCallerName({ part: location.part, routine }) || name;
  const hierarchy = depth > 1 ? new CallHierarchy(reader, maxObjects) : undefined;
  await hierarchy?.build(rootName, search.usages, depth);
  return {
    objectUri: location ? getPartAddress(location.part) : object.uri,
    member: member && rootName,
    kind,
    line: location?.line,
    ...formatSearch(search, depth > 1),
    ...hierarchy && formatHierarchy(hierarchy),
  };
}
