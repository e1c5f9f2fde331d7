// Conditions of a WHERE clause. A caller's text enters a statement only here, and only as a literal.
import { toLikePattern, toSqlLiteral } from "../../abap/sql-text.ts";
import type { Condition } from "./query.ts";

/** Replaces a comparison with a literal that is wider than its column, which SAP would reject. It is never sent. */
export const ALWAYS_FALSE = "1 = 0";

/** Of the columns that a caller's text is compared with. `TABLE~COLUMN` takes precedence over `COLUMN`. */
const COLUMN_WIDTHS: Record<string, number> = {
  OBJECT: 4,
  SCRTEXT_S: 10,
  AS4USER: 12,
  ALUSER: 12,
  SDLUNAME: 12,
  SUBOBJECT: 20,
  "BALHDR~OBJECT": 20,
  SCRTEXT_M: 20,
  TCODE: 20,
  TRKORR: 20,
  STRKORR: 20,
  AREA: 26,
  CLSNAME: 30,
  DEVCLASS: 30,
  FUNCNAME: 30,
  ROLLNAME: 30,
  SQLTAB: 30,
  SHLPNAME: 30,
  VIEWNAME: 30,
  CONDNAME: 30,
  TABNAME: 30,
  JOBNAME: 32,
  ALPROG: 40,
  "TBTCP~PROGNAME": 40,
  MASTER: 40,
  NAME: 40,
  OBJ_NAME: 40,
  PGMNA: 40,
  PROG: 40,
  SCRTEXT_L: 40,
  REPTEXT: 55,
  DDTEXT: 60,
  "DOKIL~OBJECT": 60,
  EXTNUMBER: 100,
};

const getColumnWidth = (table: string, column: string) =>
  COLUMN_WIDTHS[`${table}~${column}`] ?? COLUMN_WIDTHS[column] ?? Infinity;

export function compareValue(column: string, operator: "=" | "<>" | ">=" | "<=", value: string): Condition {
  return (table, qualifier) =>
    value.length > getColumnWidth(table, column)
      ? ALWAYS_FALSE
      : `${qualifier}${column} ${operator} ${toSqlLiteral(value)}`;
}

export const matchValue = (column: string, value: string): Condition => compareValue(column, "=", value);

export function matchAnyValue(column: string, values: string[]): Condition {
  return (_, qualifier) =>
    values.length === 0 ? ALWAYS_FALSE : `${qualifier}${column} IN ( ${values.map(toSqlLiteral).join(", ")} )`;
}

/** `*` is the only wildcard. `ignoreCase` uses UPPER, which needs release 7.51. */
export function matchPattern(column: string, pattern: string, ignoreCase = false): Condition {
  return (table, qualifier) => {
    const width = getColumnWidth(table, column);
    const literalText = pattern.replaceAll("*", "");
    if (literalText.length > width) return ALWAYS_FALSE;
    // If the text fills the column, wildcards can only match nothing, and would make the literal too wide.
    const effectivePattern = literalText.length === width ? literalText : pattern;
    if (ignoreCase) return `UPPER( ${qualifier}${column} ) LIKE ${toLikePattern(effectivePattern.toUpperCase())}`;
    if (effectivePattern.includes("*")) return `${qualifier}${column} LIKE ${toLikePattern(effectivePattern)}`;
    return matchValue(column, effectivePattern)(table, qualifier);
  };
}

export function matchAnyCondition(conditions: Condition[]): Condition {
  return (table, qualifier) => {
    const operands = conditions.map((condition) => condition(table, qualifier)).filter((sql) => sql !== ALWAYS_FALSE);
    return operands.length > 0 ? `( ${operands.join(" OR ")} )` : ALWAYS_FALSE;
  };
}

/** The dates are `YYYY-MM-DD` and inclusive. */
export const matchDateRange = (column: string, startDate?: string, endDate?: string): Condition[] => [
  ...startDate ? [compareValue(column, ">=", startDate.replaceAll("-", ""))] : [],
  ...endDate ? [compareValue(column, "<=", endDate.replaceAll("-", ""))] : [],
];
