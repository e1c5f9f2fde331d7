export const SAVE_POINT = "\\PR:SAPMV45A\\EX:SAVE_ORDER_01\\EI";

export const buildCheckClass = (name, interfaceName = "if_sd_order_check") => ({
  objectType: "CLAS",
  name,
  description: "Order check",
  source: `CLASS ${name} DEFINITION PUBLIC.
  PUBLIC SECTION.
    INTERFACES ${interfaceName}.
ENDCLASS.
CLASS ${name} IMPLEMENTATION.
  METHOD ${interfaceName}~check.
  ENDMETHOD.
ENDCLASS.`,
});

export const buildBadiCreation = (name, overrides = {}) => ({
  objectType: "ENHO",
  name,
  description: "Order check",
  package: "$TMP",
  enhances: "BADI_SD_ORDER_CHECK",
  implementingClass: "ZCL_ORDER_CHECK",
  ...overrides,
});

export const buildPluginCreation = (name, overrides = {}) => ({
  objectType: "ENHO",
  name,
  description: "Default customer",
  package: "$TMP",
  enhances: "SAPMV45A",
  option: SAVE_POINT,
  source: "  gs_order-kunnr = '4711'.",
  ...overrides,
});

export const addCheckClass = (sap) =>
  sap.add({ type: "CLAS", name: "ZCL_ORDER_CHECK", source: buildCheckClass("ZCL_ORDER_CHECK").source });

/** Adds an active plug-in with one block. By default it is at the explicit point of the seeded program. */
export function addPlugin(sap, name, code, { option = SAVE_POINT, ...attributes } = {}) {
  const source = `ENHANCEMENT 1 ${name}.\n${code}\nENDENHANCEMENT.`;
  sap.add({ type: "ENHO", name, source, attributes: { host: "SAPMV45A", "option.1": option, ...attributes } });
}
