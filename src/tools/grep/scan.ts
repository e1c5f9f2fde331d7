// Fetches and searches objects in parallel, and returns the matches in order.
import PQueue from "p-queue";
import { createBatchingClient, isBatchServiceListed, MAX_BATCH_PARTS } from "../../adt/batch.ts";
import type { AdtClient } from "../../adt/client.ts";
import type { Plugin } from "../../adt/enhancements/plugins.ts";
import { listMembers } from "../../adt/objects/members.ts";
import { getPart, getParts, type Part, type SapObject } from "../../adt/objects/object.ts";
import { canHaveIncludes, listIncludeNames, tryParseInclude } from "../../adt/source/program-sources.ts";
import { readContent } from "../../adt/source/content.ts";
import { readLatestVersion } from "../../adt/source/drafts.ts";
import {
  type ChangeTimestamp,
  OBJECTS_PER_SELECT,
  readTimestamps,
  type TimestampLookup,
} from "../../adt/source/source-timestamps.ts";
import { assertTolerable } from "../../adt/tolerated-failures.ts";
import { getCallContext, runInContext, throwIfCancelled } from "../../base/call-context.ts";
import { compareStrings } from "../../base/collections.ts";
import { awaitAllResults, suppressUnhandledRejection } from "../../base/promises.ts";
import { CachedScan, type SourceMatches, type TextMatches } from "./cached-scan.ts";
import type { LineMatch, LineMatcher } from "./pattern.ts";
import type { PluginScan } from "./plugin-scan.ts";

/** Below this, the lookup of the batch service costs more than it saves. */
const MIN_OBJECTS_FOR_BATCHES = 20;
/** A class has five source parts. */
const OBJECTS_PER_BATCH = MAX_BATCH_PARTS / 5;
/** The confirmations of cached matches share the request limit with the timestamp queries. */
const MIN_BATCH_PARTS = 6;

export interface MatchOptions {
  matcher: LineMatcher;
  /** The position of the cursor, at which the search resumes. */
  from: { uri: string; line: number };
  /** The maximum number of matches for each part. */
  maxLines: number;
  /** Whether the includes of each object are searched with it. */
  withIncludes: boolean;
}

interface ScanOptions extends MatchOptions {
  /** An include with one of these URIs is searched as an object of its own. */
  scopeUris: Set<string>;
  cachedScan: CachedScan;
  pluginScan: PluginScan;
}

export interface PartScanResult {
  part: Part;
  /** The sort key and cursor URI of an include that is searched with its program. Otherwise it is `part.uri`. */
  position?: string;
  includeNames?: string[];
  /** Set if `lines` are not those of `part`, but of this plug-in in it. */
  plugin?: Plugin;
  lines: LineMatch[];
  exists?: boolean;
  isDraft?: boolean;
  /** Set if `part` could not be searched. */
  errorMessage?: string;
}

/** A failure on one object must not abort the search. */
function createErrorHandler(part: Part, position?: string): (error: unknown) => PartScanResult {
  return (error) => {
    assertTolerable(error, "logon", "settings");
    return { part, position, lines: [], errorMessage: error.message };
  };
}

/** For a source whose response does not identify its version. */
async function hasDraft(adt: AdtClient, part: Part, timestamp: ChangeTimestamp | undefined): Promise<boolean> {
  if (part.kind.etagOmitsVersion && timestamp?.times.length) return timestamp.hasDraft;
  return await readLatestVersion(adt, part) === "inactive";
}

export const getSourceParts = (owner: SapObject) => getParts(owner).filter(({ kind }) => kind.language);
const followsIncludes = ({ object }: Part, { withIncludes }: MatchOptions) => withIncludes && canHaveIncludes(object);

async function searchText(part: Part, text: string, options: MatchOptions, position = part.uri): Promise<TextMatches> {
  const { matcher, from, maxLines } = options;
  return {
    includeNames: followsIncludes(part, options) ? listIncludeNames({ part, text }) : [],
    lines: position < from.uri ? [] : await matcher.findMatches(text, position === from.uri ? from.line : 1, maxLines),
  };
}

export const createCachedScan = (adt: AdtClient, options: MatchOptions): CachedScan =>
  new CachedScan(adt.cache.sources, (part, text) => searchText(part, text, options));

async function scanObject(
  adt: AdtClient,
  object: SapObject,
  pendingTimestamps: Promise<TimestampLookup>,
  options: ScanOptions,
): Promise<PartScanResult[]> {
  const { from, scopeUris, cachedScan } = options;
  async function readMatches(part: Part, position: string, timestamp?: ChangeTimestamp): Promise<SourceMatches> {
    const { text, exists, version } = await readContent(adt, part, "inactive", timestamp ? { timestamp } : "etag");
    return { ...await searchText(part, text, options, position), exists, version };
  }
  async function scanPart(part: Part, position = part.uri): Promise<PartScanResult> {
    if (position < from.uri && !followsIncludes(part, options)) return { part, lines: [] };
    // The timestamps cover only the objects of the scope.
    const timestamp = position === part.uri ? (await pendingTimestamps)(part) : undefined;
    const { lines, includeNames, exists, version } =
      (timestamp && await cachedScan.getValidMatches(adt, part, timestamp)) ??
        await readMatches(part, position, timestamp);
    if (position < from.uri) return { part, position, includeNames, lines };
    const isDraft = exists && (version ? version === "inactive" : await hasDraft(adt, part, timestamp));
    return { part, position, includeNames, lines, isDraft, exists };
  }
  const scanParts = (parts: Part[]) =>
    awaitAllResults(parts.map((part) => scanPart(part).catch(createErrorHandler(part))));
  const { legacyParts = [], regularParts = [] } = Object.groupBy(
    getSourceParts(object),
    ({ name }) => name === "localtypes" ? "legacyParts" : "regularParts",
  );

  const [ownResults, memberResults] = await Promise.all([
    scanParts(regularParts),
    listMembers(adt, object).then(
      (objects) => scanParts(objects.flatMap(getSourceParts)),
      (error) => [createErrorHandler(getPart(object))(error)],
    ),
  ]);
  // The legacy `localtypes` include exists only in a class without a `definitions` include.
  const hasDefinitionsInclude = ownResults.some(({ part, exists }) => part.name === "definitions" && exists);
  const results = [...ownResults, ...memberResults, ...hasDefinitionsInclude ? [] : await scanParts(legacyParts)];
  const visitedUris = new Set(results.map(({ part }) => part.object.uri));
  for (let level = results; level.length > 0;) {
    const includes = level.flatMap(({ includeNames = [] }) => includeNames)
      .flatMap((name) => tryParseInclude(object, name) ?? [])
      .filter(({ uri }) => !scopeUris.has(uri) && !visitedUris.has(uri) && visitedUris.add(uri));
    level = await awaitAllResults(includes.map((include) => {
      const part = getPart(include);
      const position = `${object.uri}/~${part.uri}`;
      return scanPart(part, position).catch(createErrorHandler(part, position));
    }));
    results.push(...level);
  }
  results.push(...await scanPlugins(adt, object, results, options));
  return results.sort((a, b) => compareStrings(a.position ?? a.part.uri, b.position ?? b.part.uri));
}

async function scanPlugins(
  adt: AdtClient,
  object: SapObject,
  sources: PartScanResult[],
  options: ScanOptions,
): Promise<PartScanResult[]> {
  const createPluginErrorHandler =
    ({ part, position = part.uri }: Pick<PartScanResult, "part" | "position">) => (error: unknown) => {
      const result = createErrorHandler(part, `${position}/~`)(error);
      return [{ ...result, errorMessage: `Its plug-ins were not searched. ${result.errorMessage}` }];
    };
  return await options.pluginScan.listEnhancedHosts(adt, object).then(async (hosts) => {
    const results = await awaitAllResults<PartScanResult[]>(
      (hosts.length ? sources : []).map((source) =>
        options.pluginScan.scanSource(adt, source, hosts, options).catch(createPluginErrorHandler(source))
      ),
    );
    return results.flat();
  }, createPluginErrorHandler({ part: getPart(object) }));
}

/** One promise for each object. Disposing of the scan cancels the pending requests. */
export function startScan(
  client: AdtClient,
  objects: SapObject[],
  options: ScanOptions,
): { results: Promise<PartScanResult[]>[] } & Disposable {
  const usesBatches = objects.length >= MIN_OBJECTS_FOR_BATCHES;
  const adt = usesBatches ? createBatchingClient(client, MIN_BATCH_PARTS) : client;
  const { concurrency } = adt.logon.settings;
  // High enough to saturate the request limit, and low enough not to starve other calls.
  const queue = new PQueue({ concurrency: 2 * concurrency });
  if (usesBatches) {
    isBatchServiceListed(client).then((isListed) => queue.concurrency *= isListed ? OBJECTS_PER_BATCH : 1);
  }
  const objectsPerTimestampBatch = OBJECTS_PER_SELECT * concurrency;
  const timestamps: Promise<TimestampLookup>[] = [];
  async function readTimestampsAndPrefetch(batch: SapObject[]): Promise<TimestampLookup> {
    const pendingTimestamps = suppressUnhandledRejection(readTimestamps(adt, batch));
    await options.cachedScan.prefetchMatches(adt, batch.flatMap(getSourceParts), options.maxLines);
    return pendingTimestamps;
  }
  const abortController = new AbortController();
  const { signal, ...rest } = getCallContext();
  const scope = { ...rest, signal: AbortSignal.any([abortController.signal, ...signal ? [signal] : []]) };

  const results = objects.map((object, index) =>
    suppressUnhandledRejection(queue.add(() =>
      runInContext(scope, () => {
        throwIfCancelled();
        const batch = Math.floor(index / objectsPerTimestampBatch);
        timestamps[batch] ??= suppressUnhandledRejection(
          readTimestampsAndPrefetch(
            objects.slice(batch * objectsPerTimestampBatch, (batch + 1) * objectsPerTimestampBatch),
          ),
        );
        return scanObject(adt, object, timestamps[batch], options);
      })
    ))
  );
  return {
    results,
    [Symbol.dispose]() {
      queue.clear();
      abortController.abort();
    },
  };
}
