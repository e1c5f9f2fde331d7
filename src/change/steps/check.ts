import { sliceLines } from "../../abap/text.ts";
import { filterErrors, filterWarnings, formatFinding } from "../../adt/checks/findings.ts";
import { type CheckItem, type CheckResult, checkSyntax, hasOptionalArtifact } from "../../adt/checks/syntax-check.ts";
import {
  deduplicateObjects,
  getObjectLabel,
  getPart,
  getPartAddress,
  getPartLabel,
  type Part,
} from "../../adt/objects/object.ts";
import { tryParsePartUri } from "../../adt/objects/uri.ts";
import { reportProgress } from "../../base/call-context.ts";
import { Failure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { changeMessages } from "../../messages/changes.ts";
import type { LocalizedText } from "../../messages/localized-text.ts";
import type { ChangeContext, Step } from "../change.ts";
import type { SaveRecord } from "../progress.ts";
import { assertDraftUnchanged } from "./concurrent-save.ts";

const MAX_QUOTED_LINES = 20;

/** An include that no program uses cannot be checked, and cannot break anything either. */
export async function runSyntaxCheck(
  context: ChangeContext,
  requestedItems: Omit<CheckItem, "mainProgram">[],
): Promise<CheckResult> {
  const items = await Promise.all(
    requestedItems.map(async (item) => ({ ...item, mainProgram: await context.plan.getMainProgram(item.part.object) })),
  );
  const checkable = items.filter(({ part, mainProgram }) => mainProgram || !part.object.type.needsMainProgram);
  for (const { part } of items.filter((item) => !checkable.includes(item))) {
    context.progress.uncheckedReasons.push(`No program uses ${getPartLabel(part)} yet`);
  }
  if (checkable.length === 0) return { findings: [], uncheckedReasons: [] };
  const result = await checkSyntax(context.env.adt, checkable);
  if (!checkable.every(hasOptionalArtifact)) return result;
  // The activation checks such a source, so the save goes ahead.
  context.progress.uncheckedReasons.push(...result.uncheckedReasons);
  return { ...result, uncheckedReasons: [] };
}

/** Each error includes its source line, because the client has not read the texts in `saves`. */
export function assertCheckPassed(
  context: ChangeContext,
  targetLabel: string,
  { findings, uncheckedReasons }: CheckResult,
  saves: SaveRecord[],
  next: LocalizedText,
): void {
  const errors = filterErrors(findings).map((error, index) => {
    const text = index < MAX_QUOTED_LINES &&
      saves.findLast(({ part }) => getPartAddress(part) === error.objectUri)?.after.text;
    const source = text && error.line ? sliceLines(text, error.line, error.line).trim() : undefined;
    return { ...formatFinding(error), source };
  });
  if (errors.length) {
    throw new Failure(
      "syntax",
      `SAP's check finds ${errors.length} error${errors.length > 1 ? "s" : ""} in ${targetLabel}`,
      {
        next,
        details: { errors },
      },
    );
  }
  if (uncheckedReasons.length) {
    throw new Failure("syntax", `SAP did not check ${targetLabel}: ${uncheckedReasons.join("; ")}`, {
      next: changeMessages.fixOrSkipSyntaxCheck,
    });
  }
  context.progress.warnings.push(...filterWarnings(findings));
}

/** Checks the drafts of `parts` in one request, and verifies that they are still the ones that this change saved. */
export function createJointCheckStep(parts: Part[]): Step {
  return {
    objects: [],
    plan: () => Promise.resolve(),
    async apply(context) {
      reportProgress("Checking the drafts together");
      context.plan.clearMainPrograms();
      const partUris = new Set(parts.map(({ uri }) => uri));
      const saves = context.progress.saves.filter(({ part }) => partUris.has(part.uri));
      const saved = new Map(saves.map((save) => [save.part.uri, save]));
      const objects = deduplicateObjects(
        parts.filter((part) => part.kind.language && saved.has(part.uri)).map((part) => part.object),
      );
      const pendingCheck = runSyntaxCheck(
        context,
        objects.map((object) => ({ part: getPart(object), version: "inactive" })),
      );
      await awaitAllResults<unknown>([
        ...[...saved.values()].map(({ part, after }) => assertDraftUnchanged(context, part, after)),
        pendingCheck,
      ]);
      const result = await pendingCheck;
      const objectsWithErrors = filterErrors(result.findings).flatMap(({ objectUri = "" }) =>
        tryParsePartUri(objectUri)?.object ?? []
      );
      const targetLabel = (objectsWithErrors.length ? deduplicateObjects(objectsWithErrors) : objects).map(
        getObjectLabel,
      ).join(
        ", ",
      );
      assertCheckPassed(context, targetLabel, result, context.progress.saves, changeMessages.fixAndRetry);
    },
  };
}
