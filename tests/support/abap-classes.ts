// Sources of small classes for tests that execute ABAP.

/** A console class whose `main` consists of `body`, from line 3 on. */
export const createConsoleClass = (name, body, includes = {}) => ({
  type: "CLAS",
  name,
  includes,
  source: `CLASS ${name} DEFINITION PUBLIC. PUBLIC SECTION. INTERFACES if_oo_adt_classrun. ENDCLASS.
CLASS ${name} IMPLEMENTATION. METHOD if_oo_adt_classrun~main.\n${body}\nENDMETHOD. ENDCLASS.`,
});

/** A harmless test class with one test for each entry of `bodies`. */
export const createTestClass = (name, bodies) =>
  `CLASS ${name} DEFINITION FOR TESTING RISK LEVEL HARMLESS DURATION SHORT. PRIVATE SECTION.
${
    Object.keys(bodies).map((method) => `METHODS ${method} FOR TESTING.`).join(" ")
  } ENDCLASS. CLASS ${name} IMPLEMENTATION.
${Object.entries(bodies).map(([method, body]) => `METHOD ${method}. ${body} ENDMETHOD.`).join("\n")}
ENDCLASS.`;
