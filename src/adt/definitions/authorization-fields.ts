import type { AdtClient } from "../client.ts";
import { createMissingServiceHandler } from "../discovery.ts";
import { getObjectLabel, type SapObject } from "../objects/object.ts";
import { parsePosition } from "./definition-queries.ts";

export async function readAuthorizationField(adt: AdtClient, object: SapObject): Promise<object> {
  const root = await adt.requestXml({ operation: `read ${getObjectLabel(object)}`, path: object.uri }, "auth")
    .catch(createMissingServiceHandler(adt, object.type.readOnlyCollection!, `${object.type.label} service`));
  const getValue = (name: string) => root.getChildText("content", name) || undefined;
  return {
    description: root.getAttribute("description"),
    package: root.findChild("packageRef")?.getAttribute("name"),
    dataElement: getValue("rollName"),
    domain: getValue("domname"),
    outputLength: parsePosition(getValue("outputlen")),
    checkTable: getValue("checkTable"),
    exit: getValue("exitFB"),
    conversionExit: getValue("convexit"),
    searchHelp: getValue("col_searchhelp_name"),
  };
}
