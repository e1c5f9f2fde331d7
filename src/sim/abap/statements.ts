// A lightweight ABAP statement scanner, for analyses that need no full parse.

export interface Span {
  /** Offsets into the text; `end` is exclusive. */
  start: number;
  end: number;
}

export interface Word extends Span {
  /** In upper case. */
  text: string;
}

export interface Statement extends Span {
  /** Each part of a chained statement repeats the words before the colon. */
  words: Word[];
  /** False if the text ends before the period. */
  complete: boolean;
}

/** Returns the offset after the string template that opens at `start`, embedded expressions included. */
function findTemplateEnd(text: string, start: number): number {
  const textPattern = /\\.|[|{\n]/g;
  const expressionPattern = /'[^'\n]*'|`[^`\n]*`|[|}]/g;
  const patternStack = [textPattern];
  let index = start + 1;
  for (let pattern = patternStack.at(-1); pattern; pattern = patternStack.at(-1)) {
    pattern.lastIndex = index;
    const match = pattern.exec(text)?.[0];
    if (match === undefined) return text.length;
    index = pattern.lastIndex;
    if (match === "{") patternStack.push(expressionPattern);
    else if (match === "|" && pattern === expressionPattern) patternStack.push(textPattern);
    else if (match.length === 1) patternStack.pop();
  }
  return index;
}

export function* scanStatements(text: string): Generator<Statement> {
  const tokens = /^\*.*|".*|'[^'\n]*'|`[^`\n]*`|[|.,:]|[^\s.,:'`|"]+/gm;
  let chainPrefix: Word[] = [];
  let words: Word[] = [];
  const createStatement = (end: number, complete: boolean) => {
    return {
      words: chainPrefix.length ? [...chainPrefix, ...words] : words,
      start: words[0]?.start ?? end,
      end,
      complete,
    };
  };
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const [token, start] = [match[0], match.index];
    if (token[0] === '"' || (token[0] === "*" && (start === 0 || text[start - 1] === "\n"))) continue;
    if (token === "|") tokens.lastIndex = findTemplateEnd(text, start);
    if (token === ":") [chainPrefix, words] = [[...chainPrefix, ...words], []];
    else if (token === "." || (token === "," && chainPrefix.length)) {
      if (words.length || chainPrefix.length) yield createStatement(start, true);
      words = [];
      if (token === ".") chainPrefix = [];
    } else words.push({ text: token.toUpperCase(), start, end: tokens.lastIndex });
  }
  if (words.length) yield createStatement(words.at(-1)?.end ?? 0, false);
}

export interface Position {
  /** 1-based. */
  line: number;
  /** 0-based. */
  column: number;
}

export function createPositionLookup(text: string): (offset: number) => Position {
  const lineStarts = [0];
  for (let index = text.indexOf("\n"); index >= 0; index = text.indexOf("\n", index + 1)) lineStarts.push(index + 1);
  return (offset) => {
    let [low, high] = [0, lineStarts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((lineStarts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return { line: low + 1, column: offset - (lineStarts[low] ?? 0) };
  };
}

export function formatUriFragment(start: Position, end?: Position): string {
  return `#start=${start.line},${start.column}${end ? `;end=${end.line},${end.column}` : ""}`;
}

/** The programs that the text includes. */
export function parseIncludeNames(text: string): string[] {
  if (!/^[^*"\n]*\bINCLUDE\b/im.test(text)) return [];
  const included = [];
  for (const { words: [keyword, name] } of scanStatements(text)) {
    if (keyword?.text === "INCLUDE" && name && !["TYPE", "STRUCTURE"].includes(name.text)) included.push(name.text);
  }
  return included;
}
