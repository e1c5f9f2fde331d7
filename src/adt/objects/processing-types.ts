// The processing types of a function module, which are attributes of its metadata.
import { Failure } from "../../base/failure.ts";
import type { XmlElement } from "../../base/xml.ts";
import { connectionMessages } from "../../messages/connection.ts";

/** SAP's `updateTaskKind` for each kind of update module. */
const UPDATE_TASK_KINDS = new Map([
  ["updateV1", "startImmediate"],
  ["updateV1NoRestart", "immediateStartNoRestart"],
  ["updateV2", "startDelayed"],
  ["collectiveRun", "collectiveRun"],
]);
const UPDATE = "update";

export const NORMAL = "normal";
export const REMOTE_ENABLED = "rfc";
export const PROCESSING_TYPES = [NORMAL, REMOTE_ENABLED, ...UPDATE_TASK_KINDS.keys()];

export function parseProcessingType(input: string): string {
  const found = PROCESSING_TYPES.find((name) => name.toLowerCase() === input.trim().toLowerCase());
  if (found) return found;
  const message = `processingType ${JSON.stringify(input.slice(0, 40))} is not one of ${PROCESSING_TYPES.join(", ")}`;
  throw new Failure("input", message, { next: connectionMessages.correctArguments });
}

export function getProcessingType(document: XmlElement): string {
  const type = document.getAttribute("processingType") || NORMAL;
  const kind = document.getAttribute("updateTaskKind");
  return type === UPDATE && [...UPDATE_TASK_KINDS].find(([, each]) => each === kind)?.[0] || type;
}

export const isUpdateModule = (document: XmlElement): boolean => document.getAttribute("processingType") === UPDATE;

/** Mutates `document`. Its other attributes, such as `rfcScope`, stay as stored. */
export function setProcessingType(document: XmlElement, processingType: string): void {
  const getName = (local: string) => document.findAttributeName(local) ?? document.name.replace(/[^:]+$/, local);
  const kind = UPDATE_TASK_KINDS.get(processingType);
  document.attributes[getName("processingType")] = kind ? UPDATE : processingType;
  if (kind) document.attributes[getName("updateTaskKind")] = kind;
  else delete document.attributes[getName("updateTaskKind")];
}
