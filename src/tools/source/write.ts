import { deduplicateObjects } from "../../adt/objects/object.ts";
import { runWithResolvedPart } from "../../adt/objects/resolve.ts";
import { assertNotSubobject } from "../../adt/objects/uri.ts";
import { applyChangeSet } from "../../change/commands/change-set.ts";
import { applyFormatOption } from "../../change/commands/format.ts";
import { runWithLocatedEdits } from "../../change/commands/located-edits.ts";
import { createReplaceRewrite } from "../../change/commands/rewrite.ts";
import { changePart } from "../../change/commands/single.ts";
import type { ChangeOutcome } from "../../change/outcome.ts";
import { addVerification, verify } from "../inspect/verify.ts";
import { assertUnused, edits, expectedRevision, mainProgram, objectUri, saveOptions, text } from "../parameters.ts";
import { defineTool } from "../tool.ts";
import { parseEditRequest } from "./edit-request.ts";

export const writeSourceTool = defineTool({
  name: "adt_write_source",
  toolset: "core",
  effect: "write",
  description:
    "Replace a whole source (no line numbers), check, save and activate it. You must have read all of the current text. " +
    "For a part, use adt_edit_source.",
  input: {
    objectUri,
    source: text.regex(/\S/, "must not be empty"),
    expectedRevision,
    ...saveOptions,
    verify,
    mainProgram,
  },
  run(args, env) {
    assertNotSubobject(args.objectUri);
    return runWithResolvedPart(env.adt, args.objectUri, async (part, precondition) => {
      const rewrite = createReplaceRewrite(env, part, args.source, args.expectedRevision);
      const outcome = await changePart(env, part, rewrite, { ...args, precondition });
      return outcome.mapResult((result) => addVerification(env, [part.object], args.verify, result));
    });
  },
});

export const editSourceTool = defineTool({
  name: "adt_edit_source",
  toolset: "core",
  effect: "write",
  description:
    "Replace fragments in an object or its includes, check, save and activate. Each oldString (no line numbers) " +
    "must match once, within method if given; edits apply in order. Syntax errors stop the save. " +
    "Returns the diff, so there is no need to read again.",
  input: {
    objectUri,
    edits: edits.optional(),
    method: text.optional(),
    methodSource: text.optional().describe('Replaces or adds method whole (edits can declare it); "" removes it'),
    expectedRevision: text.optional().describe("For methodSource, which needs a read"),
    ...saveOptions,
    format: saveOptions.format.describe("Pretty printer"),
    verify,
    mainProgram,
  },
  run(args, env) {
    const request = parseEditRequest(args);
    return runWithResolvedPart(
      env.adt,
      args.objectUri,
      (part, precondition) =>
        runWithLocatedEdits(
          env,
          [{ part, request, expectedRevision: args.expectedRevision }],
          async (writes, foundProgram): Promise<ChangeOutcome> => {
            const options = { ...args, precondition, mainProgram: args.mainProgram ?? foundProgram };
            const objects = deduplicateObjects([part.object, ...writes.map(([{ object }]) => object)]);
            if (writes.length === 1) {
              const outcome = await changePart(env, ...writes[0]!, options);
              return outcome.mapResult((result) => addVerification(env, objects, args.verify, result));
            }
            assertUnused(args, ["skipSyntaxCheck"], "with edits in several includes; edit each in its own call");
            await precondition;
            const formattedWrites = applyFormatOption(env, writes, args.format);
            const outcome = await applyChangeSet(env, { ...options, creations: [], writes: formattedWrites });
            return outcome.mapResult((result) =>
              "activated" in result ? addVerification(env, objects, args.verify, result) : result
            );
          },
        ),
    );
  },
});
