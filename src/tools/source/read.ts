import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { z } from "zod";
import type { LineRange } from "../../abap/removed-lines.ts";
import { createStructureParser } from "../../abap/structure.ts";
import { type Content, readContent, type Version } from "../../adt/source/content.ts";
import { identifyVersion } from "../../adt/source/drafts.ts";
import { hasOtherSources, isRoutineInMainSource, locateRoutine } from "../../adt/source/routine-location.ts";
import { readMetadata } from "../../adt/objects/metadata.ts";
import { findDefinition, getPartAddress, type Part } from "../../adt/objects/object.ts";
import { getMethod } from "../../adt/objects/identifiers.ts";
import { runWithResolvedPart } from "../../adt/objects/resolve.ts";
import { assertTextServiceAndOwnerExist, isTextPart } from "../../adt/source/text-pool.ts";
import { getContentRevision } from "../../adt/source/source-store.ts";
import { suppressUnhandledRejection } from "../../base/promises.ts";
import { recordPage } from "../../change/policy/paged-reads.ts";
import { formatPartialRevision, isWholeText } from "../../change/policy/read-tracker.ts";
import { buildPluginFields, findPlugins, getPluginBudget } from "../enhancements/plugin-fields.ts";
import { count, flag, objectUri, text } from "../parameters.ts";
import { getAppendFields } from "./append-fields.ts";
import { type ContextRequest, DependencyContext } from "./context.ts";
import { readDefinitionPage } from "./read-definition.ts";
import { buildSourcePage } from "./source-page.ts";
import { defineTool, type Env, TextResult } from "../tool.ts";

/** Reserved for the first line of a result. */
const HEADER_CHARS = 600;

export const getOutputBudget = (env: Env): number => env.settings.maxOutputChars - HEADER_CHARS;

type PageRequest = ContextRequest & { attachContext?: boolean };

interface PageResult {
  content: Content;
  page: ReturnType<typeof buildSourcePage>;
  header: ReturnType<typeof buildSourcePage>["header"] & {
    objectUri: string;
    version: Version;
    revision: string;
    declaration?: object;
  };
}

/** Reads a page, and records the read for this client. */
export async function readPage(
  env: Env,
  part: Part,
  request: PageRequest,
  maxChars = getOutputBudget(env),
): Promise<PageResult> {
  const requestedVersion = request.version ?? "inactive";
  const pendingContent = suppressUnhandledRejection(readContent(env.adt, part, requestedVersion));
  const pendingPlugins = suppressUnhandledRejection(findPlugins(env.adt, part));
  const context = request.attachContext ? new DependencyContext(env.adt, part, request) : undefined;
  const requestVersion = () => identifyVersion(env.adt, part, requestedVersion, pendingContent);
  // A context that was not prefetched needs a round trip after the source. The version request shares that one.
  const pendingVersion = suppressUnhandledRejection(
    context && !context.isPrefetched ? pendingContent.then(requestVersion) : requestVersion(),
  );
  const { method } = request;
  const parseStructure = createStructureParser();
  const cached = method && env.adt.cache.sources.getEntry(part.uri, requestedVersion);
  if (cached) {
    // The cached text is parsed while the requests are in flight. The result is used only if SAP confirms that text.
    await yieldToEventLoop();
    parseStructure(cached.content.text);
  }
  const content = await pendingContent;
  if (
    method && !request.programSources && hasOtherSources(part) &&
    !isRoutineInMainSource(part, parseStructure(content.text), method)
  ) {
    const replacement = { part, text: content.text };
    const located = await locateRoutine(env.adt, part, method, { version: requestedVersion, replacement });
    const result = await readPage(
      env,
      located.part,
      { ...request, method: located.method, programSources: located.texts },
      maxChars - JSON.stringify(located.declaration ?? "").length,
    );
    return { ...result, header: { ...result.header, declaration: located.declaration } };
  }
  // A missing include reads as empty, but a missing object is an error.
  if (!content.exists) await (isTextPart(part) ? assertTextServiceAndOwnerExist : readMetadata)(env.adt, part.object);
  const buildPage = (chars: number) => buildSourcePage(content.text, request, chars, parseStructure);
  const buildFullPage = async (chars: number) =>
    await context?.buildPageWithPrologue(content, buildPage, chars) ?? buildPage(chars);
  // Few sources have plug-ins, so the context's requests do not wait for their lookup.
  const pageWithoutPlugins = suppressUnhandledRejection(buildFullPage(maxChars));
  const plugins = content.exists ? await pendingPlugins : { plugins: [] };
  const pluginChars = getPluginBudget(plugins, maxChars);
  const pageChars = maxChars - pluginChars;
  const page = await (pluginChars === 0 ? pageWithoutPlugins : buildFullPage(pageChars));
  const version = await pendingVersion;
  // A page that the output limit truncates counts as an empty range.
  const range: LineRange = [page.from, page.text.length <= pageChars ? page.to : page.from - 1];
  env.readTracker.recordRead(part, requestedVersion, content, ...range);
  if (!isWholeText(content, range)) recordPage(env.settings, part, getContentRevision(content), range);
  const isComplete = isWholeText(content, range) || env.readTracker.hasReadRevision(part, content);
  const shownRevision = isComplete ? getContentRevision(content) : formatPartialRevision(content, range);
  const header = { objectUri: getPartAddress(part), version, revision: shownRevision, ...page.header };
  const pluginFields = buildPluginFields(plugins, version === "active" ? page : undefined, pluginChars);
  return { content, page, header: { ...header, ...pluginFields } };
}

export const readSourceTool = defineTool({
  name: "adt_read_source",
  toolset: "core",
  effect: "read",
  description: "Read source with line numbers: all, one method or FORM (from any include), or a line range. " +
    "Long sources come in pages of 50,000 characters; a high endLine gives larger ones. " +
    'A class\'s other includes: "CLAS ZCL_X testclasses" (or definitions, implementations, macros). ' +
    "Shows the inactive draft if there is one. Domains, data elements, table types and message classes come as JSON " +
    "that the source writers accept back. " +
    'Read-only: TRAN, SHLP, VIEW, AUTH, "UI5 APP/path", "PROG ZX screens" (statuses, variants).',
  input: {
    objectUri,
    method: text.optional().describe("NAME, INTF~NAME or LCL_X=>NAME"),
    startLine: count,
    endLine: count,
    version: z.enum(["active", "inactive"]).optional(),
    attachContext: flag.describe("Also the declarations of what it uses"),
  },
  run: (args, env) =>
    runWithResolvedPart(env.adt, args.objectUri, async (part) => {
      const definition = findDefinition(part.object.type, part.name);
      if (definition) return readDefinitionPage(env.adt, part, definition, args, getOutputBudget(env));
      const pendingAppends = suppressUnhandledRejection(getAppendFields(env.adt, part));
      const { header, page } = await readPage(env, part, { ...args, method: getMethod(args) });
      return new TextResult({ ...header, ...await pendingAppends }, page.text);
    }),
});
