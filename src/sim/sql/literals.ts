// A literal takes the type of the column that it is compared with.
import { createSqlError } from "./errors.ts";
import type { Column } from "./table.ts";

const COMPARISON_OPERATORS = new Set("= <> < > <= >= EQ NE LT GT LE GE LIKE".split(" "));

export function isStringLiteral(token: string): boolean {
  return /^['`]./s.test(token);
}

/** A text field literal ('...') is trimmed of trailing spaces, like the stored values. */
export function parseStringLiteral(token: string): string {
  const quote = token.slice(0, 1);
  const text = token.slice(1, -1).replaceAll(quote + quote, quote);
  return quote === "`" ? text : text.trimEnd();
}

/** The token indexes of the right-hand operands of the operator at `operatorIndex`. */
function getOperandIndexes(tokens: string[], operatorIndex: number): number[] {
  const operator = tokens[operatorIndex] ?? "";
  if (operator === "BETWEEN") return [operatorIndex + 1, operatorIndex + 3];
  if (operator !== "IN") return COMPARISON_OPERATORS.has(operator) ? [operatorIndex + 1] : [];
  const operandIndexes = [];
  for (let index = operatorIndex + 2; operandIndexes.length === 0 || tokens[index - 1] === ","; index += 2) {
    operandIndexes.push(index);
  }
  return operandIndexes;
}

function convertLiteral(token: string, column: Column, isPattern: boolean): string {
  if (!isStringLiteral(token) && !/^\d+$/.test(token)) return token;
  const text = isStringLiteral(token) ? parseStringLiteral(token) : token;
  // A LIKE pattern may escape every character, and type X has two hex digits per byte.
  const width = column.length * (isPattern || column.type === "X" ? 2 : 1);
  if ("CNDTX".includes(column.type) && width && text.length > width) {
    throw createSqlError(`${token} is not a valid value for ${column.type}(${column.length},0).`);
  }
  return column.type === "N" && !isPattern && /^\d*$/.test(text) ? `'${text.padStart(width, "0")}'` : token;
}

/** Throws for a literal that is wider than its column, and zero-pads literals compared with type N. */
export function convertLiterals(tokens: string[], findColumn: (name: string) => Column | undefined): string[] {
  const result = [...tokens];
  for (const [operatorIndex, operator] of tokens.entries()) {
    const operandIndexes = getOperandIndexes(tokens, operatorIndex);
    const column = operandIndexes.length
      ? findColumn(tokens[operatorIndex - (tokens[operatorIndex - 1] === "NOT" ? 2 : 1)] ?? "")
      : undefined;
    if (!column) continue;
    for (const index of operandIndexes.filter((index) => index < tokens.length)) {
      result[index] = convertLiteral(tokens[index] ?? "", column, operator === "LIKE");
    }
  }
  return result;
}
