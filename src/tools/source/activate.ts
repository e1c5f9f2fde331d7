import { z } from "zod";
import { deduplicateObjects, getPartAddress } from "../../adt/objects/object.ts";
import { resolvePart } from "../../adt/objects/resolve.ts";
import { Failure } from "../../base/failure.ts";
import { limits } from "../../base/limits.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { pickChangeOptions } from "../../change/change.ts";
import { runChange } from "../../change/pipeline.ts";
import { getChangeState, getFindingFields } from "../../change/result.ts";
import { createActivateStep } from "../../change/steps/activate.ts";
import { PublishStep } from "../../change/steps/publish.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { confirm, flag, mainProgram, objectUri, text } from "../parameters.ts";
import { defineTool } from "../tool.ts";

export const activateObjectTool = defineTool({
  name: "adt_activate_object",
  toolset: "core",
  effect: "write",
  description:
    `Activate one object, or up to ${limits.objectsPerCall} that depend on each other (objectUris). The writers activate by themselves.`,
  input: {
    objectUri: objectUri.optional(),
    objectUris: z.array(text).max(limits.objectsPerCall).optional(),
    publish: flag.describe("Also publish a service binding"),
    confirm,
    mainProgram,
  },
  async run(args, env) {
    const addresses = [args.objectUri ?? [], args.objectUris ?? []].flat();
    if (addresses.length === 0) {
      throw new Failure("input", "Give objectUri or objectUris", { next: connectionMessages.correctArguments });
    }
    const parts = await awaitAllResults(addresses.map((address) => resolvePart(env.adt, address)));
    const bindings = deduplicateObjects(parts.map(({ object }) => object)).filter(({ type }) =>
      args.publish && type.isPublishable
    );
    if (args.publish && bindings.length === 0) {
      throw new Failure("input", "Only a service binding can be published, and none is named", {
        next: connectionMessages.correctArguments,
      });
    }
    const publications = bindings.map((binding) => new PublishStep(binding));
    const change = {
      ...pickChangeOptions(args),
      steps: [createActivateStep(parts), ...publications],
    };
    return runChange(env, change, (context) => {
      const { activated, changeId } = getChangeState(context);
      return {
        success: true,
        activated,
        published: args.publish || undefined,
        serviceUrls: args.publish
          ? Object.fromEntries(publications.map(({ binding, serviceUrl }) => [binding.name, serviceUrl]))
          : undefined,
        objectUris: [...new Set(parts.map(getPartAddress))],
        changeId,
        ...getFindingFields(context),
      };
    });
  },
});
