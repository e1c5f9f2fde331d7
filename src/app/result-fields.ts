// Reads and extends a rendered result, whose first line is a JSON object.
import { serializeWithinLimit } from "../tools/budget.ts";
import type { RenderedResult } from "../tools/render.ts";

type Fields = Record<string, unknown>;

export const parseHeader = ({ text }: RenderedResult): Fields => JSON.parse(text.split("\n", 1)[0]!);

/** A `notice` in `fields` is appended to the one that the result has. */
export function addFields(result: RenderedResult, fields: Fields): RenderedResult {
  const header = parseHeader(result);
  const notice = [header.notice, fields.notice].filter(Boolean).join(" ") || undefined;
  const bodyIndex = result.text.indexOf("\n");
  const body = bodyIndex < 0 ? "" : result.text.slice(bodyIndex);
  return { ...result, text: JSON.stringify({ ...header, ...fields, notice }) + body };
}

/** For a result without a body. */
export function truncateResult(result: RenderedResult, maxChars: number): RenderedResult {
  return { ...result, text: serializeWithinLimit(parseHeader(result), maxChars, (cuts) => ({ cuts })) };
}
