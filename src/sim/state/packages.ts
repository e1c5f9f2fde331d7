import type { Switches } from "../options.ts";
import { SapError } from "../sap-error.ts";
import { declareNamespaces, findElement, getElementName, renderXml } from "../xml.ts";
import { getDocument } from "./documents.ts";
import { getLatestRevision, getPackageName, type RepositoryObject } from "./objects.ts";
import type { Repository } from "./repository.ts";

export interface PackageProperties {
  superPackage: string;
  packageType: string;
  softwareComponent: string;
  transportLayer: string;
  recordChanges: boolean;
}

export function getPackageProperties(packageObject: RepositoryObject): PackageProperties {
  const root = getDocument(getLatestRevision(packageObject));
  const attributes = findElement(root, "pak:attributes")?.attributes;
  const getTransportValue = (name: string) => findElement(root, "pak:transport", name)?.attributes["pak:name"] ?? "";
  return {
    superPackage: getElementName(root, "pak:superPackage"),
    packageType: attributes?.["pak:packageType"] ?? "",
    softwareComponent: getTransportValue("pak:softwareComponent"),
    transportLayer: getTransportValue("pak:transportLayer"),
    recordChanges: attributes?.["pak:recordChanges"] === "true",
  };
}

export function buildPackageDocument(properties: PackageProperties): string {
  const { superPackage, packageType, softwareComponent, transportLayer, recordChanges } = properties;
  return renderXml(
    "pak:package",
    declareNamespaces("pak", "adtcore"),
    renderXml("pak:attributes", { "pak:packageType": packageType, "pak:recordChanges": recordChanges }),
    renderXml("pak:superPackage", { "adtcore:name": superPackage || undefined }),
    renderXml(
      "pak:transport",
      {},
      renderXml("pak:softwareComponent", { "pak:name": softwareComponent }),
      renderXml("pak:transportLayer", { "pak:name": transportLayer }),
    ),
  );
}

export function isLocalComponent(softwareComponent: string): boolean {
  return ["LOCAL", "ZLOCAL"].includes(softwareComponent);
}

/** Whether SAP records the changes of objects in this package in a request. */
export function isRecorded({ zlocalTransportCheck }: Switches, packageObject: RepositoryObject | undefined): boolean {
  return !isLocalPackage(packageObject) ||
    zlocalTransportCheck === "recorded" && getPackageProperties(packageObject!).softwareComponent === "ZLOCAL";
}

export function isLocalPackage(packageObject: RepositoryObject | undefined): boolean {
  return packageObject !== undefined && isLocalComponent(getPackageProperties(packageObject).softwareComponent);
}

/** The objects and direct sub-packages of package `name`, without function group members. */
export function getPackageContents(repository: Repository, name: string): RepositoryObject[] {
  return repository.getAll().filter((object) =>
    !object.group &&
    (object.kind.code === "DEVC" ? getPackageProperties(object).superPackage : getPackageName(object)) === name
  );
}

/** Throws if the package's properties are inconsistent with its name or its parent. */
export function validatePackage(repository: Repository, packageObject: RepositoryObject): void {
  const { superPackage, softwareComponent, transportLayer, recordChanges } = getPackageProperties(packageObject);
  const createCreationError = (text: string, t100?: string[]) =>
    new SapError(400, "ExceptionResourceCreationFailure", text, { t100 });
  const parent = repository.get("DEVC", superPackage);
  if (superPackage && !parent) throw createCreationError(`Package ${superPackage} does not exist`);
  const allProperties = repository.getAll("DEVC").map(getPackageProperties);
  const isComponentAllowed = packageObject.name.startsWith("$") === (softwareComponent === "LOCAL") &&
    (parent ? [getPackageProperties(parent)] : allProperties).some((other) =>
      other.softwareComponent === softwareComponent
    );
  if (!isComponentAllowed) {
    const text = `Package ${packageObject.name} may not be assigned to software component ${softwareComponent}`;
    throw createCreationError(text, ["TR", "458", packageObject.name, softwareComponent]);
  }
  if (transportLayer && !allProperties.some((other) => other.transportLayer === transportLayer)) {
    throw createCreationError(`Transport layer ${transportLayer} does not exist`);
  }
  if (!isLocalPackage(packageObject) && !recordChanges) {
    throw createCreationError(`Change recording must be activated for package ${packageObject.name}`);
  }
}
