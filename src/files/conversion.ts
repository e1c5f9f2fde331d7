// Converts between an object's content and its files, by the mapping in its type's row.
import { normalizeSource } from "../abap/text.ts";
import { findTypesByDirectoryType, resolveCreatableType } from "../adt/objects/object-types.ts";
import { getPart, type SapObject, toSapObject } from "../adt/objects/object.ts";
import { formatObjectXml, parseAsxml, rejectContent, type ValueReader } from "../adt/objects/types/files/asxml.ts";
import type { FileMapping, FileOutput, ObjectContent } from "../adt/objects/types/files/mapping.ts";
import { getFileName, type LocalObject, type ObjectKey } from "./local-objects.ts";
import { runWithFileName } from "./repository.ts";
import type { Workspace } from "./workspace.ts";

/** By suffix. */
export type FileTexts = Map<string, string>;
export type SerializationContext = Pick<FileOutput, "language" | "listDirectoryTypes" | "listAppends">;

export const MAIN_XML_SUFFIX = "xml";

export const findFileMapping = (directoryType: string): FileMapping | undefined =>
  findTypesByDirectoryType(directoryType).find(({ files }) => files)?.files;

export function serializeContent(directoryType: string, content: ObjectContent, context: SerializationContext) {
  const files: FileTexts = new Map();
  const omissions = new Set<string>();
  const values = findFileMapping(directoryType)!.serialize(content, {
    ...context,
    addFile: (suffix, file) => files.set(suffix, typeof file === "string" ? file : formatObjectXml(file)),
    reportOmission: (label) => omissions.add(label),
  });
  files.set(MAIN_XML_SUFFIX, formatObjectXml(values, `LCL_OBJECT_${directoryType}`));
  return { files, omissions: [...omissions] };
}

const isValuesFile = (suffix: string) => suffix.endsWith("xml") && !suffix.startsWith("source.");

/** `getPath` names a file in an error. */
async function parseFiles(key: ObjectKey, files: FileTexts, getPath: (suffix: string) => string) {
  const readers = new Map<string, ValueReader>();
  for (const [suffix, text] of files) {
    if (isValuesFile(suffix)) readers.set(suffix, await runWithFileName(getPath(suffix), () => parseAsxml(text)));
  }
  const omissions: string[] = [];
  const usedSuffixes = new Set<string>();
  function useFile<T>(source: Map<string, T>, suffix: string): T | undefined {
    usedSuffixes.add(suffix);
    return source.get(suffix);
  }
  const rejectMissingFile = (suffix: string) => rejectContent(`the file ${getFileName(key, suffix)} is missing`);
  const [firstSuffix = MAIN_XML_SUFFIX] = files.has(MAIN_XML_SUFFIX) ? [] : files.keys();
  const content = await runWithFileName(getPath(firstSuffix), () => {
    const content = findFileMapping(key.directoryType)!.parse({
      name: key.name,
      values: useFile(readers, MAIN_XML_SUFFIX) ?? rejectMissingFile(MAIN_XML_SUFFIX),
      findFile: (suffix) => useFile(files, suffix),
      requireFile: (suffix) => useFile(files, suffix) ?? rejectMissingFile(suffix),
      findValues: (suffix) => useFile(readers, suffix),
      reportOmission: (label) => omissions.push(label),
    });
    for (const { object, content: { texts } } of listContentObjects(content)) {
      for (const partName of Object.keys(texts)) {
        if (partName in object.type.parts) getPart(object, partName).kind.codec?.validate(texts[partName]!);
        else {
          omissions.push(`${partName} of ${object.type.label}`);
          delete texts[partName];
        }
      }
    }
    return Promise.resolve(content);
  });
  for (const suffix of files.keys()) {
    omissions.push(...usedSuffixes.has(suffix) ? readers.get(suffix)?.listUnread() ?? [] : [`file *.${suffix}`]);
  }
  return { content, omissions };
}

export const readLocalFiles = (workspace: Workspace, { paths }: LocalObject): FileTexts =>
  new Map([...paths].map(([suffix, path]) => [suffix, workspace.readText(path)]));

export const parseLocalFiles = (workspace: Workspace, object: LocalObject, files: FileTexts) =>
  parseFiles(object, files, (suffix) => workspace.getRelativePath(object.paths.get(suffix) ?? object.directory));

/** What the files of `content` would be imported as. Only this form is comparable with the content of local files. */
export async function normalizeContent(directoryType: string, content: ObjectContent) {
  const key = { directoryType, name: content.name };
  const { files, omissions } = serializeContent(directoryType, content, {
    language: "E",
    listDirectoryTypes: () => [],
    listAppends: () => [],
  });
  const texts = new Map([...files].map(([suffix, text]) => [suffix, normalizeSource(text)]));
  const parsed = await parseFiles(key, texts, () => `the definition of ${content.name} in SAP`);
  return { content: parsed.content, omissions };
}

export interface ContentObject {
  object: SapObject;
  content: ObjectContent;
}

/** The object itself, then its members. */
export function listContentObjects(content: ObjectContent, group?: SapObject): ContentObject[] {
  const type = resolveCreatableType(content.typeName, group !== undefined, content.texts.main);
  const object = toSapObject(type, content.name, group);
  return [{ object, content }, ...content.members?.flatMap((member) => listContentObjects(member, object)) ?? []];
}

/** By part URI. */
export function getPartTexts(content: ObjectContent | undefined): Map<string, string> {
  return new Map(
    (content ? listContentObjects(content) : []).flatMap(({ object, content: { texts } }) =>
      Object.entries(texts).map(([partName, text]): [string, string] => [getPart(object, partName).uri, text])
    ),
  );
}
