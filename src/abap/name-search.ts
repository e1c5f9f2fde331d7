// Text searches for a name in code, outside comments and literals. They cannot tell same-named symbols apart.
import { parseStatements, scanStatementSpans } from "./statements.ts";
import { tokenizeSource } from "./tokens.ts";

const NON_CODE_IN_DDL = /'(?:[^'\\\n]|\\.)*'|(?:\/\/|--).*|\/\*[^]*?(?:\*\/|$)/g;
const isLiteral = (token: string) => /^['`|}]/.test(token);

/** Matches `name` as a whole word. `name` has only word characters and `/ ~ - = < >`, so it needs no escaping. */
const createWordPattern = (name: string) => new RegExp(`(?<![\\w/])${name}(?![\\w/])`, "gi");

/** The offsets of `name` in `source`. */
export function findNameOffsets(source: string, name: string, language: string | undefined): number[] {
  const pattern = createWordPattern(name);
  const listOffsets = (text: string, start = 0) => [...text.matchAll(pattern)].map(({ index }) => start + index);
  if (source.search(pattern) < 0) return [];
  if (language !== "abap") return listOffsets(source.replace(NON_CODE_IN_DDL, (match) => " ".repeat(match.length)));
  return tokenizeSource(source).flatMap(({ text, start }, index, tokens) =>
    isLiteral(text) && tokens[index - 1]?.upper !== "FUNCTION" ? [] : listOffsets(text, start)
  );
}

/** The message class that `source` sets for its whole program. */
export function findDefaultMessageClass(source: string): string | undefined {
  if (!/MESSAGE-ID/i.test(source)) return undefined;
  return tokenizeSource(source).find((_, index, tokens) => tokens[index - 1]?.upper === "MESSAGE-ID")?.upper.replaceAll(
    "'",
    "",
  );
}

/** The offsets at which `source` names a message: `e001(class)`, `e001`, or both keys as literals of one statement. */
export function findMessageOffsets(source: string, messageClass: string, number: string, isDefaultClass: boolean) {
  const offsets: number[] = [];
  const shortForm = new RegExp(`^[AEISWX]${number}$`);
  scanStatementSpans(source, (start, end) => {
    if (!source.slice(start, end).includes(number)) return;
    // In a T100 key, `msgid` and `msgno` are adjacent statements of one chain.
    const statements = parseStatements(source, start, end);
    for (const [statementIndex, { tokens }] of statements.entries()) {
      const isKeyComponent = tokens[1]?.upper === "MSGNO";
      const classTokens = isKeyComponent ? statements[statementIndex - 1]?.tokens ?? [] : tokens;
      const hasClassLiteral = classTokens.some(({ upper }) => isLiteral(upper) && upper.slice(1, -1) === messageClass);
      for (const [index, { upper, start: offset }] of tokens.entries()) {
        const isShortForm = shortForm.test(upper) && tokens[index - 1]?.upper === "MESSAGE";
        const isMatch = isShortForm
          ? tokens[index + 1]?.text === "(" ? tokens[index + 2]?.upper === messageClass : isDefaultClass
          : hasClassLiteral && upper.replace(/['`]/g, "") === number;
        if (isMatch) offsets.push(offset);
      }
    }
  });
  return offsets;
}
