// Parameter schemas that several tools share. Each description costs tokens in every conversation.
import { z } from "zod";
import { Failure } from "../base/failure.ts";
import { limits } from "../base/limits.ts";
import { connectionMessages } from "../messages/connection.ts";

export const createInputFailure = (message: string, details = {}): Failure =>
  new Failure("input", message, { next: connectionMessages.correctArguments, details });

export const text = z.string();
export const flag = z.boolean().optional();
/** Callers treat 0 as absent, because models send it as a placeholder. */
export const count = z.int().min(0).optional();

export const objectUri = text.describe('URI, name or "CLAS ZCL_X"');
export const transport = text.optional();
export const expectedRevision = text.optional().describe("The revision from a read");
export const packageName = text.optional();
export const activate = flag.describe("Default true");
export const confirm = flag.describe("Once asked, if the user agreed");
export const mainProgram = text.optional().describe("Of an include, if asked");
export const skipSyntaxCheck = flag.describe("Save an inactive draft unchecked");
export const format = flag;
export const edits = z.array(z.object({ oldString: text, newString: text, replaceAll: flag })).min(1).max(limits.edits);

export const saveOptions = { transport, activate, skipSyntaxCheck, confirm, format };

/** Refuses parameters that would have no effect. `context` completes "cannot be used", as in "with action pull". */
export function assertUnused<Args extends object>(args: Args, names: (keyof Args & string)[], context: string): void {
  const unused = names.filter((name) => args[name]);
  if (unused.length === 0) return;
  throw new Failure("input", `${unused.join(" and ")} cannot be used ${context}`, {
    next: connectionMessages.correctArguments,
  });
}
