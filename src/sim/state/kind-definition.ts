// The schema of a row in the simulator's object type table.

export interface Kind {
  /** The name that tests use. */
  code: string;
  /** The ADT type. */
  type: string;
  label: string;
  /** Under /sap/bc/adt/. Absent for kinds that have no editor. */
  collection?: string;
  root: string;
  /** The namespace of `root`, if no other document uses it. */
  namespace?: string;
  /** Attributes of `root` that a creation must send, and that the object keeps. */
  requiredAttributes?: string[];
  /** The first version of SAP_BASIS that serves `collection`. */
  minBasis?: number;
  /** After `application/vnd.sap.adt.`: the current one first, that of old releases last. */
  mediaTypes: string[];
  /** ABAP text, a table definition, text of the CDS family, XML source, an XML document, JSON, other text, or nothing to edit. */
  format: "abap" | "table" | "cds" | "xml" | "document" | "json" | "text" | "none";
  /** Kinds with the same `nameScope` cannot share a name. */
  nameScope: string;
  /** Its entry in a transport request, without the name. */
  transportEntryPrefix: string;
  maxNameLength: number;
  maxDescriptionLength: number;
  /** Where names are validated, if not at `{collection}/validation`. */
  validation?: string;
  /** A save needs no activation. */
  alwaysActive?: true;
  /** A request with another Content-Type gets a 415 that names no alternative. */
  requiresExactMediaType?: true;
  /** BTP lists `collection` without a media type, and refuses a creation. */
  isOnlyListedInCloud?: true;
}

export type KindRow = Pick<Kind, "code" | "type" | "label" | "format"> & Partial<Kind>;
