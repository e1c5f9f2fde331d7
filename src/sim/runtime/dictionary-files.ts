// Dictionary types as the abapGit files that the transpiler reads.
import { type Attributes, type Markup, renderTextElements, renderXml } from "../xml.ts";
import type { Column } from "../sql/table.ts";
import type { ProgramFile } from "./protocol.ts";

export type ElementaryType = Pick<Column, "type" | "length" | "decimals">;

const DATA_TYPES: Record<string, string> = {
  C: "CHAR",
  N: "NUMC",
  D: "DATS",
  T: "TIMS",
  P: "DEC",
  I: "INT4",
  b: "INT1",
  s: "INT2",
  8: "INT8",
  F: "FLTP",
  X: "RAW",
  g: "STRG",
  y: "RSTR",
  a: "D16N",
  e: "D34N",
  p: "UTCL",
};

export const getFileName = (name: string, extension: string): string =>
  `${name.toLowerCase().replaceAll("/", "#")}.${extension}`;

export function createXmlFile(name: string, type: string, ...content: Markup[]): ProgramFile {
  const text = renderXml("abapGit", {}, renderXml("asx:abap", {}, renderXml("asx:values", {}, content)));
  return { name: getFileName(name, `${type}.xml`), text };
}

export const renderRecord = (name: string, fields: Attributes): string =>
  renderXml(name, {}, renderTextElements(fields));

export function getTypeFields({ type, length, decimals }: ElementaryType): Attributes {
  return { DATATYPE: DATA_TYPES[type], LENG: length, INTLEN: length, DECIMALS: decimals };
}

export function createDataElementFile(name: string, type: ElementaryType): ProgramFile {
  return createXmlFile(name, "dtel", renderRecord("DD04V", { ROLLNAME: name, ...getTypeFields(type) }));
}

export function createTableFile(name: string, columns: Column[]): ProgramFile {
  const fields = columns.map((column) =>
    renderRecord("DD03P", { FIELDNAME: column.name, KEYFLAG: column.key ? "X" : "", ...getTypeFields(column) })
  );
  const header = renderRecord("DD02V", {
    TABNAME: name,
    TABCLASS: columns.some(({ key }) => key) ? "TRANSP" : "INTTAB",
  });
  return createXmlFile(name, "tabl", header, renderXml("DD03P_TABLE", {}, fields));
}
