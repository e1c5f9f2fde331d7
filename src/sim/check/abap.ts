import { parseSignature } from "../abap/signature.ts";
import { scanStatements } from "../abap/statements.ts";
import type { Release } from "../releases.ts";
import type { RepositoryObject, Revision } from "../state/objects.ts";
import { type LintIssue, runLint } from "./abaplint.ts";
import { checkBlocks } from "./blocks.ts";
import { type CheckContext, createErrorFinding, type Finding, isMissing } from "./finding.ts";
import { findUnjudgedStatements, followsFromUnjudged } from "./grammar-gaps.ts";
import { behaviorClasses, exceptionClasses, findClassesWithUnknownAncestor } from "./inheritance.ts";
import { collectDependencies, getCompilationUnitFiles, type LintFile } from "./lint-files.ts";
import { isMisjudgment } from "./misjudgments.ts";

/** In characters, for the object with its includes. Above it abaplint would take seconds. */
const MAX_FULL_CHECK_CHARS = 300_000;

/** Classes and interfaces that are more references away stay undefined, which bounds the cost of one check. */
const MAX_DEPENDENCY_DEPTH = 3;

const OBSOLETE = "refresh compute move requested occurs withHeaderLine typePools ranges parameter".split(" ");
const PARSER_RULES = { parser_error: true, structure: true };
const RULES = {
  ...PARSER_RULES,
  check_syntax: true,
  unknown_types: true,
  check_include: true,
  implement_methods: true,
  method_implemented_twice: true,
  superclass_final: true,
  obsolete_statement: { severity: "Warning", ...Object.fromEntries(OBSOLETE.map((name) => [name, true])) },
};

export function createMissingProgramStatementError(object: RepositoryObject): Finding {
  const text = "The REPORT/PROGRAM statement is missing, or the program type is INCLUDE.";
  return { ...createErrorFinding(object, text), code: "G46", start: { line: 1, column: 0 } };
}

/** Checks that the main source declares `object`, and that an RFC module has no reference parameters. */
function checkOpeningStatement(object: RepositoryObject, { text }: Revision): Finding | undefined {
  const createError = (message: string) => ({ ...createErrorFinding(object, message), start: { line: 1, column: 0 } });
  const hasOpeningStatement = (...keywords: string[]) => {
    for (const { words: [first, second] } of scanStatements(text)) {
      if (keywords.includes(first?.text ?? "") && (object.kind.code === "PROG" || second?.text === object.name)) {
        return true;
      }
    }
    return false;
  };
  switch (object.kind.code) {
    case "PROG":
      return hasOpeningStatement("REPORT", "PROGRAM", "INCLUDE")
        ? undefined
        : createMissingProgramStatementError(object);
    case "CLAS":
    case "INTF":
    case "FUNC": {
      const keyword = object.kind.label.toUpperCase().replace(" MODULE", "");
      if (!hasOpeningStatement(keyword)) return createError(`The statement "${keyword} ${object.name}" is missing.`);
      const referenceParameter = object.attributes["fmodule:processingType"] === "rfc" &&
        parseSignature(text)?.parameters.find(({ section, byValue }) => !byValue && /PORTING|CHANGING/.test(section));
      return referenceParameter
        ? createError(`Reference parameters are not allowed with RFC: ${referenceParameter.name}`)
        : undefined;
    }
  }
  return undefined;
}

function checkBehaviorRoot(check: CheckContext, { text }: Revision): Finding | undefined {
  if (check.object.kind.code !== "CLAS") return undefined;
  const [definition] = scanStatements(text);
  const root = /\bFOR BEHAVIOR OF (\S+)/.exec(definition?.words.map((word) => word.text).join(" ") ?? "")?.[1];
  if (!root || !isMissing(check, root, "BDEF")) return undefined;
  return createErrorFinding(check.object, `There is no behavior definition for "${root}".`);
}

/** A statement that does not parse makes the messages about the rest misleading. */
async function filterRelevantIssues(issues: LintIssue[], files: LintFile[], release: Release): Promise<LintIssue[]> {
  const isParserError = ({ rule }: LintIssue) => rule === "parser_error";
  const unjudged = await findUnjudgedStatements(issues.filter(isParserError), files, release);
  const remaining = issues.filter((issue) => !unjudged.some((statement) => followsFromUnjudged(issue, statement)));
  return remaining.some(isParserError)
    ? remaining.filter(isParserError)
    : remaining.filter((issue) => !isMisjudgment(issue, files));
}

function toFindings(issues: LintIssue[], files: LintFile[]): Finding[] {
  return issues.flatMap(
    ({ file, rule, isError, message, start, end }) => {
      const origin = files.find(({ name }) => name === file)?.origin;
      const text = rule === "parser_error"
        ? message.replace(/^.*?parser error\)/, "Statement is not defined")
        : message;
      const code = rule === "unknown_types" ? "GTH" : undefined;
      return origin ? { ...origin, type: isError ? "E" as const : "W" as const, text, code, start, end } : [];
    },
  );
}

export async function checkAbap(check: CheckContext): Promise<Finding[]> {
  const { system: { release }, object, view, mainProgram } = check;
  const main = view(object);
  const openingStatementError = main && (checkOpeningStatement(object, main) ?? checkBehaviorRoot(check, main));
  if (openingStatementError) return [openingStatementError];

  const files = getCompilationUnitFiles(check);
  if (files.reduce((size, { text }) => size + text.length, 0) > MAX_FULL_CHECK_CHARS) {
    return files.flatMap(({ text, origin }) =>
      origin ? checkBlocks(text).map((finding) => ({ ...finding, ...origin })) : []
    );
  }
  const { dependencyFiles, omittedNames } = collectDependencies(check, files, MAX_DEPENDENCY_DEPTH);
  const allDependencies = [...dependencyFiles, ...exceptionClasses, ...behaviorClasses];
  const unresolvedClasses = findClassesWithUnknownAncestor([...files, ...allDependencies]);
  const unresolvedFiles = [...unresolvedClasses.values()];
  // Without its main program or its superclass, the names that a source uses cannot be resolved.
  const lacksContext = (object.kind.code === "INCL" && !mainProgram) ||
    files.some((file) => unresolvedFiles.includes(file));
  const dependencies = allDependencies.filter((file) => !unresolvedFiles.includes(file));
  const rules = lacksContext ? PARSER_RULES : RULES;
  const acceptedNames = [...unresolvedClasses.keys(), ...omittedNames];
  const issues = await runLint({ release, rules, files, dependencies, acceptedNames });
  return toFindings(await filterRelevantIssues(issues, [...files, ...dependencies], release), files);
}
