// Builders for Dictionary object specifications, for the seed and for tests.
import { addPrefix, declareNamespaces, renderTextElements, renderXml } from "../xml.ts";
import type { ObjectSpec } from "./add-object.ts";

/** `type` is like "CHAR 10" or "DEC 15 2". */
export function createDomainSpec(
  name: string,
  description: string,
  type: string,
  values: Record<string, string> = {},
): ObjectSpec {
  const [datatype, length, decimals] = type.split(" ");
  const fixedValues = Object.entries(values).map(([low, text], index) =>
    renderXml("doma:fixValue", {}, renderTextElements(addPrefix("doma", { position: index + 1, low, high: "", text })))
  );
  const content = renderXml(
    "doma:content",
    {},
    renderXml("doma:typeInformation", {}, renderTextElements(addPrefix("doma", { datatype, length, decimals }))),
    renderXml("doma:outputInformation", {}, renderTextElements({ "doma:length": length })),
    renderXml("doma:valueInformation", {}, renderXml("doma:fixValues", {}, fixedValues)),
  );
  return { type: "DOMA", name, description, source: renderXml("doma:domain", declareNamespaces("doma"), content) };
}

export function createDataElementSpec(
  name: string,
  description: string,
  domainName: string,
  shortLabel = description,
): ObjectSpec {
  const labels = Object.entries({ short: 10, medium: 20, long: 40, heading: 55 }).flatMap(([label, length]) => [
    [`${label}FieldLabel`, (description.length > length ? shortLabel : description).slice(0, length)],
    [`${label}FieldLength`, length],
  ]);
  const fields = addPrefix("dtel", { typeKind: "domain", typeName: domainName, ...Object.fromEntries(labels) });
  const source = renderXml(
    "wbobj:wbobj",
    declareNamespaces("wbobj", "dtel"),
    renderXml("dtel:dataElement", {}, renderTextElements(fields)),
  );
  return { type: "DTEL", name, description, source };
}

export function createTableTypeSpec(name: string, description: string, rowType: string): ObjectSpec {
  const row = renderXml(
    "ttyp:rowType",
    {},
    renderTextElements({ "ttyp:typeKind": "dictionaryType", "ttyp:typeName": rowType }),
  );
  return { type: "TTYP", name, description, source: renderXml("ttyp:tableType", declareNamespaces("ttyp"), row) };
}

export function createMessageClassSpec(name: string, description: string, texts: Record<string, string>): ObjectSpec {
  const messages = Object.entries(texts).map(([msgno, msgtext]) =>
    renderXml("mc:messages", addPrefix("mc", { msgno, msgtext, selfexplainatory: true }))
  );
  return { type: "MSAG", name, description, source: renderXml("mc:messageClass", declareNamespaces("mc"), messages) };
}

/** `fields` is the text between the braces. */
export function createTableSpec(name: string, description: string, fields: string): ObjectSpec {
  const source = `@EndUserText.label : '${description.replaceAll("'", "''")}'
@AbapCatalog.enhancement.category : #NOT_EXTENSIBLE
@AbapCatalog.tableCategory : #TRANSPARENT
@AbapCatalog.deliveryClass : #A
@AbapCatalog.dataMaintenance : #RESTRICTED
define table ${name} { ${fields} }`;
  return { type: "TABL", name, description, source };
}

export function createStructureSpec(name: string, description: string, fields: string): ObjectSpec {
  const source = `@EndUserText.label : '${description.replaceAll("'", "''")}'
@AbapCatalog.enhancement.category : #NOT_EXTENSIBLE
define structure ${name} { ${fields} }`;
  return { type: "STRU", name, description, source };
}
