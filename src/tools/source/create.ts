import type { AdtClient } from "../../adt/client.ts";
import { listCreatableTypeNames, resolveCreatableType } from "../../adt/objects/object-types.ts";
import { type Creation, type SapObject, toSapObject } from "../../adt/objects/object.ts";
import { functionGroup as groupType } from "../../adt/objects/types/functions.ts";
import { createObject } from "../../change/commands/single.ts";
import { createProcessingTypeWrites } from "../functions/processing-type.ts";
import {
  activate,
  assertUnused,
  confirm,
  format,
  packageName,
  skipSyntaxCheck,
  text,
  transport,
} from "../parameters.ts";
import { defineTool } from "../tool.ts";

/** A package needs no `source`. */
const JSON_TYPE_NAMES = listCreatableTypeNames(({ parts, isPackage }) => parts.main?.codec !== undefined && !isPackage);

/** `source` decides whether a TABL is a table or a structure. */
function parseNewObject(objectType: string, name: string, functionGroup?: string, source = ""): SapObject {
  const group = functionGroup ? toSapObject(groupType, functionGroup) : undefined;
  const object = toSapObject(resolveCreatableType(objectType, Boolean(group), source), name, group);
  if (!object.group && group?.uri !== object.uri) {
    assertUnused({ functionGroup }, ["functionGroup"], `with objectType ${objectType}, only with FUNC or INCL`);
  }
  return object;
}

export const enhancementInputs = {
  enhances: text.optional(),
  option: text.optional(),
  implementingClass: text.optional(),
  filter: text.optional(),
};
export const ENHANCEMENT_FIELDS = Object.keys(enhancementInputs) as (keyof typeof enhancementInputs)[];

type CreationArguments =
  & Record<"objectType" | "name" | "description", string>
  & Partial<Record<"package" | "source" | "functionGroup" | keyof typeof enhancementInputs, string>>;

/** Only an enhancement needs requests, to look up what it enhances. */
export async function resolveCreation(adt: AdtClient, args: CreationArguments): Promise<[SapObject, Creation]> {
  const object = parseNewObject(args.objectType, args.name, args.functionGroup, args.source);
  const creation = { description: args.description, package: args.package, text: args.source };
  if (!object.type.enhancementKind) {
    assertUnused(args, ENHANCEMENT_FIELDS, `with objectType ${args.objectType}, only with ENHO`);
    return [object, creation];
  }
  const { prepareEnhancement } = await import("../enhancements/creation.ts");
  const [enhancement, input] = await prepareEnhancement(adt, object, args);
  return [enhancement, { ...creation, ...input }];
}

export const createObjectTool = defineTool({
  name: "adt_create_object",
  toolset: "core",
  effect: "create",
  description: "Create an object with its source, check and activate it. If a step fails, nothing is left behind. " +
    "Never guess the package or transport: leave them out and the result asks.",
  input: {
    objectType: text.describe(listCreatableTypeNames().join(" ")),
    name: text,
    description: text,
    package: packageName,
    source: text.optional().describe(
      `All of it. For ${JSON_TYPE_NAMES.join(" ")}, JSON as adt_read_source shows for such an object`,
    ),
    functionGroup: text.optional().describe("For FUNC or a group's INCL"),
    processingType: text.optional(),
    ...enhancementInputs,
    enhances: text.optional().describe("ENHO: a program with option, or a BAdI with implementingClass"),
    transport,
    activate,
    skipSyntaxCheck,
    format,
    confirm,
  },
  async run(args, env) {
    const [object, creation] = await resolveCreation(env.adt, args);
    return createObject(env, object, creation, args, createProcessingTypeWrites(object, args));
  },
});
