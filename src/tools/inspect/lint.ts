import { parseIncludeNames } from "../../abap/include-statements.ts";
import { type LintFinding, type LintSource, lintSources, MAX_LINT_CHARS, type UnparsedCode } from "../../abap/lint.ts";
import { findLaterSyntax } from "../../abap/lint-diagnosis.ts";
import { normalizeSource } from "../../abap/text.ts";
import { getPartAddress, getPartLabel, type Part } from "../../adt/objects/object.ts";
import { runWithResolvedPart } from "../../adt/objects/resolve.ts";
import { getSapRelease } from "../../adt/system.ts";
import { Failure, ignoreFailureKinds, isFailure } from "../../base/failure.ts";
import { awaitWithTimeout } from "../../base/promises.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { text } from "../parameters.ts";
import { defineTool, type Env } from "../tool.ts";
import { createReason, joinReasons } from "./incomplete-reasons.ts";
import { readProgramSources } from "../../adt/source/program-sources.ts";

interface LintInput {
  /** `storedPart` is absent for a source without an object. */
  sources: (LintSource & { storedPart?: Part })[];
  hasUnreadMacros: boolean;
  unreadNames?: string[];
  requestedPart?: Part;
}

const RELEASE_TIMEOUT_MS = 3000;

/** Reads all includes of a class, because one can use the macros of another. */
async function readLintInput({ adt }: Env, requestedPart: Part, source: string | undefined): Promise<LintInput> {
  const { object, kind } = requestedPart;
  if (!kind.isLintable) {
    throw new Failure("unsupported", `Cannot lint ${getPartLabel(requestedPart)}: abaplint reads ABAP and CDS views`, {
      next: connectionMessages.useSapGui,
    });
  }
  const { sources, unreadNames } = await readProgramSources(adt, object, {
    version: "inactive",
    maxChars: MAX_LINT_CHARS,
    replacement: source ? { part: requestedPart, text: source } : undefined,
  });
  return {
    sources: sources.map(({ part, text }, index) => (
      { part: part.object.uri === object.uri ? part.name : `other${index}`, storedPart: part, text }
    )),
    hasUnreadMacros: Boolean(unreadNames.length || object.group || object.type.needsMainProgram),
    unreadNames,
    requestedPart,
  };
}

/** `NaN` if no system is configured or reachable: linting a given source must work offline. */
async function tryReadRelease(env: Env): Promise<number> {
  try {
    return Number(await awaitWithTimeout(RELEASE_TIMEOUT_MS, getSapRelease(env.adt)) || NaN);
  } catch (error) {
    if (!isFailure(error)) throw error;
    return NaN;
  }
}

/** Syntax of a later release is an error on a system that is known to reject it. */
async function classifyByRelease(env: Env, candidates: UnparsedCode[]) {
  const release = candidates.some(({ text }) => findLaterSyntax(text)) ? await tryReadRelease(env) : NaN;
  const errors: LintFinding[] = [];
  const unparsed: UnparsedCode[] = [];
  for (const candidate of candidates) {
    const syntax = findLaterSyntax(candidate.text);
    if (syntax && release <= syntax.lastReleaseWithout) {
      const message = `${syntax.name} does not exist in release ${release}`;
      errors.push({ severity: "error", rule: "parser_error", ...candidate, text: message });
    } else unparsed.push(candidate);
  }
  return { errors, unparsed };
}

async function runLint(env: Env, { sources, hasUnreadMacros, unreadNames = [], requestedPart }: LintInput) {
  const requestedName = requestedPart?.name ?? "main";
  const isInScope = ({ part }: { part: string }) => requestedName === "main" || part === requestedName;
  const findOtherPart = (part: string) =>
    part === requestedName ? undefined : sources.find((source) => source.part === part)?.storedPart;
  const result = await lintSources(sources, hasUnreadMacros);
  const { errors, unparsed } = await classifyByRelease(env, result.unparsed.filter(isInScope));
  const findings = [...errors, ...result.findings.filter(isInScope)].sort((a, b) =>
    a.severity.localeCompare(b.severity) || a.part.localeCompare(b.part) || a.line - b.line
  );
  const unparsedLines = unparsed.map(({ part, line }) => {
    const otherPart = findOtherPart(part);
    return `line ${line}${otherPart ? ` of ${getPartLabel(otherPart)}` : ""}`;
  });
  const notChecked = joinReasons([
    ...createReason(`${unreadNames.length} missing, or beyond the size limit`, unreadNames),
    ...createReason("Syntax that abaplint cannot parse, which also disables some rules", unparsedLines)
      .map((reason) => `${reason}. It can be valid: use adt_syntax_check`),
  ]);
  const shown = findings.slice(0, env.settings.defaultMaxRows);
  return {
    objectUri: requestedPart && getPartAddress(requestedPart),
    clean: findings.length === 0 && !notChecked,
    findings: shown.map(({ severity, rule, text, part, line }) => {
      const otherPart = findOtherPart(part);
      return { severity, rule, text, line, objectUri: otherPart && getPartAddress(otherPart) };
    }),
    moreFindings: findings.length - shown.length || undefined,
    notChecked,
  };
}

export const lintTool = defineTool({
  name: "adt_lint",
  toolset: "workflow",
  effect: "read",
  description: "abaplint on the given source (offline) or a stored object: grammar and risky code, not names or types.",
  input: { objectUri: text.optional(), source: text.optional() },
  async run(args, env) {
    const source = args.source?.trim() ? normalizeSource(args.source) : undefined;
    const lintObject = async (objectUri: string) =>
      await runWithResolvedPart(
        env.adt,
        objectUri,
        async (part) => runLint(env, await readLintInput(env, part, source)),
      );
    if (!source) {
      if (args.objectUri) return lintObject(args.objectUri);
      throw new Failure("input", "Give objectUri or source", { next: connectionMessages.correctArguments });
    }
    // With both, `source` replaces the stored text of `objectUri`, unless there is no such object.
    const result = args.objectUri && await lintObject(args.objectUri).catch(ignoreFailureKinds("notFound", "settings"));
    const hasUnreadMacros = parseIncludeNames(source).length > 0;
    return result || runLint(env, { sources: [{ part: "main", text: source }], hasUnreadMacros });
  },
});
