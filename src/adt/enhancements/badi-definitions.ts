// BAdI definitions, which SAP stores in the document of their enhancement spot.
import type { XmlElement } from "../../base/xml.ts";
import type { AdtClient } from "../client.ts";
import { createMissingServiceError, createMissingServiceHandler } from "../discovery.ts";
import { BADI_DEFINITION_TYPE_ID, SPOT_TYPE_IDS } from "../objects/types/spot-ids.ts";
import { listExactHits, type ObjectReference } from "../search/search.ts";

export interface BadiDefinition {
  name: string;
  description: string;
  interface: string;
  isSingleUse: boolean;
  /** The `filter` elements, by filter name. */
  filters: Map<string, XmlElement>;
}

export interface LocatedBadi extends BadiDefinition {
  spot: ObjectReference;
  reference: ObjectReference;
  isInternal: boolean;
}

const SPOT_SERVICE = "enhancement spot service";
/** In a SAP GUI URI, the name of a BAdI follows that of its spot, which is padded to this length. */
const SPOT_NAME_LENGTH = 30;

export const getSpotName = (paddedName: string): string => paddedName.slice(0, SPOT_NAME_LENGTH).trim();

function parseBadiDefinitions(spotDocument: XmlElement): BadiDefinition[] {
  return spotDocument.findAll("badiDefinition").map((element) => ({
    name: element.getAttribute("name"),
    description: element.getAttribute("shorttext"),
    interface: element.findChild("interface")?.getAttribute("name") ?? "",
    isSingleUse: element.getAttribute("singleUse") === "true",
    filters: new Map(element.findAll("filter").map((filter) => [filter.getAttribute("filterName"), filter])),
  }));
}

/** Each format of a spot has its own service. A SAP GUI URI names none, and stands for the older one. */
const getSpotCollection = (uri: string) => /enhancements\/\w+/.exec(uri)?.[0] ?? "enhancements/enhsxs";

const readSpot = (adt: AdtClient, { name, uri }: { name: string; uri: string }) =>
  adt.requestXml({ operation: `read enhancement spot ${name}`, path: uri }, "mainObject", "objectData").then((root) => {
    // For a release without the service, the search returns a SAP GUI URI.
    if (root.local === "objectData") return root;
    throw createMissingServiceError(SPOT_SERVICE);
  }, createMissingServiceHandler(adt, getSpotCollection(uri), SPOT_SERVICE));

export const readSpotBadis = async (adt: AdtClient, spot: { name: string; uri: string }): Promise<BadiDefinition[]> =>
  parseBadiDefinitions(await readSpot(adt, spot));

async function findReference(
  adt: AdtClient,
  name: string,
  typeIds: readonly string[],
): Promise<ObjectReference | undefined> {
  return (await listExactHits(adt, name)).find(({ type }) => typeIds.includes(type));
}

/** The spot is read at the URI that the search returns: another collection can cause a short dump. */
export async function findBadi(adt: AdtClient, name: string): Promise<LocatedBadi | undefined> {
  const badi = await findReference(adt, name, [BADI_DEFINITION_TYPE_ID]);
  if (!badi) return undefined;
  const spotName = getSpotName(decodeURIComponent(badi.uri.split("#")[0]!.split("/").at(-1)!)).toUpperCase();
  const spot = await findReference(adt, spotName, SPOT_TYPE_IDS);
  if (!spot) return undefined;
  const document = await readSpot(adt, spot);
  const definition = parseBadiDefinitions(document).find((each) => each.name === name);
  const isInternal = document.findChild("contentCommon")?.getAttribute("internal") === "true";
  return definition && { ...definition, spot, reference: badi, isInternal };
}
