// Verifies an activated rename, for the errors that the check of the changed objects cannot find.
import { filterErrors, type Finding, formatFinding } from "../../adt/checks/findings.ts";
import { type CheckItem, checkSyntax } from "../../adt/checks/syntax-check.ts";
import type { AdtClient } from "../../adt/client.ts";
import { listMainPrograms } from "../../adt/objects/main-program.ts";
import { getPart, getPartLabel, type SapObject } from "../../adt/objects/object.ts";
import type { AffectedSource } from "../../adt/search/rename-ranges.ts";
import { tolerateFailure } from "../../adt/tolerated-failures.ts";
import { reportProgress } from "../../base/call-context.ts";
import { Failure, isFailure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { renameMessages } from "../../messages/rename.ts";
import type { ChangeContext, Step } from "../change.ts";

const MAX_LISTED_ERRORS = 20;

export interface RenameVerification {
  sources: AffectedSource[];
  /** The objects that use the member's owner and in which SAP listed no range. */
  dependents: SapObject[];
  /** Evaluates the ranges of the new name. Absent if no other name can hide the member. */
  readNewRanges?: (context: ChangeContext) => Promise<AffectedSource[]>;
}

async function listCheckItems(adt: AdtClient, object: SapObject): Promise<CheckItem[]> {
  const item = { part: getPart(object), version: "active" as const };
  if (!object.type.needsMainProgram) return [item];
  return (await listMainPrograms(adt, object)).map((mainProgram) => ({ ...item, mainProgram }));
}

const getFindingKey = ({ objectUri, line, text }: Finding) => JSON.stringify([objectUri, line, text]);

/** A local name that hides the member is no syntax error, but changes the number of ranges that SAP resolves. */
async function assertSameRangeCounts(context: ChangeContext, { sources, readNewRanges }: RenameVerification) {
  const newSources = await readNewRanges?.(context).catch(tolerateFailure);
  if (isFailure(newSources)) return void context.progress.uncheckedReasons.push(newSources.message);
  for (const { part, ranges } of sources) {
    // SAP's index can lag behind an activation, so a missing source is inconclusive.
    const newCount = newSources?.find((each) => each.part.uri === part.uri)?.ranges.length;
    if (newSources && newCount === undefined) {
      context.progress.uncheckedReasons.push(`SAP lists no usage of the new name in ${getPartLabel(part)} yet`);
    }
    if (newCount === undefined || newCount === ranges.length) continue;
    const message = `newName collides with another name in ${getPartLabel(part)}: ` +
      `${newCount} usages refer to the renamed member, instead of ${ranges.length}`;
    throw new Failure("conflict", message, { next: renameMessages.chooseOtherName });
  }
}

/** Only an object with a draft can be checked against other drafts, so `dependents` are checked after the activation. */
export function createRenameVerificationStep(verification: RenameVerification): Step {
  let items: CheckItem[] = [];
  let previousErrorKeys = new Set<string>();

  async function assertNoNewErrors({ env, progress }: ChangeContext): Promise<void> {
    if (items.length === 0) return;
    const { findings, uncheckedReasons } = await checkSyntax(env.adt, items);
    progress.uncheckedReasons.push(...uncheckedReasons);
    const errors = filterErrors(findings).filter((error) => !previousErrorKeys.has(getFindingKey(error)));
    if (errors.length === 0) return;
    throw new Failure("syntax", "The rename causes syntax errors in objects for which SAP listed no range", {
      next: renameMessages.renameWithEdits,
      details: { errors: errors.slice(0, MAX_LISTED_ERRORS).map((error) => formatFinding(error)) },
    });
  }

  return {
    objects: [],
    async plan({ env: { adt }, change }) {
      if (change.dryRun) return;
      items = (await awaitAllResults(verification.dependents.map((object) => listCheckItems(adt, object)))).flat();
      if (items.length === 0) return;
      previousErrorKeys = new Set(filterErrors((await checkSyntax(adt, items)).findings).map(getFindingKey));
    },
    async apply(context) {
      reportProgress("Verifying the rename");
      await awaitAllResults([assertNoNewErrors(context), assertSameRangeCounts(context, verification)]);
    },
  };
}
