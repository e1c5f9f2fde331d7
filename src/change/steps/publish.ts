// Publishes a service binding after the step that activates it, and unpublishes one before its deletion.
import { createFinding } from "../../adt/checks/findings.ts";
import type { Metadata } from "../../adt/objects/metadata.ts";
import { getObjectLabel, type SapObject } from "../../adt/objects/object.ts";
import { isPublished, type PublishAction, readServiceUrl, runPublishJob } from "../../adt/objects/publish.ts";
import { reportProgress } from "../../base/call-context.ts";
import { copyWithDetails, isFailure } from "../../base/failure.ts";
import { type ChangeContext, prepareWrite, type Step } from "../change.ts";
import { ClarificationRequest } from "../plan/clarification.ts";
import { executeWrite } from "./execute-write.ts";

async function changePublication(
  context: ChangeContext,
  binding: SapObject,
  metadata: Metadata,
  action: PublishAction,
): Promise<void> {
  const expectsPublished = action === "publish";
  reportProgress(`${expectsPublished ? "Publishing" : "Unpublishing"} ${getObjectLabel(binding)}`);
  let warning: string | undefined;
  const result = await executeWrite(context.progress, {
    description: `${action} ${getObjectLabel(binding)}`,
    sendRequest: () => runPublishJob(context.env.adt, binding, metadata, action).then((warning) => ({ warning })),
    async readEffect(response) {
      warning = response?.warning;
      const isStated = response && response.warning === undefined;
      return isStated || isPublished(await context.objectStates.readFreshMetadata(binding)) === expectsPublished ||
        undefined;
    },
  });
  if (result.status === "applied") {
    if (warning) context.progress.warnings.push(createFinding("W", warning, binding.uri));
    return;
  }
  if (!isFailure(result.error)) throw result.error;
  const message = result.error.message + (warning ? `: ${warning}` : "");
  const effect = result.status === "notApplied" ? false : "unknown";
  throw copyWithDetails(result.error, expectsPublished ? { published: effect } : { unpublished: effect }, { message });
}

export class PublishStep implements Step {
  readonly objects: SapObject[];
  /** Stays "unknown" if SAP does not report it, which does not fail the publication. */
  serviceUrl = "unknown";

  constructor(readonly binding: SapObject) {
    this.objects = [binding];
  }

  plan(context: ChangeContext) {
    return context.authorizer.authorizeObject(this.binding);
  }

  async apply(context: ChangeContext): Promise<void> {
    const { binding } = this;
    const metadata = await context.objectStates.readMetadata(binding);
    if (!isPublished(metadata) || metadata.hasDraft) {
      await prepareWrite(context);
      await changePublication(context, binding, metadata, "publish");
    }
    this.serviceUrl = await readServiceUrl(context.env.adt, binding, metadata).catch((error) => {
      if (!isFailure(error)) throw error;
    }) ?? this.serviceUrl;
  }
}

const restorePublication = (context: ChangeContext, binding: SapObject, metadata: Metadata) =>
  changePublication(context, binding, metadata, "publish").catch((error) => {
    throw isFailure(error) ? copyWithDetails(error, { unpublished: true }) : error;
  });

/** SAP does not delete a published binding. If the deletion then fails, the error reports the lost publication. */
export function addUnpublishing(
  binding: SapObject,
  deletion: Step,
  assertDeletable: (context: ChangeContext, metadata: Metadata) => Promise<void>,
): Step {
  return {
    ...deletion,
    async apply(context) {
      const metadata = await context.objectStates.readMetadata(binding);
      if (!isPublished(metadata)) return deletion.apply(context);
      await assertDeletable(context, metadata);
      await prepareWrite(context);
      await changePublication(context, binding, metadata, "unpublish");
      await deletion.apply(context).catch(async (error) => {
        if (isFailure(error)) throw copyWithDetails(error, { unpublished: true });
        // A question promises that nothing has changed.
        if (error instanceof ClarificationRequest) await restorePublication(context, binding, metadata);
        throw error;
      });
    },
  };
}
