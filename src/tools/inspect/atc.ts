import { type AtcRun, runAtc } from "../../adt/checks/atc.ts";
import { readFindingDocumentation } from "../../adt/checks/atc-documentation.ts";
import { listVariants, resolveVariant } from "../../adt/checks/atc-variants.ts";
import { type AtcFinding, getWorklistKey } from "../../adt/checks/atc-worklist.ts";
import type { AdtClient } from "../../adt/client.ts";
import { getObjectLabel, type SapObject } from "../../adt/objects/object.ts";
import { createLocationResolver } from "../../adt/source/source-location.ts";
import { tolerateFailure } from "../../adt/tolerated-failures.ts";
import { reportProgress } from "../../base/call-context.ts";
import { isFailure } from "../../base/failure.ts";
import { awaitAllResults, suppressUnhandledRejection } from "../../base/promises.ts";
import { count, flag, text } from "../parameters.ts";
import { defineTool, type Env } from "../tool.ts";
import { type CheckTarget, hasAbapSource } from "./check-target.ts";
import { checkForDrafts, createReason, formatNames, joinReasons } from "./incomplete-reasons.ts";
import { runOnTarget, targetInput } from "./run-on-target.ts";

/** As in SAP's release check. */
export const MAX_BLOCKING_PRIORITY = 2;

const MAX_DOCUMENTED_MESSAGES = 10;
const MAX_DOCUMENTATION_CHARS = 4000;

function filterUnlisted(objects: SapObject[], runs: AtcRun[]): SapObject[] {
  const listedKeys = new Set(runs.flatMap(({ objectKeys }) => objectKeys));
  return objects.filter((object) => !listedKeys.has(getWorklistKey(object)));
}

/** A worklist for several objects can omit some of them, so those get a second run of their own. */
async function runWithRetry(adt: AdtClient, { objects, contents }: CheckTarget, variant: string): Promise<AtcRun[]> {
  if (objects.length === 0) return [];
  const firstRun = await runAtc(adt, objects, variant);
  const unlisted = filterUnlisted(contents ?? objects, [firstRun]);
  const isSameScope = objects.every((object) => unlisted.includes(object));
  if (unlisted.length === 0 || isSameScope || firstRun.incompleteReasons.length) return [firstRun];
  return [firstRun, await runAtc(adt, unlisted, variant)];
}

/** Returns the documentation for the first finding of each message. */
async function readDocumentation(adt: AdtClient, findings: AtcFinding[]): Promise<Map<AtcFinding, string>> {
  const firstFindings = [...Map.groupBy(findings, ({ messageKey }) => messageKey).values()].map(([first]) => first!);
  async function readText(finding: AtcFinding, index: number): Promise<string> {
    if (index >= MAX_DOCUMENTED_MESSAGES) return `Not read: the limit is ${MAX_DOCUMENTED_MESSAGES} messages a call`;
    const text = await readFindingDocumentation(adt, finding).catch(tolerateFailure);
    if (isFailure(text)) return text.message;
    return text.length > MAX_DOCUMENTATION_CHARS ? `${text.slice(0, MAX_DOCUMENTATION_CHARS)}\n[truncated]` : text;
  }
  const texts = await awaitAllResults(firstFindings.map(readText));
  return new Map(firstFindings.map((finding, index) => [finding, texts[index]!]));
}

/** `passed` tolerates findings of a less severe priority than `MAX_BLOCKING_PRIORITY`; `clean` does not. */
export async function checkWithAtc(
  { adt, settings }: Env,
  target: CheckTarget,
  args: { variant?: string; maxResults?: number; explain?: boolean } = {},
) {
  reportProgress("Running ATC");
  const draftReasons = suppressUnhandledRejection(checkForDrafts(adt, target));
  const variant = await resolveVariant(adt, args.variant);
  const runs = await runWithRetry(adt, target, variant.name);

  const objectCount = new Set(runs.flatMap(({ objectKeys }) => objectKeys)).size;
  // A variant need not have a check for every type of source in a package.
  const { required = [], optional = [] } = Object.groupBy(
    filterUnlisted(target.contents ?? target.objects, runs),
    (object) => !target.contents || hasAbapSource(object) ? "required" : "optional",
  );
  const notChecked = joinReasons([
    ...variant.isConfirmed
      ? []
      : [`SAP cannot confirm that variant ${variant.name} exists, and runs DEFAULT in place of an unknown variant`],
    ...target.incompleteReasons ?? [],
    ...await draftReasons,
    ...createReason("SAP does not list as checked", required.map(getObjectLabel)),
    ...objectCount + required.length === 0 ? ["SAP lists no object as checked"] : [],
    ...runs.flatMap(({ incompleteReasons }) => incompleteReasons),
  ]);

  const findings = runs.flatMap((run) => run.findings).sort((a, b) => a.priority - b.priority);
  const shown = findings.slice(0, args.maxResults || settings.defaultMaxRows);
  const documentation = await readDocumentation(adt, args.explain ? shown : []);
  const findLocation = createLocationResolver(adt);
  return {
    passed: !notChecked && findings.every(({ priority }) => priority > MAX_BLOCKING_PRIORITY),
    clean: !notChecked && findings.length === 0,
    variant: variant.isConfirmed ? variant.name : undefined,
    objects: objectCount,
    notChecked,
    notListed: formatNames([...optional.map(getObjectLabel), ...target.omittedLabels ?? []]) || undefined,
    exempted: runs.reduce((sum, { exemptedCount }) => sum + exemptedCount, 0) || undefined,
    findings: await awaitAllResults(
      shown.map(async (finding) => {
        const { priority, check, text, location } = finding;
        const { objectUri, line } = await findLocation(location);
        return { priority, check, text, objectUri, line, documentation: documentation.get(finding) };
      }),
    ),
    moreFindings: findings.length - shown.length || undefined,
  };
}

async function buildVariantList({ adt, settings }: Env, pattern: string, maxResults?: number) {
  const { systemVariant, names } = await listVariants(adt, pattern);
  const variants = names?.slice(0, maxResults || settings.defaultMaxRows);
  return {
    notRun: "A variant with * lists the variants; nothing was checked",
    default: systemVariant || undefined,
    variants,
    moreVariants: names && names.length - variants!.length || undefined,
    notAvailable: names
      ? undefined
      : "This system lists its variants neither over ADT nor by SQL; transaction SCI does",
  };
}

export const atcTool = defineTool({
  name: "adt_run_atc",
  toolset: "workflow",
  effect: "read",
  description: "Run ATC checks on the active version of an object, package tree or transport. Priority 1 is worst.",
  input: {
    ...targetInput,
    variant: text.optional().describe("Default: the system's; * lists them"),
    explain: flag.describe("Add each finding's documentation"),
    maxResults: count,
  },
  truncationHint: "Check one object at a time.",
  run(args, env) {
    if (args.variant?.includes("*")) return buildVariantList(env, args.variant, args.maxResults);
    return runOnTarget(env.adt, args, (target) => checkWithAtc(env, target, args));
  },
});
