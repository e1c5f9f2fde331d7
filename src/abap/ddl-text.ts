// Lexical helpers for table and CDS definitions.

export const COMMENT_OR_LITERAL = /\/\/.*|--.*|\/\*[^]*?(?:\*\/|$)|'[^'\n]*'/g;

/** A type such as `abap.dec(15,2)`: its name, length and decimals. */
export const BUILT_IN_TYPE = /^abap\.(\w+)(?:\((\d+)(?:,(\d+))?\))?$/;

/** Replaces each comment with a space, and each literal with `literalReplacement` if that is set. */
export function removeDdlComments(source: string, literalReplacement?: string): string {
  return source.replace(COMMENT_OR_LITERAL, (text) => text.startsWith("'") ? literalReplacement ?? text : " ");
}
