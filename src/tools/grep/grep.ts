import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { isBatchServiceListed } from "../../adt/batch.ts";
import { getPartAddress, type SapObject } from "../../adt/objects/object.ts";
import { omitIfEmpty } from "../../base/collections.ts";
import { Failure } from "../../base/failure.ts";
import { awaitWithTimeout, suppressUnhandledRejection } from "../../base/promises.ts";
import { reportProgress } from "../../base/call-context.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { describePlugin } from "../enhancements/plugin-fields.ts";
import { count, flag, packageName, text } from "../parameters.ts";
import { defineTool } from "../tool.ts";
import { createLineMatcher } from "./pattern.ts";
import { PluginScan } from "./plugin-scan.ts";
import { createCachedScan, getSourceParts, type MatchOptions, type PartScanResult, startScan } from "./scan.ts";
import { getSortKey, predictScopeObjects, resolveSearchScope } from "./scope.ts";

const MAX_PATTERN_CHARS = 1000;
const MAX_ERRORS = 20;
/** The usable fraction of the time limit and of the output limit. */
const BUDGET_FRACTION = 0.8;
const ENTRY_OVERHEAD_CHARS = 40;

/** A cursor is `URI#LINE` of the next match, so it is stateless and stays valid if objects are created or deleted. */
function parseCursor(cursor: string | undefined): MatchOptions["from"] {
  const [, uri, line] = /^(\/sap\/bc\/adt\/[^#]+)#(\d+)$/.exec(cursor?.trim() ?? "") ?? [];
  if (cursor && !uri) {
    throw new Failure(
      "input",
      `Invalid cursor '${cursor.slice(0, 80)}': expected the cursor of an earlier adt_grep result`,
      { next: connectionMessages.correctArguments },
    );
  }
  return { uri: uri ?? "", line: Number(line ?? 1) };
}

/** The keys are public result fields. */
type MatchedLine = { line: number; text: string };

/** One result. It is never truncated afterwards, since the cursor would then skip matches. */
class ResultPage {
  readonly matches: { objectUri: string; draft?: true; pluginIn?: object; lines: MatchedLine[] }[] = [];
  readonly errors: { objectUri: string; reason: string }[] = [];
  omittedErrorCount = 0;
  draftCount = 0;
  #lineCount = 0;
  readonly #addedKeys = new Set<string>();

  constructor(private readonly maxLines: number, private remainingChars: number) {}

  /** Returns the cursor of the first entry that does not fit, or `undefined` if all fit. */
  addMatches({ part, position = part.uri, lines, isDraft, errorMessage, plugin }: PartScanResult): string | undefined {
    // Several programs can share an include.
    const key = [part.uri, plugin?.implementation, plugin?.id, errorMessage].join();
    if (this.#addedKeys.has(key) && position !== part.uri) return undefined;
    this.#addedKeys.add(key);
    const description = plugin && describePlugin(plugin);
    const objectUri = description?.objectUri ?? getPartAddress(part);
    const pluginIn = description && { ...description, objectUri: getPartAddress(part) };
    if (isDraft) this.draftCount++;
    if (errorMessage && this.errors.length >= MAX_ERRORS) this.omittedErrorCount++;
    else if (errorMessage) {
      if (!this.#tryReserveChars(objectUri + errorMessage)) return `${position}#1`;
      this.errors.push({ objectUri, reason: errorMessage });
    }
    const addedLines: MatchedLine[] = [];
    for (const line of lines) {
      if (
        this.#lineCount >= this.maxLines ||
        !this.#tryReserveChars(addedLines.length ? line.text : objectUri + (JSON.stringify(pluginIn) ?? "") + line.text)
      ) {
        return `${position}#${line.line}`;
      }
      if (addedLines.push({ line: line.line, text: line.text }) === 1) {
        this.matches.push({ objectUri, draft: isDraft || undefined, pluginIn, lines: addedLines });
      }
      this.#lineCount++;
    }
  }

  #tryReserveChars(entry: string): boolean {
    this.remainingChars -= JSON.stringify(entry).length + ENTRY_OVERHEAD_CHARS;
    return this.remainingChars >= 0 || this.#lineCount + this.errors.length === 0;
  }
}

export const grepTool = defineTool({
  name: "adt_grep",
  toolset: "workflow",
  effect: "read",
  description: "Search the source lines of a package tree or of objects by name, includes, modules and plug-ins too. " +
    "Give package, name or both.",
  input: {
    pattern: text.min(1).max(MAX_PATTERN_CHARS).describe("Plain text within one line; * is no wildcard"),
    package: packageName,
    name: text.optional().describe("Such as ZCL_INV*"),
    regex: flag.describe("RE2: no lookaround or backreferences"),
    caseSensitive: flag,
    maxResults: count,
    cursor: text.optional(),
  },
  async run(args, { adt, settings }) {
    const deadline = Date.now() + settings.responseTimeoutMs * BUDGET_FRACTION;
    const from = parseCursor(args.cursor);
    const matcher = await createLineMatcher(args.pattern, args);
    // A package listing needs a token, so in a new process this lookup replaces the logon request.
    if (args.package) isBatchServiceListed(adt);
    const pendingScope = suppressUnhandledRejection(resolveSearchScope(adt, args));
    const maxLines = args.maxResults || settings.defaultMaxRows;
    // A package lists its includes itself, but a name stands for the whole program.
    const options = { matcher, from, maxLines: maxLines + 1, withIncludes: Boolean(args.name) };
    const isPending = (object: SapObject) => getSortKey(object) >= from.uri || from.uri.startsWith(getSortKey(object));
    const cachedScan = createCachedScan(adt, options);
    // The request for the scope is sent first.
    await yieldToEventLoop();
    const predictedParts = predictScopeObjects(adt, args).filter(isPending).flatMap(getSourceParts);
    await cachedScan.searchAhead(predictedParts, options.maxLines, pendingScope);

    const { objects: allObjects, withoutSource } = await pendingScope;
    const objects = allObjects.filter(isPending);
    const page = new ResultPage(maxLines, settings.maxOutputChars * BUDGET_FRACTION);
    const scopeUris = new Set(allObjects.map(({ uri }) => uri));
    const pluginScan = new PluginScan(adt, objects, allObjects);
    using scan = startScan(adt, objects, { ...options, scopeUris, cachedScan, pluginScan });
    let cursor: string | undefined;
    let searchedCount = 0;
    for (const [index, result] of scan.results.entries()) {
      reportProgress(`Searched ${index} of ${objects.length} objects`);
      // The first object is awaited without a timeout, so that each call makes progress.
      const partResults = await (index === 0 ? result : awaitWithTimeout(Math.max(0, deadline - Date.now()), result));
      if (!partResults) cursor = `${getSortKey(objects[index]!)}#1`;
      for (const partResult of partResults ?? []) cursor ??= page.addMatches(partResult);
      if (cursor) break;
      searchedCount++;
    }
    return {
      matches: page.matches,
      objectsSearched: searchedCount,
      draftsSearchedInstead: page.draftCount || undefined,
      hint: !page.matches.length && !args.regex && /[|\\^[]|\.[*+]/.test(args.pattern)
        ? "The pattern was taken as plain text. For an expression, set regex."
        : undefined,
      notSearched: omitIfEmpty(page.errors),
      moreNotSearched: page.omittedErrorCount || undefined,
      pluginsNotSearched: pluginScan.incompleteReason,
      typesWithoutSource: Object.keys(withoutSource).length && !args.cursor ? withoutSource : undefined,
      cursor,
      more: cursor && `${objects.length - searchedCount} objects are left. Repeat the call with this cursor.`,
    };
  },
});
