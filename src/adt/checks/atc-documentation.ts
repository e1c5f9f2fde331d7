import { convertHtmlToText } from "../../base/html.ts";
import type { AdtClient } from "../client.ts";
import { createUnreadableError } from "../errors.ts";
import type { AtcFinding } from "./atc-worklist.ts";

const OPERATION = "read the finding's documentation";
const DOCUMENTATION_PATH = /^\/sap\/bc\/adt\/documentation(?:\/[\w-]+)+$/;

/** As plain text. */
export async function readFindingDocumentation(adt: AdtClient, { documentationUri }: AtcFinding): Promise<string> {
  if (!DOCUMENTATION_PATH.test(documentationUri)) throw createUnreadableError(OPERATION, "without a link to it");
  const { body } = await adt.send({
    operation: OPERATION,
    path: documentationUri,
    accept: "application/vnd.sap.adt.docu.v1+html, text/html",
    acceptsHtml: true,
  });
  const text = convertHtmlToText(body);
  if (!text) throw createUnreadableError(OPERATION, "empty");
  return text;
}
