// SAP_ICF_CATALOG: the service owner's overrides of the built-in methods, and additional methods.
import { distance } from "fastest-levenshtein";
import { parse, type ParseError, printParseErrorCode } from "jsonc-parser";
import { z } from "zod";
import { Failure, getErrorMessage } from "../base/failure.ts";
import type { LocalizedText } from "../messages/localized-text.ts";
import { repositoryMessages } from "../messages/repository.ts";
import { readTextFile } from "../settings/sources.ts";
import {
  builtInMethods,
  maxRowsParameter,
  type Method,
  type Parameter,
  parameterTypes,
  toRemoteName,
} from "./methods.ts";

const FORMAT = 1;
const OTHER_TOOLS = /^(?:adt_.*|explain_fields|sap_connection_info)$/;
const CLIENT_SIDE_ARGUMENTS = ["line_from", "line_to", "include_from"];

function createFileSchema() {
  const identifier = z.string().regex(/^\w{1,60}$/, "must be letters, digits and underscores");
  const key = z.string().regex(/^[a-z][a-z0-9_]{0,59}$/i);
  const parameter = z.preprocess(
    (input) => typeof input === "string" ? { name: input } : input,
    z.strictObject({
      name: identifier.optional(),
      type: z.enum(parameterTypes).optional(),
      required: z.boolean().optional(),
      description: z.string().optional(),
    }),
  );
  const entry = z.strictObject({
    method: identifier.optional(),
    backend: z.enum(["icf", "adt"]).optional(),
    description: z.string().optional(),
    list: z.boolean().optional(),
    source: z.boolean().optional(),
    parameters: z.record(key, parameter).optional(),
    tables: z.array(z.string().toUpperCase()).optional(),
  });
  return z.strictObject({ version: z.literal(FORMAT).default(FORMAT), methods: z.record(key, entry) });
}

type Entry = z.output<ReturnType<typeof createFileSchema>>["methods"][string];
type Reject = (reason: string) => never;

function createMethod(tool: string, { description, backend }: Entry, rejectCatalog: Reject): Method {
  if (OTHER_TOOLS.test(tool)) rejectCatalog("that name belongs to a tool that is not a method of the service");
  if (!description) rejectCatalog("there is no such built-in method, and a new one needs a description");
  if (backend === "adt") rejectCatalog("a new method cannot use the ADT backend");
  return { tool, remoteName: tool.toUpperCase(), description, origin: "added", parameters: {}, fields: [], tables: [] };
}

/** Rejects a `key` that is probably a misspelled existing argument, whose override would silently have no effect. */
function assertNewArgument(base: Method, key: string, description: string | undefined, rejectCatalog: Reject): void {
  const similarParameter = Object.entries(base.parameters).find(([name, { remoteName }]) =>
    remoteName.toLowerCase() === key || distance(name, key.replace(/^iv_/, "")) <= (name.length > 5 ? 2 : 1)
  );
  if (similarParameter) {
    rejectCatalog(`there is no argument ${key}; write ${similarParameter[0]}, as the tool calls it`);
  }
  if (description || base.origin === "added") return;
  rejectCatalog(`${key} is none of ${Object.keys(base.parameters).join(", ")}, and a new argument needs a description`);
}

function applyCatalogEntry(base: Method, entry: Entry, rejectCatalog: Reject): Method {
  const { method: remoteName = base.remoteName, parameters: input = {}, tables = [], ...rest } = entry;
  const parameters = new Map<string, Parameter>(Object.entries(base.parameters));
  if (base.origin !== "added" && ("list" in entry || "source" in entry)) {
    rejectCatalog("list and source are for new methods");
  }
  if (entry.list) parameters.set("max_rows", maxRowsParameter);
  for (const [key, { name, ...changes }] of Object.entries(input)) {
    const argument = key.toLowerCase();
    const known = parameters.get(argument);
    if (CLIENT_SIDE_ARGUMENTS.includes(argument)) rejectCatalog(`${argument} is never sent to the service`);
    if (!known) assertNewArgument(base, argument, changes.description, rejectCatalog);
    if (known && (changes.type ?? known.type) !== known.type) {
      rejectCatalog(`the type of ${argument} cannot be changed`);
    }
    if (known?.required && changes.required === false) rejectCatalog(`${argument} cannot be made optional`);
    parameters.set(argument, {
      type: "text",
      ...known,
      ...changes,
      remoteName: name ?? known?.remoteName ?? toRemoteName(argument),
    });
  }
  const remoteNames = [...parameters.values()].map((parameter) => parameter.remoteName);
  const duplicateName = remoteNames.find((name, index) => remoteNames.indexOf(name) !== index);
  if (duplicateName) rejectCatalog(`two parameters are sent as ${duplicateName}`);
  return {
    ...base,
    ...rest,
    remoteName,
    parameters: Object.fromEntries(parameters),
    tables: [...base.tables, ...tables],
  };
}

export function readCatalog(path: string): Method[] {
  function rejectCatalog(reason: string, next: LocalizedText = repositoryMessages.correctCatalog): never {
    throw new Failure("settings", `Cannot use SAP_ICF_CATALOG=${path}: ${reason}`, { next });
  }
  let text: string;
  try {
    text = readTextFile(path);
  } catch (error) {
    rejectCatalog(
      (error as { code?: string }).code === "ENOENT" ? "there is no such file" : getErrorMessage(error),
      repositoryMessages.correctCatalogPath,
    );
  }
  const errors: ParseError[] = [];
  const json: unknown = parse(text, errors, { allowTrailingComma: true });
  for (const { error, offset } of errors) {
    rejectCatalog(`line ${text.slice(0, offset).split("\n").length} is not valid JSON (${printParseErrorCode(error)})`);
  }
  const { data, error } = createFileSchema().safeParse(json);
  if (!data) {
    rejectCatalog(
      error.issues.slice(0, 5).map((issue) => `${issue.path.join(".") || "the file"}: ${issue.message}`).join("; "),
    );
  }
  const methods = new Map(builtInMethods.map((method) => [method.tool, method]));
  for (const [key, entry] of Object.entries(data.methods)) {
    const tool = key.toLowerCase();
    const rejectEntry: Reject = (reason) => rejectCatalog(`methods.${key}: ${reason}`);
    methods.set(
      tool,
      applyCatalogEntry(methods.get(tool) ?? createMethod(tool, entry, rejectEntry), entry, rejectEntry),
    );
  }
  return [...methods.values()];
}
