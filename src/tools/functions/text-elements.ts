import { z } from "zod";
import { mergeTextElements, parseTextElements, type TextCategory } from "../../abap/text-elements.ts";
import { runWithResolvedPart } from "../../adt/objects/resolve.ts";
import { TEXT_CATEGORIES } from "../../adt/objects/types/text-elements.ts";
import { readContent } from "../../adt/source/content.ts";
import { assertTextServiceAndOwnerExist, getTextParts, resolveTextOwner } from "../../adt/source/text-pool.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { createRewrite } from "../../change/commands/rewrite.ts";
import { changePart } from "../../change/commands/single.ts";
import { confirm, count, flag, objectUri, text, transport } from "../parameters.ts";
import { defineTool } from "../tool.ts";

export const readTextElementsTool = defineTool({
  name: "adt_read_textelements",
  toolset: "core",
  effect: "read",
  description: "Text symbols, selection texts and headings of a program, class or function group.",
  input: { objectUri },
  run: (args, { adt }) =>
    runWithResolvedPart(adt, args.objectUri, async ({ object }) => {
      const owner = await resolveTextOwner(adt, object);
      const parts = getTextParts(owner);
      const contents = await awaitAllResults(parts.map((part) => readContent(adt, part, "inactive")));
      if (contents.some(({ exists }) => !exists)) await assertTextServiceAndOwnerExist(adt, owner);
      const categoryEntries = parts.map(({ name }, index) => {
        const elements = parseTextElements(name as TextCategory, contents[index]!.text)
          .map(({ key, text, maxLength, fromDictionary }) => ({ key, text, maxLength, fromDictionary }));
        return [name, name === "headings" ? elements.filter((element) => element.text) : elements];
      });
      return { objectUri: owner.uri, ...Object.fromEntries(categoryEntries) };
    }),
});

export const writeTextElementsTool = defineTool({
  name: "adt_write_textelements",
  toolset: "core",
  effect: "write",
  description:
    "Change the given text elements, keep the others. Keys: 001 (symbols), P_NAME (selections), listHeader or columnHeader_1 (headings).",
  input: {
    objectUri,
    category: z.enum(TEXT_CATEGORIES),
    elements: z.array(z.object({ key: text, text: text.optional(), maxLength: count, remove: flag })).min(1),
    transport,
    confirm,
  },
  run: (args, env) =>
    runWithResolvedPart(env.adt, args.objectUri, async ({ object }, precondition) => {
      const owner = await resolveTextOwner(env.adt, object);
      const part = getTextParts(owner, args.category)[0]!;
      const rewrite = createRewrite(part, (stored) => mergeTextElements(args.category, stored, args.elements));
      const outcome = await changePart(env, part, rewrite, { ...args, precondition });
      return outcome.mapResult((result) => ({ ...result, objectUri: owner.uri }));
    }),
});
