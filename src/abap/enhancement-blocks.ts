// The `ENHANCEMENT n … ENDENHANCEMENT.` blocks that hold the code of source plug-ins.

const BLOCK_HEADER = /^[ \t]*ENHANCEMENT[ \t]+(\d+)\b/gim;
const BLOCK_END = /^[ \t]*ENDENHANCEMENT[ \t]*\./im;

export const listBlockIds = (source: string): string[] =>
  // A search for the bare keyword is several times faster than the anchored one.
  /ENHANCEMENT/i.test(source) ? [...source.matchAll(BLOCK_HEADER)].map(([, id]) => id!) : [];

export const countBlockEnds = (source: string): number => source.match(/\bENDENHANCEMENT\s*\./gi)?.length ?? 0;

/** Inserts `code` at the end of the first block of `source`. */
export const insertIntoBlock = (source: string, code: string): string =>
  source.replace(BLOCK_END, (end) => `${code}\n${end}`);
