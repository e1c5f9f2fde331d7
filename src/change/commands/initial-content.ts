// The first save of a new object's main part.
import { type Creation, getPart, type Part, type SapObject } from "../../adt/objects/object.ts";
import { mergeContent } from "../../adt/source/content.ts";
import { createInitialRewrite, type Rewrite } from "./rewrite.ts";

/** For a creation without `text`: the text that must still be saved to complete the empty object. */
function getDefaultText(object: SapObject, { description }: Creation): string | undefined {
  const { creation, parts: { main }, alwaysActive } = object.type;
  return main?.codec && (!alwaysActive || main.verifiesValues)
    ? JSON.stringify({ description })
    : creation?.createSkeleton?.(object);
}

/** Returns the write of the initial content, or none if the create request completes the object. */
export function createInitialWrites(object: SapObject, creation: Creation): [Part, Rewrite][] {
  const text = creation.text ?? getDefaultText(object, creation);
  if (text === undefined) return [];
  const main = getPart(object);
  const rewrite = createInitialRewrite(main, text);
  if (!main.kind.codec) return [[main, rewrite]];
  // SAP may not store the description of the create request, and rejects a document without one.
  const definition = JSON.stringify({ description: creation.description });
  return [[main, {
    ...rewrite,
    apply: async (generated) =>
      rewrite.apply(generated.stored ? await mergeContent(main, generated, definition) : generated),
  }]];
}
