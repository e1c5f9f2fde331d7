// The records of a journal file, as in-memory types. `format.ts` maps them to the stored keys.
import type { Creation } from "../../adt/objects/object.ts";
import type { ProcessIdentity } from "../../base/process-identity.ts";

export interface ChangeDescription {
  tool: string;
  objects: string[];
  /** The id of the change that this one reverts. */
  undoes?: string;
  mainProgram?: string;
}

export interface JournalHeader extends ChangeDescription {
  time: string;
  user?: string;
  /** The tables whose loss of data the user confirmed. */
  tablesLosingData?: string[];
  process: ProcessIdentity;
}

export interface Attributes {
  description?: string;
  package?: string;
  processingType?: string;
}

export interface AttributeChange {
  /** Only the attributes that change. */
  before: Attributes;
  after: Attributes;
  /** The request to which a move adds the object. */
  request?: string;
}

export type Entry =
  | { kind: "attributes"; uri: string } & AttributeChange
  /** A part before the change. `active` is null if it has never been active. `foreignAuthor` is set if `draft` is another user's. */
  | { kind: "before"; uri: string; active: string | null; draft?: string; foreignAuthor?: string; revision: string }
  | { kind: "save"; uri: string; revision: string; text?: string }
  /** The revision that SAP stored for the last save, or for a new object. */
  | { kind: "stored"; uri: string; revision: string }
  | { kind: "create"; uri: string; description: string; package?: string }
  | { kind: "activate"; uris: string[] }
  /** `attributes` are those of the object's metadata, for comparison after it is recreated. */
  | { kind: "delete"; uri: string; creation: Creation; attributes?: Record<string, string> }
  /** The last entry of kind `of` for `uri` certainly had no effect. */
  | { kind: "void"; of: "save" | "create" | "delete" | "attributes"; uri: string };
