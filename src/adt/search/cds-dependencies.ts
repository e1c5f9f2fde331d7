import type { AdtClient } from "../client.ts";
import { createMissingServiceHandler } from "../discovery.ts";
import { getObjectLabel, type SapObject } from "../objects/object.ts";
import { type ElementInfo, parseElementInfo } from "./navigation.ts";

const SERVICE_PATH = "ddic/ddl/dependencies/graphdata";

/** The data sources of the active `view`, down to the tables. Associations are not part of the tree. */
export async function readCdsDependencies(adt: AdtClient, view: SapObject): Promise<ElementInfo> {
  const root = await adt.requestXml({
    operation: `read the dependencies of ${getObjectLabel(view)}`,
    path: SERVICE_PATH,
    query: { ddlsourceName: view.name, addMetrics: false },
    accept: "application/vnd.sap.adt.ddl.SQLDependencyModel.v3+xml",
  }, "elementInfo").catch(createMissingServiceHandler(adt, SERVICE_PATH, "CDS dependency tree"));
  return parseElementInfo(root);
}
