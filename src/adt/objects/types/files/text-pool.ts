// Text elements, and a program's title, as the rows of TPOOL.
import { mergeTextElements, parseTextElements, type TextCategory } from "../../../../abap/text-elements.ts";
import type { ValueReader, XmlValues } from "./asxml.ts";
import type { FileInput } from "./mapping.ts";

const LIST_HEADER = "listHeader";
const COLUMN_HEADER = "columnHeader_";
/** A stored selection text starts with this many characters of flags. */
const SELECTION_PREFIX_LENGTH = 8;

export function formatTextPool(texts: Record<string, string>, title = ""): XmlValues {
  const listElements = (category: TextCategory) =>
    parseTextElements(category, texts[category] ?? "").filter(({ text, fromDictionary }) => text || fromDictionary);
  const createRow = (ID: string, KEY: string, ENTRY: string, length = ENTRY.length) => ({
    ID,
    KEY,
    ENTRY,
    LENGTH: String(length),
  });
  const rows = [
    ...listElements("headings").map(({ key, text }) =>
      key === LIST_HEADER ? createRow("T", "", text) : createRow("H", `00${key.at(-1)}`, text)
    ),
    ...listElements("symbols").map(({ key, text, maxLength }) => createRow("I", key, text, maxLength)),
    ...title ? [createRow("R", "", title)] : [],
    ...listElements("selections").map(({ key, text, fromDictionary }) => {
      const entry = fromDictionary ? "." : text;
      return { ...createRow("S", key, entry, entry.length + SELECTION_PREFIX_LENGTH), SPLIT: fromDictionary && "D" };
    }),
  ];
  return { item: rows.sort((a, b) => a.ID.charCodeAt(0) - b.ID.charCodeAt(0)) };
}

/** A category without rows has no text. */
export function parseTextPool(values: ValueReader, input: FileInput): { title: string; texts: Record<string, string> } {
  const rows = values.getRows("TPOOL").map((row) => ({
    id: row.getText("ID"),
    key: row.getText("KEY"),
    text: row.getText("ENTRY"),
    maxLength: Number(row.getText("LENGTH")),
    isFromDictionary: row.getText("SPLIT").startsWith("D"),
  })).sort((a, b) => a.key < b.key ? -1 : 1);
  const filterRows = (ids: string) => rows.filter(({ id }) => id && ids.includes(id));
  if (filterRows("HIRST").length < rows.length) input.reportOmission("TPOOL rows of an unknown ID");
  const dictionaryEntries = filterRows("S").filter((row) => row.isFromDictionary)
    .map(({ key }) => `@DDICReference\n${key.padEnd(SELECTION_PREFIX_LENGTH)}=`);
  const headings = filterRows("TH").map(({ id, key, text }) => ({
    key: id === "T" ? LIST_HEADER : COLUMN_HEADER + Number(key),
    text,
  }));
  const selections = filterRows("S").filter((row) => !row.isFromDictionary);
  const texts = {
    symbols: mergeTextElements("symbols", "", filterRows("I").filter(({ text }) => text)),
    selections: mergeTextElements("selections", dictionaryEntries.join("\n"), selections),
    headings: headings.length ? mergeTextElements("headings", "", headings) : "",
  };
  return {
    title: filterRows("R")[0]?.text ?? "",
    texts: Object.fromEntries(Object.entries(texts).filter(([, text]) => text)),
  };
}
