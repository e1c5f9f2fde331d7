// Breakpoint conditions: comparisons and `IS [NOT] INITIAL`, joined by AND and OR.
import type { Stop } from "../runtime/api.ts";

type Comparison = [left: string, operator: string, right: string];

const NUMERIC_TYPE_KINDS = "I8PFae";
/** The signs of `left - right` for which each operator is true. */
const OPERATOR_SIGNS = new Map(
  ([["= EQ", [0]], ["<> NE", [-1, 1]], ["< LT", [-1]], ["> GT", [1]], ["<= LE", [-1, 0]], [">= GE", [0, 1]]] as [
    string,
    number[],
  ][]).flatMap(([names, signs]) => names.split(" ").map((name) => [name, signs])),
);

/** Returns the alternatives, each a list of comparisons, or `undefined` for invalid syntax. */
export function parseCondition(condition: string): Comparison[][] | undefined {
  const tokens = (condition.match(/'(?:[^']|'')*'|`[^`]*`|lines\( \S+ \)|\S+/gi) ?? [])
    .map((token) => /^['`]/.test(token) ? token : token.toUpperCase());
  const alternatives: Comparison[][] = [[]];
  for (;;) {
    const isNegated = tokens[1] === "IS" && tokens[2] === "NOT" && tokens.splice(2, 1);
    const [left, operator = "", right, connective] = tokens.splice(0, 4);
    const isInitialTest = operator === "IS" && right === "INITIAL";
    if (!left || !right || !isInitialTest && !OPERATOR_SIGNS.has(operator)) return undefined;
    alternatives.at(-1)!.push(isInitialTest ? [left, isNegated ? "<>" : "=", "''"] : [left, operator, right]);
    if (!connective) return alternatives;
    if (connective === "OR") alternatives.push([]);
    else if (connective !== "AND") return undefined;
  }
}

async function readOperand(token: string, stop: Stop): Promise<string | number | undefined> {
  if (/^['`]/.test(token)) return token.slice(1, -1).replaceAll("''", "'");
  if (/^-?\d+$/.test(token)) return Number(token);
  const [variable] = await stop.readVariables([token.replace(/^LINES\( (\S+) \)$/, "$1")]);
  if (!variable) return undefined;
  return variable.rowCount ??
    (NUMERIC_TYPE_KINDS.includes(variable.typeKind) ? Number(variable.value) : variable.value);
}

/** Returns `undefined` if the condition is invalid or names an unknown variable. */
export async function evaluateCondition(condition: string, stop: Stop): Promise<boolean | undefined> {
  const alternatives = parseCondition(condition);
  if (!alternatives) return undefined;
  for (const comparisons of alternatives) {
    let isMet = true;
    for (const [leftToken, operator, rightToken] of comparisons) {
      const operands = [await readOperand(leftToken, stop), await readOperand(rightToken, stop)];
      if (operands.includes(undefined)) return undefined;
      const isNumeric = operands.some((each) => typeof each === "number");
      const [left = 0, right = 0] = operands.map((each) => isNumeric ? Number(each) : String(each).trimEnd());
      isMet &&= OPERATOR_SIGNS.get(operator)!.includes(left < right ? -1 : Number(left > right));
    }
    if (isMet) return true;
  }
  return false;
}
