// SAP can accept a document with HTTP 200 and drop its language-dependent texts.
import { isRecord } from "../../../base/collections.ts";

const TEXT_KEY = /^(description|text|\w+Label)$/;

/** The non-empty texts of a definition and its rows, each as `key "value"`. */
function listTexts(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(listTexts);
  if (!isRecord(value)) return [];
  return Object.entries(value).flatMap(([key, member]) => {
    if (typeof member !== "string") return listTexts(member);
    return TEXT_KEY.test(key) && member.trim() ? [`${key} ${JSON.stringify(member.trim())}`] : [];
  });
}

/** The texts of definition `sent` that definition `stored` lacks. Other values are ignored: SAP derives some of them. */
export function findDiscardedTexts(sent: string, stored: string): string[] {
  if (!sent.startsWith("{")) return [];
  const storedTexts = new Set(listTexts(JSON.parse(stored || "{}")));
  return listTexts(JSON.parse(sent)).filter((text) => !storedTexts.has(text));
}
