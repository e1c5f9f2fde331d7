// The codes of DD02V and DD08V, and the values that stand for them in a table's source.

export const ENHANCEMENT_CATEGORIES: Record<string, string> = {
  "": "#NOT_CLASSIFIED",
  0: "#NOT_CLASSIFIED",
  1: "#NOT_EXTENSIBLE",
  2: "#EXTENSIBLE_CHARACTER",
  3: "#EXTENSIBLE_CHARACTER_NUMERIC",
  4: "#EXTENSIBLE_ANY",
};
export const MAINTENANCE_MODES: Record<string, string> = { "": "#RESTRICTED", X: "#ALLOWED", N: "#NOT_ALLOWED" };
export const FOREIGN_KEY_TYPES: Record<string, string> = { KEY: "#KEY", REF: "#NON_KEY", TEXT: "#TEXT_KEY" };
export const CARDINALITIES: Record<string, string> = { 1: "1", C: "0..1", N: "1..*", CN: "0..*" };

export const APPEND_FIELD = ".INCLU--AP";
export const INCLUDE_FIELD = ".INCLUDE";
/** Followed by the suffix that the include appends to its field names. */
export const SUFFIX_INCLUDE_PREFIX = ".INCLU-";
