import { hasSameCode } from "../../abap/formatting.ts";
import { normalizeSource } from "../../abap/text.ts";
import { type AdtClient, IDEMPOTENT_POST } from "../client.ts";
import { createMissingServiceHandler } from "../discovery.ts";
import { createUnreadableError } from "../errors.ts";
import { getPartLabel, type Part } from "../objects/object.ts";

const SERVICE_PATH = "abapsource/prettyprinter";

/** Formats `text` with the logon user's pretty printer settings. Saves nothing. */
export async function formatSource(adt: AdtClient, part: Part, text: string): Promise<string> {
  const operation = `format ${getPartLabel(part)}`;
  const { body } = await adt.send({
    ...IDEMPOTENT_POST,
    operation,
    path: SERVICE_PATH,
    accept: "text/plain",
    contentType: "text/plain; charset=utf-8",
    body: text,
  }).catch(createMissingServiceHandler(adt, SERVICE_PATH, "pretty printer"));
  const formatted = normalizeSource(body);
  if (!formatted.trim()) throw createUnreadableError(operation, "empty");
  if (!hasSameCode(text, formatted)) throw createUnreadableError(operation, "a text with different statements");
  return formatted;
}
