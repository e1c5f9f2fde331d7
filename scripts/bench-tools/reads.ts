// The ADT tools that only read.
import { createDataElementSpec, createTableSpec, type Simulator } from "../../src/sim/mod.ts";
import { addObjects, appendIndex, createArray, getMarker, type InputGenerator } from "./inputs.ts";
import { type Arguments, defineScenario, type ScenarioCall, type ScenarioContext } from "./scenario.ts";

export const CLASS_NAME = "ZCL_WORK";
export const objectUri = "/sap/bc/adt/oo/classes/zcl_work";
/** Method count; at scale 10 the class has 4 MB. */
export const LARGE_METHOD_COUNT = 610;

const arrangeClass = (createCall: (size: number) => ScenarioCall) => ({ sap, inputs, size }: ScenarioContext) => {
  sap.add(inputs.createClass(CLASS_NAME, size));
  return createCall(size);
};

export const addPrograms = ({ sap, inputs, size }: ScenarioContext) =>
  addObjects(sap, size, "ZMANY", (name) => ({ ...inputs.createProgram(name, 1), description: inputs.createWords(4) }));

export function addReferencingObjects({ sap, inputs, size }: ScenarioContext): void {
  sap.add(inputs.createClass(CLASS_NAME, 1));
  addObjects(sap, size, "ZUSER", (name) => ({
    type: "PROG",
    name,
    source: `REPORT ${name}.\nDATA ${inputs.createWords(1)} TYPE REF TO ${CLASS_NAME}.`,
  }));
}

export function addVersions({ sap, inputs, size }: ScenarioContext): void {
  const spec = inputs.createClass(CLASS_NAME, size);
  sap.add(spec);
  for (const index of createArray(size, Number)) {
    sap.addVersion(CLASS_NAME, { text: spec.source.replace(getMarker(index), '" before'), author: "OTHER_USER" });
  }
}

export const addRequests = ({ sap, inputs, size }: ScenarioContext) =>
  createArray(size, () => sap.addTransport({ owner: "DEVELOPER", text: inputs.createWords(5) }).number);

export function addTexts(sap: Simulator, inputs: InputGenerator, count: number): void {
  const symbols = createArray(
    count,
    (index) => `@MaxLength:40\n${String(index).padStart(3, "0")}=${inputs.createWords(3)}`,
  );
  sap.add({ ...inputs.createProgram("ZTEXTS", 1), includes: { symbols: symbols.join("\n\n") } });
}

const arrangeGrep = (args: Arguments) => ({ sap, inputs, size }: ScenarioContext) => {
  const last = addObjects(sap, size, "ZCL_MANY", (name) => inputs.createClass(name, 8)).at(-1)!;
  sap.saveAs("DEVELOPER", last, sap.getSource(last).replace(getMarker(0), '" Needle 42'));
  return { args: { package: "ZMANY", ...args }, expected: "Needle 42" };
};

export const readScenarios = [
  defineScenario("adt_ping", undefined, "", () => ({ args: {}, expected: '"mayWrite":true' })),
  defineScenario("adt_read_source", 8, "blocks of an include", ({ sap, inputs, size }) => {
    sap.add({ type: "INCL", name: "ZWORK_PART", source: inputs.createStatements(size) });
    sap.add({ type: "PROG", name: "ZWORK", source: "REPORT zwork.\nINCLUDE zwork_part." });
    return { args: { objectUri: "INCL ZWORK_PART" }, expected: "step s00000" };
  }),
  defineScenario("adt_search_objects", 200, "hits", (context) => ({
    args: { query: "ZMANY0*", maxResults: context.size },
    expected: addPrograms(context)[0]!,
  })),
  defineScenario(
    "adt_read_source",
    40,
    "methods",
    arrangeClass(() => ({ args: { objectUri }, expected: getMarker(0) })),
  ),
  defineScenario(
    "adt_read_source",
    LARGE_METHOD_COUNT,
    "methods, one read",
    arrangeClass((size) => ({
      args: { objectUri, method: appendIndex("m", size - 1) },
      expected: getMarker(size - 1),
    })),
  ),
  defineScenario("adt_read_source", 12, "types, with context", ({ sap, inputs, size }) => {
    const names = addObjects(sap, size, "ZTYPE", (name) => createDataElementSpec(name, inputs.createWords(2), "WAERS"));
    const declarations = names.map((name) => `    DATA a_${name} TYPE ${name}.`);
    sap.add({ type: "CLAS", name: CLASS_NAME, source: inputs.createClassSource(CLASS_NAME, size, declarations) });
    return { args: { objectUri, attachContext: true }, expected: `${names[0]} CUKY(5)` };
  }),
  defineScenario(
    "adt_get_object_structure",
    40,
    "methods",
    arrangeClass((size) => ({ args: { objectUri }, expected: appendIndex("M", size - 1) })),
  ),
  defineScenario(
    "adt_syntax_check",
    40,
    "methods",
    arrangeClass(() => ({ args: { objectUri }, expected: '"valid":true' })),
  ),
  defineScenario("adt_list_package", 200, "objects", (context) => ({
    args: { package: "ZMANY", maxResults: context.size },
    expected: addPrograms(context).at(-1)!,
  })),
  defineScenario("adt_where_used", 500, "referencing objects", (context) => {
    addReferencingObjects(context);
    return { args: { objectUri }, expected: `"total":${context.size}` };
  }),
  defineScenario(
    "adt_describe_symbol",
    100,
    "methods",
    arrangeClass(() => ({ args: { objectUri }, expected: "signature" })),
  ),
  defineScenario(
    "adt_get_transports",
    10,
    "requests",
    (context) => ({ args: {}, expected: addRequests(context).at(-1)! }),
  ),
  defineScenario("adt_get_transports", 10, "requests that fit", (context) => ({
    args: { objectUri: "CLAS ZCL_INVOICE" },
    expected: addRequests(context).at(-1)!,
  })),
  defineScenario("adt_review_transport", 13, "new programs", ({ sap, inputs, size }) => {
    const objects = addObjects(sap, size, "ZREVIEW_", (name) => inputs.createProgram(name, 5));
    const transport = sap.addTransport({ owner: "DEVELOPER", text: "Review", objects }).number;
    return { args: { transport }, expected: objects.at(-1)! };
  }),
  defineScenario("adt_list_function_modules", 9, "modules", ({ sap, inputs, size }) => ({
    args: { functionGroup: "ZGROUP" },
    expected: addObjects(sap, size, "Z_MANY", (name) => inputs.createModule(name, 1)).at(-1)!,
  })),
  defineScenario("adt_read_function_module", 8, "blocks", ({ sap, inputs, size }) => {
    sap.add(inputs.createModule("Z_WORK", size));
    return { args: { name: "Z_WORK" }, expected: '"QUANTITY"' };
  }),
  defineScenario("adt_read_textelements", 50, "texts", ({ sap, inputs, size }) => {
    addTexts(sap, inputs, size);
    return { args: { objectUri: "PROG ZTEXTS" }, expected: `${size - 1}"` };
  }),
  defineScenario("adt_grep", 200, "classes", arrangeGrep({ pattern: "needle" })),
  defineScenario("adt_grep", 20, "classes, by regex", arrangeGrep({ pattern: "need\\w+ \\d+", regex: true })),
  defineScenario("adt_run_unit_tests", 20, "tests, 1 in 5 failing", ({ sap, inputs, size }) => {
    const names = createArray(size, (index) => appendIndex("t", index));
    const testclasses = [
      "CLASS ltc DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.\n  PRIVATE SECTION.",
      ...names.map((name) => `    METHODS ${name} FOR TESTING.`),
      "ENDCLASS.\nCLASS ltc IMPLEMENTATION.",
      ...names.map((name, index) =>
        `  METHOD ${name}.\n    cl_abap_unit_assert=>assert_equals( act = 1 exp = ${index % 5 ? 1 : 2} ).\n  ENDMETHOD.`
      ),
      "ENDCLASS.",
    ].join("\n");
    sap.add({ ...inputs.createClass(CLASS_NAME, 5), includes: { testclasses } });
    return { args: { objectUri }, expected: `"tests":${size},"failed":${size / 5}` };
  }),
  defineScenario("adt_run_atc", 10, "findings", ({ sap, inputs, size }) => {
    const source = inputs.createClassSource(CLASS_NAME, size).replaceAll('" step', 'BREAK-POINT. "');
    sap.add({ type: "CLAS", name: CLASS_NAME, source });
    return { args: { objectUri }, expected: '"priority":1' };
  }),
  defineScenario("adt_lint", 20, "methods", arrangeClass(() => ({ args: { objectUri }, expected: '"findings"' }))),
  defineScenario("adt_get_versions", 10, "versions, two compared", (context) => {
    addVersions(context);
    return { args: { objectUri, version: "1", diffTo: "active" }, expected: '-    " before' };
  }),
  defineScenario(
    "adt_find_enhancements",
    20,
    "methods",
    arrangeClass(() => ({ args: { objectUri }, expected: "SE:BEGIN" })),
  ),
  defineScenario("adt_get_logs", 20, "jobs", ({ sap, size }) => {
    const { jobs } = sap.system.logs;
    jobs.push(...createArray(size, (index) => ({ ...jobs[0]!, name: appendIndex("ZBENCH", index) })));
    return { args: { kind: "jobs", name: "ZBENCH*", maxResults: size }, expected: appendIndex("ZBENCH", size - 1) };
  }),
  defineScenario("adt_get_dumps", 20, "dumps", ({ sap, size }) => {
    createArray(size, () => sap.addDump());
    return { args: { maxResults: size }, expected: "ZERODIVIDE" };
  }),
  defineScenario("adt_get_dumps", 50, "variables of one", ({ sap, inputs, size }) => {
    const variables = Object.fromEntries(
      createArray(size, (index) => [appendIndex("V", index), inputs.createWords(3)]),
    );
    return { args: { id: sap.addDump({ variables }) }, expected: '"stack"' };
  }),
  defineScenario("adt_query", 500, "rows", ({ sap, inputs, size }) => {
    const rows = createArray(
      size,
      (index) => ({ ID: appendIndex("R", index), NOTE: inputs.createWords(3), AMOUNT: `${index}` }),
    );
    sap.add({
      ...createTableSpec("ZROWS", "Rows", "key id : abap.char(8); note : abap.char(40); amount : abap.int4;"),
      rows,
    });
    return { args: { sql: "SELECT * FROM zrows", maxRows: size }, expected: "R00499" };
  }),
  defineScenario("adt_git_repos", 20, "changed objects", (context) => {
    context.sap.addRepository({ package: "ZMANY", url: "https://git.example.com/many.git" });
    return { args: { package: "ZMANY" }, expected: addPrograms(context).at(-1)! };
  }),
];
