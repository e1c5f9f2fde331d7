import type { Position } from "../abap/statements.ts";
import type { RepositoryObject, View } from "../state/objects.ts";
import type { System } from "../state/system.ts";

export interface Finding {
  object: RepositoryObject;
  part: string;
  type: "E" | "W";
  text: string;
  /** SAP's key for the kind of message. */
  code?: string;
  /** Dictionary messages have a line at most. */
  line?: number;
  start?: Position;
  end?: Position;
}

/** The object to check; `view` selects the version of each object that the check reads. */
export interface CheckContext {
  system: System;
  object: RepositoryObject;
  view: View;
  /** The main program, if `object` is an include. */
  mainProgram?: RepositoryObject;
}

export function createErrorFinding(object: RepositoryObject, text: string, line = 1): Finding {
  return { object, part: "main", type: "E", text, line };
}

/** The simulator holds few SAP standard objects, so only a customer name can be reported as missing. */
export function isCustomerName(name: string): boolean {
  return /^[ZY]/i.test(name);
}

/** Whether no object `name` of the kinds `codes` is visible in `view`. Unknown SAP names are assumed to exist. */
export function isMissing({ system, view }: CheckContext, name: string, ...codes: string[]): boolean {
  const objects = codes.flatMap((code) => system.repository.get(code, name) ?? []);
  return objects.length ? !objects.some((object) => view(object)) : isCustomerName(name) || !name;
}
