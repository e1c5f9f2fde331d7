// The schema of a type's mapping to abapGit's files.
import type { ValueReader, XmlValues } from "./asxml.ts";

/** An object in the form in which the tools read and write it. */
export interface ObjectContent {
  /** An id or alias of the type table. */
  typeName: string;
  name: string;
  description: string;
  /** By part name: source code, or a JSON definition. */
  texts: Record<string, string>;
  /** Root attributes that the creation sets, by their qualified name. */
  attributes?: Record<string, string>;
  /** Further inputs of the creation, such as the base of an extension. */
  properties?: Record<string, string>;
  members?: ObjectContent[];
}

/** A file is identified by its suffix: `testclasses.abap` in `zcl_a.clas.testclasses.abap`. */
export interface FileInput {
  name: string;
  /** The values of the file with the suffix `xml`. */
  values: ValueReader;
  findFile(suffix: string): string | undefined;
  requireFile(suffix: string): string;
  /** The values of a further XML file. */
  findValues(suffix: string): ValueReader | undefined;
  reportOmission(label: string): void;
}

export interface FileOutput {
  /** SAP's one-character key of the language of the texts. */
  language: string;
  /** The directory types of the objects with a name that `listReferencedTypes` has returned. */
  listDirectoryTypes(name: string): string[];
  /** The names of the exported appends of a table or structure. */
  listAppends(name: string): string[];
  addFile(suffix: string, content: string | XmlValues): void;
  reportOmission(label: string): void;
}

export interface FileMapping {
  /** Returns the values of the file with the suffix `xml`. */
  serialize(content: ObjectContent, output: FileOutput): XmlValues;
  /** An element or file that it does not read is reported as not carried. */
  parse(input: FileInput): ObjectContent;
  /** The data types whose kind the files must state. */
  listReferencedTypes?(content: ObjectContent): string[];
  /** The objects without which SAP refuses this one, and which an import cannot create. */
  listPrerequisites?(content: ObjectContent): { directoryType: string; name: string }[];
}

const ESCAPED_CHARACTERS = /[%#.=?<>]/g;

/** `/DMO/A` becomes `#dmo#a`. */
export const encodeFileName = (name: string): string =>
  name.replace(ESCAPED_CHARACTERS, (character) => `%${character.charCodeAt(0).toString(16)}`).replaceAll("/", "#")
    .toLowerCase();

export const decodeFileName = (fileName: string): string =>
  fileName.replace(/[#()]/g, "/").replace(/%([0-9a-f]{2})/gi, (_, code) => String.fromCharCode(parseInt(code, 16)))
    .toUpperCase();

/** An ABAP file ends with a line break that is not part of the source. */
export const toAbapFile = (source: string): string => `${source}\n`;
export const fromAbapFile = (text: string): string => text.replace(/\n$/, "");
