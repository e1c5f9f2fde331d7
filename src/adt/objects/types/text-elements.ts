// Text elements are parts of their program, class or function group, with a URI, a lock and an activation of their own.
import type { TextCategory } from "../../../abap/text-elements.ts";
import { ADT_ROOT } from "../../client.ts";
import { encodePathSegment } from "../object.ts";
import type { PartKind } from "../type-definition.ts";

export const TEXT_CATEGORIES = ["symbols", "selections", "headings"] as const;

export function createTextParts(
  collection: string,
  categories: readonly TextCategory[] = TEXT_CATEGORIES,
): Record<string, PartKind> {
  return Object.fromEntries(categories.map((category): [string, PartKind] => [category, {
    path: `source/${category}`,
    getLockTargetUri: ({ name }) => `${ADT_ROOT}/textelements/${collection}/${encodePathSegment(name)}`,
    mediaType: `application/vnd.sap.adt.textelements.${category}.v1`,
    activatesAlone: true,
    optional: true,
    regenerated: true,
    verbatim: true,
    // SAP lists every heading and every selection, with or without a text.
    isEmpty: (text) => !/=(?!(\?\.\.\.)? *$)/m.test(text),
  }]));
}
