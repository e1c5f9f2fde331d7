// The result envelope of every method: its line and include ranges, and their update after truncation.
import { countLines, normalizeLineEndings, sliceLines } from "../../abap/text.ts";
import type { Method } from "../../icf/methods.ts";
import { countItemsToKeep, type Truncation } from "../budget.ts";
import { addWarnings, type Fields, type MethodArguments, type MethodResponse } from "./response.ts";

const SOURCE_FIELDS = ["SOURCE_CODE", "FUNC_SOURCE"];
const TRUNCATION_NOTICE = "Cut to fit the output: see _truncated.";

const isFields = (value: unknown): value is Fields => typeof value === "object" && value !== null;
const formatRange = (start: number, length: number) => length > 0 ? `${start}-${start + length - 1}` : "";

/** Pre-order traversal, so that `visitor` can remove children before they are visited. */
function visitFields(value: unknown, visitor: (fields: Fields) => void): void {
  if (!isFields(value)) return;
  if (Array.isArray(value)) return value.forEach((item) => visitFields(item, visitor));
  visitor(value);
  for (const field of Object.values(value)) visitFields(field, visitor);
}

/** A service may send source as a table of lines, as ABAP stores it. `undefined` for any other value. */
export function toSourceText(source: unknown): string | undefined {
  if (typeof source === "string") return normalizeLineEndings(source);
  if (!Array.isArray(source)) return undefined;
  const lines = source.map((line) => isFields(line) ? Object.values(line) : [line]);
  return lines.every((line) => line.length === 1 && typeof line[0] === "string") ? lines.join("\n") : undefined;
}

/** The lines of `source` from `line_from` to `line_to`. */
export function getRequestedLines(source: string, { line_from, line_to }: MethodArguments) {
  const total = countLines(source);
  const start = Number(line_from) || 1;
  const end = Math.min(Number(line_to) || total, total);
  return { text: start > end ? "" : sliceLines(source, start, end), total, shown: formatRange(start, end - start + 1) };
}

/** A back end that sets `INCLUDES_TOTAL` has already omitted the includes before `start`. */
function paginateIncludes(program: Fields, start: number): void {
  if (!Array.isArray(program.INCLUDES)) return;
  const includes = program.INCLUDES_TOTAL === undefined ? program.INCLUDES.slice(start - 1) : program.INCLUDES;
  program.INCLUDES_TOTAL ??= program.INCLUDES.length;
  program.INCLUDES = includes;
  program.INCLUDES_RANGE = formatRange(start, includes.length);
  // The main source is on the first page; repeating it would use up the output budget of later pages.
  if (start > 1) delete program.SOURCE_CODE;
}

function applyRanges(response: MethodResponse, args: MethodArguments): void {
  let maxLineCount: number | undefined;
  visitFields(response.result, (fields) => {
    if (args.with_includes) paginateIncludes(fields, Number(args.include_from) || 1);
    if (Number(args.include_from) > Math.max(1, Number(fields.INCLUDES_TOTAL))) {
      addWarnings(response, `There are only ${fields.INCLUDES_TOTAL} includes.`);
    }
    for (const key of SOURCE_FIELDS) {
      const source = toSourceText(fields[key]);
      if (source === undefined) continue;
      const { text, total, shown } = getRequestedLines(source, args);
      Object.assign(fields, { [key]: text, SOURCE_CODE_LINES: total, SOURCE_CODE_RANGE: shown });
      maxLineCount = Math.max(maxLineCount ?? 0, total);
    }
  });
  if (maxLineCount === 0 && response.type !== "E") addWarnings(response, "The source is empty.");
  else if (maxLineCount && Number(args.line_from) > maxLineCount) {
    addWarnings(response, `The source ends at line ${maxLineCount}.`);
  }
}

/** Keeps just enough rows to exceed `maxChars`, so that truncation never copies 50,000 rows. */
function limitRowsToOutput(rows: unknown[], maxChars: number): unknown[] {
  const count = countItemsToKeep(rows, maxChars);
  return count === undefined ? rows : rows.slice(0, count);
}

export function buildEnvelope(
  method: Method,
  args: MethodArguments,
  response: MethodResponse,
  meta: Fields,
  maxChars: number,
): object {
  if (method.source) applyRanges(response, args);
  const { type, messages, result } = response;
  const rows = Array.isArray(result.RESULT) ? result.RESULT : undefined;
  const keptRows = rows && limitRowsToOutput(rows, maxChars);
  const { total = rows?.length } = response;
  return {
    return: { type, message: messages.join(" "), total_rows: total },
    ...result,
    ...keptRows && { RESULT: keptRows },
    _meta: { ...meta, rows_read: keptRows === rows ? undefined : rows?.length },
  };
}

/** Marks a truncated result as a warning, and shortens its ranges to the remaining lines and includes. */
export function updateAfterTruncation(result: Fields, truncations: Truncation[]): void {
  const status = result.return as { type: string; message: string } | undefined;
  if (!status) return;
  if (status.type === "S") status.type = "W";
  if (!status.message.startsWith(TRUNCATION_NOTICE)) {
    status.message = `${TRUNCATION_NOTICE} ${status.message}`.trimEnd();
  }
  for (const truncation of truncations) {
    if (truncation.field === "RESULT") {
      truncation.total = Number((result._meta as Fields).rows_read ?? truncation.total);
    }
    const path = truncation.field.split(/[.[\]]+/);
    const key = path.pop()!;
    const owner = path.reduce<unknown>((parent, segment) => isFields(parent) ? parent[segment] : undefined, result);
    const rangeKey = SOURCE_FIELDS.includes(key) ? "SOURCE_CODE_RANGE" : `${key}_RANGE`;
    if (!isFields(owner) || !owner[rangeKey]) continue;
    owner[rangeKey] = formatRange(
      parseInt(String(owner[rangeKey])),
      truncation.unit === "characters" ? 0 : truncation.shown,
    );
    if (key === "INCLUDES") truncation.total = Number(owner.INCLUDES_TOTAL);
  }
}
