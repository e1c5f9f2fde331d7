import { toAdtFunctionSource } from "../../abap/function-module.ts";
import { type Part, toSapObject } from "../../adt/objects/object.ts";
import { runWithResolvedPart } from "../../adt/objects/resolve.ts";
import { functionGroup, functionModule } from "../../adt/objects/types/functions.ts";
import { createReplaceRewrite } from "../../change/commands/rewrite.ts";
import { changePart, createObject } from "../../change/commands/single.ts";
import { assertRequiredInputs, describeDescriptionInput, describeNameInput } from "../dictionary/missing-inputs.ts";
import { addVerification, verify } from "../inspect/verify.ts";
import { expectedRevision, flag, format, packageName, saveOptions, text, transport } from "../parameters.ts";
import { defineTool } from "../tool.ts";
import { createProcessingTypeWrites } from "./processing-type.ts";
import { getModuleAddress } from "./read.ts";

export const createFunctionGroupTool = defineTool({
  name: "adt_create_function_group",
  toolset: "core",
  effect: "create",
  description: "Create and activate a function group.",
  input: { name: text.optional(), description: text.optional(), package: packageName, transport },
  run(args, env) {
    const { maxNameLength, maxDescriptionLength } = functionGroup.creation!;
    assertRequiredInputs("missing_inputs", args.name, args, {
      name: describeNameInput(maxNameLength),
      description: describeDescriptionInput(maxDescriptionLength),
    });
    const creation = { description: args.description, package: args.package };
    return createObject(env, toSapObject(functionGroup, args.name), creation, args);
  },
});

export const createFunctionModuleTool = defineTool({
  name: "adt_create_function_module",
  toolset: "core",
  effect: "create",
  description:
    'Create and activate a function module in an existing group. The parameters go in source: "FUNCTION z_x IMPORTING ' +
    `VALUE(a) TYPE i EXPORTING VALUE(b) TYPE i. … ENDFUNCTION.", or SE37 form with its *" block.`,
  input: {
    functionGroup: text,
    name: text,
    description: text,
    source: text.optional(),
    remoteEnabled: flag,
    processingType: text.optional(),
    format,
    transport,
  },
  run(args, env) {
    const module = toSapObject(functionModule, args.name, toSapObject(functionGroup, args.functionGroup));
    const creation = { description: args.description, text: args.source };
    return createObject(env, module, creation, args, createProcessingTypeWrites(module, args));
  },
});

const enableSignatureRemoval = (part: Part): Part => ({
  ...part,
  kind: {
    ...part.kind,
    convertBeforeSave: (source, stored, { name }) => toAdtFunctionSource(source, { name, stored, dropSignature: true }),
  },
});

export const writeFunctionModuleSourceTool = defineTool({
  name: "adt_write_function_module_source",
  toolset: "core",
  effect: "write",
  description: "Replace a function module's source (ADT or SE37 form) after reading it. " +
    "A source without parameters keeps the signature, unless dropSignature.",
  input: {
    name: text,
    source: text.regex(/\S/, "must not be empty"),
    dropSignature: flag,
    expectedRevision,
    ...saveOptions,
    verify,
  },
  run: (args, env) =>
    runWithResolvedPart(env.adt, getModuleAddress(args.name), async (part, precondition) => {
      const target = args.dropSignature ? enableSignatureRemoval(part) : part;
      const rewrite = createReplaceRewrite(env, target, args.source, args.expectedRevision);
      const outcome = await changePart(env, part, rewrite, { ...args, precondition });
      return outcome.mapResult((result) => addVerification(env, [part.object], args.verify, result));
    }),
});
