import { Failure } from "../base/failure.ts";
import { sourceMessages } from "../messages/source.ts";
import { hasControlCharacter, normalizeSource } from "./text.ts";
import { type Token, tokenizeSource } from "./tokens.ts";

/** The data preview silently truncates longer lines. */
const MAX_LINE_CHARS = 255;

function rejectSqlText(text: string, reason: string): never {
  throw new Failure("input", `Cannot use ${JSON.stringify(text.slice(0, 60))} in SQL: ${reason}`, {
    next: sourceMessages.fixSqlText,
  });
}

export function toSqlLiteral(text: string): string {
  if (hasControlCharacter(text)) rejectSqlText(text, "it contains a line break or a control character");
  return `'${text.replaceAll("'", "''")}'`;
}

/** The operand of LIKE with its ESCAPE clause. `*` is the only wildcard in `userPattern`. */
export function toLikePattern(userPattern: string): string {
  return `${toSqlLiteral(userPattern.replace(/[%_#]/g, "#$&").replace(/\*+/g, "%"))} ESCAPE '#'`;
}

/** The tokens without comments and terminator. `parseSelectedTables` validates the same tokens that `wrapSql` sends. */
export function tokenizeSql(statement: string): Token[] {
  const tokens = tokenizeSource(normalizeSource(statement).trimEnd().replace(/;$/, ""));
  for (const { text } of tokens) {
    if (hasControlCharacter(text)) rejectSqlText(text, "it contains a line break or a control character");
    const quote = /^['`]/.exec(text)?.[0];
    if (quote && text.split(quote).length % 2 === 0) rejectSqlText(text, "the literal does not end on its line");
    if (quote && text.includes('"')) {
      rejectSqlText(
        text,
        "SAP reads a double quote as the start of a comment, even in a literal; match it with LIKE and _",
      );
    }
    if (!quote && /^[|}]/.test(text)) rejectSqlText(text, "ABAP SQL has no string templates, and concatenates with &&");
  }
  return tokens.at(-1)?.text === "." ? tokens.slice(0, -1) : tokens;
}

/** Wraps `statement` into lines of at most `MAX_LINE_CHARS`. */
export function wrapSql(statement: string): string {
  // Whitespace is significant in ABAP, so adjacent tokens are split only after a comma.
  const segments: { separator: string; text: string }[] = [];
  let previous: Token | undefined;
  for (const token of tokenizeSql(statement)) {
    const isAdjacent = previous?.end === token.start;
    const last = segments.at(-1);
    if (last && isAdjacent && previous?.text !== ",") last.text += token.text;
    else segments.push({ separator: isAdjacent ? "" : " ", text: token.text });
    previous = token;
  }

  const lines: string[] = [];
  for (const { separator, text } of segments) {
    const line = lines.at(-1);
    const newLine = text.startsWith("*") ? ` ${text}` : text;
    if (newLine.length > MAX_LINE_CHARS) {
      rejectSqlText(text, `it does not fit in a line of ${MAX_LINE_CHARS} characters`);
    }
    if (line !== undefined && line.length + separator.length + text.length < MAX_LINE_CHARS) {
      lines[lines.length - 1] += separator + text;
    } else lines.push(newLine);
  }
  // On 7.40 a line break does not separate tokens.
  return lines.map((line, index) => index < lines.length - 1 && line.length < MAX_LINE_CHARS ? `${line} ` : line).join(
    "\r\n",
  );
}
