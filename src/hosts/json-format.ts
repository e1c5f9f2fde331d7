// JSON with comments. jsonc-parser's `modify` reformats the neighbours of an edit and drops the comments beside a
// removed property, so the edits are made from its syntax tree.
import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  type Node,
  parse,
  type ParseError,
  parseTree,
} from "jsonc-parser";
import { type ConfigFormat, detectLineEnding } from "./format.ts";

const options = { allowTrailingComma: true, allowEmptyContent: true };

export const jsonFormat: ConfigFormat = {
  parse(text) {
    const errors: ParseError[] = [];
    const value = parse(text, errors, options);
    if (errors[0]) throw new Error(`line ${text.slice(0, errors[0].offset).split("\n").length} is not valid JSON`);
    return value === undefined ? {} : value;
  },

  setEntry: (text, path, fields) =>
    findNode(text, path)
      ? Object.entries(fields).reduce((edited, [key, value]) => setProperty(edited, [...path, key], value), text)
      : setProperty(text, path, fields),

  removeEntry(text, path) {
    const property = findNode(text, path)?.parent;
    if (!property) return text;
    const siblings = property.parent?.children ?? [];
    const previous = siblings[siblings.indexOf(property) - 1];
    const comma = findFollowingComma(text, property) ?? (previous && findFollowingComma(text, previous));
    // Preceding whitespace is removed too, unless it may terminate a line comment and more text follows the property.
    const before = text.slice(0, property.offset).trimEnd();
    const keepWhitespace = before.includes("//", before.lastIndexOf("\n")) &&
      !/^,?\r?\n/.test(text.slice(getEndOffset(property)));
    const start = keepWhitespace ? property.offset : before.length;
    const deletions = [
      { offset: start, length: getEndOffset(property) - start },
      ...comma ? [{ offset: comma, length: 1 }] : [],
    ];
    return applyEdits(text, deletions.map((deletion) => ({ ...deletion, content: "" })));
  },
};

function findNode(text: string, path: string[]): Node | undefined {
  const root = parseTree(text, [], options);
  return root && findNodeAtLocation(root, path);
}

function getEndOffset(node: Node): number {
  return node.offset + node.length;
}

function findFollowingComma(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(getEndOffset(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** A new property goes first in its object, where it needs no change to any other line. */
function setProperty(text: string, path: string[], value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formatLineBreak = (depth: number) => detectLineEnding(text) + indent.repeat(depth);
  const serialized = JSON.stringify(value, null, indent).replaceAll("\n", formatLineBreak(path.length));
  const existing = findNode(text, path);
  if (existing) return applyEdits(text, [{ offset: existing.offset, length: existing.length, content: serialized }]);

  const key = path.at(-1);
  if (key === undefined) {
    return text + (/[^\n]$/.test(text) ? formatLineBreak(0) : "") + serialized + formatLineBreak(0);
  }
  const parent = findNode(text, path.slice(0, -1));
  if (!parent) return setProperty(text, path.slice(0, -1), { [key]: value });
  const tail = parent.children?.length ? "," : text[parent.offset + 1] === "}" ? formatLineBreak(path.length - 1) : "";
  const content = `${formatLineBreak(path.length)}${JSON.stringify(key)}: ${serialized}${tail}`;
  return applyEdits(text, [{ offset: parent.offset + 1, length: 0, content }]);
}
