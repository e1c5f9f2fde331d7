// The values of abapGit's XML files: nested upper-case elements, in which an initial value is omitted.
import { Failure } from "../../../../base/failure.ts";
import { createElement, parseXml, type XmlElement } from "../../../../base/xml.ts";
import { connectionMessages } from "../../../../messages/connection.ts";
import { fileMessages } from "../../../../messages/files.ts";

/** An array repeats its element. */
export interface XmlValues {
  [tag: string]: string | false | undefined | XmlValues | (string | XmlValues)[];
}

export function rejectContent(reason: string): never {
  throw new Failure("input", reason, { next: fileMessages.fixFile });
}

/** For a valid object that the mapping cannot represent. It is omitted as a whole. */
export function rejectVariant(label: string): never {
  throw new Failure("unsupported", label, { next: connectionMessages.useSapGui });
}

function formatValues(values: XmlValues, indent: string): string[] {
  return Object.entries(values).flatMap(([tag, value]) =>
    [value].flat().flatMap((item) => {
      if (!item) return [];
      if (typeof item === "string") return indent + String(createElement(tag, {}, item)).replaceAll("'", "&apos;");
      const lines = formatValues(item, `${indent} `);
      return lines.length ? [`${indent}<${tag}>`, ...lines, `${indent}</${tag}>`] : [];
    })
  );
}

const XML_DECLARATION = '\uFEFF<?xml version="1.0" encoding="utf-8"?>';

const formatEnvelope = (values: XmlValues, indent: string) => [
  `${indent}<asx:abap xmlns:asx="http://www.sap.com/abapxml" version="1.0">`,
  `${indent} <asx:values>`,
  ...formatValues(values, `${indent}  `),
  `${indent} </asx:values>`,
  `${indent}</asx:abap>`,
];

export const formatAsxml = (values: XmlValues): string =>
  [XML_DECLARATION, ...formatEnvelope(values, ""), ""].join("\n");

/** Only an object's main XML file names a `serializer`. */
export function formatObjectXml(values: XmlValues, serializer?: string): string {
  const attributes = serializer ? ` serializer="${serializer}" serializer_version="v1.0.0"` : "";
  const root = [`<abapGit version="v1.0.0"${attributes}>`, ...formatEnvelope(values, " "), "</abapGit>"];
  return [XML_DECLARATION, ...root, ""].join("\n");
}

/** Records which elements were read, so that the others can be reported. */
export class ValueReader {
  constructor(private readonly element: XmlElement | undefined, private readonly consumed = new Set<XmlElement>()) {}

  get exists(): boolean {
    return this.element !== undefined;
  }

  getText(tag: string): string {
    this.ignoreElements(tag);
    return this.element?.getChildText(tag) ?? "";
  }

  getTexts(tag: string): string[] {
    this.ignoreElements(tag);
    return this.element?.getChildren(tag).map(({ text }) => text) ?? [];
  }

  getChild(...path: string[]): ValueReader {
    return new ValueReader(this.element?.findChild(...path), this.consumed);
  }

  requireChild(...path: string[]): ValueReader {
    const child = this.getChild(...path);
    return child.exists ? child : rejectContent(`the element ${path.join("/")} is missing`);
  }

  /** The children of `tag`, whose own tag varies between releases. */
  getRows(tag: string): ValueReader[] {
    return this.element?.findChild(tag)?.children.map((row) => new ValueReader(row, this.consumed)) ?? [];
  }

  /** For values that SAP derives. `tags` is separated by spaces. */
  ignoreElements(tags: string): void {
    const names = tags.split(" ");
    for (const child of this.element?.children ?? []) if (names.includes(child.name)) this.consumed.add(child);
  }

  ignoreAll(): void {
    if (this.element) this.consumed.add(this.element);
  }

  /** Ignores each element that has the value which SAP assigns by default. */
  ignoreDefaults(defaults: Record<string, string>): void {
    for (const child of this.element?.children ?? []) {
      if (defaults[child.name] === child.text) this.consumed.add(child);
    }
  }

  /** The paths of the outermost elements of which nothing was read. */
  listUnread(): string[] {
    const isPartlyRead = (element: XmlElement): boolean =>
      this.consumed.has(element) || element.children.some(isPartlyRead);
    const listPaths = (element: XmlElement, parentName: string): string[] => {
      if (this.consumed.has(element) || !element.children.length && !element.text.trim()) return [];
      if (!isPartlyRead(element)) return [parentName ? `${parentName}/${element.name}` : element.name];
      return element.children.flatMap((child) => listPaths(child, element.name === "item" ? parentName : element.name));
    };
    return [...new Set(this.element?.children.flatMap((child) => listPaths(child, "")))];
  }
}

/** `parseXml` closes a mismatched tag implicitly, which would move values into another element. */
function assertBalancedTags(text: string): void {
  const openTags: string[] = [];
  const markup = /<!--[^]*?(?:-->|$)|<!\[CDATA\[[^]*?(?:\]\]>|$)|<\?[^<>]*>|<(\/?)([\w:.-]+)(?:\s[^<>]*?)?(\/?)>|</g;
  for (const { 0: match, 1: closes, 2: tag, 3: isEmpty, index } of text.matchAll(markup)) {
    if (match === "<" || closes && openTags.pop() !== tag) {
      rejectContent(
        `it is not well-formed XML: unexpected ${match} in line ${text.slice(0, index).split("\n").length}`,
      );
    }
    if (tag && !closes && !isEmpty) openTags.push(tag);
  }
  if (openTags.length) rejectContent(`it is not well-formed XML: <${openTags.at(-1)}> is not closed`);
}

export async function parseAsxml(text: string): Promise<ValueReader> {
  assertBalancedTags(text);
  const root = await parseXml(text);
  const values = root?.findChild("abap", "values") ?? root?.findChild("values");
  return values ? new ValueReader(values) : rejectContent("it is not an abapGit XML file: asx:values is missing");
}
