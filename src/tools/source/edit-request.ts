import type { EditRequest } from "../../abap/edit-plan.ts";
import type { Edit } from "../../abap/edits.ts";
import { getMethod } from "../../adt/objects/identifiers.ts";
import { Failure } from "../../base/failure.ts";
import { connectionMessages } from "../../messages/connection.ts";

export function parseEditRequest(
  args: { objectUri: string; edits?: Edit[]; method?: string; methodSource?: string; expectedRevision?: string },
): EditRequest {
  const { edits = [] } = args;
  const method = getMethod(args);
  // Models send "" for a parameter that they do not use, so it removes a routine only in a call without edits.
  const methodSource = edits.length > 0 && !args.methodSource?.trim() ? undefined : args.methodSource;
  const reason = !method && methodSource?.trim()
    ? "methodSource needs method"
    : args.expectedRevision && methodSource === undefined
    ? "expectedRevision applies only to methodSource; edits are matched against the current text"
    : edits.length === 0 && (!method || methodSource === undefined) &&
      "edits: missing; give it, or method and methodSource";
  if (reason) throw new Failure("input", reason, { next: connectionMessages.correctArguments });
  return { edits, method, methodSource };
}
