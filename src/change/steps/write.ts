// The step that plans and saves new content for one part.
import { assertTypeIsSupported } from "../../adt/discovery.ts";
import { assertHasContent, getPartAddress, getPartLabel, type Part } from "../../adt/objects/object.ts";
import { completeContent, type Content } from "../../adt/source/content.ts";
import { reportProgress } from "../../base/call-context.ts";
import { copyWithDetails, isFailure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import type { ChangeContext, Step } from "../change.ts";
import type { Rewrite } from "../commands/rewrite.ts";
import { checkHosts } from "../policy/hosts.ts";
import { assertPermittedGeneratedNames } from "../policy/policy.ts";
import { checkForeignTextDrafts } from "../policy/text-drafts.ts";
import type { SaveRecord } from "../progress.ts";
import { EMPTY_CONTENT, SaveOperation } from "./save-operation.ts";

export function createWriteStep(part: Part, rewrite: Rewrite, options: { checkSyntax: boolean }): Step {
  const checksSyntax = options.checkSyntax && part.kind.language !== undefined;
  const rethrowWithObjectUri = (error: unknown) => {
    throw isFailure(error) ? copyWithDetails(error, { objectUri: getPartAddress(part) }) : error;
  };
  const createProposer = (context: ChangeContext) => async (before: Content): Promise<SaveRecord> => {
    const after = await rewrite.apply(before).then((content) => completeContent(context.env.adt, part, content)).catch(
      rethrowWithObjectUri,
    );
    assertPermittedGeneratedNames(context.env.settings.writes, part, after.text);
    if (part.name === "main") await checkHosts(context, part.object, after.text, before.text);
    return { part, before, after };
  };
  let plannedSave: Promise<SaveRecord>;
  return {
    objects: [part.object],
    plan(context) {
      assertHasContent(part);
      context.env.system.lockManager.prepareSession();
      const previousContent = context.plan.finalSaves.get(part.uri)?.then(({ after }) => after);
      plannedSave = (previousContent ??
        (context.plan.isNew(part.object) ? Promise.resolve(EMPTY_CONTENT) : context.objectStates.readContent(part)))
        .then(createProposer(context));
      context.plan.finalSaves.set(part.uri, plannedSave);
      context.plan.saves.push(plannedSave);
      const authorization = context.authorizer.authorizeObject(
        part.object,
        part.kind.activatesAlone ? "none" : "changed",
      );
      const transportAssignment = authorization.then(() =>
        context.plan.isNew(part.object) ? undefined : context.transports.assignRequest(part.object)
      );
      return awaitAllResults<unknown>([
        authorization,
        checkForeignTextDrafts(context, part),
        // Without working locks, a new object could be neither written nor deleted again.
        ...context.plan.isNew(part.object)
          ? [
            context.env.system.lockManager.assertLockSupport(part).catch(async (error) => {
              // Lock support is of no use where the type's service is missing.
              if (isFailure(error, "unsupported")) await assertTypeIsSupported(context.env.adt, part.object.type);
              throw error;
            }),
          ]
          : [],
        plannedSave,
        transportAssignment,
        ...checksSyntax ? [context.plan.getMainProgram(part.object)] : [],
      ]);
    },
    async apply(context) {
      reportProgress(`Saving ${getPartLabel(part)}`);
      await new SaveOperation(context, await plannedSave, createProposer(context), checksSyntax).execute(
        Boolean(rewrite.isWholeText),
      );
    },
  };
}
