// The type ids that the lookup of a BAdI needs. The rows of enhancements import that lookup.

export const BADI_DEFINITION_TYPE_ID = "ENHS/XB";
export const SPOT_TYPE_IDS = ["ENHS/XS", "ENHS/XSB"] as const;
