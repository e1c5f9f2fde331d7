// The files of a UI5 application. The object's name is the application, optionally followed by a path.
import { Failure } from "../../base/failure.ts";
import { parseXml } from "../../base/xml.ts";
import { definitionMessages } from "../../messages/definitions.ts";
import type { AdtClient } from "../client.ts";
import { createMissingServiceHandler } from "../discovery.ts";
import { getObjectLabel, type SapObject, toSapObject } from "../objects/object.ts";

export async function readUi5Entry(adt: AdtClient, object: SapObject): Promise<object | string> {
  const label = getObjectLabel(object);
  const { body, headers } = await adt.send({
    operation: `read ${label}`,
    path: `${object.uri}/content`,
    acceptsHtml: /\.html?$/i.test(object.name),
  }).catch(createMissingServiceHandler(adt, object.type.readOnlyCollection!, "UI5 file store"));
  const feed = headers.get("content-type")?.includes("xml") ? await parseXml(body) : undefined;
  if (feed?.local === "feed") {
    const listTitles = (term: string) =>
      feed.getChildren("entry").filter((entry) => entry.findChild("category")?.getAttribute("term") === term)
        .map((entry) => entry.getChildText("title"));
    return { directories: listTitles("folder"), files: listTitles("file") };
  }
  if (!body.includes("\0")) return body;
  throw new Failure("unsupported", `The ${label} is a binary file`, { next: definitionMessages.openInEditor("SE80") });
}

/** SAP titles each entry with its whole path, which is the name of its object. */
export const listUi5EntryUris = ({ type }: SapObject, content: object): string[] =>
  Object.values(content).flat().map((name) => toSapObject(type, name).uri);
