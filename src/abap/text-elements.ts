import { Failure } from "../base/failure.ts";
import { sourceMessages } from "../messages/source.ts";
import { hasControlCharacter, normalizeSource } from "./text.ts";

export type TextCategory = "symbols" | "selections" | "headings";

export interface TextElement {
  key: string;
  text: string;
  maxLength?: number;
  fromDictionary?: boolean;
}

export interface TextElementChange {
  key: string;
  text?: string;
  maxLength?: number;
  remove?: boolean;
}

/** An entry as it is stored: the key with its padding, and the `@` lines above it. */
interface Entry {
  annotations: string[];
  key: string;
  text: string;
}

const NO_TEXT = "?...";
const MAX_LENGTH = "@MaxLength:";
const DICTIONARY = "@DDICReference";
const HEADINGS = ["listHeader", "columnHeader_1", "columnHeader_2", "columnHeader_3", "columnHeader_4"];

interface CategoryRules {
  /** The stored form of a new upper-case key; absent if it is not valid. */
  toStoredKey(key: string): string | undefined;
  keyFormat: string;
  getMaxLength(key: string): number;
}

const RULES: Record<TextCategory, CategoryRules> = {
  symbols: {
    toStoredKey: (key) => /^\w{3}$/.test(key) ? key : undefined,
    keyFormat: "exactly 3 letters or digits, such as 001",
    getMaxLength: () => 132,
  },
  selections: {
    toStoredKey: (key) => /^[\w/%$-]{1,8}$/.test(key) ? key.padEnd(8) : undefined,
    keyFormat: "the name of a parameter or select option, at most 8 characters",
    getMaxLength: () => 30,
  },
  headings: {
    toStoredKey: (key) => HEADINGS.find((heading) => heading.toUpperCase() === key),
    keyFormat: `one of ${HEADINGS.join(", ")}`,
    getMaxLength: (key) => key === "listHeader" ? 70 : 132,
  },
};

const normalizeKey = (key: string) => key.trim().toUpperCase();

function parseEntries(category: TextCategory, body: string): Entry[] {
  const entries: Entry[] = [];
  let annotations: string[] = [];
  for (const line of normalizeSource(body).split("\n")) {
    const separatorIndex = line.indexOf("=");
    if (line.startsWith("@") && separatorIndex < 0) annotations.push(line);
    else if (separatorIndex > 0) {
      entries.push({ annotations, key: line.slice(0, separatorIndex), text: line.slice(separatorIndex + 1) });
      annotations = [];
    } else if (line.trim() !== "") {
      throw new Failure("unreadable", `Cannot read the stored ${category} at: ${line.slice(0, 200)}`, {
        next: sourceMessages.editTextsInSap,
      });
    }
  }
  return entries;
}

function getMaxLength({ annotations }: Entry): number | undefined {
  return Number(annotations.find((line) => line.startsWith(MAX_LENGTH))?.slice(MAX_LENGTH.length)) || undefined;
}

export function parseTextElements(category: TextCategory, body: string): TextElement[] {
  return parseEntries(category, body).map((entry) => {
    const maxLength = getMaxLength(entry);
    return {
      key: entry.key.trim(),
      text: category === "selections" && entry.text === NO_TEXT ? "" : entry.text,
      ...(maxLength && { maxLength }),
      ...(entry.annotations.some((line) => line.startsWith(DICTIONARY)) && { fromDictionary: true }),
    };
  });
}

/** SAP rejects the entire list if a symbol has no maximum length or exceeds it. */
function applyMaxLength(entry: Entry, requestedLength?: number): Entry {
  const length = Math.max(requestedLength || (getMaxLength(entry) ?? 1), entry.text.length);
  const others = entry.annotations.filter((line) => !line.startsWith(MAX_LENGTH));
  return { ...entry, annotations: [`${MAX_LENGTH}${length}`, ...others] };
}

function rejectElement(key: string, reason: string): never {
  throw new Failure("input", `Cannot write the text element "${key}": ${reason}`, {
    next: sourceMessages.fixTextElement,
  });
}

function applyChange(category: TextCategory, stored: Entry | undefined, change: TextElementChange): Entry | undefined {
  const rules = RULES[category];
  const key = stored?.key ?? rules.toStoredKey(normalizeKey(change.key)) ??
    rejectElement(change.key, `the key must be ${rules.keyFormat}`);
  if (change.remove) return category === "headings" ? { annotations: [], key, text: "" } : undefined;
  const storedText = change.maxLength ? stored?.text : undefined;
  const text = change.text ?? storedText ?? rejectElement(change.key, "it has no text; to delete it, set remove");
  const limit = rules.getMaxLength(key);
  if (hasControlCharacter(text)) rejectElement(change.key, "its text contains a line break or a control character");
  if (text.length > limit) {
    rejectElement(change.key, `its text has ${text.length} characters, and the limit is ${limit}`);
  }
  // With the dictionary annotation, SAP would replace the new text with the dictionary label.
  const annotations = stored?.annotations.filter((line) => text === stored.text || !line.startsWith(DICTIONARY)) ?? [];
  if (category !== "symbols") return { annotations, key, text };

  const { maxLength = 0 } = change;
  if (!Number.isInteger(maxLength) || maxLength < 0 || maxLength > limit) {
    rejectElement(change.key, `maxLength is ${maxLength}, and must be from 1 to ${limit}`);
  }
  return applyMaxLength({ annotations, key, text }, maxLength);
}

/** Applies `elements` to `storedBody`. Other entries are preserved unchanged. */
export function mergeTextElements(
  category: TextCategory,
  storedBody: string,
  elements: readonly TextElementChange[],
): string {
  const emptyHeadings = category === "headings"
    ? HEADINGS.map((key): Entry => ({ annotations: [], key, text: "" }))
    : [];
  const entries = new Map(
    [...emptyHeadings, ...parseEntries(category, storedBody)].map((entry) => [normalizeKey(entry.key), entry]),
  );
  const seen = new Set<string>();
  for (const change of elements) {
    const key = normalizeKey(change.key);
    if (seen.has(key)) rejectElement(change.key, "it is specified twice");
    seen.add(key);
    const entry = applyChange(category, entries.get(key), change);
    if (entry) entries.set(key, entry);
    else entries.delete(key);
  }
  const blocks = [...entries.values()]
    .map((entry) => category === "symbols" ? applyMaxLength(entry) : entry)
    .map(({ annotations, key, text }) => [...annotations, `${key}=${text}`].join("\n"));
  return category === "headings" ? `${blocks[0]}\n\n${blocks.slice(1).join("\n")}` : blocks.join("\n\n");
}
