// The net effect of a change's journal entries, object by object.
import { isTopInclude } from "../../adt/objects/members.ts";
import { type Creation, getNestingDepth, getParts, type Part, type SapObject } from "../../adt/objects/object.ts";
import { parsePartUri } from "../../adt/objects/uri.ts";
import type { AttributeChange, Entry } from "./entries.ts";

export interface PartEffect {
  part: Part;
  /** Absent for a part of a new object. */
  before?: { active: string | null; draft?: string; foreignAuthor?: string };
  /** The revisions that the change found or saved. Any other revision was saved later. */
  revisions: string[];
  saved: boolean;
  /** The last submitted text, if the stored text was never read back. */
  unverifiedText?: string;
  /** The stored text was read back. */
  isVerified?: boolean;
}

export interface ObjectEffect {
  object: SapObject;
  created?: { description: string; package?: string };
  deleted?: { creation: Creation; attributes?: Record<string, string> };
  attributeChange?: AttributeChange;
  activated: boolean;
  parts: Map<string, PartEffect>;
}

function removeVoidedEntries(entries: Entry[]): Entry[] {
  const remaining: Entry[] = [];
  for (const entry of entries) {
    const index = entry.kind === "void"
      ? remaining.findLastIndex((each) => each.kind === entry.of && each.uri === entry.uri)
      : -1;
    if (index >= 0) remaining.splice(index, 1);
    else remaining.push(entry);
  }
  return remaining;
}

/** A part that is its object's own document has the URI that elsewhere stands for the main part. */
export function parseJournalledPart(uri: string): Part {
  const part = parsePartUri(uri);
  return getParts(part.object).find((each) => each.uri === uri) ?? part;
}

/** Only objects that were, or may have been, changed; in the order of their first entries. */
export function getEffects(entries: Entry[]): ObjectEffect[] {
  const effects = new Map<string, ObjectEffect>();
  const getEffect = (uri: string): ObjectEffect => {
    const { object } = parseJournalledPart(uri);
    // The top include of a new group is created and deleted with the group.
    const group = isTopInclude(object) ? effects.get(object.group!.uri) : undefined;
    if (group?.created) return group;
    const effect: ObjectEffect = effects.get(object.uri) ?? { object, activated: false, parts: new Map() };
    effects.set(object.uri, effect);
    return effect;
  };
  for (const entry of removeVoidedEntries(entries)) {
    if (entry.kind === "activate") { for (const uri of entry.uris) getEffect(uri).activated = true; }
    else if (entry.kind === "create") {
      getEffect(entry.uri).created = { description: entry.description, package: entry.package };
    } else if (entry.kind === "delete") {
      getEffect(entry.uri).deleted = { creation: entry.creation, attributes: entry.attributes };
    } else if (entry.kind === "attributes") {
      const effect = getEffect(entry.uri);
      const { before, after, request = entry.request } = effect.attributeChange ?? {};
      effect.attributeChange = { before: { ...entry.before, ...before }, after: { ...after, ...entry.after }, request };
    } else if (entry.kind !== "void") {
      const { parts } = getEffect(entry.uri);
      const part = parseJournalledPart(entry.uri);
      const state: PartEffect = parts.get(part.uri) ?? { part, revisions: [], saved: false };
      parts.set(part.uri, state);
      // A repeated entry describes a save by another user, made before this change wrote the part.
      if (entry.kind === "before" && state.before && !state.saved) {
        state.before = undefined;
        state.revisions = [];
      }
      state.revisions.push(entry.revision);
      if (entry.kind === "before") {
        state.before ??= { active: entry.active, draft: entry.draft, foreignAuthor: entry.foreignAuthor };
      }
      if (entry.kind === "save") {
        state.saved = true;
        state.unverifiedText = entry.text;
      }
      if (entry.kind === "stored") {
        state.isVerified = true;
        state.unverifiedText = undefined;
      }
    }
  }
  return [...effects.values()].filter(({ created, deleted, activated, attributeChange, parts }) =>
    created || deleted || attributeChange || [...parts.values()].some((state) => state.saved || activated)
  );
}

/** Containers before the objects that they hold. */
export const sortByCreationOrder = (effects: ObjectEffect[]): ObjectEffect[] =>
  effects.toSorted((a, b) => getNestingDepth(a.object) - getNestingDepth(b.object));

export const wasNeverActive = ({ parts }: ObjectEffect): boolean =>
  [...parts.values()].some(({ before }) => before?.active === null);

/** ADT cannot deactivate an object, so a first activation cannot be reverted. The draft's text can. */
export const isFirstActivation = (effect: ObjectEffect): boolean =>
  effect.activated && !effect.created && wasNeverActive(effect);
