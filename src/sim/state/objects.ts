import type { Kind } from "./kinds.ts";

/** One saved text, with LF line endings. Immutable: a save or an activation creates a new revision. */
export interface Revision {
  text: string;
  state: "active" | "inactive";
  changedBy: string;
  changedAt: Date;
  /** Increases with every revision in the process. */
  serial: number;
  /** The draft whose activation produced this revision. */
  activatedDraft?: Revision;
}

/** One separately stored text: the main source, a class include, a list of text elements, technical settings. */
export interface Part {
  active?: Revision;
  inactive?: Revision;
  /** Oldest first. SAP creates a version when a transport request is released. */
  history: { revision: Revision; transport: string }[];
}

/** A separately lockable section of an object. */
export type Facet = "object" | "texts" | "settings";
export type Row = Record<string, string | number>;

export interface RepositoryObject {
  kind: Kind;
  name: string;
  /** For a package, its own name. Function group members inherit the group's: use `getPackageName`. */
  package: string;
  group?: RepositoryObject;
  description: string;
  masterLanguage: string;
  responsible: string;
  createdAt: Date;
  parts: Map<string, Part>;
  /** Kind-specific attributes, such as `fmodule:processingType`, by XML name. */
  attributes: Record<string, string>;
  /** The contents of a database table. */
  rows: Row[];
}

export const CLASS_INCLUDES = ["definitions", "implementations", "macros", "testclasses"];
export const TEXT_PARTS = ["symbols", "selections", "headings"];

let lastSerial = 0;

export function getPackageName(object: RepositoryObject): string {
  return (object.group ?? object).package;
}

export function getFacet(part: string): Facet {
  return TEXT_PARTS.includes(part) ? "texts" : part === "settings" ? "settings" : "object";
}

export function storeRevision(
  object: RepositoryObject,
  partName: string,
  { changedAt = new Date(), ...revision }: Omit<Revision, "serial" | "changedAt"> & { changedAt?: Date },
): void {
  const part = object.parts.get(partName) ?? { history: [] };
  object.parts.set(partName, part);
  part.inactive = undefined;
  part[revision.state] = { ...revision, changedAt, serial: ++lastSerial };
}

export function activatePart(object: RepositoryObject, partName: string): void {
  const draft = object.parts.get(partName)?.inactive;
  if (draft) {
    storeRevision(object, partName, {
      text: draft.text,
      state: "active",
      changedBy: draft.changedBy,
      activatedDraft: draft,
    });
  }
}

/** The names of the parts that have a draft; only those of `user`, if specified. */
export function getDraftParts(object: RepositoryObject, user?: string): string[] {
  const drafts = [...object.parts].filter(([, { inactive }]) => inactive && (!user || inactive.changedBy === user));
  return drafts.map(([name]) => name);
}

/** Selects the revision of `part` that a reader sees; undefined if none is visible. */
export type View = (object: RepositoryObject, part?: string) => Revision | undefined;

export function createView(showsDraft: (object: RepositoryObject, part: string, draft: Revision) => boolean): View {
  return (object, name = "main") => {
    const part = object.parts.get(name);
    return part?.inactive && showsDraft(object, name, part.inactive) ? part.inactive : part?.active;
  };
}

export const getActiveRevision = createView(() => false);
export const getLatestRevision = createView(() => true);

export function createUserView(user: string): View {
  return createView((_object, _part, draft) => draft.changedBy === user);
}

/** The parts that hold source text or the document. */
export function getSourceParts(object: RepositoryObject): string[] {
  return [...object.parts.keys()].filter((part) => getFacet(part) === "object");
}

/** YYYYMMDDhhmmss, in UTC. */
export function formatTimestamp(date: Date): string {
  return date.toISOString().replace(/\D/g, "").slice(0, 14);
}

export function getEtag({ changedAt, state, serial }: Revision): string {
  return `${formatTimestamp(changedAt)}${state === "active" ? "001" : "000"}${serial}`;
}
