import { findCodeMentions } from "../../abap/name-mentions.ts";
import { assertRenamable, assertValidName, renameInRanges } from "../../abap/rename.ts";
import { isBatchServiceListed } from "../../adt/batch.ts";
import type { AdtClient } from "../../adt/client.ts";
import { deduplicateObjects, getPartLabel, type Part, type SapObject } from "../../adt/objects/object.ts";
import { resolvePart } from "../../adt/objects/resolve.ts";
import { tryParsePartUri } from "../../adt/objects/uri.ts";
import { type AffectedSource, readRenameRanges } from "../../adt/search/rename-ranges.ts";
import { readReferencingObjects } from "../../adt/search/where-used.ts";
import { tolerateFailure } from "../../adt/tolerated-failures.ts";
import { omitIfEmpty } from "../../base/collections.ts";
import { Failure, isFailure } from "../../base/failure.ts";
import { limits } from "../../base/limits.ts";
import { suppressUnhandledRejection } from "../../base/promises.ts";
import { buildDryRunResult, runChangeSet } from "../../change/commands/change-set.ts";
import { createRewrite, type Rewrite } from "../../change/commands/rewrite.ts";
import { getChangeState, getFindingFields } from "../../change/result.ts";
import { createRenameVerificationStep } from "../../change/steps/verify-rename.ts";
import { renameMessages } from "../../messages/rename.ts";
import { confirm, flag, objectUri, text, transport } from "../parameters.ts";
import { defineTool } from "../tool.ts";
import { getMentionFields, listUnchangedAliases, readSearchedSources } from "./rename-mentions.ts";
import { assertNameIsUnused, locateRenameTarget } from "./rename-target.ts";

function assertRenamableSources(name: string, sources: AffectedSource[], declaringPart: Part): void {
  if (sources.length > limits.objectsPerCall) {
    const message = `${name} is used in ${sources.length} sources; one rename changes at most ${limits.objectsPerCall}`;
    throw new Failure("limit", message, { next: renameMessages.renameInStages });
  }
  const other = sources.find(({ part }) => part.object.type.collection && part.kind.language !== "abap");
  const reason = other
    ? `it is used in ${getPartLabel(other.part)}, which is not ABAP source`
    : !sources.some(({ part }) => part.uri === declaringPart.uri) && "SAP lists no range for its declaration";
  if (reason) {
    throw new Failure("unsupported", `Cannot rename ${name}: ${reason}`, { next: renameMessages.renameWithEdits });
  }
}

/** The objects that use `owner` and have no range. A rename must not break them, so they are checked too. */
async function listDependents(adt: AdtClient, owner: SapObject, pendingSources: Promise<AffectedSource[]>) {
  const references = await readReferencingObjects(adt, owner).catch(tolerateFailure);
  const changedUris = new Set((await pendingSources).map(({ part }) => part.object.uri));
  if (isFailure(references)) {
    return { dependents: [], uncheckedReason: `Unchanged objects were not checked: ${references.message}` };
  }
  const objects = references.flatMap((reference) => tryParsePartUri(reference.uri, reference)?.object ?? [])
    .filter(({ uri, type }) => type.parts.main?.language === "abap" && !changedUris.has(uri));
  const excessCount = objects.length - limits.objectsPerCall;
  return {
    dependents: objects.slice(0, limits.objectsPerCall),
    uncheckedReason: excessCount > 0 ? `${excessCount} unchanged objects that use ${owner.name} were not checked` : "",
  };
}

export const renameTool = defineTool({
  name: "adt_rename",
  toolset: "workflow",
  effect: "write",
  description:
    "Rename a method, attribute, constant, type, event, FORM or method(parameter) in all users, all or nothing.",
  input: { objectUri, member: text, newName: text, dryRun: flag, transport, confirm, mainProgram: text.optional() },
  async run({ objectUri, member, newName: inputName, ...options }, env) {
    const { adt } = env;
    const newName = inputName.trim();
    assertValidName(newName);
    // The change set would wait for this lookup.
    isBatchServiceListed(adt);
    const target = await locateRenameTarget(adt, await resolvePart(adt, objectUri), member);
    const { name: oldName, part: declaringPart } = target;
    const renaming = { oldName, newName, isRoutine: target.isRoutine };
    assertRenamable(renaming, { isInTestClass: target.isInTestClass });
    assertNameIsUnused(target, newName);

    const pendingSources = readRenameRanges(adt, target.positionUri, oldName);
    const pendingDependents = suppressUnhandledRejection(listDependents(adt, declaringPart.object, pendingSources));
    const sources = await pendingSources;
    assertRenamableSources(oldName, sources, declaringPart);
    const { dependents, uncheckedReason } = await pendingDependents;
    const pendingSearch = readSearchedSources(adt, [declaringPart.object, ...dependents]);
    const precondition = suppressUnhandledRejection(pendingSearch.then(() => {}));

    const writes = sources.map(({ part, ranges }): [Part, Rewrite] => [
      part,
      createRewrite(part, (source) => renameInRanges(source, ranges, renaming, getPartLabel(part)), { edited: true }),
    ]);
    const readNewRanges = async () => {
      const renamed = await locateRenameTarget(adt, declaringPart, target.getRenamedMember(newName));
      return readRenameRanges(adt, renamed.positionUri, newName);
    };
    const verification = createRenameVerificationStep({
      sources,
      dependents,
      readNewRanges: renaming.isRoutine ? undefined : readNewRanges,
    });
    return runChangeSet(env, { ...options, creations: [], writes, verification, precondition }, async (context) => {
      if (uncheckedReason) context.progress.uncheckedReasons.push(uncheckedReason);
      const saves = options.dryRun ? await Promise.all(context.plan.saves) : context.progress.saves;
      const renamedSources = saves.map(({ part, after }) => ({ part, text: after.text }));
      const mentions = getMentionFields(oldName, renamedSources, await pendingSearch);
      return {
        ...options.dryRun
          ? await buildDryRunResult(context)
          : { success: true, ...getChangeState(context), ...getFindingFields(context) },
        objects: deduplicateObjects(saves.map(({ part }) => part.object)).length,
        occurrences: saves.reduce(
          (sum, { before, after }) =>
            sum + findCodeMentions(before.text, oldName).length - findCodeMentions(after.text, oldName).length,
          0,
        ),
        unchangedAliases: omitIfEmpty(listUnchangedAliases(renaming, renamedSources)),
        ...mentions,
        next: Object.values(mentions).some(Boolean) ? renameMessages.reviewMentions[env.settings.language] : undefined,
      };
    });
  },
});
