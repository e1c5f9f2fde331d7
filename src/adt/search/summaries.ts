// Summaries of the objects that a source refers to. Every call validates them with SAP.
import { Failure, ignoreFailureKinds } from "../../base/failure.ts";
import { objectMessages } from "../../messages/objects.ts";
import type { AdtClient } from "../client.ts";
import { readContent } from "../source/content.ts";
import { readTimestamps, type TimestampLookup } from "../source/source-timestamps.ts";
import {
  type DictionaryKind,
  formatBuiltInType,
  formatTableTypeSummary,
  readDictionarySummaries,
} from "./dictionary-summaries.ts";
import { type Dependency, getDependencyKey } from "./dependency.ts";
import { findDependencyObject } from "./dependency-lookup.ts";
import { createMissingObjectHandler } from "../discovery.ts";
import { getObjectLabel, getPart, type ObjectType, type Part, type SapObject, toSapObject } from "../objects/object.ts";
import { tryParsePartUri } from "../objects/uri.ts";
import { tolerateFailure } from "../tolerated-failures.ts";
import { dataElement, domain, table } from "../objects/types/dictionary.ts";
import { abapClass, abapInterface } from "../objects/types/programs.ts";

interface SummaryContext {
  adt: AdtClient;
  /** Whether the object is known to have no draft. Otherwise its metadata must confirm the active version. */
  isWithoutDraft(part: Part): Promise<boolean>;
}

type Summarize = (context: SummaryContext, object: SapObject) => Promise<string>;

export const DRAFT_NOTE = " (never activated)";

const appendDraftNote = (summary: string, version: string | undefined) =>
  version === "inactive" ? summary + DRAFT_NOTE : summary;

function createSourceSummarizer(summarizeSource: (source: string, name: string) => string): Summarize {
  return async ({ adt, isWithoutDraft }, object) => {
    const part = getPart(object);
    // A text that SAP has confirmed as unchanged is the identical `Content`.
    const content = await readContent(adt, part, "active", "etag", isWithoutDraft);
    const cached = adt.cache.summaries.get(part.uri);
    const summary = cached?.content === content ? cached.summary : summarizeSource(content.text, object.name);
    adt.cache.summaries.set(part.uri, { content, summary });
    return appendDraftNote(summary, content.version);
  };
}

const summarizeDocument: Summarize = async ({ adt }, object) => {
  const root = await adt.requestXml({
    operation: `read ${getObjectLabel(object)}`,
    path: object.uri,
    query: { version: "active" },
  })
    .catch(createMissingObjectHandler(adt, object));
  const findText = (...names: string[]) => names.map((name) => root.find(name)?.text).find(Boolean) ?? "";
  const builtIn = formatBuiltInType(
    findText("dataType", "datatype"),
    findText("dataTypeLength", "length"),
    findText("dataTypeDecimals", "decimals"),
  );
  const reference = findText("typeKind").startsWith("ref") && `REF TO ${findText("typeName") || builtIn}`;
  const summary = root.find("rowType")
    ? formatTableTypeSummary(object.name, findText("accessType"), reference || findText("typeName") || builtIn)
    : `${object.name} ${reference || builtIn}`;
  return appendDraftNote(summary, root.getAttribute("version"));
};

const summarizeObject: Summarize = (context, object) => {
  const summarizeSource = object.type.summary?.summarizeSource;
  return (summarizeSource ? createSourceSummarizer(summarizeSource) : summarizeDocument)(context, object);
};

const kindsByUsage: Record<Dependency["usage"], DictionaryKind[]> = {
  type: ["structure", "element", "tableType", "domain"],
  table: ["structure"],
  domain: ["domain"],
  class: [],
  function: [],
};

function getLikelyTypes({ name, usage }: Dependency): ObjectType[] {
  if (usage === "class") {
    return /^(\/\w+\/)?[YZ]?_?I[FI]?_|_IF_/.test(name) ? [abapInterface, abapClass] : [abapClass, abapInterface];
  }
  return { type: [dataElement], table: [table], domain: [domain], function: [] }[usage];
}

async function summarizeBySearch(context: SummaryContext, dependency: Dependency): Promise<string> {
  const { adt } = context;
  const { name } = dependency;
  const object = await findDependencyObject(adt, dependency);
  if (!object) throw new Failure("notFound", "not found", { next: objectMessages.findWithSearch });
  // A domain's URI is not cached: a data element created later with the same name would take precedence.
  if (object.type.summary!.precedence < domain.summary!.precedence) {
    adt.cache.dependencyUris.set(getDependencyKey(dependency), object.uri);
  }
  const summary = await summarizeObject(context, object).catch(ignoreFailureKinds("notFound"));
  return summary ?? `${name} has no active version`;
}

/** A search for each name would cost a round trip, so the likely types are tried first. */
async function summarizeByRequests(
  context: SummaryContext,
  dependency: Dependency,
  tryLikelyTypes: boolean,
): Promise<string> {
  const { adt } = context;
  const previousUri = adt.cache.dependencyUris.get(getDependencyKey(dependency));
  const previousObject = previousUri && tryParsePartUri(previousUri)?.object;
  const likelyObjects = tryLikelyTypes
    ? getLikelyTypes(dependency).map((type) => toSapObject(type, dependency.name))
    : [];
  for (const object of previousObject ? [previousObject] : likelyObjects) {
    const summary = await summarizeObject(context, object).catch(ignoreFailureKinds("notFound", "unsupported"));
    if (summary === undefined) continue;
    adt.cache.dependencyUris.set(getDependencyKey(dependency), object.uri);
    return summary;
  }
  adt.cache.dependencyUris.delete(getDependencyKey(dependency));
  return summarizeBySearch(context, dependency);
}

/** One query for the timestamps of all classes replaces a metadata request for each. */
function createSummaryContext(adt: AdtClient, dependencies: Dependency[]): SummaryContext {
  const classNames = dependencies.filter(({ usage }) => usage === "class").map(({ name }) => name);
  let pendingTimestamps: Promise<TimestampLookup> | undefined;
  async function isWithoutDraft(part: Part): Promise<boolean> {
    if (!classNames.includes(part.object.name)) return false;
    pendingTimestamps ??= readTimestamps(adt, classNames.map((name) => toSapObject(abapClass, name)));
    const timestamp = (await pendingTimestamps)(part);
    return timestamp !== undefined && timestamp.times.length > 0 && !timestamp.hasDraft;
  }
  return { adt, isWithoutDraft };
}

/** Starts all requests concurrently. Each promise resolves to the summary, or to the failure that prevented it. */
export function summarizeDependencies(adt: AdtClient, dependencies: Dependency[]): Promise<string | Failure>[] {
  const getNames = (kind: DictionaryKind) =>
    dependencies.filter(({ usage }) => kindsByUsage[usage].includes(kind)).map(({ name }) => name);
  const selections = new Map(
    kindsByUsage.type.map((kind) => [kind, readDictionarySummaries(adt, kind, getNames(kind))]),
  );
  const context = createSummaryContext(adt, dependencies);
  async function summarizeDependency(dependency: Dependency): Promise<string> {
    const linesByKind = await Promise.all(kindsByUsage[dependency.usage].map((kind) => selections.get(kind)));
    if (linesByKind.length === 0 || linesByKind.includes(undefined)) {
      return summarizeByRequests(context, dependency, true);
    }
    return linesByKind.map((lines) => lines?.get(dependency.name)).find(Boolean) ??
      summarizeByRequests(context, dependency, false);
  }
  return dependencies.map((dependency) => summarizeDependency(dependency).catch(tolerateFailure));
}
