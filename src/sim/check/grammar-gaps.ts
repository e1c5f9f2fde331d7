// abaplint's grammar lacks parts of ABAP. This tells a statement that it cannot judge from one with a syntax error.
import { createPositionLookup, type Position, scanStatements, type Statement } from "../abap/statements.ts";
import type { Release } from "../releases.ts";
import { type LintIssue, runLint } from "./abaplint.ts";
import type { LintFile } from "./lint-files.ts";

/** `pattern` matches the words of a statement, in upper case and separated by one space. */
const GRAMMAR_GAPS: { pattern: RegExp; minBasis: number }[] = [
  { pattern: /^CLASS \S+ DEFINITION DEFERRED FOR TESTING$/, minBasis: 0 },
  // EML and the declarations of RAP.
  {
    pattern:
      /^((READ|MODIFY|COMMIT|ROLLBACK|RAISE) (AUGMENTING )?ENTIT(Y|IES)|GET PERMISSIONS|SET (LOCKS|FLAGS|NAMES))\b/,
    minBasis: 754,
  },
  { pattern: /^METHODS \S+ (FINAL )?FOR (?!TESTING|EVENT)/, minBasis: 754 },
  { pattern: /\bTYPE (TABLE|STRUCTURE|RESPONSE|REQUEST) FOR /, minBasis: 754 },
  {
    pattern: /^CREATE OBJECT \S+ FOR TESTING$|\b(MAPPING (TO|FROM) ENTITY|(USING|CHANGING) CONTROL)\b| %\w+\S* = /,
    minBasis: 754,
  },
  // ABAP SQL with functions, expressions or an internal table as its source.
  { pattern: /^(SELECT|WITH|OPEN CURSOR) (?=.*\bFROM )(.*(?<!DATA|FINAL)\( |.*\bFROM @|.*\bCASE )/, minBasis: 751 },
  { pattern: /^(INSERT|UPDATE|MODIFY|DELETE) .*(@\( |\( SELECT |\bINDICATORS |\bMAPPING FROM )/, minBasis: 751 },
  { pattern: /^(CLASS-)?METHODS \S+ AMDP OPTIONS |^CONVERT .*\bUTCLONG /, minBasis: 754 },
  { pattern: /^CALL TRANSFORMATION .*\b(SOURCE|RESULT) JSON /, minBasis: 816 },
  // Constructor expressions and logical operators.
  { pattern: /\bFILTER \S+\( .*\bUSING KEY |\b(THEN|ELSE) THROW | EQUIV /, minBasis: 740 },
  { pattern: /^READ TABLE .* WHERE |\bFOR \S+ IN .* WHERE \(\w+\)/, minBasis: 816 },
];

/** A missing period joins the next statement to the end of this one, so only the last line breaks are tried. */
const MAX_SPLIT_COUNT = 8;
const DANGLING_OPERATOR = / (=|<>|<|>|<=|>=|&&|AND|OR|WHERE|FROM|INTO|WITH)( \)|$)/;
const BLOCK_KEYWORD = /^(END(IF|LOOP|DO|WHILE|TRY|CASE|METHOD|FORM|CLASS|SELECT|FUNCTION)|IF|ELSEIF|TRY|CATCH)$/;

function hasBalancedBrackets(code: string): boolean {
  const count = (bracket: string) => code.split(bracket).length;
  return count("(") === count(")") && count("[") === count("]");
}

function matchesGrammarGap({ words, complete }: Statement, { basis }: Release): boolean {
  const code = words.map(({ text }) => /^['`|]/.test(text) ? "''" : text).join(" ");
  return complete && GRAMMAR_GAPS.some(({ pattern, minBasis }) => basis >= minBasis && pattern.test(code)) &&
    hasBalancedBrackets(code) && !DANGLING_OPERATOR.test(code) && !words.some(({ text }) => BLOCK_KEYWORD.test(text));
}

/** Whether a period at one of its line breaks would split `statement` into two that abaplint parses. */
async function lacksPeriod(text: string, { words, start, end }: Statement, release: Release): Promise<boolean> {
  const statement = text.slice(start, end);
  const splitOffsets = words.slice(0, -1)
    .filter((word, index) => word.start >= start && text.slice(word.end, words[index + 1]!.start).includes("\n"))
    .map((word) => word.end - start).slice(-MAX_SPLIT_COUNT);
  const files = splitOffsets.map((offset, index) => ({
    name: `zsplit${index}.prog.abap`,
    text: `${statement.slice(0, offset)}.${statement.slice(offset)}.`,
  }));
  const issues = files.length ? await runLint({ release, rules: { parser_error: true }, files }) : [];
  return files.some(({ name }) => !issues.some(({ file }) => file === name));
}

/** A statement that abaplint cannot parse, and that can be valid. */
export interface UnjudgedStatement {
  issue: LintIssue;
  /** The names in it, some of which it may declare. */
  names: Set<string>;
  /** The last line that can depend on an inline declaration in it. */
  lastScopeLine: number;
}

const isAtOrBefore = (a: Position, b: Position) => (a.line - b.line || a.column - b.column) <= 0;

/** The statements behind those of `parserErrors` that can be valid. */
export async function findUnjudgedStatements(
  parserErrors: LintIssue[],
  files: LintFile[],
  release: Release,
): Promise<UnjudgedStatement[]> {
  const unjudged: UnjudgedStatement[] = [];
  for (const [name, issues] of Map.groupBy(parserErrors, ({ file }) => file)) {
    const text = files.find((file) => file.name === name)?.text ?? "";
    const getPosition = createPositionLookup(text);
    const statements = [...scanStatements(text)];
    for (const issue of issues) {
      const index = statements.findIndex(({ end }) =>
        isAtOrBefore({ ...issue.end, column: issue.end.column - 1 }, getPosition(end))
      );
      const statement = statements[index];
      if (!statement || !matchesGrammarGap(statement, release) || await lacksPeriod(text, statement, release)) continue;
      const declaresInline = statement.words.some((word) => /^@?(DATA|FINAL|FIELD-SYMBOL)\(/.test(word.text));
      const scopeEnd = statements.slice(index).find(({ words }) => /^END(METHOD|FORM)$/.test(words[0]?.text ?? ""));
      unjudged.push({
        issue,
        names: new Set(statement.words.flatMap((word) => word.text.match(/[\w/<>]+/g) ?? [])),
        lastScopeLine: declaresInline ? getPosition(scopeEnd?.end ?? text.length).line : 0,
      });
    }
  }
  return unjudged;
}

/** Whether `issue` can result from abaplint's skipping of `statement`, and with it of its declarations. */
export function followsFromUnjudged(issue: LintIssue, statement: UnjudgedStatement): boolean {
  if (issue === statement.issue) return true;
  if (!/not found|not resolved|unknown|could not/i.test(issue.message)) return false;
  const { line } = issue.start;
  const isInScope = issue.file === statement.issue.file && line >= statement.issue.start.line &&
    line <= statement.lastScopeLine;
  return isInScope ||
    [...issue.message.matchAll(/"([^"]+)"/g)].some(([, name]) => statement.names.has(name!.toUpperCase()));
}
