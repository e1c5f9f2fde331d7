// From an object and the name of a member to the position of the member's original declaration.
import type { MemberDeclaration } from "../../abap/member-declarations.ts";
import { findSimilarNames } from "../../abap/similarity.ts";
import { uniqueBy } from "../../base/collections.ts";
import { Failure, ignoreFailureKinds, isFailure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { usageMessages } from "../../messages/usage.ts";
import type { AdtClient } from "../client.ts";
import { addMainProgramContext } from "../objects/main-program.ts";
import { getObjectLabel, getPart, type ObjectType, type Part, type SapObject, toSapObject } from "../objects/object.ts";
import { abapClass, abapInterface } from "../objects/types/programs.ts";
import { type IndexedSource, SourceReader } from "./source-reader.ts";

export interface MemberLocation {
  /** Holds the declaration. For an inherited member, it belongs to the superclass or the interface. */
  part: Part;
  name: string;
  kind: MemberDeclaration["kind"];
  owner?: string;
  /** The requested name is an alias for this member, possibly with the same name. */
  isViaAlias?: boolean;
  /** 1-based. */
  line: number;
  /** 0-based. */
  column: number;
  /** The text of `part`. */
  source: string;
}

interface Candidate {
  source: IndexedSource;
  declaration: MemberDeclaration;
  isViaAlias?: boolean;
}

const MAX_CANDIDATES = 10;
/** Ends the resolution of a cyclic hierarchy. */
const MAX_HIERARCHY_DEPTH = 20;
const STRUCTURE_KINDS: MemberLocation["kind"][] = ["attribute", "constant", "type", "variable"];
const MEMBER_NAME = /^(?:(FORM) |METHOD )?(?:([\w/]+)[=-]>)?((?:[\w/]+~)?[\w/]+(?:-\w+)*)(?: ?\( ?\))?$/;

const listCandidates = (sources: IndexedSource[]): Candidate[] =>
  sources.flatMap((source) => source.index.declarations.map((declaration) => ({ source, declaration })));

const isType = ({ declaration: { kind } }: Candidate) => kind === "class" || kind === "interface";

const listOwnMembers = ({ source, declaration }: Candidate) =>
  listCandidates([source]).filter((member) => member.declaration.owner === declaration.name);

/** A name that `member` accepts, and that is unambiguous within `object`. */
function getLabel(
  { source: { part, index }, declaration: { name, owner, kind } }: Candidate,
  object: SapObject,
): string {
  if (!owner) return kind === "form" ? `FORM ${name}` : name;
  if (owner !== part.object.name) return `${owner}=>${name}`;
  const isInterface = index.declarations.some((each) => each.name === owner && each.kind === "interface");
  return owner !== object.name && isInterface ? `${owner}~${name}` : name;
}

/** Resolves member names among `sources` and the global classes and interfaces that they inherit from. */
class MemberResolver {
  /** Every member that was compared, as candidates for a wrong name. */
  readonly visited: Candidate[] = [];

  constructor(readonly reader: SourceReader, readonly sources: IndexedSource[]) {}

  async findType(name: string, globalType: ObjectType): Promise<Candidate | undefined> {
    const findIn = (sources: IndexedSource[]) =>
      listCandidates(sources).find((each) => isType(each) && each.declaration.name === name);
    const localType = findIn(this.sources);
    if (localType) return localType;
    const source = await this.reader.readSource(getPart(toSapObject(globalType, name))).catch(
      ignoreFailureKinds("notFound"),
    );
    return source && findIn([source]);
  }

  /** Follows aliases and redefinitions. Several interfaces of `type` can have a member `name`. */
  async findMembers(type: Candidate | undefined, name: string, depth = 0): Promise<Candidate[]> {
    if (!type || depth > MAX_HIERARCHY_DEPTH) return [];
    const findInType = async (typeName: string, globalType: ObjectType, memberName = name) =>
      this.findMembers(await this.findType(typeName, globalType), memberName, depth + 1);
    const [memberName = "", interfaceName] = name.split("~").reverse();
    if (interfaceName) return findInType(interfaceName, abapInterface, memberName);
    const members = listOwnMembers(type).filter(({ declaration }) => !declaration.isRedefinition);
    this.visited.push(...members);
    const member = members.find(({ declaration }) => declaration.name === name);
    const aliasTarget = member?.declaration.aliasTarget;
    if (aliasTarget) {
      return (await this.findMembers(type, aliasTarget, depth + 1)).map((each) => ({ ...each, isViaAlias: true }));
    }
    if (member) return [member];
    const { superclass, interfaces } = type.declaration;
    const [inherited = [], ...implemented] = await awaitAllResults([
      superclass ? findInType(superclass, abapClass) : Promise.resolve([]),
      ...interfaces.map((each) => findInType(each, abapInterface)),
    ]);
    return inherited.length ? inherited : implemented.flat();
  }

  /** The members `name` of the type `typeName`; without one, of any type or of the program itself. */
  async findMatches(typeName: string | undefined, name: string): Promise<Candidate[]> {
    const candidates = listCandidates(this.sources).filter(({ declaration }) => !declaration.owner);
    const types = candidates.filter((each) =>
      isType(each) && (typeName ?? each.declaration.name) === each.declaration.name
    );
    const topLevel = typeName ? [] : candidates;
    this.visited.push(...topLevel);
    const members = await awaitAllResults(types.map((type) => this.findMembers(type, name)));
    return uniqueBy(
      [...topLevel.filter(({ declaration }) => declaration.name === name), ...members.flat()],
      ({ declaration }) => declaration,
    );
  }
}

export function createUnknownMemberError(object: SapObject, member: string, names: string[]): Failure {
  return new Failure("input", `The active ${getObjectLabel(object)} has no member ${member.slice(0, 130)}`, {
    next: usageMessages.pickMember,
    details: { candidates: findSimilarNames([...new Set(names)], member, MAX_CANDIDATES) },
  });
}

/** Like `locateMember`, with the sources that `reader` has read. */
export async function findMemberLocation(reader: SourceReader, part: Part, member: string): Promise<MemberLocation> {
  const { object } = part;
  if (part.kind.language !== "abap") {
    throw new Failure("unsupported", `The ${getObjectLabel(object)} has no ABAP source that could declare a member`, {
      next: usageMessages.omitMember,
    });
  }
  const requestedName = member.trim().toUpperCase().replace(/\s+/g, " ");
  const [, formKeyword, qualifier, name = ""] = MEMBER_NAME.exec(requestedName) ?? [];
  const source = await reader.readSource(part);
  const isGlobalType = listCandidates([source]).some((each) => isType(each) && each.declaration.name === object.name);
  const visited: Candidate[] = [];
  const findMatches = async (sources: IndexedSource[], typeName = qualifier) => {
    const resolver = new MemberResolver(reader, sources);
    const matches = await resolver.findMatches(typeName, name);
    visited.push(...resolver.visited);
    return matches.filter(({ declaration }) => !formKeyword || declaration.kind === "form");
  };
  const readProgram = async () => reader.readAllSources((await reader.listMainObjects(object))[0] ?? object);

  // A member of the global class takes precedence, and needs no further source.
  let matches = isGlobalType ? await findMatches([source], qualifier ?? object.name) : [];
  if (matches.length === 0) matches = await findMatches(await readProgram());
  const matchesInPart = matches.filter((match) => match.source === source && part.name !== "main");
  const [match, ...others] = matchesInPart.length ? matchesInPart : matches;
  if (!match) throw createUnknownMemberError(object, requestedName, visited.map((each) => getLabel(each, object)));
  if (others.length) {
    const candidates = matches.map((each) => getLabel(each, object));
    throw new Failure("input", `${matches.length} members of the ${getObjectLabel(object)} are named ${name}`, {
      next: usageMessages.pickMember,
      details: { isAmbiguous: true, candidates: candidates.slice(0, MAX_CANDIDATES) },
    });
  }
  const { index } = match.source;
  const { kind, owner, nameOffset } = match.declaration;
  return {
    part: match.source.part,
    name: match.declaration.name,
    kind,
    owner,
    isViaAlias: match.isViaAlias,
    ...index.getPosition(nameOffset),
    source: index.text,
  };
}

/** Also accepts `structure-component`: the location is that of the structure, and `component` is not verified. */
export async function findMemberOrStructure(
  reader: SourceReader,
  part: Part,
  member: string,
): Promise<MemberLocation & { component?: string }> {
  try {
    return await findMemberLocation(reader, part, member);
  } catch (error) {
    const [, structure, component] = /^(.+?)-(\w+(?:-\w+)*)$/.exec(member.trim().toUpperCase()) ?? [];
    if (!structure || !isFailure(error, "input")) throw error;
    const location = await findMemberLocation(reader, part, structure);
    if (!STRUCTURE_KINDS.includes(location.kind)) throw error;
    return { ...location, component };
  }
}

/** `member` is `name`, `interface~name`, `local_class=>name` or `FORM name`. Reads active versions. */
export function locateMember(adt: AdtClient, part: Part, member: string): Promise<MemberLocation> {
  return findMemberLocation(new SourceReader(adt), part, member);
}

/** The URI of the range that holds `name`. `sourceUri` may carry the context of an include. */
export function getMemberUri(
  { part, name, line, column }: Pick<MemberLocation, "part" | "name" | "line" | "column">,
  sourceUri = part.uri,
): string {
  return `${sourceUri}#start=${line},${column};end=${line},${column + name.length}`;
}

/** Like `getMemberUri`, with the main program that SAP needs to analyze an include. */
export async function readPositionUri(
  reader: SourceReader,
  location: Parameters<typeof getMemberUri>[0],
): Promise<string> {
  const { object, uri } = location.part;
  const [mainProgram = object] = object.group ? [] : await reader.listMainObjects(object);
  return getMemberUri(location, mainProgram === object ? uri : addMainProgramContext(uri, mainProgram));
}
