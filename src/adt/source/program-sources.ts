// The sources that form one program: a class's includes, a group's members, a program's includes.
import { parseIncludeNames } from "../../abap/include-statements.ts";
import { parseGroupName } from "../../abap/include-names.ts";
import type { AdtClient } from "../client.ts";
import { listMembers } from "../objects/members.ts";
import { getPart, getParts, type Part, type SapObject, toSapObject } from "../objects/object.ts";
import { groupInclude } from "../objects/types/functions.ts";
import { include } from "../objects/types/programs.ts";
import { readContent, type Version } from "./content.ts";
import { ignoreFailureKinds } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";

export interface ProgramSource {
  part: Part;
  text: string;
}

export interface ReadOptions {
  version: Version;
  maxChars?: number;
  /** Selects among the object's own parts and members. */
  isRelevant?: (part: Part) => boolean;
  /** Is used in place of the stored text of its part. */
  replacement?: ProgramSource;
  /** Replaces the request for the list of members. */
  members?: Promise<SapObject[]>;
  /** Replaces the request for each text. */
  readText?: (part: Part) => Promise<string>;
}

export const canHaveIncludes = ({ type }: SapObject): boolean => type.expandsIncludes ?? false;

/** The function group that `name` is an include of, if that is `object` or its group. */
function getOwningGroup(object: SapObject, name: string): SapObject | undefined {
  const group = object.type.hasMembers ? object : object.group;
  return group?.name === parseGroupName(name) ? group : undefined;
}

/** The suffixes of the includes that SAP generates for a group's function modules. */
const GENERATED_SUFFIX = /[UV$](?:XX|\d\d)$/;

export const listIncludeNames = ({ part: { object }, text }: ProgramSource): string[] =>
  canHaveIncludes(object)
    ? parseIncludeNames(text).filter((name) => !(getOwningGroup(object, name) && GENERATED_SUFFIX.test(name)))
    : [];

function toIncludeObject(object: SapObject, name: string): SapObject {
  const group = getOwningGroup(object, name);
  return toSapObject(group ? groupInclude : include, name, group);
}

/** `undefined` for an invalid `name`, which an INCLUDE statement can have. */
export function tryParseInclude(object: SapObject, name: string): SapObject | undefined {
  try {
    return toIncludeObject(object, name);
  } catch (error) {
    return ignoreFailureKinds("input")(error);
  }
}

/** The object's own sources come first. `unreadNames` are the includes that are missing or exceed `maxChars`. */
export async function readProgramSources(
  adt: AdtClient,
  object: SapObject,
  { version, maxChars = Infinity, isRelevant = () => true, replacement, readText, members: pendingMembers }:
    ReadOptions,
): Promise<{ sources: ProgramSource[]; unreadNames: string[] }> {
  const readSource = async (part: Part): Promise<ProgramSource> =>
    part.uri === replacement?.part.uri
      ? replacement
      : { part, text: readText ? await readText(part) : (await readContent(adt, part, version)).text };
  const [sources, members] = await Promise.all([
    awaitAllResults(getParts(object).filter((part) => part.kind.language && isRelevant(part)).map(readSource)),
    pendingMembers ?? listMembers(adt, object),
  ]);
  const membersByName = new Map(members.filter((each) => isRelevant(getPart(each))).map((each) => [each.name, each]));
  // Asynchronous, because `toSapObject` throws if an INCLUDE statement has an invalid name.
  const readInclude = async (name: string) =>
    await readSource(getPart(membersByName.get(name) ?? toIncludeObject(object, name)));
  const visitedNames = new Set([object.name, ...members.map(({ name }) => name)]);
  const listNewIncludes = (source: ProgramSource) =>
    listIncludeNames(source).filter((name) => !visitedNames.has(name) && visitedNames.add(name));

  const pendingNames = [...membersByName.keys(), ...sources.flatMap(listNewIncludes)];
  const unreadNames: string[] = [];
  let remainingChars = maxChars - sources.reduce((sum, { text }) => sum + text.length, 0);
  while (pendingNames.length && remainingChars > 0) {
    // With a size limit, reading far ahead would waste requests.
    const batch = pendingNames.splice(0, maxChars === Infinity ? Infinity : adt.logon.settings.concurrency);
    const results = await awaitAllResults(
      batch.map((name) => readInclude(name).catch(ignoreFailureKinds("notFound", "input"))),
    );
    for (const [index, source] of results.entries()) {
      if (source && (remainingChars -= source.text.length) >= 0) {
        sources.push(source);
        pendingNames.push(...listNewIncludes(source));
      } else unreadNames.push(batch[index]!);
    }
  }
  return { sources, unreadNames: [...unreadNames, ...pendingNames] };
}
