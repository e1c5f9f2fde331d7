// abaplint on one object without its dependencies, so only with rules that need none.
import { runInNewContext } from "node:vm";
import type * as Abaplint from "@abaplint/core";
import { Failure } from "../base/failure.ts";
import { workflowMessages } from "../messages/workflow.ts";
import { CDS_KEYWORDS, diagnoseCds, diagnoseStatement, type Grammar } from "./lint-diagnosis.ts";
import { countLines } from "./text.ts";
import { findStatementEnd, skipTrivia, tokenizeSource } from "./tokens.ts";

export interface LintSource {
  /** `main`, a class include's name, or any other word for a source that is read by itself. */
  part: string;
  text: string;
}

export interface LintFinding {
  severity: "error" | "warning";
  rule: string;
  text: string;
  part: string;
  line: number;
}

/** A statement, or a whole CDS source, that abaplint cannot parse and that can be valid. */
export interface UnparsedCode {
  part: string;
  line: number;
  text: string;
}

interface LintFile extends LintSource {
  name: string;
}

export const MAX_LINT_CHARS = 500_000;
const TIMEOUT_MS = 10_000;

/** What is not diagnosed in this time is reported as unparsed. */
const DIAGNOSIS_TIMEOUT_MS = 3000;

const ERROR_RULES = ["parser_error", "structure", "cds_parser_error", "begin_end_names", "when_others_last"];
const WARNING_RULES = `
  ambiguous_statement avoid_use check_subrc cyclomatic_complexity dangerous_statement db_operation_in_loop
  empty_statement empty_structure identical_conditions identical_contents nesting
  obsolete_statement parser_missing_space select_add_order_by sql_escape_host_variables try_without_catch
  unreachable_code unsecure_fae`.trim().split(/\s+/);

/** abaplint derives an include's kind from abapGit's file name. */
const CLASS_FILES: Record<string, string> = {
  definitions: "locals_def",
  implementations: "locals_imp",
  macros: "macros",
  testclasses: "testclasses",
};

const CDS_START =
  /^(?:@|\/\/|\/\*|(?:define|extend)\s+(?:root\s+)?(?:view|abstract|custom|table|transient|structure|type|service|role|hierarchy)\s+[\w/]|annotate\s+(?:view|entity)\b|(?:managed|unmanaged|projection|abstract|interface|extension)(?:\s*;|\s+(?:implementation|with|using)\b))/i;
const BLOCK_KEYWORD =
  /^(?:IF|ELSEIF|CASE|WHEN|LOOP|WHILE|DO|SELECT|WITH|TRY|CATCH|AT|PROVIDE|METHOD|FORM|FUNCTION|MODULE|INTERFACE|CLASS(?!.*\bDEFERRED\b))\s|\b(?:BEGIN|END)\s+OF\b/is;

/** Includes the other sources of the CDS family, none of which is ABAP. */
const looksLikeCds = (text: string): boolean => CDS_START.test(text.trimStart());

/** abaplint cannot parse a function module's signature. Line numbers are preserved. */
function removeSignature(text: string): string {
  const start = skipTrivia(text, 0);
  const end = findStatementEnd(text, start);
  const [keyword, name] = tokenizeSource(text, { start, end });
  if (keyword?.upper !== "FUNCTION" || !name) return text;
  const lineBreaks = "\n".repeat(countLines(text.slice(start, end)) - 1);
  return `${text.slice(0, start)}FUNCTION ${name.text}.${lineBreaks}${text.slice(end)}`;
}

/** Anything but a global class, an interface or a CDS view is read as a program. */
function createFiles(sources: LintSource[]): LintFile[] {
  const main = sources.find(({ part }) => part === "main")?.text ?? "";
  const start = skipTrivia(main, 0);
  const head = tokenizeSource(main, { start, end: findStatementEnd(main, start) }).map(({ upper }) => upper).join(" ");
  const [, kind, owner = "zlint"] = /^(CLASS|INTERFACE) (\S+) (?:DEFINITION )?PUBLIC\b/.exec(head) ?? [];
  const stem = owner.toLowerCase().replaceAll("/", "#");
  return sources.map(({ part, text }) => {
    if (looksLikeCds(text)) return { part, text, name: `${stem}.ddls.asddls` };
    if (kind && part === "main") return { part, text, name: `${stem}.${kind === "CLASS" ? "clas" : "intf"}.abap` };
    if (kind && CLASS_FILES[part]) return { part, text, name: `${stem}.clas.${CLASS_FILES[part]}.abap` };
    return { part, text: removeSignature(text), name: `z${part}.prog.abap` };
  });
}

/** abaplint never yields, and is very slow on some expressions. Only the timeout of `node:vm` can interrupt it. */
function runWithTimeout<T>(work: () => T): T {
  try {
    return runInNewContext("work()", { work }, { timeout: TIMEOUT_MS });
  } catch (cause) {
    if (!(cause instanceof RangeError) && Object(cause).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw cause;
    throw new Failure("limit", `abaplint exceeded its stack or ${TIMEOUT_MS} ms, so the source was not checked`, {
      next: workflowMessages.lintSmallerSource,
      cause,
    });
  }
}

function createRegistry(
  { Config, MemoryFile, Registry }: typeof Abaplint,
  files: Omit<LintFile, "part">[],
  rules = {},
) {
  // No name is in the error namespace, so every undeclared name is assumed to exist.
  const syntax = { ...Config.getDefault().get().syntax, errorNamespace: "^$" };
  const config = new Config(JSON.stringify({ global: { files: "/**/*.*" }, syntax, rules }));
  return new Registry(config).addFiles(files.map(({ name, text }) => new MemoryFile(name, text)));
}

function listUnknownStatements(abaplint: typeof Abaplint, registry: Abaplint.IRegistry) {
  const files = [...registry.getObjects()].flatMap((each) =>
    each instanceof abaplint.ABAPObject ? each.getABAPFiles() : []
  );
  return files.flatMap((file) =>
    file.getStatements().filter((node) => node.get() instanceof abaplint.Unknown).map((node) => ({ file, node }))
  );
}

function createGrammars(abaplint: typeof Abaplint): Record<"abap" | "cds", Grammar> {
  const deadline = Date.now() + DIAGNOSIS_TIMEOUT_MS;
  const { ArtifactsABAP, CDSParser, MemoryFile } = abaplint;
  const matchers = [
    ...ArtifactsABAP.getStatements().map((statement) => statement.getMatcher()),
    ...ArtifactsABAP.getExpressions().map((Expression) => new Expression().getRunnable()),
  ];
  const keywords = new Set(matchers.flatMap((matcher) => matcher.listKeywords()).flatMap((each) => each.split(" ")));
  const registry = createRegistry(abaplint, [{ name: "zprobe.prog.abap", text: "" }]);
  const canParseAbap = (text: string) =>
    listUnknownStatements(abaplint, registry.updateFile(new MemoryFile("zprobe.prog.abap", text)).parse()).length === 0;
  const canParseCds = (text: string) => Boolean(new CDSParser().parse(new MemoryFile("zprobe.ddls.asddls", text)));
  return {
    abap: { keywords, canParse: (text) => Date.now() < deadline && canParseAbap(text) },
    cds: { keywords: CDS_KEYWORDS, canParse: (text) => Date.now() < deadline && canParseCds(text) },
  };
}

/** Keeps the line breaks. The prefix of a chain is joined to the statement's first line. */
function getStatementText(node: Abaplint.Nodes.StatementNode): string {
  const tokens = node.getTokens();
  const firstRow = node.getColon()?.getRow() ?? 0;
  const text = tokens.map((token, index) => {
    const previousEnd = tokens[index - 1]?.getEnd();
    if (!previousEnd || previousEnd.equals(token.getStart())) return token.getStr();
    const lineBreaks = Math.max(0, token.getRow() - Math.max(previousEnd.getRow(), firstRow));
    return `${"\n".repeat(lineBreaks)} ${token.getStr()}`;
  }).join("");
  return text.replace(/,$/, ".");
}

function analyzeFiles(abaplint: typeof Abaplint, files: LintFile[], hasUnreadMacros: boolean) {
  const defaults = abaplint.Config.getDefault().get().rules;
  const rules = Object.fromEntries([...ERROR_RULES, ...WARNING_RULES].map((rule) => [rule, defaults[rule] ?? true]));
  const registry = createRegistry(abaplint, files, rules);
  const findFile = (name: string) => files.find((file) => file.name === name) ?? files[0]!;
  const issues = registry.findIssues().map((issue): LintFinding => ({
    severity: ERROR_RULES.includes(issue.getKey()) ? "error" : "warning",
    rule: issue.getKey(),
    text: issue.getMessage(),
    part: findFile(issue.getFilename()).part,
    line: issue.getStart().getRow(),
  }));
  const candidates = [
    ...listUnknownStatements(abaplint, registry).map(({ file, node }) => ({
      rule: "parser_error",
      part: findFile(file.getFilename()).part,
      line: node.getFirstToken().getRow(),
      text: getStatementText(node),
    })),
    ...issues.filter(({ rule }) => rule === "cds_parser_error")
      .map(({ rule, part }) => ({ rule, part, line: 1, text: files.find((file) => file.part === part)!.text })),
  ];
  if (candidates.length === 0) return { findings: issues, unparsed: [] };

  const grammars = createGrammars(abaplint);
  const macroNames = files.flatMap(({ text }) => [...text.matchAll(/\bDEFINE\s+([^\s.]+)/gi)])
    .map(([, name]) => name!.toUpperCase());
  // The macros of type pools and of table TRMAC are in no source of the program, and their names have separators.
  const isMacro = (name: string) => hasUnreadMacros || /[_/%-]/.test(name) || macroNames.includes(name);
  const syntaxErrors: LintFinding[] = [];
  const unparsed: UnparsedCode[] = [];
  for (const { rule, part, line, text } of candidates) {
    const diagnosis = rule === "parser_error"
      ? diagnoseStatement(text, grammars.abap, isMacro)
      : diagnoseCds(text, grammars.cds);
    if (diagnosis) {
      const lineOffset = text.slice(0, diagnosis.offset).split("\n").length - 1;
      syntaxErrors.push({ severity: "error", rule, text: diagnosis.message, part, line: line + lineOffset });
    } else unparsed.push({ part, line, text });
  }
  // abaplint drops an unknown statement, so a block that it opens or closes appears to be unbalanced.
  const canAffectBlocks = (text: string) =>
    BLOCK_KEYWORD.test(text) ||
    /^[\w/%-]+(?: [^=(]|\.)/.test(text) && !grammars.abap.keywords.has(text.split(/[ .]/)[0]!.toUpperCase());
  const partsWithUnknownBlocks = candidates.filter(({ text }) => canAffectBlocks(text)).map(({ part }) => part);
  const isReliable = ({ rule, part }: LintFinding) =>
    rule === "structure" ? !partsWithUnknownBlocks.includes(part) : !rule.endsWith("parser_error");
  return { findings: [...syntaxErrors, ...issues.filter(isReliable)], unparsed };
}

/** `hasUnreadMacros`: the sources can use macros that are defined elsewhere, such as in a main program. */
export async function lintSources(
  sources: LintSource[],
  hasUnreadMacros = false,
): Promise<{ findings: LintFinding[]; unparsed: UnparsedCode[] }> {
  const charCount = sources.reduce((sum, { text }) => sum + text.length, 0);
  if (charCount > MAX_LINT_CHARS) {
    throw new Failure("limit", `Cannot lint ${charCount} characters: the limit is ${MAX_LINT_CHARS}`, {
      next: workflowMessages.lintSmallerSource,
    });
  }
  const abaplint = await import("@abaplint/core");
  return runWithTimeout(() => analyzeFiles(abaplint, createFiles(sources), hasUnreadMacros));
}
