// Lists of inactive objects: the user's worklist, and the preaudit response to an activation.
import { getPackageName, type RepositoryObject } from "../state/objects.ts";
import type { System } from "../state/system.ts";
import { getCoveringEntries } from "../state/transports.ts";
import { getObjectUri, getPartUri } from "../state/uris.ts";
import { addPrefix, type Attributes, declareNamespaces, renderXml } from "../xml.ts";
import { createReferenceWithPackage } from "./references.ts";
import { getTransportUri } from "./transports.ts";

export interface InactiveObject {
  object: RepositoryObject;
  parts: string[];
}

const CLASS_SECTIONS = ["OSI", "OSO", "OSU"];

/** A class is listed with each inactive include and section; texts and settings have their own URI. */
export function getDraftReferences(system: System, { object, parts }: InactiveObject): Attributes[] {
  const { release } = system;
  const parentUri = getObjectUri(release, object);
  const createChildReference = (type: string, uri: string) =>
    addPrefix("adtcore", { uri, type, name: object.name, parentUri, packageName: getPackageName(object) });
  const objectReference = createReferenceWithPackage(system, object, {
    parentUri: object.group && getObjectUri(release, object.group),
  });
  const references = parts.flatMap<Attributes>((part) => {
    const uri = getPartUri(release, object, part);
    if (uri.includes("/textelements/")) return createChildReference("PROG/PX", uri);
    if (part === "settings") return createChildReference("TABL/DTT", uri);
    if (object.kind.code !== "CLAS") return objectReference;
    if (part !== "main") return [objectReference, createChildReference(`CLAS/OCN/${part}`, uri)];
    return [
      objectReference,
      ...CLASS_SECTIONS.map((section) => createChildReference(`CLAS/${section}`, `${uri}#type=CLAS%2F${section}`)),
    ];
  });
  return [...new Map(references.map((reference) => [reference["adtcore:uri"], reference])).values()];
}

export function renderInactiveObjects(system: System, list: InactiveObject[]): string {
  const renderReference = (attributes: Attributes) =>
    renderXml("ioc:ref", { ...attributes, ...declareNamespaces("adtcore") });
  const renderTransport = (user: string, linked: boolean, name: string, extraAttributes: Attributes) => {
    const attributes = addPrefix("adtcore", {
      uri: getTransportUri(system, name),
      type: "/RQ",
      name,
      ...extraAttributes,
    });
    return renderXml("ioc:transport", addPrefix("ioc", { user, linked }), renderReference(attributes));
  };
  const byRequest = Map.groupBy(list, ({ object }) => system.transports.findLockingRequest(object));
  const entries = [...byRequest].map(([request, drafts]) => [
    request &&
    renderXml(
      "ioc:entry",
      {},
      renderXml("ioc:object"),
      renderTransport(request.owner, false, request.number, { description: request.text }),
    ),
    drafts.map(({ object, parts }) => {
      const user = object.parts.get(parts[0] ?? "")?.inactive?.changedBy;
      const task = request?.tasks.findLast(({ entries }) =>
        getCoveringEntries(object).some((entry) => entries.includes(entry))
      );
      const transportElement = request && task
        ? renderTransport(task.owner, true, task.number, { parentUri: getTransportUri(system, request.number) })
        : renderXml("ioc:transport");
      return getDraftReferences(system, { object, parts }).map((reference) =>
        renderXml(
          "ioc:entry",
          {},
          renderXml("ioc:object", addPrefix("ioc", { user, deleted: false }), renderReference(reference)),
          transportElement,
        )
      );
    }),
  ]);
  return renderXml("ioc:inactiveObjects", declareNamespaces("ioc"), entries);
}
