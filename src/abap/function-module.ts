import { Failure } from "../base/failure.ts";
import { sourceMessages } from "../messages/source.ts";
import { formatSignature, type FunctionSignature, parseSignature, SECTIONS } from "./function-signature.ts";
import { extractInterfaceBlock, formatInterfaceBlock, isHeading } from "./interface-block.ts";
import { createKeywordMatcher, scanStatementSpans } from "./statements.ts";
import { countLines, findLineEnd, findLineStart, toComparableSource } from "./text.ts";
import { skipTrivia, type Span, type Token, tokenizeSource } from "./tokens.ts";

const opensFunction = createKeywordMatcher("FUNCTION");
const closesFunction = createKeywordMatcher("ENDFUNCTION");

interface Header extends Span {
  name: Token;
  /** The tokens between the name and the period. */
  parameters: Token[];
}

function parseFrame(source: string): { headers: Header[]; endStatement?: Span } {
  const frame: ReturnType<typeof parseFrame> = { headers: [] };
  scanStatementSpans(source, (start, end) => {
    if (closesFunction(source, start)) frame.endStatement ??= { start, end };
    if (!opensFunction(source, start)) return;
    const [, name, ...parameters] = tokenizeSource(source, { start, end }).filter(({ text }) => text !== ".");
    if (name && !name.text.endsWith("=")) frame.headers.push({ start, end, name, parameters });
  });
  return frame;
}

function parseHeaderSignature(source: string, header: Header | undefined): FunctionSignature {
  const createError = (offset: number) => {
    const line = source.slice(findLineStart(source, offset), findLineEnd(source, offset)).trim().slice(0, 255);
    return new Failure("unreadable", `Cannot read the signature of ${header?.name.upper} at: ${line}`, {
      next: sourceMessages.readSignatureInSource,
    });
  };
  return parseSignature(source, header?.parameters ?? [], { onePerLine: false, createError });
}

function findInterfaceBlock(source: string, header: Header) {
  const code = skipTrivia(source, header.end);
  const block = extractInterfaceBlock(source.slice(header.end, code));
  return block && { ...block, code };
}

/** Parses the signature from the FUNCTION statement, or from an SE37 interface block. */
export function parseFunctionSignature(source: string): FunctionSignature {
  const [header] = parseFrame(source).headers;
  return (header?.parameters.length === 0 && findInterfaceBlock(source, header)?.signature) ||
    parseHeaderSignature(source, header);
}

/** Wraps `body` in FUNCTION and ENDFUNCTION. Keeps the text of `stored` before and after these statements. */
function wrapBody(body: string, bodyEndStatement: Span | undefined, name: string, stored: string): string {
  const { headers: [header], endStatement } = parseFrame(stored);
  const terminatedBody = bodyEndStatement ? body.trimEnd() : `${body.trimEnd()}\nENDFUNCTION.`;
  const hasOwnTail = bodyEndStatement && bodyEndStatement.end < terminatedBody.length;
  const tail = endStatement && !hasOwnTail ? stored.slice(endStatement.end) : "\n";
  return `${stored.slice(0, header?.start ?? 0)}FUNCTION ${name}.\n${terminatedBody}${tail}`;
}

function convertInterfaceBlock(source: string, header: Header): string {
  const block = findInterfaceBlock(source, header);
  if (!block) return source;
  let statement = formatSignature(header.name.text, block.signature);
  if (header.parameters.length > 0) {
    const hasParameters = SECTIONS.some((section) => block.signature[section].length > 0);
    if (hasParameters && statement !== formatSignature(header.name.text, parseHeaderSignature(source, header))) {
      const message =
        `Cannot convert ${header.name.upper}: its FUNCTION statement and its *" block declare different signatures`;
      throw new Failure("input", message, { next: sourceMessages.keepOneSignature });
    }
    statement = source.slice(header.start, header.end);
  }
  // Pad with empty lines, so that the line numbers of findings match the input source.
  const removedLineCount = countLines(`${source.slice(header.start, block.code)}.`) -
    countLines(`${statement}${block.rest}.`);
  const firstLineEnd = findLineEnd(block.rest, 0);
  const comments = block.rest.slice(0, firstLineEnd) + "\n".repeat(Math.max(removedLineCount, 0)) +
    block.rest.slice(firstLineEnd);
  return source.slice(0, header.start) + statement + comments + source.slice(block.code);
}

/** SAP parses any `*"` line before the first statement as an interface block, and rejects the save. */
function escapeInterfaceComments(source: string): string {
  const start = parseFrame(source).headers[0]!.end;
  const end = skipTrivia(source, start);
  const comments = source.slice(start, end);
  return comments.includes('\n*"')
    ? source.slice(0, start) + comments.replaceAll('\n*"', '\n* "') + source.slice(end)
    : source;
}

/** The localized heading before "Local Interface" in an SE37 block, which marks an update function module. */
export function findUpdateModuleHeading(source: string): string | undefined {
  const [header] = parseFrame(source).headers;
  const headings = header ? source.slice(header.end, skipTrivia(source, header.end)).split("\n").filter(isHeading) : [];
  return headings.length > 1 ? headings[0]!.slice(4).replace(/[:：]?\s*$/, "").trim() : undefined;
}

/** If the stored FUNCTION statement has parameters, a stored interface block is only a comment and may be stale. */
function isStoredComment(source: string, header: Header, stored: string): boolean {
  const [storedHeader] = parseFrame(stored).headers;
  const getHeaderComments = (text: string, { end }: Header) =>
    toComparableSource(text.slice(end, skipTrivia(text, end))).trim();
  const comments = storedHeader?.parameters.length ? getHeaderComments(stored, storedHeader) : "";
  return comments.includes('*"') && comments === getHeaderComments(source, header);
}

/** The reverse of `toAdtFunctionSource`: moves `signature` into an SE37 block, and removes the lines that pad it. */
export function toSe37FunctionSource(source: string, signature = parseFunctionSignature(source)): string {
  const [header] = parseFrame(source).headers;
  if (!header) return source;
  const statement = `FUNCTION ${header.name.text}.`;
  const block = formatInterfaceBlock(signature);
  const storedBlock = findInterfaceBlock(source, header);
  const rest = storedBlock ? storedBlock.rest + source.slice(storedBlock.code) : source.slice(header.end);
  const paddingCount = countLines(block) + 1 - countLines(source.slice(header.start, header.end));
  const firstLineEnd = findLineEnd(rest, 0);
  const body = rest.slice(firstLineEnd).replace(
    new RegExp(`^\\n{0,${storedBlock ? 0 : Math.max(paddingCount, 0)}}(?=\\n)`),
    "",
  );
  return `${source.slice(0, header.start)}${statement}${rest.slice(0, firstLineEnd)}\n${block}${body}`;
}

export interface FunctionTarget {
  name: string;
  /** The module's current source, if it exists. */
  stored?: string;
  /** Lets a source that declares no parameters remove those of `stored`. */
  dropSignature?: boolean;
}

/** Converts SE37 source, or a bare body, to the ADT format: the signature inside the FUNCTION statement. */
export function toAdtFunctionSource(input: string, target: FunctionTarget): string {
  const { name, stored = "", dropSignature } = target;
  const { headers, endStatement } = parseFrame(input);
  const source = headers.length > 0 ? input : wrapBody(input, endStatement, name, stored);
  const [header, second] = headers.length > 0 ? headers : parseFrame(source).headers;
  if (!header || second || header.name.upper !== name.toUpperCase()) {
    const found = headers.slice(0, 5).map((other) => `FUNCTION ${other.name.upper}`).join(" and ");
    throw new Failure("input", `Cannot write ${name.toUpperCase()}: the source contains ${found || "no FUNCTION"}`, {
      next: sourceMessages.matchFunctionName,
    });
  }
  const converted = isStoredComment(source, header, stored)
    ? source
    : escapeInterfaceComments(convertInterfaceBlock(source, header));
  const [newHeader = header] = converted === source ? [] : parseFrame(converted).headers;
  if (newHeader.parameters.length > 0 || dropSignature) return converted;

  const [originalHeader] = parseFrame(stored).headers;
  const storedConverted = originalHeader?.parameters.length === 0
    ? convertInterfaceBlock(stored, originalHeader)
    : stored;
  const [storedHeader] = parseFrame(storedConverted).headers;
  if (!storedHeader?.parameters.length) return converted;
  return converted.slice(0, newHeader.start) + storedConverted.slice(storedHeader.start, storedHeader.end) +
    converted.slice(newHeader.end);
}
