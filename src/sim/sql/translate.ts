// Translates ABAP SQL to SQLite token by token, and rejects syntax that ABAP SQL does not have.
import type { System } from "../state/system.ts";
import { createSqlError } from "./errors.ts";
import { convertLiterals, isStringLiteral, parseStringLiteral } from "./literals.ts";
import type { Column, SqlTable } from "./table.ts";

export interface SqlTranslation {
  sql: string;
  tables: SqlTable[];
}

interface TableReference {
  table: SqlTable;
  alias: string;
}

const TOKEN =
  /\s*('(?:[^'\n]|'')*'|`(?:[^`\n]|``)*`|-?\d+(?![\w/])|(?:\/\w+\/)?\w+(?:~(?:\*|(?:\/\w+\/)?\w+))?|<>|<=|>=|&&|\S)/gy;

const KEYWORDS = new Set(
  ("SELECT DISTINCT FROM AS INNER LEFT RIGHT OUTER CROSS JOIN ON WHERE AND OR NOT IN LIKE ESCAPE BETWEEN IS NULL " +
    "EXISTS GROUP ORDER BY HAVING UNION ALL CASE WHEN THEN ELSE END ( ) , = <> < > <= >= + - * /").split(" "),
);
const SYNONYMS = new Map(Object.entries({
  EQ: "=",
  NE: "<>",
  LT: "<",
  GT: ">",
  LE: "<=",
  GE: ">=",
  "&&": "||",
  ASCENDING: "ASC",
  DESCENDING: "DESC",
}));
const FUNCTIONS = new Set("COUNT SUM MIN MAX AVG UPPER LOWER LENGTH SUBSTRING CONCAT COALESCE ABS REPLACE".split(" "));

function tokenize(statement: string): string[] {
  return [...statement.matchAll(TOKEN)].map(([, token = ""]) => /^['`]/.test(token) ? token : token.toUpperCase());
}

/** `SELECT FROM t FIELDS a, b …` becomes `SELECT a, b FROM t …`. */
function moveFieldListFirst(tokens: string[]): string[] {
  const fieldsIndex = tokens.indexOf("FIELDS");
  if (tokens[1] !== "FROM" || fieldsIndex < 0) return tokens;
  const clauseIndex = tokens.findIndex((token, index) =>
    index > fieldsIndex && ["WHERE", "GROUP", "ORDER", "UNION"].includes(token)
  );
  const endIndex = clauseIndex < 0 ? tokens.length : clauseIndex;
  return [
    "SELECT",
    ...tokens.slice(fieldsIndex + 1, endIndex),
    ...tokens.slice(1, fieldsIndex),
    ...tokens.slice(endIndex),
  ];
}

/** Whether the token at `index` follows FROM or JOIN, where even the keyword CROSS is a table name. */
function isTableName(tokens: string[], index: number): boolean {
  let previousIndex = index - 1;
  while (tokens[previousIndex] === "(") previousIndex--;
  return tokens[index] !== "(" && ["FROM", "JOIN"].includes(tokens[previousIndex] ?? "");
}

/** `token` can match several columns, because each SELECT of a statement has its own tables. */
function findWidestColumn(tableReferences: TableReference[], token: string): Column | undefined {
  const [name, qualifier] = token.split("~").reverse();
  const columns = tableReferences.filter(({ alias }) => !qualifier || alias === qualifier).flatMap(({ table }) =>
    table.columns
  );
  return columns.filter((column) => column.name === name).sort((a, b) => b.length - a.length)[0];
}

function assertSupportedSyntax({ switches, release }: System, tokens: string[]): void {
  const isSubquery = (token: string, index: number) => token === "SELECT" && tokens[index - 1] === "(";
  if (!switches.joins && (tokens.includes("JOIN") || tokens.some(isSubquery))) {
    throw createSqlError("Joins and subqueries are not supported in the data preview.");
  }
  const caseFunction = tokens.find((token, index) => ["UPPER", "LOWER"].includes(token) && tokens[index + 1] === "(");
  if (caseFunction && release.basis < 751) throw createSqlError(`The function "${caseFunction}" is unknown.`);
}

export function translateStatement(
  system: System,
  statement: string,
  requireTable: (name: string) => SqlTable,
): SqlTranslation {
  const inputTokens = moveFieldListFirst(tokenize(statement));
  if (inputTokens[0] !== "SELECT") throw createSqlError("Only SELECT statement is allowed");
  assertSupportedSyntax(system, inputTokens);
  const tableReferences = inputTokens.flatMap((token, index) =>
    isTableName(inputTokens, index)
      ? { table: requireTable(token), alias: inputTokens[index + 1] === "AS" ? inputTokens[index + 2] ?? "" : token }
      : []
  );
  if (!tableReferences[0]) throw createSqlError('"FROM" expected.');
  const primaryKey = tableReferences[0].table.columns.filter(({ key }) => key).map(({ name }) => `[${name}]`);
  const tokens = convertLiterals(inputTokens, (token) => findWidestColumn(tableReferences, token));
  const output: string[] = [];
  let followsValue = false;

  for (let index = 0; index < tokens.length; index++) {
    const [token = "", next] = [tokens[index], tokens[index + 1]];
    const createGrammarError = () => createSqlError(`"${token}" is invalid here (due to grammar).`);
    const isKeyword = (KEYWORDS.has(token) || SYNONYMS.has(token)) && !isTableName(tokens, index);
    // ABAP SQL requires a comma or AS between two values. This also rejects LIMIT, UP TO, INTO and DESC.
    if (followsValue && !isKeyword) throw createGrammarError();
    followsValue = [")", "END"].includes(token) || (!isKeyword && next !== "(");

    if (token === "IS" && tokens[index + (next === "NOT" ? 2 : 1)] === "INITIAL") {
      output.push(`${next === "NOT" ? "NOT " : ""}IN ('', 0, '000000', '00000000')`);
      index += next === "NOT" ? 2 : 1;
    } else if (token === "PRIMARY" && next === "KEY") {
      output.push(primaryKey.join());
      index++;
    } else if (isKeyword) output.push(SYNONYMS.get(token) ?? token);
    else if (isStringLiteral(token)) output.push(`'${parseStringLiteral(token).replaceAll("'", "''")}'`);
    else if (/^-?\d+$/.test(token)) output.push(token);
    else if (!/^[\w/]/.test(token)) throw createGrammarError();
    else if (next === "(") {
      if (!FUNCTIONS.has(token)) throw createSqlError(`The function "${token}" is unknown.`);
      output.push(token);
    } else output.push(token.split("~").map((name) => name === "*" ? name : `[${name}]`).join("."));
  }
  return { sql: output.join(" "), tables: tableReferences.map(({ table }) => table) };
}
