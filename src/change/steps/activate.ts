// The step that activates parts together.
import { deduplicateObjects, getPart, type Part, type SapObject } from "../../adt/objects/object.ts";
import { ignoreFailureKinds } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import type { ChangeContext, Step } from "../change.ts";
import { checkDataLoss } from "../policy/data-loss.ts";
import { assertPermittedGeneratedNames } from "../policy/policy.ts";
import { checkIndexActivation } from "../policy/table-index.ts";
import { checkForeignTextDrafts } from "../policy/text-drafts.ts";
import { Activation, listActivatedObjects } from "./activation-request.ts";

export function createActivateStep(requestedParts: Part[]): Step {
  const parts = requestedParts.filter(({ object }) => !object.type.alwaysActive);
  const objects = listActivatedObjects(parts);
  return {
    objects: requestedParts.map(({ object }) => object),
    plan: (context) =>
      awaitAllResults<unknown>([
        ...requestedParts.map(({ object, kind }) =>
          context.authorizer.authorizeObject(object, kind.activatesAlone ? "none" : "changed")
        ),
        ...requestedParts.map((part) => checkForeignTextDrafts(context, part)),
        ...objects.map((object) => context.plan.getMainProgram(object)),
        ...objects.map((object) => checkDataLoss(context, object, "activation")),
        ...objects.map((object) => checkIndexActivation(context, object)),
        ...objects.map((object) => authorizeInactiveMembers(context, object)),
        ...requestedParts.map((part) => authorizeGeneratedNames(context, part)),
      ]),
    async apply(context) {
      if (parts.length === 0) context.progress.activated = true;
      else {
        const textOwners = await listDeactivatedTextOwners(context, parts, objects);
        await new Activation(context, [...parts, ...textOwners.map((owner) => getPart(owner))]).execute();
      }
    },
  };
}

/** For a stored draft. A text that this change saves is authorized by its write step. */
async function authorizeGeneratedNames({ env, objectStates, plan }: ChangeContext, part: Part) {
  if (!part.kind.listGeneratedNames || plan.isNew(part.object) || plan.finalSaves.has(part.uri)) return;
  assertPermittedGeneratedNames(env.settings.writes, part, (await objectStates.readContent(part)).text);
}

/** Activating a function group activates its members' drafts, so any question about them comes before the first save. */
async function authorizeInactiveMembers({ authorizer, objectStates, plan }: ChangeContext, object: SapObject) {
  if (!object.type.hasMembers || plan.isNew(object)) return;
  await awaitAllResults((await objectStates.listMembers(object)).map(async (member) => {
    const metadata = await objectStates.readMetadata(member).catch(ignoreFailureKinds("notFound"));
    if (metadata?.hasDraft) await authorizer.authorizeObject(member);
  }));
}

/** On some systems, saving text elements leaves their owner inactive. Returns the owners that this change left so. */
async function listDeactivatedTextOwners(
  { objectStates, plan, progress }: ChangeContext,
  parts: Part[],
  activatedObjects: SapObject[],
): Promise<SapObject[]> {
  const savedParts = parts.filter((part) => progress.saves.some((save) => save.part.uri === part.uri));
  const owners = deduplicateObjects(savedParts.map(({ object }) => object))
    .filter((owner) => !plan.isNew(owner) && !activatedObjects.some(({ uri }) => uri === owner.uri));
  const deactivated = await awaitAllResults(owners.map(async (owner) => {
    const hadDraft = (await objectStates.readMetadata(owner)).hasDraft;
    return !hadDraft && (await objectStates.readFreshMetadata(owner)).hasDraft ? [owner] : [];
  }));
  return deactivated.flat();
}
