// Finds the usages of one member: by SAP's index where that is established, otherwise by a text search.
import { findDefaultMessageClass, findMessageOffsets, findNameOffsets } from "../../abap/name-search.ts";
import { findSimilarNames } from "../../abap/similarity.ts";
import { parseTableFields } from "../../abap/table-fields.ts";
import { Failure, isFailure } from "../../base/failure.ts";
import { usageMessages } from "../../messages/usage.ts";
import { getObjectLabel, type Part, type SapObject } from "../objects/object.ts";
import { searchIndex } from "./indexed-usages.ts";
import { createUnknownMemberError, findMemberOrStructure, type MemberLocation } from "./member-location.ts";
import type { IndexedSource, SourceReader } from "./source-reader.ts";
import type { UsageSearch } from "./source-usage.ts";
import { searchText, type TextQuery } from "./text-usages.ts";

export interface MemberUsages extends UsageSearch {
  name: string;
  kind: MemberLocation["kind"] | "field" | "message";
  location?: MemberLocation;
}

const MAX_CANDIDATES = 10;

/** `isDeclaration` excludes the matches that declare `name`. */
function createNameQuery(name: string, isDeclaration: (source: IndexedSource, offset: number) => boolean): TextQuery {
  return {
    name,
    findOffsets: (source) =>
      findNameOffsets(source.index.text, name, source.part.kind.language).filter((offset) =>
        !isDeclaration(source, offset)
      ),
  };
}

/** The usages of `member`, or else of `object`. */
export async function searchUsages(
  reader: SourceReader,
  object: SapObject,
  member: MemberLocation | undefined,
  maxObjects: number,
): Promise<UsageSearch> {
  const search = await searchIndex(reader, object, member, maxObjects).catch(async (error) => {
    if (!isFailure(error, "unsupported", "sap", "unreadable")) throw error;
    const query = createNameQuery(
      (member ?? object).name,
      ({ part, index }, offset) =>
        !member && part.object.uri === object.uri ||
        index.declarations.some(({ nameOffset, isRedefinition }) => nameOffset === offset && !isRedefinition),
    );
    const searchesMainPrograms = member !== undefined && member.owner !== object.name;
    const result = await searchText(reader, object, { ...query, searchesMainPrograms }, maxObjects);
    // Any other METHOD statement belongs to an unrelated method, or follows a REDEFINITION that is listed.
    const usages = result.usages.filter(({ isImplementation, routine, text = "" }) =>
      !isImplementation || routine?.name === `${member?.owner}~${member?.name}` || /REDEFINITION/i.test(text)
    );
    return { ...result, usages, description: `${result.description} (${error.message})` };
  });
  // The declaration and the declaring class's own METHOD statement are no usages.
  const usages = search.usages.filter(({ part, line, routine, isImplementation }) =>
    isImplementation ? routine?.className !== member?.owner : part.uri !== member?.part.uri || line !== member.line
  );
  return { ...search, usages };
}

async function searchMessage(reader: SourceReader, part: Part, member: string, maxObjects: number) {
  const { object } = part;
  const name = /^[AEISWX]?(\d{1,3})$/.exec(member)?.[1]?.padStart(3, "0") ?? member;
  const { messages = [] } = JSON.parse((await reader.readSource(part)).index.text);
  const numbers: string[] = messages.map(({ number }: { number: string }) => number);
  if (!numbers.includes(name)) throw createUnknownMemberError(object, name, numbers);
  const findOffsets: TextQuery["findOffsets"] = ({ index }, programSources) => {
    if (!index.text.includes(name)) return [];
    const isDefaultClass = programSources.some((each) => findDefaultMessageClass(each.index.text) === object.name);
    return findMessageOffsets(index.text, object.name, name, isDefaultClass);
  };
  return { name, ...await searchText(reader, object, { name, findOffsets, searchesMainPrograms: true }, maxObjects) };
}

async function searchField(reader: SourceReader, part: Part, member: string, maxObjects: number) {
  const { object } = part;
  const name = member.replace(`${object.name}-`, "");
  const { text } = (await reader.readSource(part)).index;
  const fieldNames = parseTableFields(text).map((field) => field.name);
  const createError = () =>
    createUnknownMemberError(object, name, fieldNames.length ? fieldNames : text.toUpperCase().match(/\w+/g) ?? []);
  if (!/^[\w/]+$/.test(name)) throw createError();
  const query = createNameQuery(name, (source) => source.part.uri === part.uri);
  const search = await searchText(reader, object, { ...query, searchesMainPrograms: true }, maxObjects);
  // The fields of an included structure are not in this source, and a CDS view's elements are not parsed.
  const mayBeOwnField = fieldNames.length
    ? fieldNames.some((each) => each === name || each.startsWith("."))
    : findNameOffsets(text, name, "ddl").length > 0;
  // An append structure or a view extension is among the users.
  const mayBeAppended = search.usages.some((usage) => usage.part.kind.language === "ddl");
  if (!mayBeOwnField && !mayBeAppended) throw createError();
  return { name, ...search };
}

/** The component of a type is selected through any variable of that type, so only its own name is searched. */
async function searchComponent(reader: SourceReader, structure: MemberLocation, component: string, maxObjects: number) {
  const { part, kind, owner } = structure;
  const name = `${structure.name}-${component}`;
  const { declarations } = (await reader.readSource(part)).index;
  const { statement, components = [] } = declarations.find((each) =>
    each.name === structure.name && each.owner === owner && each.kind === kind
  )!;
  const lastName = component.split("-").at(-1)!;
  const query = createNameQuery(
    kind === "type" ? lastName : name,
    (source, offset) => source.part.uri === part.uri && statement.start <= offset && offset < statement.end,
  );
  const search = await searchText(reader, part.object, { ...query, searchesMainPrograms: true }, maxObjects);
  // A component that comes from another type is known only by its usages.
  if (search.usages.length || components.includes(lastName)) return { name, ...search };
  const message = `Found no declaration or usage of ${name} in the active ${getObjectLabel(part.object)} and its users`;
  const names = components.map((each) => `${structure.name}-${each}`);
  throw new Failure("input", message, {
    next: usageMessages.pickMember,
    details: { candidates: [...findSimilarNames(names, name, MAX_CANDIDATES), structure.name] },
  });
}

/** `maxObjects` limits the referencing objects whose sources are read. */
export async function findMemberUsages(
  reader: SourceReader,
  part: Part,
  member: string,
  maxObjects: number,
): Promise<MemberUsages> {
  const requestedName = member.trim().toUpperCase();
  if (part.object.type.hasMessages) {
    return { kind: "message", ...await searchMessage(reader, part, requestedName, maxObjects) };
  }
  if (part.kind.language === "ddl") {
    return { kind: "field", ...await searchField(reader, part, requestedName, maxObjects) };
  }
  const location = await findMemberOrStructure(reader, part, member);
  if (location.component) {
    return { kind: "field", ...await searchComponent(reader, location, location.component, maxObjects) };
  }
  const { name, kind } = location;
  return { name, kind, location, ...await searchUsages(reader, location.part.object, location, maxObjects) };
}
