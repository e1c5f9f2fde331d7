// The prologue of attachContext: the declarations of the members and dictionary types that the returned lines use.
import { MemberContext } from "../../abap/member-context.ts";
import type { AdtClient } from "../../adt/client.ts";
import type { Content, Version } from "../../adt/source/content.ts";
import { getPartLabel, type Part } from "../../adt/objects/object.ts";
import { type Dependency, getDependencyKey } from "../../adt/search/dependency.ts";
import { GLOBAL_NAME, parseDependencies } from "../../adt/search/dependency-lookup.ts";
import { canHaveIncludes, readProgramSources } from "../../adt/source/program-sources.ts";
import { DRAFT_NOTE, summarizeDependencies } from "../../adt/search/summaries.ts";
import { tolerateFailure } from "../../adt/tolerated-failures.ts";
import { uniqueBy } from "../../base/collections.ts";
import { type Failure, isFailure } from "../../base/failure.ts";
import { suppressUnhandledRejection } from "../../base/promises.ts";
import type { SourceRange } from "./source-page.ts";

const MAX_SUMMARIES = 12;
/** Each lookup of a superclass or of the type of an expression can reveal another class. */
const MAX_LOOKUP_ROUNDS = 8;
const MAX_PROGRAM_CHARS = 2_000_000;
const MAX_LISTED_NAMES = 30;
const MAX_PROLOGUE_CHARS = 30_000;
const PROLOGUE_HEADER = "--- context: not part of the source; other objects in their active version ---";
const PROLOGUE_FOOTER = "--- source ---";
const TRUNCATION_MARKER = " … (cut; read it for the rest)";

const isDefinition = (summary: string | Failure): summary is string =>
  typeof summary === "string" && /^(?:CLASS|INTERFACE) /i.test(summary);

/** The declarations in a function module are local to it. */
const canDeclareGlobals = ({ object }: Part) => !object.group || Boolean(object.type.isProgram);

const parseLineNumbers = (numberedText: string) => new Set(numberedText.match(/^\d+(?=\t)/gm)?.map(Number));

/** Omits the operation, and the middle of a long message, which ends with SAP's error code. */
const formatFailureReason = ({ message }: Failure) =>
  message.replace(/^Cannot [^:]*: /, "").replace(/^(.{90}).{10,}(.{30})$/s, "$1…$2");

/** Truncates the longest summaries to equal lengths, so that all fit in `maxChars`. */
function truncateSummaries(summaries: string[], maxChars: number): string[] {
  const lengths = summaries.map(({ length }) => length + 1).sort((a, b) => a - b);
  while (lengths.length && lengths[0]! <= maxChars / lengths.length) maxChars -= lengths.shift()!;
  const charsPerSummary = Math.floor(maxChars / lengths.length) - 1;
  return summaries.map((summary) => {
    if (lengths.length === 0 || summary.length <= charsPerSummary) return summary;
    const kept = summary.slice(0, Math.max(0, charsPerSummary - TRUNCATION_MARKER.length));
    const boundary = kept.includes("\n") ? kept.lastIndexOf("\n") : kept.lastIndexOf(" ");
    return kept.slice(0, Math.max(0, boundary)) + TRUNCATION_MARKER;
  });
}

export interface ContextRequest extends SourceRange {
  version?: Version;
  /** The texts of the program in which `method` was located. */
  programSources?: string[];
}

export class DependencyContext {
  readonly #summaries = new Map<string, Promise<string | Failure>>();
  readonly #key: string;
  readonly #version: Version;
  #otherSources: Promise<string[] | Failure> | undefined;
  readonly isPrefetched: boolean;

  /** Prefetches the dependencies of the previous read of this range, concurrently with the source. */
  constructor(
    readonly adt: AdtClient,
    readonly part: Part,
    { method, startLine, endLine, version, programSources }: ContextRequest,
  ) {
    this.#otherSources = programSources && Promise.resolve(programSources);
    this.#version = version ?? "inactive";
    this.#key = JSON.stringify([part.uri, method?.toUpperCase(), startLine, endLine]);
    const previousDependencies = adt.cache.rangeDependencies.get(this.#key);
    this.isPrefetched = previousDependencies !== undefined;
    this.#requestSummaries(previousDependencies ?? []);
  }

  #requestSummaries(dependencies: Dependency[]): void {
    const unrequested = dependencies.filter((each) => !this.#summaries.has(getDependencyKey(each)));
    for (const [index, summary] of summarizeDependencies(this.adt, unrequested).entries()) {
      this.#summaries.set(getDependencyKey(unrequested[index]!), suppressUnhandledRejection(summary));
    }
  }

  /** The other includes of the object, where local classes and global variables are declared. */
  #readOtherSources(text: string): Promise<string[] | Failure> {
    const options = { version: this.#version, maxChars: MAX_PROGRAM_CHARS, replacement: { part: this.part, text } };
    return this.#otherSources ??= suppressUnhandledRejection(
      readProgramSources(this.adt, this.part.object.group ?? this.part.object, {
        ...options,
        isRelevant: canDeclareGlobals,
      })
        .then(({ sources }) => sources.filter(({ part }) => part.uri !== this.part.uri).map(({ text }) => text))
        .catch(tolerateFailure),
    );
  }

  /** Reads the page's references, and the classes that its members are declared in, until no new one appears. */
  async #readDependencies(content: Content, references: Dependency[], members: MemberContext | undefined) {
    const outcomes = new Map<string, string | Failure>();
    const globalClassNames = new Set<string>();
    const isLocal = ({ name, usage }: Dependency) =>
      usage !== "function" && !globalClassNames.has(name) && members !== undefined &&
      (members.declares(name) || usage === "class" && name === this.part.object.name);
    let otherSources: string[] | Failure | undefined;
    for (let round = 1;; round++) {
      const { entries = new Map<string, string>(), requiredClasses = [] } = members?.findUsage() ?? {};
      const lookups = requiredClasses.map((name): Dependency => ({ name, usage: "class" }));
      const all = uniqueBy([...lookups, ...references], ({ name, usage }) => usage === "function" ? `${name}()` : name);
      const isUndeclared = ({ name }: Dependency) => !members?.declares(name);
      const dependencies = all.filter((each) => GLOBAL_NAME.test(each.name) && !isLocal(each));
      const unread = dependencies.slice(0, MAX_SUMMARIES).filter((each) => !outcomes.has(getDependencyKey(each)));
      const isMissing = (each: Dependency) => isFailure(outcomes.get(getDependencyKey(each)), "notFound");
      const mayBeLocal = (each: Dependency) => isUndeclared(each) && (!GLOBAL_NAME.test(each.name) || isMissing(each));
      const needsOtherSources = members && !otherSources &&
        (this.#otherSources || canHaveIncludes(this.part.object) || this.part.name !== "main" || all.some(mayBeLocal));
      if (round > MAX_LOOKUP_ROUNDS || unread.length === 0 && !needsOtherSources) {
        return { entries, dependencies, outcomes, otherSources };
      }
      this.#requestSummaries(unread);
      if (needsOtherSources) {
        otherSources = await this.#readOtherSources(content.text);
        for (const source of isFailure(otherSources) ? [] : otherSources) members.addSource(source);
      }
      for (const each of unread) {
        const outcome = await this.#summaries.get(getDependencyKey(each))!;
        outcomes.set(getDependencyKey(each), outcome);
        if (!isDefinition(outcome) || !isUndeclared(each)) continue;
        globalClassNames.add(each.name);
        members?.addSource(outcome.replace(DRAFT_NOTE, ""));
      }
    }
  }

  async #buildPrologue(content: Content, numberedText: string, maxChars: number): Promise<string> {
    const references = await parseDependencies(this.part, content, numberedText.replace(/^(?:\d+\t|…$)/gm, ""));
    const members = this.part.kind.language === "abap"
      ? new MemberContext(content.text, parseLineNumbers(numberedText))
      : undefined;
    const { entries: memberEntries, dependencies, outcomes, otherSources } = await this.#readDependencies(
      content,
      references,
      members,
    );
    const isRead = (each: Dependency) => outcomes.has(getDependencyKey(each));
    const [summarized, remaining] = [dependencies.filter(isRead), dependencies.filter((each) => !isRead(each))];
    this.adt.cache.rangeDependencies.set(this.#key, summarized);
    const summaries = new Map(memberEntries);
    const omitted = isFailure(otherSources)
      ? [`the other includes of ${getPartLabel(this.part)} (${formatFailureReason(otherSources)})`]
      : [];
    for (const dependency of summarized) {
      const { name } = dependency;
      const outcome = outcomes.get(getDependencyKey(dependency))!;
      if (isFailure(outcome)) omitted.push(`${name} (${formatFailureReason(outcome)})`);
      else if (!isDefinition(outcome)) summaries.set(getDependencyKey(dependency), outcome);
      else if (summaries.has(name) || references.includes(dependency)) {
        const entry = summaries.get(name) ?? outcome.replace(DRAFT_NOTE, "").split("\n", 1)[0];
        summaries.set(name, entry + (outcome.endsWith(DRAFT_NOTE) ? DRAFT_NOTE : ""));
      }
    }
    const remainingNames = remaining.slice(0, MAX_LISTED_NAMES).map(({ name }) => name).join(", ");
    const entries = [
      ...summaries.values(),
      ...omitted.length ? [`Left out: ${omitted.join("; ")}`] : [],
      ...remaining.length
        ? [
          `${remaining.length} more than the ${MAX_SUMMARIES} shown: ${remainingNames}${
            remaining.length > MAX_LISTED_NAMES ? ", …" : ""
          }`,
        ]
        : [],
    ];
    const lines = entries.length ? entries : ["These lines use no other declaration."];
    const prologue = [
      PROLOGUE_HEADER,
      ...truncateSummaries(lines, maxChars - PROLOGUE_HEADER.length - PROLOGUE_FOOTER.length - 2),
      PROLOGUE_FOOTER,
      "",
    ]
      .join("\n");
    return prologue.length <= maxChars ? prologue : "--- ABAP_MCP_MAX_OUTPUT_CHARS leaves no room for context ---\n";
  }

  /** The page, preceded by its prologue, within `maxChars`. */
  async buildPageWithPrologue<Page extends { text: string }>(
    content: Content,
    buildPage: (chars: number) => Page,
    maxChars: number,
  ): Promise<Page> {
    const buildPagePrologue = ({ text }: Page, chars: number) => this.#buildPrologue(content, text, chars);
    let page = buildPage(maxChars);
    let prologue = await buildPagePrologue(
      page,
      Math.min(MAX_PROLOGUE_CHARS, Math.max(maxChars / 2, maxChars - page.text.length)),
    );
    if (prologue.length + page.text.length > maxChars) {
      // A shorter page may refer to fewer objects.
      page = buildPage(maxChars - prologue.length);
      prologue = await buildPagePrologue(page, maxChars - page.text.length);
    }
    return { ...page, text: prologue + page.text };
  }
}
