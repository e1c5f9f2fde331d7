import { createOutline } from "../../abap/outline.ts";
import type { ClassOutline, LineRange } from "../../abap/outline-types.ts";
import { readContent } from "../../adt/source/content.ts";
import { listMembers } from "../../adt/objects/members.ts";
import { readMetadataWithDrafts } from "../../adt/source/drafts.ts";
import { readProgramSources } from "../../adt/source/program-sources.ts";
import { hasOtherSources } from "../../adt/source/routine-location.ts";
import { deduplicateObjects, getPart, getPartAddress, type Part } from "../../adt/objects/object.ts";
import { runWithResolvedPart } from "../../adt/objects/resolve.ts";
import { omitIfEmpty } from "../../base/collections.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { objectUri } from "../parameters.ts";
import { defineTool, type Env } from "../tool.ts";

/** Includes beyond this total size are named without an outline. */
const MAX_OUTLINED_CHARS = 2_000_000;

const formatLineRange = (lines?: LineRange) => lines?.join("-");

function formatClassMembers({ superclass, interfaces, methods, attributes }: ClassOutline) {
  return {
    superclass,
    interfaces: omitIfEmpty(interfaces),
    methods: methods.map((method) => ({
      name: method.name,
      visibility: method.visibility,
      static: method.static,
      definition: formatLineRange(method.definition),
      lines: formatLineRange(method.implementation),
    })),
    attributes: omitIfEmpty(attributes)?.map((attribute) => ({
      name: attribute.name,
      visibility: attribute.visibility,
      static: attribute.static,
      constant: attribute.constant,
      line: attribute.line,
    })),
  };
}

/** `source` is the text that a read returns, so that the line numbers match it. */
function formatComponents(source: string, objectName?: string) {
  const { classes, routines } = createOutline(source);
  const globalClass = classes.find(({ name }) => name === objectName);
  return {
    ...globalClass && formatClassMembers(globalClass),
    localClasses: omitIfEmpty(classes.filter((each) => each !== globalClass))
      ?.map((each) => ({ name: each.name, kind: each.kind, ...formatClassMembers(each) })),
    routines: omitIfEmpty(routines)?.map(({ name, kind, lines }) => ({ name, kind, lines: formatLineRange(lines) })),
  };
}

/** A function module is not repeated as the routine of its own source. */
function formatIncludeComponents(source: string) {
  const { localClasses, routines = [] } = formatComponents(source);
  return { localClasses, routines: omitIfEmpty(routines.filter(({ kind }) => kind !== "function")) };
}

async function readStructure(env: Env, part: Part) {
  const { object } = part;
  const pendingMetadata = readMetadataWithDrafts(env.adt, object);
  const pendingMembers = listMembers(env.adt, object);
  const pendingSource = part.kind.language === "abap"
    ? readContent(env.adt, part, "inactive")
    : Promise.resolve(undefined);
  const readText = async (each: Part) =>
    (each.uri === part.uri ? await pendingSource : await readContent(env.adt, each, "inactive"))!.text;
  const pendingProgram = hasOtherSources(part)
    ? readProgramSources(env.adt, object, {
      version: "inactive",
      maxChars: MAX_OUTLINED_CHARS,
      readText,
      members: pendingMembers,
    })
    : Promise.resolve(undefined);
  await awaitAllResults<unknown>([pendingMetadata, pendingMembers, pendingSource, pendingProgram]);
  const [metadata, members, source, program] = await Promise.all([
    pendingMetadata,
    pendingMembers,
    pendingSource,
    pendingProgram,
  ]);
  const otherSources = program?.sources.filter((each) => each.part.uri !== part.uri) ?? [];
  const texts = new Map(otherSources.map((each) => [each.part.uri, each.text]));
  const otherObjects = deduplicateObjects([...members, ...otherSources.map((each) => each.part.object)])
    .filter(({ uri }) => uri !== object.uri);
  const includes = metadata.parts.filter(({ name }) => object.type.parts[name]).map(({ name, hasDraft }) => ({
    name,
    sourceUri: getPart(object, name).uri,
    inactive: hasDraft || undefined,
  }));
  return {
    objectUri: getPartAddress(part),
    name: metadata.name || undefined,
    type: metadata.type || undefined,
    description: metadata.description || undefined,
    package: metadata.package || undefined,
    responsible: metadata.responsible || undefined,
    masterLanguage: metadata.masterLanguage || undefined,
    changedBy: metadata.changedBy || undefined,
    changedAt: metadata.changedAt || undefined,
    functionGroup: metadata.group?.name,
    version: metadata.hasDraft ? "inactive" : "active",
    includes: omitIfEmpty([
      ...includes,
      ...otherObjects.map((other) => ({ name: other.name, type: other.type.id, sourceUri: getPart(other).uri })),
    ].map((include) => ({ ...include, ...formatIncludeComponents(texts.get(include.sourceUri) ?? "") }))),
    notOutlined: omitIfEmpty(program?.unreadNames ?? []),
    ...source && formatComponents(source.text, object.name),
    note: object.type.collection
      ? metadata.unchangeable?.message
      : object.type.definitions?.main
      ? "This is only the metadata. adt_read_source shows the definition."
      : "This server knows only the metadata of this type. Use SAP GUI or Eclipse for more.",
  };
}

export const objectStructureTool = defineTool({
  name: "adt_get_object_structure",
  toolset: "core",
  effect: "read",
  description:
    "An object's metadata, includes (each sourceUri works as objectUri), and methods and attributes with their lines.",
  input: { objectUri },
  run: (args, env) => runWithResolvedPart(env.adt, args.objectUri, (part) => readStructure(env, part)),
});
