export const GROUPS_URI = "/sap/bc/adt/functions/groups";

export const buildModuleSource = (name, body = "  ev_text = iv_name.") =>
  `FUNCTION ${name.toLowerCase()}
  IMPORTING
    VALUE(iv_name) TYPE string
  EXPORTING
    VALUE(ev_text) TYPE string.
${body}
ENDFUNCTION.`;

export function addModule(fixture, name, overrides = {}) {
  fixture.sap.add({ type: "FUNC", name, group: "ZTOOLS", source: buildModuleSource(name), ...overrides });
}

export const createGroup = (fixture, name, overrides = {}) =>
  fixture.expectSuccess("adt_create_function_group", {
    name,
    description: "Tools",
    package: fixture.sap.localPackage,
    ...overrides,
  });
