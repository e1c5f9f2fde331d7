import { getKind } from "../state/kinds.ts";
import { getPackageName, type RepositoryObject } from "../state/objects.ts";
import type { System } from "../state/system.ts";
import { getObjectUri, getVitUri } from "../state/uris.ts";
import { addPrefix, type Attributes, declareNamespaces, renderXml } from "../xml.ts";

export const RELATIONS = "http://www.sap.com/adt/relations/";

export function toIsoSeconds(date: Date): string {
  return date.toISOString().replace(/\.\d+/, "");
}

export function createReference(
  system: System,
  object: RepositoryObject,
  extraAttributes: Attributes = {},
): Attributes {
  return addPrefix("adtcore", {
    uri: getObjectUri(system.release, object),
    type: object.kind.type,
    name: object.name,
    ...extraAttributes,
  });
}

export function renderPackageReference({ release }: System, name: string, element = "adtcore:packageRef"): string {
  const packageObject = { kind: getKind("DEVC"), name };
  return renderXml(
    element,
    addPrefix("adtcore", {
      uri: release.isLegacy ? getVitUri(packageObject) : getObjectUri(release, packageObject),
      type: "DEVC/K",
      name,
    }),
  );
}

export function renderObjectReferences(references: Attributes[]): string {
  const list = references.map((attributes) => renderXml("adtcore:objectReference", attributes));
  return renderXml("adtcore:objectReferences", declareNamespaces("adtcore"), list);
}

export function createReferenceWithPackage(
  system: System,
  object: RepositoryObject,
  extraAttributes: Attributes = {},
): Attributes {
  return createReference(system, object, { packageName: getPackageName(object), ...extraAttributes });
}
