// The `format` option: SAP's pretty printer runs on the new text, before the syntax check.
import { formatChangedLines } from "../../abap/formatting.ts";
import { isSameSource } from "../../abap/text.ts";
import type { AdtClient } from "../../adt/client.ts";
import type { Part } from "../../adt/objects/object.ts";
import { formatSource } from "../../adt/source/pretty-printer.ts";
import { Failure } from "../../base/failure.ts";
import { connectionMessages } from "../../messages/connection.ts";
import type { ChangeEnv } from "../env.ts";
import { createRewrite, type Rewrite } from "./rewrite.ts";

/** A whole text is formatted completely, an edit only in the lines that it changes. */
const createFormattingRewrite = (adt: AdtClient, part: Part, rewrite: Rewrite): Rewrite => ({
  isWholeText: rewrite.isWholeText,
  async apply(current) {
    const next = await rewrite.apply(current);
    if (!next.text.trim() || !rewrite.isWholeText && isSameSource(current.text, next.text)) return next;
    const formatted = await formatSource(adt, part, next.text);
    const text = rewrite.isWholeText ? formatted : await formatChangedLines(current.text, next.text, formatted);
    // Indentation can make a line exceed the length limit, which this rewrite checks.
    return createRewrite(part, () => text).apply(next);
  },
});

/** Returns `writes`, with each ABAP source formatted if `format` is set. */
export function applyFormatOption(env: ChangeEnv, writes: [Part, Rewrite][], format?: boolean): [Part, Rewrite][] {
  if (!format) return writes;
  const isAbap = ({ kind }: Part) => kind.language === "abap";
  if (!writes.some(([part]) => isAbap(part))) {
    throw new Failure("input", "format cannot be used without an ABAP source", {
      next: connectionMessages.correctArguments,
    });
  }
  return writes.map((
    [part, rewrite],
  ) => [part, isAbap(part) ? createFormattingRewrite(env.adt, part, rewrite) : rewrite]);
}
