import { Failure } from "../base/failure.ts";
import { sourceMessages } from "../messages/source.ts";
import { tokenizeSql } from "./sql-text.ts";
import type { Token } from "./tokens.ts";

const createWordSet = (list: string) => new Set(list.trim().split(/\s+/));

const NAME = String.raw`(?:/\w+/)?\w+`;
const PLAIN_NAME = new RegExp(`^${NAME}$`);
const VALUE = /^(?:['`]|[+-]?\d+$)/;
const SUPPORTED_TOKEN = new RegExp(String.raw`^(?:${NAME}(?:~(?:${NAME}|\*))?|[-+*/=<>(),]|<>|[<>]=|&&)$`);

const FORBIDDEN = createWordSet(
  "INTO APPENDING WITH CONNECTION USING SPECIFIED FOR PRIVILEGED PROVIDED OPTIONS ENDSELECT",
);
const SET_OPERATORS = createWordSet("UNION INTERSECT EXCEPT");
const CLAUSES = createWordSet("FIELDS WHERE GROUP HAVING ORDER UP OFFSET BYPASSING");
const AFTER_TABLE = createWordSet(") INNER LEFT RIGHT CROSS JOIN ONE MANY EXACT ON");
const BEFORE_GROUP = createWordSet("( , AND OR NOT IN EXISTS ANY SOME ALL");

/** Functions that read only their arguments, and the types of CAST. Currency and unit conversions read tables. */
const FUNCTIONS = createWordSet(`
  COUNT SUM MIN MAX AVG MEDIAN STDDEV VAR STRING_AGG GROUPING OVER ROW_NUMBER RANK DENSE_RANK NTILE LEAD LAG
  FIRST_VALUE LAST_VALUE CAST COALESCE ABS CEIL FLOOR DIV DIVISION MOD ROUND CONCAT CONCAT_WITH_SPACE INITCAP INSTR
  LEFT RIGHT LENGTH LOWER UPPER LPAD RPAD LTRIM RTRIM REPLACE SUBSTRING LIKE_REGEXPR LOCATE BINTOHEX HEXTOBIN
  DATS_IS_VALID DATS_DAYS_BETWEEN DATS_ADD_DAYS DATS_ADD_MONTHS TIMS_IS_VALID TSTMP_IS_VALID TSTMP_SECONDS_BETWEEN
  TSTMP_ADD_SECONDS TSTMP_CURRENT_UTCTIMESTAMP IS_VALID EXTRACT_YEAR EXTRACT_MONTH EXTRACT_DAY DAYS_BETWEEN ADD_DAYS
  ADD_MONTHS CHAR NUMC DEC CURR QUAN SSTRING RAW UNIT`);

function rejectQuery(token: Token | undefined, reason: string): never {
  const location = token ? `at "${token.text.slice(0, 60)}"` : "at its end";
  throw new Failure("input", `Cannot determine which tables the query reads, ${location}: ${reason}`, {
    next: sourceMessages.simplifyQuery,
  });
}

/** `alias.column`, as other SQL dialects write it. */
function checkQualifier(previous: Token | undefined, dot: Token, next: Token | undefined): void {
  if (previous?.end !== dot.start || next?.start !== dot.end) return;
  if (!PLAIN_NAME.test(previous.text) || VALUE.test(previous.text) || next.upper === "SELECT") return;
  rejectQuery(dot, `ABAP SQL writes ${previous.text}~${next.text}, not ${previous.text}.${next.text}`);
}

function checkToken(token: Token, index: number, tokens: Token[]): void {
  if (token.text === ".") checkQualifier(tokens[index - 1], token, tokens[index + 1]);
  if (FORBIDDEN.has(token.upper)) rejectQuery(token, `${token.upper} is not allowed`);
  if (VALUE.test(token.text) || SUPPORTED_TOKEN.test(token.text)) return;
  if (token.text === ".") rejectQuery(token, "only one statement is allowed, and a decimal number needs quotes");
  if (token.text.includes("@")) rejectQuery(token, "host variables and expressions are not allowed");
  if (token.text.includes("\\")) rejectQuery(token, "path expressions are not allowed");
  rejectQuery(
    token,
    "expected a name, literal or operator (operators need surrounding spaces; columns are table~field)",
  );
}

/** A lone name or literal in parentheses is a dynamic token: SAP would run its content as SQL. */
function checkParenthesis(tokens: Token[], index: number): void {
  const [before, parenthesis, first, second] = tokens.slice(index - 1, index + 3);
  if (before && before.end === parenthesis?.start) {
    if (FUNCTIONS.has(before.upper)) return;
    if (!BEFORE_GROUP.has(before.upper)) rejectQuery(before, "it is not a function known to read only its arguments");
  }
  const isValueList = before?.upper === "IN" && VALUE.test(first?.text ?? "");
  const isCountAll = before?.upper === "COUNT" && first?.text === "*";
  if (second?.text === ")" && !isValueList && !isCountAll) rejectQuery(first, "dynamic tokens are not allowed");
}

function parseTableName(tokens: Token[], keyword: number): string {
  let index = keyword + 1;
  while (tokens[index]?.text === "(") index++;
  const table = tokens[index];
  if (!table || !PLAIN_NAME.test(table.text) || table.upper === "SELECT") {
    rejectQuery(table, "a table name is expected");
  }
  const next = tokens[index + (tokens[index + 1]?.upper === "AS" ? 3 : 1)];
  if (next && ![AFTER_TABLE, CLAUSES, SET_OPERATORS].some((set) => set.has(next.upper))) {
    rejectQuery(next, `only AS, a join or the next clause may follow the table ${table.upper}`);
  }
  return table.upper;
}

/** The parser state at one nesting level of parentheses. */
type ParserState = "expression" | "columns" | "tables" | "clauses" | "nextSelect";

/**
 * Every table or view that one SELECT reads. ABAP SQL names them after FROM and JOIN only, so each of those words
 * is evaluated at any position, and every other form of table access is rejected.
 */
export function parseSelectedTables(select: string): string[] {
  const tokens = tokenizeSql(select);
  if (tokens[0]?.upper !== "SELECT") rejectQuery(tokens[0], "the statement must start with SELECT");
  tokens.forEach(checkToken);

  const tables = new Set<string>();
  const stateStack: ParserState[] = [];
  let state: ParserState = "nextSelect";
  const assertSelectComplete = (token?: Token) => {
    if (state === "columns" || state === "nextSelect") {
      rejectQuery(token, "a SELECT with its FROM is expected before it");
    }
  };
  for (const [index, token] of tokens.entries()) {
    const word = token.upper;
    if (word === "(") {
      checkParenthesis(tokens, index);
      stateStack.push(state === "nextSelect" ? "clauses" : state);
      const opensJoin: boolean = state === "tables" && /^(?:FROM|JOIN|\()$/.test(tokens[index - 1]?.upper ?? "");
      if (tokens[index + 1]?.upper === "SELECT") state = "nextSelect";
      else if (!opensJoin && state !== "nextSelect") state = "expression";
    } else if (word === ")") {
      assertSelectComplete(token);
      state = stateStack.pop() ?? rejectQuery(token, "no parenthesis is open");
    } else if (word === "SELECT") {
      if (state !== "nextSelect") rejectQuery(token, "only one statement is allowed");
      state = "columns";
    } else if (word === "FROM" || word === "JOIN") {
      if (state !== (word === "FROM" ? "columns" : "tables")) rejectQuery(token, `unexpected ${word}`);
      tables.add(parseTableName(tokens, index));
      state = "tables";
    } else if (SET_OPERATORS.has(word)) {
      assertSelectComplete(token);
      state = "nextSelect";
    } else if (state === "nextSelect" && word !== "ALL" && word !== "DISTINCT") {
      rejectQuery(token, "SELECT is expected");
    } else if (state === "tables" && word === ",") rejectQuery(token, "tables are combined with JOIN");
    else if (state === "tables" && CLAUSES.has(word)) state = "clauses";
  }
  assertSelectComplete();
  if (stateStack.length > 0) rejectQuery(undefined, "a parenthesis is not closed");
  return [...tables];
}
