const NAMED_ENTITIES: Record<string, string> = { nbsp: " ", lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" };

function decodeEntity(entity: string, name: string): string {
  const codePoint = name.startsWith("#") ? Number(name.replace("#", "0")) : NaN;
  if (codePoint <= 0x10FFFF) return String.fromCodePoint(codePoint);
  return Object.hasOwn(NAMED_ENTITIES, name) ? NAMED_ENTITIES[name]! : entity;
}

/** The text content of `html`, with one line for each block element. */
export function convertHtmlToText(html: string): string {
  return html.replace(/<(head|style|script)\b[^]*?(?:<\/\1>|$)/gi, "")
    .replace(/<(?:br|li|\/?h\d|\/tr|\/?p|\/div)\b[^<>]*>/gi, "\n").replace(/<[^<>]*>/g, " ")
    .replace(/&(#?\w+);/g, decodeEntity)
    .split("\n").map((line) => line.replace(/\s+/g, " ").trim()).filter(Boolean).join("\n");
}
