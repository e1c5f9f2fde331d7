import { parseFunctionSignature } from "../../abap/function-module.ts";
import type { FunctionParameter, FunctionSignature } from "../../abap/function-signature.ts";
import { listMembers } from "../../adt/objects/members.ts";
import { readMetadata } from "../../adt/objects/metadata.ts";
import { parseSapName, type Part, toSapObject } from "../../adt/objects/object.ts";
import { runWithResolvedPart } from "../../adt/objects/resolve.ts";
import { getProcessingType, isUpdateModule, REMOTE_ENABLED } from "../../adt/objects/processing-types.ts";
import { functionGroup, functionModule } from "../../adt/objects/types/functions.ts";
import { omitIfEmpty } from "../../base/collections.ts";
import { isFailure } from "../../base/failure.ts";
import { count, text } from "../parameters.ts";
import { getOutputBudget, readPage } from "../source/read.ts";
import { defineTool, type Env, TextResult } from "../tool.ts";

export const getModuleAddress = (name: string): string => `${functionModule.id} ${parseSapName(name)}`;

export const listFunctionModulesTool = defineTool({
  name: "adt_list_function_modules",
  toolset: "core",
  effect: "read",
  description: "The modules of a function group.",
  input: { functionGroup: text, maxResults: count },
  async run(args, env) {
    const group = toSapObject(functionGroup, args.functionGroup);
    const names = (await listMembers(env.adt, group)).filter(({ type }) => type === functionModule)
      .map(({ name }) => name).sort();
    const limit = args.maxResults || env.settings.defaultMaxRows;
    return {
      functionGroup: group.name,
      total: names.length,
      modules: names.slice(0, limit),
      more: names.length > limit ? `Only the first ${limit} are shown. Raise maxResults.` : undefined,
    };
  },
});

const formatParameters = (parameters: FunctionParameter[]) =>
  omitIfEmpty(parameters)?.map((parameter) => ({
    name: parameter.name,
    byValue: parameter.byValue,
    typing: parameter.typing,
    type: parameter.type,
    default: parameter.default,
    optional: parameter.optional,
  }));

const formatSignature = (signature: FunctionSignature) => ({
  importing: formatParameters(signature.importing),
  exporting: formatParameters(signature.exporting),
  changing: formatParameters(signature.changing),
  tables: formatParameters(signature.tables),
  exceptions: omitIfEmpty(signature.exceptions),
  raising: omitIfEmpty(signature.raising),
});

/** Returns a `note` if the signature is unparsable or exceeds `maxChars`, so that the source is still returned. */
function buildSignatureFields(source: string, maxChars: number) {
  try {
    const signature = formatSignature(parseFunctionSignature(source));
    if (JSON.stringify(signature).length <= maxChars) return { signature };
    return { note: "The signature is too long to show twice: see the FUNCTION statement." };
  } catch (error) {
    if (!isFailure(error)) throw error;
    return { note: error.message };
  }
}

async function readFunctionModulePage(env: Env, part: Part, startLine: number | undefined) {
  const maxChars = Math.floor(getOutputBudget(env) / 2);
  const [{ content, page, header }, metadata] = await Promise.all([
    readPage(env, part, { startLine }, maxChars),
    readMetadata(env.adt, part.object),
  ]);
  const metadataFields = page.from > 1 ? {} : {
    name: metadata.name,
    functionGroup: (metadata.group ?? part.object.group)?.name,
    package: metadata.package || undefined,
    description: metadata.description,
    remoteEnabled: metadata.document.getAttribute("processingType") === REMOTE_ENABLED,
    processingType: isUpdateModule(metadata.document) ? getProcessingType(metadata.document) : undefined,
  };
  const signature = page.from > 1
    ? {}
    : buildSignatureFields(content.text, maxChars - JSON.stringify(metadataFields).length);
  return new TextResult({ ...metadataFields, ...header, ...signature }, page.text);
}

export const readFunctionModuleTool = defineTool({
  name: "adt_read_function_module",
  toolset: "core",
  effect: "read",
  description: "A function module's parsed signature and its source.",
  input: { name: text, startLine: count },
  run: (args, env) =>
    runWithResolvedPart(
      env.adt,
      getModuleAddress(args.name),
      (part) => readFunctionModulePage(env, part, args.startLine),
    ),
});
