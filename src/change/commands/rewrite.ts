// Rewrites compute the new content of a part from its current content.
import { applyEditRequest, type EditRequest } from "../../abap/edit-plan.ts";
import { findOverlongLine, normalizeSource } from "../../abap/text.ts";
import { type Content, mergeContent } from "../../adt/source/content.ts";
import { getPartLabel, type Part } from "../../adt/objects/object.ts";
import { Failure } from "../../base/failure.ts";
import { limits } from "../../base/limits.ts";
import { changeMessages } from "../../messages/changes.ts";
import { connectionMessages } from "../../messages/connection.ts";
import type { ChangeEnv } from "../env.ts";
import { assertNoCodeLost, assertPlainSource } from "../policy/truncation.ts";

export interface Rewrite {
  /** May run more than once: for the plan, and again if the text read under the lock differs. */
  apply(current: Content): Promise<Content>;
  /** The client supplied the complete new text, so it counts as read. */
  isWholeText?: boolean;
}

function assertWithinSizeLimit(part: Part, text: string): void {
  if (text.length > limits.sourceChars) {
    throw new Failure(
      "limit",
      `The text for ${getPartLabel(part)} has ${text.length} characters; the maximum is ${limits.sourceChars}`,
      {
        next: connectionMessages.reduceRequestSize,
      },
    );
  }
}

function assertWithinLineLimit(part: Part, text: string): void {
  const line = part.kind.language === "abap" && findOverlongLine(text, limits.sourceLineChars);
  if (line) {
    throw new Failure(
      "input",
      `Line ${line} for ${getPartLabel(part)} is longer than SAP's ${limits.sourceLineChars} characters`,
      {
        next: changeMessages.splitLongLine,
        details: { line },
      },
    );
  }
}

/** `transform` receives the current text, which is "" if the object is not created yet. */
export function createRewrite(
  part: Part,
  transform: (text: string, current: Content) => string | Promise<string>,
  { edited = false } = {},
): Rewrite {
  return {
    async apply(current) {
      const text = normalizeSource(await transform(current.text, current));
      assertWithinSizeLimit(part, text);
      // Before the line length: escaped line breaks are the usual cause of an overlong line.
      if (part.kind.language) await assertNoCodeLost(part, current.text, text, { isEdit: edited });
      assertWithinLineLimit(part, text);
      part.kind.assertValidText?.(text, current.text, part.object);
      if (part.kind.codec && !current.stored) {
        part.kind.codec.validate(text);
        return { stored: "", text, exists: true };
      }
      const next = await mergeContent(part, current, text, edited);
      // A definition is compared after the merge, in the layout of the current one.
      if (part.kind.codec) await assertNoCodeLost(part, current.text, next.text);
      return next;
    },
  };
}

export const createEditRewrite = (part: Part, request: EditRequest): Rewrite =>
  createRewrite(part, (text) => {
    const { edits, methodSource } = request;
    if (methodSource !== undefined) {
      if (part.kind.language !== "abap") {
        throw new Failure("input", `methodSource cannot be used with ${getPartLabel(part)}, which is not ABAP source`, {
          next: connectionMessages.correctArguments,
        });
      }
      assertPlainSource(part, "methodSource", normalizeSource(methodSource), text);
    }
    const edited = applyEditRequest(text, request);
    for (const { newString } of edits) assertPlainSource(part, "newString", normalizeSource(newString), text);
    return edited;
  }, { edited: request.methodSource === undefined });

/** For an object that the same change creates. */
export const createInitialRewrite = (part: Part, source: string): Rewrite => ({
  ...createRewrite(part, (stored) => {
    const text = normalizeSource(source);
    assertPlainSource(part, "source", text, stored);
    return part.kind.convertBeforeSave?.(text, stored, part.object) ?? source;
  }),
  isWholeText: true,
});

export function createReplaceRewrite(
  { adt, readTracker, settings }: ChangeEnv,
  part: Part,
  source: string,
  expectedRevision?: string,
): Rewrite {
  return {
    isWholeText: true,
    async apply(current) {
      const next = await createInitialRewrite(part, source).apply(current);
      await readTracker.assertMayReplace(part, current, next.text, {
        expectedRevision,
        settings,
        sources: adt.cache.sources,
      });
      return next;
    },
  };
}
