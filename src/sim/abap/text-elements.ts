// The three lists of text elements, in the plain-text form that ADT uses.

const HEADINGS = ["listHeader", "columnHeader_1", "columnHeader_2", "columnHeader_3", "columnHeader_4"];

export interface TextElement {
  key: string;
  text: string;
  /** The lines before it, such as `@MaxLength:30`. */
  annotations: string[];
}

/** Returns undefined if a line is neither an annotation nor an entry. */
export function parseTextElements(body: string): TextElement[] | undefined {
  const elements: TextElement[] = [];
  let annotations: string[] = [];
  for (const line of body.split(/\r?\n/).filter((line) => line.trim())) {
    const [, key, text = ""] = /^([^@=][^=]*)=(.*)$/s.exec(line) ?? [];
    if (key) elements.push({ key: key.trim(), text, annotations });
    else if (!line.startsWith("@")) return undefined;
    annotations = key ? [] : [...annotations, line.trim()];
  }
  return elements;
}

function isValidElement(category: string, { key, text, annotations }: TextElement, allowsUpperCase: boolean): boolean {
  if (category === "selections") return /^[\w-]{1,8}$/.test(key) && text.length <= 30;
  if (category === "headings") {
    const index = HEADINGS.findIndex((heading) =>
      heading === key || (allowsUpperCase && heading.toUpperCase() === key)
    );
    return index >= 0 && text.length <= (index ? 132 : 70);
  }
  const maxLength = Number(/@MaxLength:(\d+)/.exec(annotations.join())?.[1]);
  return /^\w{3}$/.test(key) && text.length <= maxLength && maxLength <= 132;
}

export function areValidTextElements(category: string, elements: TextElement[], upperCaseHeadings: boolean): boolean {
  const keys = new Set(elements.map(({ key }) => key.toUpperCase()));
  return keys.size === elements.length &&
    elements.every((element) => isValidElement(category, element, upperCaseHeadings));
}

export function formatTextElements(category: string, elements: TextElement[]): string {
  if (category === "headings") {
    const getHeadingText = (key: string) =>
      elements.find((element) => element.key.toUpperCase() === key.toUpperCase())?.text;
    const [list, ...columns] = HEADINGS.map((key) => `${key}=${getHeadingText(key) ?? ""}`);
    return [list, "", ...columns].join("\n");
  }
  const width = category === "selections" ? 8 : 0;
  const entries = elements.map((element) => ({ ...element, key: element.key.toUpperCase() }))
    .sort((a, b) => a.key < b.key ? -1 : 1);
  return entries.map(({ key, text, annotations }) => [...annotations, `${key.padEnd(width)}=${text}`].join("\n"))
    .join("\n\n");
}
