// The metadata that refers to no other object, and can therefore be cached without the type table.
import type { Failure } from "../../base/failure.ts";
import type { XmlElement } from "../../base/xml.ts";

export interface PartState {
  name: string;
  hasDraft: boolean;
  changedBy: string;
  changedAt: string;
}

export interface MetadataFields {
  name: string;
  type: string;
  description: string;
  /** "" if SAP does not report it. */
  package: string;
  responsible: string;
  masterLanguage: string;
  changedBy: string;
  changedAt: string;
  hasDraft: boolean;
  /** The includes that a class has; `main` alone for other types. */
  parts: PartState[];
  document: XmlElement;
  /** Set where the release has no editor for the type, and `document` is only SAP GUI's stub. */
  unchangeable?: Failure;
  /** SAP refuses every read of the object until its first save, and `document` is built from a search hit. */
  isNeverSaved?: true;
}
