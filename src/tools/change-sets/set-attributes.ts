import { z } from "zod";
import { assertNotDefinition, getObjectLabel, getPartLabel, parseSapName } from "../../adt/objects/object.ts";
import { PROCESSING_TYPES } from "../../adt/objects/processing-types.ts";
import { resolvePart } from "../../adt/objects/resolve.ts";
import { assertNotSubobject } from "../../adt/objects/uri.ts";
import { changeAttributes } from "../../change/commands/attributes.ts";
import { assertUnused, createInputFailure, flag, packageName, text, transport } from "../parameters.ts";
import { defineTool } from "../tool.ts";

export const setAttributesTool = defineTool({
  name: "adt_set_attributes",
  toolset: "workflow",
  effect: "write",
  description: "Change an object's description or package, or a function module's processingType.",
  input: {
    objectUri: text,
    description: text.optional(),
    package: packageName,
    processingType: z.enum(PROCESSING_TYPES).optional(),
    transport,
    mainProgram: text.optional(),
    confirm: flag,
  },
  async run(args, env) {
    const { description, processingType } = args;
    if (description === undefined && !args.package && !processingType) {
      throw createInputFailure("Give description, package or processingType");
    }
    assertNotSubobject(args.objectUri);
    const part = await resolvePart(env.adt, args.objectUri);
    const { object } = part;
    assertNotDefinition(part);
    if (part.name !== "main") throw createInputFailure(`The ${getPartLabel(part)} has no attributes of its own`);
    if (!object.type.parts.processingType) assertUnused(args, ["processingType"], `with ${getObjectLabel(object)}`);
    const newPackage = args.package ? parseSapName(args.package) : undefined;
    return changeAttributes(
      env,
      object,
      { description: description?.trim(), package: newPackage, processingType },
      args,
    );
  },
});
