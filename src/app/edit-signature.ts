// Recognizes the same fragment edits in calls that differ in their tool, their options or the identifiers of their objects.
import { parseIdentifier } from "../adt/objects/identifiers.ts";
import { findTypesByName } from "../adt/objects/object-types.ts";
import { parseAddressWords, parseUnambiguousAddress } from "../adt/objects/resolve.ts";
import { isFailure } from "../base/failure.ts";

export interface EditSignature {
  /** For each edited part: its object's name, its own name, the method and the edits. */
  edits: unknown[];
  /** For each edited part: the ids of the types that its identifier permits. Empty for a plain name. */
  typeIds: string[][];
}

interface EditArguments {
  objectUri?: string;
  method?: string;
  edits?: unknown;
}

function parseTarget(objectUri: string) {
  try {
    const { address, method } = parseIdentifier(objectUri);
    const part = parseUnambiguousAddress(address);
    if (part) return { name: part.object.name, partName: part.name, method, typeIds: [part.object.type.id] };
    const { name, typeName, partName = "main" } = parseAddressWords(address);
    return { name: name.toUpperCase(), partName, method, typeIds: findTypesByName(typeName ?? "").map(({ id }) => id) };
  } catch (error) {
    // The tool reports an invalid identifier.
    if (!isFailure(error)) throw error;
    return { name: objectUri, typeIds: [] };
  }
}

/** Sends no request. Undefined if `args` have no edits. */
export function getEditSignature(args: EditArguments & { changes?: unknown }): EditSignature | undefined {
  const changes = (Array.isArray(args.changes) ? args.changes : [args]) as EditArguments[];
  const entries = changes.filter(({ edits }) => edits).map(({ objectUri = "", method, edits }) => {
    const { typeIds, ...target } = parseTarget(objectUri);
    return { typeIds, edit: { ...target, method: (method ?? target.method)?.trim().toUpperCase(), edits } };
  });
  if (entries.length === 0) return undefined;
  return { edits: entries.map(({ edit }) => edit), typeIds: entries.map(({ typeIds }) => typeIds) };
}

/** A plain name that a call has resolved is unique, so it matches an identifier of any type. */
export function haveCompatibleTypes(first: EditSignature, second: EditSignature): boolean {
  return first.typeIds.every((ids, index) => {
    const otherIds = second.typeIds[index] ?? [];
    return ids.length === 0 || otherIds.length === 0 || ids.some((id) => otherIds.includes(id));
  });
}
