// Validates a JSON definition against the keys of its type, and merges it into the stored one.
import { isDeepStrictEqual } from "node:util";
import { isRecord } from "../../../base/collections.ts";
import { Failure, getErrorMessage } from "../../../base/failure.ts";
import { dictionaryMessages } from "../../../messages/dictionary.ts";

export type JsonObject = Record<string, unknown>;

/** `any` accepts every value, `a|b` one of those strings, and an array a list of its one element. */
export type Shape = "string" | "number" | "boolean" | "any" | `${string}|${string}` | [Shape] | ObjectShape;
export interface ObjectShape {
  [key: string]: Shape;
}

export interface JsonSchema {
  label: string;
  /** Absent if the keys are not known, so that only SAP can validate them. */
  shape?: ObjectShape;
  /** The paths, such as `interval.rolling`, that need a value that is not empty. */
  required?: string[];
}

export function createDefinitionError({ label, shape }: JsonSchema, reason: string): Failure {
  return new Failure("input", `Cannot use this ${label} definition: ${reason}`, {
    next: dictionaryMessages.fixDefinition,
    details: { keys: shape },
  });
}

export function parseDefinition(schema: JsonSchema, text: string): JsonObject {
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch (error) {
    throw createDefinitionError(schema, `it is not JSON (${getErrorMessage(error).slice(0, 200)})`);
  }
  if (isRecord(parsed)) return parsed;
  throw createDefinitionError(schema, "it must be one JSON object");
}

const getMember = (value: unknown, key: string) =>
  isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined;

export const getValueAtPath = (root: unknown, path: string): unknown => path.split(".").reduce(getMember, root);

/** An unchanged value is not validated: SAP may have more keys than `shape`. */
function listShapeErrors(shape: Shape | undefined, value: unknown, stored: unknown, path: string): string[] {
  if (shape === "any" || isDeepStrictEqual(value, stored)) return [];
  if (!shape) return stored === undefined ? [`it has no key ${JSON.stringify(path.slice(0, 100))}`] : [];
  const describeMismatch = (expected: string) => [
    `${path} must be ${expected}, not ${JSON.stringify(value).slice(0, 100)}`,
  ];
  if (typeof shape === "string") {
    const options = shape.split("|");
    if (options.length === 1) return (typeof value as string) === shape ? [] : describeMismatch(`a ${shape}`);
    return options.includes(value as string) ? [] : describeMismatch(`one of ${options.join(", ")}`);
  }
  if (Array.isArray(shape)) {
    if (!Array.isArray(value)) return describeMismatch("a list");
    const storedItem = Array.isArray(stored)
      ? Object.fromEntries(stored.filter(isRecord).flatMap(Object.entries))
      : undefined;
    return value.flatMap((item, index) => listShapeErrors(shape[0], item, storedItem, `${path}[${index}]`));
  }
  if (!isRecord(value)) return describeMismatch("an object");
  return Object.entries(value).flatMap(([key, member]) =>
    listShapeErrors(getMember(shape, key) as Shape, member, getMember(stored, key), path ? `${path}.${key}` : key)
  );
}

/** JSON Merge Patch (RFC 7396): an omitted key is kept, `null` removes one, and a list is replaced. */
function applyMergePatch(target: unknown, patch: unknown): unknown {
  if (!isRecord(patch)) return patch;
  const patched = Object.entries(patch).map(([key, value]) => [key, applyMergePatch(getMember(target, key), value)]);
  const entries = new Map([...Object.entries(isRecord(target) ? target : {}), ...patched as [string, unknown][]]);
  return Object.fromEntries([...entries].filter(([, value]) => value !== null));
}

/** A fragment edit yields the whole definition, so a key that it lacks was removed. */
export function mergeDefinition(
  schema: JsonSchema,
  stored: JsonObject,
  input: JsonObject,
  isFragmentEdit = false,
): JsonObject {
  const merged = applyMergePatch(isFragmentEdit ? {} : stored, input) as JsonObject;
  const [error] = schema.shape ? listShapeErrors(schema.shape, merged, stored, "") : [];
  if (error) throw createDefinitionError(schema, error);
  return merged;
}

/** A list on the path needs at least one item, and each item needs the value. */
function lacksValue(value: unknown, keys: string[]): boolean {
  if (Array.isArray(value)) return value.length === 0 || value.some((item) => lacksValue(item, keys));
  return keys.length ? lacksValue(getMember(value, keys[0]!), keys.slice(1)) : !value;
}

/** A value that `stored` lacks too is not required. */
export function assertRequiredValues(schema: JsonSchema, definition: JsonObject, stored?: JsonObject): void {
  const missing = schema.required?.filter((path) =>
    lacksValue(definition, path.split(".")) && !(stored && lacksValue(stored, path.split(".")))
  );
  if (missing?.length) throw createDefinitionError(schema, `it needs ${missing.join(" and ")}`);
}

export const formatJson = (definition: unknown): string => JSON.stringify(definition, null, 2);
