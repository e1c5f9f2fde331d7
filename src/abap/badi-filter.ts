// The filter condition of a BAdI implementation as text: `COUNTRY = 'DE' OR ( COUNTRY = 'AT' AND PLANT CP '1*' )`.

export interface FilterComparison {
  name: string;
  comparator: string;
  value: string;
}

export interface FilterGroup {
  operator: "AND" | "OR";
  operands: FilterCondition[];
}

export type FilterCondition = FilterComparison | FilterGroup;

/** Only these are known to be accepted by SAP. */
const COMPARATORS = ["=", "<>", "CP", "NP"];
const TOKEN = /'(?:[^'\n]|'')*'|[\w/]+|[<>=]+|\S/g;
const MAX_TOKENS = 2000;

export function formatFilter(condition: FilterCondition, parentOperator?: string): string {
  if (!("operator" in condition)) {
    return `${condition.name} ${condition.comparator} '${condition.value.replaceAll("'", "''")}'`;
  }
  const { operator, operands } = condition;
  if (operands.length === 1) return formatFilter(operands[0]!, parentOperator);
  const text = operands.map((operand) => formatFilter(operand, operator)).join(` ${operator} `);
  return parentOperator && parentOperator !== operator ? `( ${text} )` : text;
}

export const listFilterNames = (condition: FilterCondition): string[] =>
  "operator" in condition ? [...new Set(condition.operands.flatMap(listFilterNames))] : [condition.name];

/** AND binds more tightly than OR. Returns `undefined` if `text` is not a condition. */
export function parseFilter(text: string): FilterCondition | undefined {
  const tokens = text.match(TOKEN) ?? [];
  let index = 0;
  const consumeToken = (expected: string) => tokens[index]?.toUpperCase() === expected && ++index > 0;

  function parseOperand(): FilterCondition | undefined {
    if (consumeToken("(")) {
      const condition = parseGroup("OR");
      return consumeToken(")") ? condition : undefined;
    }
    const [name = "", comparator = "", literal = ""] = tokens.slice(index, index += 3);
    if (!/^[\w/]+$/.test(name) || !COMPARATORS.includes(comparator.toUpperCase()) || !/^'.*'$/.test(literal)) return;
    const value = literal.slice(1, -1).replaceAll("''", "'");
    return { name: name.toUpperCase(), comparator: comparator.toUpperCase(), value };
  }

  function parseGroup(operator: FilterGroup["operator"]): FilterCondition | undefined {
    const operands: FilterCondition[] = [];
    do {
      const operand = operator === "OR" ? parseGroup("AND") : parseOperand();
      if (!operand) return undefined;
      operands.push(operand);
    } while (consumeToken(operator));
    return operands.length > 1 ? { operator, operands } : operands[0];
  }

  const condition = tokens.length <= MAX_TOKENS ? parseGroup("OR") : undefined;
  return index === tokens.length ? condition : undefined;
}
