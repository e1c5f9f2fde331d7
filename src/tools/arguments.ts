// Coerces loosely typed tool arguments to their declared types, then validates them.
import type { z } from "zod";
import { isRecord } from "../base/collections.ts";
import { Failure, getErrorMessage } from "../base/failure.ts";
import { connectionMessages } from "../messages/connection.ts";
import { inputMessages } from "../messages/inputs.ts";
import { getArgumentParser, getInputSchema, type Schema } from "./schema.ts";
import type { Tool } from "./tool.ts";
import { isIgnorable, normalizeName, type UnknownArgument } from "./unknown-arguments.ts";
import { text } from "./parameters.ts";

interface ConversionReport {
  unknownArguments: UnknownArgument[];
  /** By field path. An entry replaces the schema's less specific error for that field. */
  errors: Map<string, string>;
}

/** A parameter is not required, and may be an empty placeholder, if `args` have its alternative. */
function selectParser(tool: Tool, args: unknown) {
  const replaced = Object.entries(tool.alternativeParameters ?? {}).filter(([, alternative]) =>
    Object(args)[alternative]
  );
  const parser = getArgumentParser(tool);
  return replaced.length
    ? parser.extend(Object.fromEntries(replaced.map(([name]) => [name, text.optional()])))
    : parser;
}

const MAX_REPORTED_ERRORS = 10;
const MAX_NAME_CHARS = 60;
const BOOLEAN_LITERALS: Record<string, boolean> = {
  true: true,
  yes: true,
  x: true,
  1: true,
  false: false,
  no: false,
  0: false,
};

const isEmpty = (value: unknown) => value == null || value === "" || Array.isArray(value) && value.length === 0;

/** Parses a list or an object that was sent as a JSON string. */
function parseJsonString(value: unknown, path: string, report: ConversionReport): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch (error) {
    const literals = value.replace(/\\./g, "").split('"').filter((_, index) => index % 2 === 1);
    const reason = literals.some((literal) => /[\n\r\t]/.test(literal))
      ? "a raw line break or tab inside a JSON string must be escaped as \\n or \\t"
      : getErrorMessage(error).slice(0, 120);
    report.errors.set(path, `sent as a string that is not valid JSON (${reason}); send the JSON value itself`);
    return value;
  }
}

/** SAP stores a lone surrogate as U+FFFD, and XML cannot carry NUL. */
function describeInvalidCharacter(text: string): string | undefined {
  if (text.isWellFormed() && !text.includes("\0")) return undefined;
  const offset = text.search(/[\0\p{Surrogate}]/u);
  const character = text[offset] === "\0"
    ? "a NUL character (U+0000)"
    : `a lone surrogate (U+${text.charCodeAt(offset).toString(16).toUpperCase()})`;
  return `contains ${character} in line ${text.slice(0, offset).split("\n").length}, which SAP cannot store`;
}

/** In a JSON definition, such a character can also be written as an escape sequence. */
const decodeJsonEscapes = (json: string) =>
  json.replace(/\\(?:u([\da-f]{4})|.)/gi, (escape, hex) => hex ? String.fromCharCode(parseInt(hex, 16)) : escape);

function convertString(value: unknown, schema: Schema, path: string, report: ConversionReport): unknown {
  const isSource = /(^|\.)source$/.test(path);
  const text = isSource && isRecord(value) ? JSON.stringify(value) : typeof value === "number" ? String(value) : value;
  if (typeof text !== "string") return text;
  const error = describeInvalidCharacter(isSource && /^\s*\{/.test(text) ? decodeJsonEscapes(text) : text);
  if (error) report.errors.set(path, error);
  return schema.enum?.find((option) => normalizeName(option) === normalizeName(text.trim())) ?? text;
}

function convertValue(value: unknown, schema: Schema, path: string, report: ConversionReport): unknown {
  switch (schema.type) {
    case "string":
      return convertString(value, schema, path, report);
    case "boolean":
      return typeof value === "object" ? value : BOOLEAN_LITERALS[String(value).trim().toLowerCase()] ?? value;
    case "integer":
    case "number":
      return typeof value === "string" && /^\s*-?\d+(\.\d+)?\s*$/.test(value) ? Number(value) : value;
    case "array": {
      const parsed = parseJsonString(value, path, report);
      if (typeof parsed === "string" && schema.items?.type !== "string") return parsed;
      const items = typeof parsed === "string" ? parsed.trim().split(/\s*,\s*/) : [parsed].flat();
      if (schema.maxItems && items.length > schema.maxItems) {
        throw new Failure("limit", `The call has ${items.length} ${path}, and the limit is ${schema.maxItems}`, {
          next: connectionMessages.reduceRequestSize,
        });
      }
      return items.map((item, index) => convertValue(item, schema.items ?? {}, `${path}.${index}`, report));
    }
    case "object": {
      const parsed = parseJsonString(value, path, report);
      return isRecord(parsed) ? convertFields(parsed, schema, path && `${path}.`, report) : value;
    }
    default:
      return value;
  }
}

function convertFields(input: Record<string, unknown>, schema: Schema, path: string, report: ConversionReport) {
  const { properties = {}, required = [] } = schema;
  const declaredNames = Object.keys(properties);
  const fields: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(input)) {
    const name = declaredNames.find((declared) => normalizeName(declared) === normalizeName(key));
    // An empty value is kept for a required parameter: an empty `newString` deletes the match.
    // An empty `methodSource` removes the method.
    const keepsEmptyValue = name !== undefined && (required.includes(name) || name === "methodSource" && value === "");
    if (isEmpty(value) && !(keepsEmptyValue && value != null)) continue;
    if (!name) {
      report.unknownArguments.push({ path, name: key.slice(0, MAX_NAME_CHARS), value, declaredNames });
      continue;
    }
    const converted = convertValue(value, properties[name]!, path + name, report);
    if (name in fields && JSON.stringify(fields[name]) !== JSON.stringify(converted)) {
      report.errors.set(path + name, "given twice in different spellings, with different values");
    }
    if (keepsEmptyValue || !isEmpty(converted)) fields[name] = converted;
  }
  return fields;
}

function describeIssue({ input, message }: z.core.$ZodIssue): string {
  return input === undefined ? "missing" : message;
}

/** The trailing `_` keeps an alias apart from the declared name, so that `convertFields` detects conflicting values. */
function replaceAliases({ parameterAliases = {} }: Tool, input: unknown): unknown {
  if (!isRecord(input)) return input;
  const findDeclaredName = (key: string) =>
    Object.entries(parameterAliases).find(([alias]) => alias === normalizeName(key))?.[1];
  return Object.fromEntries(
    Object.entries(input).map(([key, value]) => [findDeclaredName(key)?.concat("_") ?? key, value]),
  );
}

/** An error does not suggest the parameters in `disabledNames`. */
export function parseArguments(
  tool: Tool,
  input: unknown,
  disabledNames: string[] = [],
): { args: Record<string, unknown>; ignored: string[] } {
  const omitDisabled = (names: string[]) => names.filter((name) => !disabledNames.includes(name));
  const report: ConversionReport = { unknownArguments: [], errors: new Map() };
  const converted = convertValue(replaceAliases(tool, input ?? {}), getInputSchema(tool), "", report);
  const parsed = selectParser(tool, converted).safeParse(converted, { reportInput: true });
  const { errors } = report;
  for (const issue of parsed.error?.issues ?? []) {
    const path = issue.path.join(".");
    if (!errors.has(path)) errors.set(path, describeIssue(issue));
  }
  const ignored: string[] = [];
  let isOptionRefused = false;
  for (const argument of report.unknownArguments.filter(({ path, name }) => path + name !== "confirm")) {
    if (errors.size >= MAX_REPORTED_ERRORS) break;
    if (ignored.length < MAX_REPORTED_ERRORS && isIgnorable(tool, argument)) ignored.push(argument.name);
    else {
      isOptionRefused ||= errors.size === 0;
      const error = `no such parameter (there are ${omitDisabled(argument.declaredNames).join(", ") || "none"})`;
      errors.set(argument.path + argument.name, [...errors.values()].includes(error) ? "no such parameter" : error);
    }
  }
  if (parsed.success && errors.size === 0) return { args: parsed.data, ignored };
  const summary = [...errors].slice(0, MAX_REPORTED_ERRORS).map(([path, error]) => `${path || "arguments"}: ${error}`);
  throw new Failure("input", `Invalid arguments for ${tool.name}. ${summary.join("; ")}`, {
    next: isOptionRefused ? inputMessages.useDeclaredParameters : connectionMessages.correctArguments,
    details: { parameters: omitDisabled(Object.keys(tool.input)) },
  });
}
