// The repository tools: over ADT, and the two largest responses over the ICF service too.
import { createDataElementSpec, createDomainSpec, createTableSpec } from "../../src/sim/mod.ts";
import { addObjects, appendIndex, createArray, getMarker } from "./inputs.ts";
import { addPrograms, addReferencingObjects, addRequests, addVersions, CLASS_NAME } from "./reads.ts";
import { defineScenario, type Scenario } from "./scenario.ts";

const noRowLimit = { max_rows: 0 };
const formatRowCount = (count: number) => `"total_rows":${count}}`;

const tableList = defineScenario("get_table_list", 5000, "rows", ({ sap, size }) => {
  sap.switches.fillerTables = size;
  return { args: { package: "ZFILL", ...noRowLimit }, expected: formatRowCount(size) };
});

const programSource = defineScenario("get_program_source", 700, "blocks", ({ sap, inputs, size }) => {
  sap.add(inputs.createProgram("ZWORK", size));
  return { args: { program: "ZWORK" }, expected: getMarker(0) };
});

export const repositoryScenarios: Scenario[] = [
  defineScenario("get_package_list", 50, "rows", ({ sap, size }) => {
    addObjects(sap, size, "ZSUB", (name) => ({ type: "DEVC", name }));
    return { args: { pattern: "ZSUB*", ...noRowLimit }, expected: formatRowCount(size) };
  }),
  defineScenario("get_object_list_by_package", 200, "rows", (context) => ({
    args: { package: "ZMANY", object_type: "PROG", ...noRowLimit },
    expected: formatRowCount(addPrograms(context).length),
  })),
  defineScenario("get_program_list", 200, "rows", (context) => ({
    args: { package: "ZMANY", ...noRowLimit },
    expected: formatRowCount(addPrograms(context).length),
  })),
  defineScenario("get_field_list_by_text", 20, "data elements", ({ sap, inputs, size }) => ({
    args: { text: "freight", ...noRowLimit },
    expected: addObjects(
      sap,
      size,
      "ZTYPE",
      (name) => createDataElementSpec(name, `Freight ${inputs.createWords(1)}`, "WAERS"),
    )
      .at(-1)!,
  })),
  tableList,
  { ...tableList, unit: "rows, over ICF", overIcf: true },
  defineScenario("get_table_detail", 30, "fields", ({ sap, size }) => {
    const fields = createArray(size, (index) => `${appendIndex("f", index)} : waers;`);
    sap.add(createTableSpec("ZWIDE", "Wide", `key id : abap.char(8); ${fields.join("\n")}`));
    return { args: { table: "ZWIDE" }, expected: appendIndex("F", size - 1) };
  }),
  defineScenario("get_data_element_detail", 10, "values", ({ sap, inputs, size }) => {
    const values = Object.fromEntries(createArray(size, (index) => [appendIndex("V", index), inputs.createWords(2)]));
    sap.add(createDomainSpec("ZKINDS", "Kinds", "CHAR 6", values));
    sap.add(createDataElementSpec("ZKIND", "Kind", "ZKINDS"));
    return { args: { name: "ZKIND" }, expected: appendIndex("V", size - 1) };
  }),
  programSource,
  { ...programSource, unit: "blocks, over ICF", overIcf: true },
  defineScenario("get_program_source", 5, "includes", ({ sap, inputs, size }) => {
    const names = addObjects(sap, size, "ZPART", (name) => ({ type: "INCL", name, source: inputs.createBody(0) }));
    const source = ["REPORT zwork.", ...names.map((name) => `INCLUDE ${name}.`)].join("\n");
    sap.add({ type: "PROG", name: "ZWORK", source });
    return { args: { program: "ZWORK", with_includes: true }, expected: `"INCLUDES_RANGE":"1-${size}"` };
  }),
  defineScenario("get_function_list", 9, "rows", ({ sap, inputs, size }) => {
    addObjects(sap, size, "Z_MANY", (name) => inputs.createModule(name, 1));
    return { args: { package: "ZMANY", ...noRowLimit }, expected: formatRowCount(size) };
  }),
  defineScenario("get_function_detail", 8, "blocks", ({ sap, inputs, size }) => {
    sap.add(inputs.createModule("Z_WORK", size));
    return { args: { function: "Z_WORK" }, expected: getMarker(size - 1) };
  }),
  defineScenario("get_version_list", 10, "versions", (context) => {
    addVersions(context);
    return { args: { object_name: CLASS_NAME }, expected: formatRowCount(context.size + 1) };
  }),
  defineScenario("get_version_source", 10, "versions", (context) => {
    addVersions(context);
    return { args: { object_name: CLASS_NAME, version: "1" }, expected: '" before' };
  }),
  defineScenario("get_class_detail", 40, "methods", ({ sap, inputs, size }) => {
    sap.add(inputs.createClass(CLASS_NAME, size));
    return { args: { class: CLASS_NAME }, expected: appendIndex("M", size - 1) };
  }),
  defineScenario("get_transport_list", 10, "requests", (context) => ({
    args: { user: "DEVELOPER", ...noRowLimit },
    expected: addRequests(context).at(-1)!,
  })),
  defineScenario("get_where_used_list", 500, "referencing objects", (context) => {
    addReferencingObjects(context);
    return {
      args: { object_name: CLASS_NAME, object_type: "CLAS", ...noRowLimit },
      expected: formatRowCount(context.size),
    };
  }),
  defineScenario(
    "get_tcode_info",
    undefined,
    "",
    () => ({ args: { tcode: "ZINVOICES" }, expected: "ZINVOICE_REPORT" }),
  ),
  defineScenario("get_object_type", undefined, "", () => ({ args: { object_name: "ZCL_INVOICE" }, expected: "ZDEMO" })),
  defineScenario("explain_fields", undefined, "", () => ({ args: {}, expected: "DEVCLASS" })),
  defineScenario("sap_connection_info", undefined, "", () => ({ args: {}, expected: "DEVELOPER" })),
];
