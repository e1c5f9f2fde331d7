// Builders for test objects and tool arguments, and patterns that match ADT requests.

export const getClassUri = (name) => `/sap/bc/adt/oo/classes/${encodeURIComponent(name).toLowerCase()}`;
export const getProgramUri = (name) => `/sap/bc/adt/programs/programs/${encodeURIComponent(name).toLowerCase()}`;

/** A class whose methods M0, M1, … each return `'m0 first'`, `'m1 first'`, … */
export function buildClassSource(name, methodCount = 2) {
  const names = Array.from({ length: methodCount }, (_, index) => `m${index}`);
  return [
    `CLASS ${name.toLowerCase()} DEFINITION PUBLIC.`,
    "  PUBLIC SECTION.",
    ...names.map((method) => `    METHODS ${method} RETURNING VALUE(text) TYPE string.`),
    "ENDCLASS.",
    `CLASS ${name.toLowerCase()} IMPLEMENTATION.`,
    ...names.flatMap((method) => [`  METHOD ${method}.`, `    text = '${method} first'.`, "  ENDMETHOD."]),
    "ENDCLASS.",
  ].join("\n");
}

export const buildProgramSource = (name, word = "first") => `REPORT ${name.toLowerCase()}.\nWRITE '${word}'.`;

export function addClass(sap, name, { methods = 2, ...overrides } = {}) {
  sap.add({ type: "CLAS", name, source: buildClassSource(name, methods), ...overrides });
  return getClassUri(name);
}

export function addProgram(sap, name, overrides = {}) {
  sap.add({ type: "PROG", name, source: buildProgramSource(name), ...overrides });
  return getProgramUri(name);
}

/** Builds the arguments of `adt_edit_source` for a single replacement. */
export const buildEdit = (objectUri, oldString, newString, overrides = {}) => ({
  objectUri,
  edits: [{ oldString, newString }],
  ...overrides,
});

export const LOCK = /_action=LOCK/;
export const UNLOCK = /_action=UNLOCK/;
export const ACTIVATION = /^POST \S*\/activation\?/;
export const CHECK = /^POST \S*\/checkruns/;
