import { Failure, ignoreFailureKinds } from "../../../base/failure.ts";
import { objectMessages } from "../../../messages/objects.ts";
import type { AdtClient } from "../../client.ts";
import { packageCodec } from "../documents/other-codecs.ts";
import { readMetadata } from "../metadata.ts";
import { type Creation, type ObjectType, type SapObject, toSapObject } from "../object.ts";
import { packageFiles } from "./files/definitions.ts";

/** Software components whose changes are not recorded in transports. */
export const LOCAL_COMPONENTS = ["LOCAL", "ZLOCAL"];

async function readInheritedValues(object: SapObject, parentName: string, adt: AdtClient) {
  if (object.name.startsWith("$")) return { superPackage: parentName, softwareComponent: "LOCAL" };
  const parent = await readMetadata(adt, toSapObject(abapPackage, parentName)).catch(ignoreFailureKinds("notFound"));
  if (!parent) {
    throw new Failure("notFound", `Cannot create package ${object.name}: its parent ${parentName} does not exist`, {
      next: objectMessages.findWithSearch,
    });
  }
  if (parent.unchangeable) throw parent.unchangeable;
  const { softwareComponent, transportLayer, recordChanges } = packageCodec.getValues(parent.document);
  const isTransportable = !LOCAL_COMPONENTS.includes(String(softwareComponent));
  return {
    superPackage: parentName,
    softwareComponent,
    transportLayer,
    recordChanges: isTransportable || recordChanges,
  };
}

async function createPackageContent(object: SapObject, { package: parent, text = "{}" }: Creation, adt: AdtClient) {
  const inherited = parent ? await readInheritedValues(object, parent, adt) : {};
  return packageCodec.createContent(JSON.stringify({ ...inherited, ...JSON.parse(text) }));
}

export const abapPackage: ObjectType = {
  id: "DEVC/K",
  files: packageFiles,
  aliases: ["DEVC", "PACKAGE"],
  label: "package",
  collection: "packages",
  evidence: { read: "recorded", write: "severalClients", note: "Some 7.40 and 7.50 systems lack the service." },
  transportSubtypes: { whole: ["DEVP"] },
  notInEveryRelease: true,
  alwaysActive: true,
  isPackage: true,
  namePrefixes: ["$"],
  parts: { main: { path: "", codec: packageCodec } },
  creation: {
    root: "pak:package",
    namespace: "http://www.sap.com/adt/packages",
    maxNameLength: 30,
    maxDescriptionLength: 60,
    createContent: createPackageContent,
  },
};
