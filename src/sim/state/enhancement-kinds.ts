// The rows of enhancement implementations and spots. The subtypes of each share one name scope.
import type { KindRow } from "./kind-definition.ts";

const implementation = {
  namespace: "http://www.sap.com/adt/enhancements/enho",
  format: "document",
  root: "enho:objectData",
} as const;
const spot = {
  label: "Enhancement Spot",
  namespace: "http://www.sap.com/adt/enhancements/enhs",
  format: "document",
  root: "enhs:objectData",
} as const;

export const enhancementKindRows: KindRow[] = [{
  ...implementation,
  code: "ENHO",
  type: "ENHO/XHH",
  label: "Source Code Plug-in",
  format: "abap",
  collection: "enhancements/enhoxhh",
  root: "enho:enhancement",
  mediaTypes: ["enh.enhoxhh.v3+xml"],
  minBasis: 754,
  isOnlyListedInCloud: true,
}, {
  ...implementation,
  code: "ENHB",
  type: "ENHO/XHB",
  label: "BAdI Implementation",
  collection: "enhancements/enhoxhb",
  mediaTypes: ["enh.enhoxhb.v4+xml"],
  minBasis: 758,
}, {
  ...implementation,
  code: "ENHX",
  type: "ENHO/XH",
  label: "Enhancement Implementation",
  collection: "enhancements/enhoxh",
  mediaTypes: ["enh.enho.v1+xml"],
  minBasis: 750,
  isOnlyListedInCloud: true,
}, {
  ...spot,
  code: "ENHS",
  type: "ENHS/XS",
  collection: "enhancements/enhsxs",
  mediaTypes: ["enh.enhs.v1+xml"],
  minBasis: 750,
  isOnlyListedInCloud: true,
}, {
  ...spot,
  code: "ENHSB",
  type: "ENHS/XSB",
  collection: "enhancements/enhsxsb",
  mediaTypes: ["enh.enhs.v2+xml"],
  minBasis: 758,
}];
