import { assertNotDefinition, getPartLabel } from "../../adt/objects/object.ts";
import { resolvePart } from "../../adt/objects/resolve.ts";
import { assertNotSubobject } from "../../adt/objects/uri.ts";
import { Failure } from "../../base/failure.ts";
import { pickChangeOptions } from "../../change/change.ts";
import { runChange } from "../../change/pipeline.ts";
import { getChangeState } from "../../change/result.ts";
import { createDeleteStep } from "../../change/steps/delete.ts";
import { createUsageCheckStep } from "../../change/steps/usage-check.ts";
import { changeMessages } from "../../messages/changes.ts";
import { confirm, objectUri, transport } from "../parameters.ts";
import { defineTool } from "../tool.ts";

export const deleteObjectTool = defineTool({
  name: "adt_delete_object",
  toolset: "workflow",
  effect: "write",
  description:
    "Delete an object that nothing uses. adt_undo restores its sources and texts, not its variants, documentation or translations.",
  input: { objectUri, transport, confirm },
  async run(args, env) {
    assertNotSubobject(args.objectUri);
    const part = await resolvePart(env.adt, args.objectUri);
    const { object } = part;
    assertNotDefinition(part);
    if (part.name !== "main") {
      throw new Failure("input", `Cannot delete ${getPartLabel(part)}: only a whole object can be deleted`, {
        next: changeMessages.revertWithEdit,
      });
    }
    const change = { ...pickChangeOptions(args), steps: [createUsageCheckStep(object), createDeleteStep(object)] };
    return runChange(env, change, (context) => {
      const { deleted, transport, changeId } = getChangeState(context);
      return { success: true, objectUri: object.uri, deleted, transport, changeId };
    });
  },
});
