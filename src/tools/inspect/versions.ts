import { createDiff } from "../../abap/diff.ts";
import { getPartAddress, getPartLabel, type Part } from "../../adt/objects/object.ts";
import { runWithResolvedPart } from "../../adt/objects/resolve.ts";
import {
  ACTIVE_VERSION,
  DRAFT_VERSION,
  listVersions,
  readVersion,
  type VersionEntry,
} from "../../adt/source/versions.ts";
import { Failure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { workflowMessages } from "../../messages/workflow.ts";
import { count, text } from "../parameters.ts";
import { getOutputBudget } from "../source/read.ts";
import { buildSourcePage } from "../source/source-page.ts";
import { defineTool, type Env, TextResult } from "../tool.ts";

const VERSION_NAMES: Record<string, string> = { [ACTIVE_VERSION]: "active", [DRAFT_VERSION]: "inactive" };
const MAX_DIFF_CHARS = 50_000;

interface VersionArguments {
  version?: string;
  diffTo?: string;
  startLine?: number;
}

const getVersionName = (id: string) => VERSION_NAMES[id] ?? id;

const listVersionNames = (entries: VersionEntry[]) => [...new Set(entries.map(({ id }) => getVersionName(id)))];

function findEntry(part: Part, entries: VersionEntry[], input: string): VersionEntry {
  const requestedName = getVersionName(input.trim().toLowerCase().padStart(5, "0"));
  const entry = entries.find(({ id }) => getVersionName(id) === requestedName);
  if (entry) return entry;
  throw new Failure("notFound", `The ${getPartLabel(part)} has no version ${input.slice(0, 40)}`, {
    next: workflowMessages.selectVersion,
    details: { versions: listVersionNames(entries) },
  });
}

/** Without `version`, compares the active version with `diffTo`, or the highest numbered version with the active one. */
async function diffVersions(
  env: Env,
  part: Part,
  entries: VersionEntry[],
  version: string | undefined,
  diffTo: string,
) {
  const to = findEntry(part, entries, diffTo);
  const latestNumber = entries.map(({ id }) => id).filter((id) => !VERSION_NAMES[id]).sort().at(-1);
  const from = findEntry(part, entries, version || to.id === ACTIVE_VERSION && latestNumber || "active");
  const names = { version: getVersionName(from.id), diffTo: getVersionName(to.id) };
  if (from.id === to.id) {
    throw new Failure("input", `Cannot compare version ${names.diffTo} of ${getPartLabel(part)} with itself`, {
      next: workflowMessages.selectVersion,
      details: { versions: listVersionNames(entries) },
    });
  }
  const [fromText = "", toText = ""] = await awaitAllResults([from, to].map((entry) => readVersion(env.adt, entry)));
  const diff = await createDiff(fromText, toText, Math.min(MAX_DIFF_CHARS, getOutputBudget(env)));
  return new TextResult({ objectUri: getPartAddress(part), ...names, same: diff === "" }, diff);
}

async function readVersionHistory(env: Env, part: Part, args: VersionArguments) {
  if ((args.startLine ?? 0) > 1 && (args.diffTo || !args.version)) {
    throw new Failure("input", "startLine applies to the text of one version: give version, and omit diffTo", {
      next: connectionMessages.correctArguments,
    });
  }
  const entries = await listVersions(env.adt, part);
  const objectUri = getPartAddress(part);
  if (args.diffTo) return diffVersions(env, part, entries, args.version, args.diffTo);
  if (args.version) {
    const entry = findEntry(part, entries, args.version);
    const page = buildSourcePage(await readVersion(env.adt, entry), args, getOutputBudget(env));
    return new TextResult({ objectUri, version: getVersionName(entry.id), ...page.header }, page.text);
  }
  const shown = entries.slice(0, env.settings.defaultMaxRows);
  return {
    objectUri,
    versions: shown.map(({ id, author, date, transport, description }) => ({
      version: getVersionName(id),
      author,
      date,
      transport,
      description,
    })),
    moreVersions: entries.length - shown.length || undefined,
  };
}

export const versionsTool = defineTool({
  name: "adt_get_versions",
  toolset: "workflow",
  effect: "read",
  description: "An object's history; with version, that text; with diffTo too, the diff.",
  input: {
    objectUri: text,
    version: text.optional().describe("A number, active or inactive"),
    diffTo: text.optional().describe("The newer version"),
    startLine: count,
  },
  run: (args, env) => runWithResolvedPart(env.adt, args.objectUri, (part) => readVersionHistory(env, part, args)),
});
