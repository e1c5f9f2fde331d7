// SAP stores a global class as one include for each section and method, and reassembles the source from them.
import { compareStrings } from "../base/collections.ts";

const METHOD_BLOCK = /^[ \t]*METHOD\s[^]*?^[ \t]*ENDMETHOD\s*\./gim;
const COMMENT_LINE = /^(\*|[ \t]*").*$/gm;

/** Removes what reassembling need not preserve: the order of the methods, and comments between them. */
export function normalizeClassLayout(source: string): string {
  const implementationIndex = Math.max(0, source.search(/^[ \t]*CLASS\s+\S+\s+IMPLEMENTATION\b/im));
  const implementation = source.slice(implementationIndex);
  if (!/^[ \t]*ENDMETHOD\s*\./im.test(implementation)) return source;
  const methods = (implementation.match(METHOD_BLOCK) ?? [])
    .map((text) => ({ text, name: /METHOD\s+([^\s.]+)/i.exec(text)?.[1]?.toUpperCase() ?? "" }))
    .sort((a, b) => compareStrings(a.name, b.name));
  const outsideMethods = implementation.replace(METHOD_BLOCK, "").replace(COMMENT_LINE, "");
  return [source.slice(0, implementationIndex), outsideMethods, ...methods.map(({ text }) => text)].join("\n");
}
