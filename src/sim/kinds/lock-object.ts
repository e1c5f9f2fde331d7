// Lock objects. SAP derives their parameters from the key fields, and generates their function modules.
import { createErrorFinding } from "../check/finding.ts";
import { createInvalidDataError } from "../sap-error.ts";
import { Dictionary } from "../state/dictionary.ts";
import { createEmptyNode, normalizeDocument } from "../state/documents.ts";
import { getActiveRevision, getLatestRevision, type RepositoryObject, type View } from "../state/objects.ts";
import type { System } from "../state/system.ts";
import {
  createMissingElementError,
  findElement,
  findElements,
  getElementText,
  parseXml,
  type XmlNode,
} from "../xml.ts";
import type { KindBehavior } from "./behavior.ts";

const listParameters = (root: XmlNode) =>
  findElements(root, "enqu:content", "enqu:lockParameters", "enqu:lockParameter");

const listTableNames = (root: XmlNode) =>
  [
    ...findElements(root, "enqu:content", "enqu:primaryTable"),
    ...findElements(root, "enqu:content", "enqu:secondaryTables", "enqu:secondaryTable"),
  ].map((table) => getElementText(table, "enqu:tableName"));

const listKeyFields = ({ repository }: System, view: View, tableName: string) =>
  new Dictionary(repository, view).getFields(repository.get("TABL", tableName))
    .filter(({ key }) => key).map(({ name }) => name.toUpperCase());

const serializeDocument = ({ name, description }: RepositoryObject, root: XmlNode) =>
  normalizeDocument(root, name, root.attributes["adtcore:description"] ?? description);

/** Adds the parameters if `submitted` has none. */
function deriveParameters(system: System, object: RepositoryObject, submitted: XmlNode, isWanted: boolean): string {
  const root = parseXml(serializeDocument(object, submitted));
  if (!listTableNames(root)[0]) throw createMissingElementError("enqu:primaryTable");
  if (listParameters(root).length) return serializeDocument(object, root);
  findElement(root, "enqu:content", "enqu:lockParameters")!.children = listTableNames(root).flatMap((tableName) =>
    listKeyFields(system, getActiveRevision, tableName).map((fieldName) => ({
      ...createEmptyNode("enqu:lockParameter"),
      children: Object.entries({ parameterWanted: String(isWanted), parameterName: fieldName, tableName, fieldName })
        .map(([name, text]) => ({ ...createEmptyNode(`enqu:${name}`), text })),
    }))
  );
  return serializeDocument(object, root);
}

export const lockObjectBehavior: KindBehavior = {
  createContent(system, object, root) {
    if (!/^(\/\w+\/E|E[ZY])/.test(object.name)) throw createInvalidDataError("The name must start with EZ or EY");
    return deriveParameters(system, object, root, true);
  },
  acceptContent: (system, object, body) => deriveParameters(system, object, parseXml(body), false),
  check({ system, object, view }) {
    const root = parseXml(view(object)!.text);
    const tableNames = listTableNames(root);
    const tableErrors = tableNames.filter((name) => !listKeyFields(system, view, name).length)
      .map((name) => `Table ${name} is not active or does not exist`);
    const parameterErrors = listParameters(root).flatMap((parameter) => {
      const [table, field] = [getElementText(parameter, "enqu:tableName"), getElementText(parameter, "enqu:fieldName")];
      const isKeyField = tableNames.includes(table) && listKeyFields(system, view, table).includes(field);
      return isKeyField ? [] : `Lock parameter ${table}-${field} is not a key field`;
    });
    return [...tableErrors, ...parameterErrors].map((text) => createErrorFinding(object, text));
  },
  completeDraft(object) {
    const root = parseXml(getLatestRevision(object)!.text);
    findElement(root, "enqu:content", "enqu:lockModules")!.children = ["ENQUEUE", "DEQUEUE"].map((prefix) => ({
      ...createEmptyNode("enqu:lockModule"),
      attributes: { "adtcore:type": "FUGR/FF", "adtcore:name": `${prefix}_${object.name}` },
    }));
    return serializeDocument(object, root);
  },
};
