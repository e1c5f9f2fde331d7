// Whether SAP has released an object as an API, by release contract.
import type { AdtClient } from "../client.ts";
import { createMissingServiceHandler } from "../discovery.ts";
import { getObjectLabel, type SapObject } from "./object.ts";

export interface ReleaseContract {
  /** C0 to C4. C1 permits use in other software components. */
  contract: string;
  state: string;
  isForCloudDevelopment: boolean;
  isForKeyUserApps: boolean;
  /** Names of objects, or of a concept. */
  successors: string[];
}

export async function readApiRelease(adt: AdtClient, object: SapObject): Promise<ReleaseContract[]> {
  const root = await adt.requestXml({
    operation: `read the API release state of ${getObjectLabel(object)}`,
    path: `apireleases/${encodeURIComponent(object.uri)}`,
    accept: "application/vnd.sap.adt.apirelease.v10+xml",
  }, "apiRelease").catch(createMissingServiceHandler(adt, "apireleases", "API release state"));
  // Direct children only: `behaviour` and `stateTransitions` have elements of the same names.
  return root.children.filter(({ local }) => /^c\dRelease$/.test(local)).map((element) => ({
    contract: element.local.slice(0, 2).toUpperCase(),
    state: element.findChild("status")?.getAttribute("state") || "unknown",
    isForCloudDevelopment: element.getAttribute("useInSAPCloudPlatform") === "true",
    isForKeyUserApps: element.getAttribute("useInKeyUserApps") === "true",
    successors: [
      ...element.findAll("successor").map((successor) => successor.getAttribute("name")),
      element.getChildText("successorConceptName") || element.getAttribute("successorConceptName"),
    ].filter(Boolean),
  }));
}
