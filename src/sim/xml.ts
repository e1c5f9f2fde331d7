import { XMLParser, XMLValidator } from "fast-xml-parser";
import { createInvalidDataError } from "./sap-error.ts";
import { kinds } from "./state/kinds.ts";

const SAP = "http://www.sap.com/";

const namespaces: Record<string, string> = {
  abapgitrepo: `${SAP}adt/abapgit/repositories`,
  abapgitstaging: `${SAP}adt/abapgit/staging`,
  abapoo: `${SAP}adt/oo`,
  abapsource: `${SAP}adt/abapsource`,
  adtcomp: `${SAP}adt/compatibility`,
  adtcore: `${SAP}adt/core`,
  app: "http://www.w3.org/2007/app",
  asx: `${SAP}abapxml`,
  atc: `${SAP}adt/atc`,
  atcfinding: `${SAP}adt/atc/finding`,
  atcinfo: `${SAP}adt/atc/info`,
  atcobject: `${SAP}adt/atc/object`,
  atcworklist: `${SAP}adt/atc/worklist`,
  atom: "http://www.w3.org/2005/Atom",
  aunit: `${SAP}adt/aunit`,
  blue: `${SAP}wbobj/blue`,
  chkl: `${SAP}abapxml/checklist`,
  chkrun: `${SAP}adt/checkrun`,
  class: `${SAP}adt/oo/classes`,
  configuration: `${SAP}adt/configuration`,
  configurations: `${SAP}adt/configurations`,
  cov: `${SAP}adt/cov`,
  dataPreview: `${SAP}adt/dataPreview`,
  dbg: `${SAP}adt/debugger`,
  dcl: `${SAP}adt/acm/dclsources`,
  ddl: `${SAP}adt/ddic/ddlsources`,
  ddlx: `${SAP}adt/ddic/ddlxsources`,
  del: `${SAP}adt/deletion`,
  doma: `${SAP}dictionary/domain`,
  dtel: `${SAP}adt/dictionary/dataelements`,
  dump: `${SAP}adt/categories/dump`,
  enhcore: `${SAP}abapsource/enhancementscore`,
  exc: `${SAP}abapxml/types/communicationframework`,
  finclude: `${SAP}adt/functions/fincludes`,
  fmodule: `${SAP}adt/functions/fmodules`,
  generic: `${SAP}adt/refactoring/genericrefactoring`,
  group: `${SAP}adt/functions/groups`,
  http: `${SAP}adt/http`,
  include: `${SAP}adt/programs/includes`,
  intf: `${SAP}adt/oo/interfaces`,
  ioc: `${SAP}abapxml/inactiveCtsObjects`,
  mc: `${SAP}adt/MessageClass`,
  pak: `${SAP}adt/packages`,
  program: `${SAP}adt/programs/programs`,
  changepackage: `${SAP}adt/refactoring/changepackagerefactoring`,
  rename: `${SAP}adt/refactoring/renamerefactoring`,
  srvb: `${SAP}adt/ddic/ServiceBindings`,
  srvd: `${SAP}adt/ddic/srvdsources`,
  tm: `${SAP}cts/adt/tm`,
  trc: `${SAP}adt/runtime/traces/abaptraces`,
  ts: `${SAP}dictionary/table/settings`,
  ttyp: `${SAP}dictionary/tabletype`,
  usageReferences: `${SAP}adt/ris/usageReferences`,
  wbobj: `${SAP}wbobj/dictionary/dtel`,
  xsi: "http://www.w3.org/2001/XMLSchema-instance",
  xml: "http://www.w3.org/XML/1998/namespace",
  ...Object.fromEntries(kinds.flatMap(({ root, namespace }) => namespace ? [[root.split(":")[0], namespace]] : [])),
};
const prefixes = new Map(Object.entries(namespaces).map(([prefix, uri]) => [uri, prefix]));

export type Attributes = Record<string, string | number | boolean | undefined>;
/** Serialized XML. Arrays are concatenated; `false` and `undefined` are skipped. */
export type Markup = string | false | undefined | Markup[];

export const XML_DECLARATION = '<?xml version="1.0" encoding="utf-8"?>';
const entities: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
const escapes: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

export function escapeXml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => escapes[character] ?? character);
}

function joinMarkup(markup: Markup): string {
  return Array.isArray(markup) ? markup.map(joinMarkup).join("") : markup || "";
}

export function renderXml(name: string, attributes: Attributes = {}, ...children: Markup[]): string {
  const definedAttributes = Object.entries(attributes).filter(([, value]) => value !== undefined);
  const start = name + definedAttributes.map(([key, value]) => ` ${key}="${escapeXml(String(value))}"`).join("");
  const content = joinMarkup(children);
  return content ? `<${start}>${content}</${name}>` : `<${start}/>`;
}

/** Renders one text-only element per entry of `values`. */
export function renderTextElements(values: Attributes): string {
  return Object.entries(values).map(([name, value]) => renderXml(name, {}, escapeXml(String(value ?? "")))).join("");
}

export function addPrefix(prefix: string, attributes: Attributes): Attributes {
  return Object.fromEntries(Object.entries(attributes).map(([name, value]) => [`${prefix}:${name}`, value]));
}

export function declareNamespaces(...usedPrefixes: string[]): Attributes {
  return Object.fromEntries(usedPrefixes.map((prefix) => [`xmlns:${prefix}`, namespaces[prefix]]));
}

export function renderLink(attributes: Attributes): string {
  return renderXml("atom:link", { ...attributes, ...declareNamespaces("atom") });
}

export function renderAsx(...data: Markup[]): string {
  return renderXml(
    "asx:abap",
    { version: "1.0", ...declareNamespaces("asx") },
    renderXml("asx:values", {}, renderXml("DATA", {}, data)),
  );
}

/** Names use the prefix that `namespaces` assigns to their URI, regardless of the prefix in the input. */
export interface XmlNode {
  name: string;
  attributes: Record<string, string>;
  children: XmlNode[];
  text: string;
}

type ParsedNode = { ":@"?: Record<string, string>; "#text"?: string } & Record<string, unknown>;

const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: "",
  ignoreDeclaration: true,
  ignorePiTags: true,
  parseTagValue: false,
  trimValues: false,
  processEntities: false,
  cdataPropName: "#cdata",
});

function unescapeXml(text: string): string {
  return text.replace(/&(?:#x([\da-f]+);|#(\d+);|(\w+);)?|</gi, (match, hex, decimal, name) => {
    const code = hex ? parseInt(hex, 16) : Number(decimal);
    const character = code <= 0x10ffff ? String.fromCodePoint(code) : entities[name];
    if (character === undefined) {
      throw createInvalidDataError(`Error while parsing an XML stream: unexpected '${match}'`);
    }
    return character;
  });
}

function qualifyName(name: string, scope: Record<string, string>, isAttribute: boolean): string {
  const [local = "", prefix] = name.split(":").reverse();
  const uri = prefix ? scope[`xmlns:${prefix}`] : isAttribute ? "" : scope.xmlns ?? "";
  if (uri === undefined) {
    throw createInvalidDataError(`Error while parsing an XML stream: undeclared prefix '${prefix}'`);
  }
  return uri ? `${prefixes.get(uri) ?? `{${uri}}`}:${local}` : local;
}

function toNodes(parsed: ParsedNode[], parentScope: Record<string, string>): XmlNode[] {
  return parsed.flatMap((item) => {
    const tag = Object.keys(item).find((key) => key !== ":@" && !key.startsWith("#"));
    if (!tag) return [];
    const rawAttributes = Object.entries(item[":@"] ?? {});
    const scope = { ...parentScope, ...Object.fromEntries(rawAttributes.filter(([name]) => name.startsWith("xmlns"))) };
    const attributes = rawAttributes.filter(([name]) => !name.startsWith("xmlns"))
      .map(([name, value]) => [qualifyName(name, scope, true), unescapeXml(value.replace(/\r\n|[\r\n\t]/g, " "))]);
    const content = item[tag] as ParsedNode[];
    const texts = content.map((child) =>
      (child["#cdata"] as ParsedNode[] | undefined)?.[0]?.["#text"] ?? unescapeXml(child["#text"] ?? "")
    );
    return {
      name: qualifyName(tag, scope, false),
      attributes: Object.fromEntries(attributes),
      children: toNodes(content, scope),
      text: texts.join(""),
    };
  });
}

export function parseXml(text: string, expectedRoot?: string): XmlNode {
  const validationResult = XMLValidator.validate(text);
  if (validationResult !== true) {
    throw createInvalidDataError(`Error while parsing an XML stream: ${validationResult.err.msg}`);
  }
  const [root] = toNodes(parser.parse(text), declareNamespaces("xml") as Record<string, string>);
  if (!root || (expectedRoot && root.name !== expectedRoot)) throw createMissingElementError(expectedRoot ?? "");
  return root;
}

export function createMissingElementError(name: string): Error {
  const [local, prefix] = name.split(":").reverse();
  return createInvalidDataError(`System expected the element '${prefix ? `{${namespaces[prefix]}}` : ""}${local}'`);
}

/** Returns the descendants of `node` that match `path`, a list of element names. */
export function findElements(node: XmlNode | undefined, ...path: string[]): XmlNode[] {
  const getChildren = (nodes: XmlNode[], name: string) =>
    nodes.flatMap((parent) => parent.children.filter((child) => child.name === name));
  return path.reduce(getChildren, node ? [node] : []);
}

export function findElement(node: XmlNode | undefined, ...path: string[]): XmlNode | undefined {
  return findElements(node, ...path)[0];
}

export function getElementText(node: XmlNode | undefined, ...path: string[]): string {
  return findElement(node, ...path)?.text ?? "";
}

export function getElementName(node: XmlNode | undefined, ...path: string[]): string {
  return findElement(node, ...path)?.attributes["adtcore:name"]?.toUpperCase() ?? "";
}

export function serializeNode(node: XmlNode): string {
  return renderXml(
    node.name,
    node.attributes,
    node.children.length ? node.children.map(serializeNode) : escapeXml(node.text),
  );
}

/** Parses an asx body and returns a getter for the fields of its DATA element. */
export function parseAsx(text: string): (field: string) => string {
  const data = findElement(parseXml(text, "asx:abap"), "asx:values", "DATA");
  if (!data) throw createMissingElementError("DATA");
  return (field) => getElementText(data, field);
}
