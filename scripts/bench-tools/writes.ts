// The tools that change SAP. Each result is verified in the simulator.
import { computeRevision } from "../../src/abap/text.ts";
import type { Simulator } from "../../src/sim/mod.ts";
import { addObjects, appendIndex, createArray, getMarker } from "./inputs.ts";
import { addPrograms, addTexts, CLASS_NAME, LARGE_METHOD_COUNT, objectUri } from "./reads.ts";
import { type Arguments, defineScenario, type ScenarioContext } from "./scenario.ts";

const REQUEST = "SIMK900001";

const activeSourceIncludes = (sap: Simulator, name: string, text: string) =>
  sap.getSource(name, { version: "active" }).includes(text);
const getChangeMarker = (iteration: number) => `" changed in iteration ${iteration}`;
const createEdits = (
  iteration: number,
  index = iteration,
) => [{ oldString: getMarker(index), newString: getChangeMarker(iteration) }];

const arrangeCreate =
  (prefix: string, extraArgs: (context: ScenarioContext, name: string) => Arguments) =>
  (context: ScenarioContext) =>
  (iteration: number) => {
    const name = appendIndex(prefix, iteration);
    return {
      args: { name, description: context.inputs.createWords(3), ...extraArgs(context, name) },
      expected: () => context.sap.getObject(name).active,
    };
  };

const arrangeEdit = (extraArgs: Arguments, packageName?: string) => ({ sap, inputs, size }: ScenarioContext) => {
  sap.add({ ...inputs.createClass(CLASS_NAME, size), package: packageName });
  return (iteration: number) => ({
    args: {
      objectUri,
      method: appendIndex("m", size - 1 - iteration),
      edits: createEdits(iteration, size - 1 - iteration),
      ...extraArgs,
    },
    expected: () => activeSourceIncludes(sap, CLASS_NAME, getChangeMarker(iteration)),
  });
};

const arrangeRewrite = (sap: Simulator, name: string, address: Arguments) => (iteration: number) => ({
  args: {
    ...address,
    source: sap.getSource(name).replace(getMarker(iteration), getChangeMarker(iteration)),
    expectedRevision: computeRevision(sap.getSource(name)),
  },
  expected: () => activeSourceIncludes(sap, name, getChangeMarker(iteration)),
});

function arrangeChangeSet({ sap, inputs, size }: ScenarioContext) {
  const names = addObjects(sap, size, "ZCL_MANY", (name) => ({ ...inputs.createClass(name, 8), package: "$TMP" }));
  return {
    args: (iteration: number) => ({
      changes: names.map((name) => ({ objectUri: `CLAS ${name}`, edits: createEdits(iteration) })),
    }),
    allInclude: (text: string) => names.every((name) => activeSourceIncludes(sap, name, text)),
  };
}

const createClassChanges = ({ inputs, size }: ScenarioContext, iteration: number) =>
  createArray(size, (index) => appendIndex(`ZCL_TURN${iteration}_`, index)).map((name) => (
    { objectType: "CLAS", name, description: "New", package: "$TMP", source: inputs.createClassSource(name, 2) }
  ));

/** Returns the arguments of adt_debug for a breakpoint inside the loop. */
function addLoopClass(sap: Simulator, iterationCount: number) {
  const source =
    `CLASS ${CLASS_NAME} DEFINITION PUBLIC.\n  PUBLIC SECTION.\n    INTERFACES if_oo_adt_classrun.\nENDCLASS.
CLASS ${CLASS_NAME} IMPLEMENTATION.\n  METHOD if_oo_adt_classrun~main.\n    DO ${iterationCount} TIMES.
      DATA(lv_index) = sy-index.\n    ENDDO.\n  ENDMETHOD.\nENDCLASS.`;
  sap.add({ type: "CLAS", name: CLASS_NAME, source });
  return { objectUri, breakpoints: [{ line: 8 }] };
}

export const writeScenarios = [
  defineScenario("adt_edit_source", 40, "methods", arrangeEdit({})),
  defineScenario("adt_edit_source", 40, "methods, transported", arrangeEdit({ transport: REQUEST }, "ZDEMO")),
  defineScenario("adt_edit_source", LARGE_METHOD_COUNT, "methods", arrangeEdit({})),
  defineScenario("adt_edit_source", 60, "fragments", ({ sap, inputs, size }) => {
    sap.add(inputs.createClass(CLASS_NAME, size));
    return (iteration) => ({
      args: {
        objectUri,
        edits: createArray(
          size,
          (index) => ({ oldString: getMarker(index), newString: `${getMarker(index)} ${iteration}` }),
        ),
      },
      expected: () => activeSourceIncludes(sap, CLASS_NAME, `${getMarker(size - 1)} ${iteration}`),
    });
  }),
  defineScenario("adt_write_source", 60, "methods", ({ sap, inputs, size }) => {
    sap.add(inputs.createClass(CLASS_NAME, size));
    return arrangeRewrite(sap, CLASS_NAME, { objectUri });
  }),
  defineScenario("adt_activate_object", 4, "objects", ({ sap, inputs, size }) => {
    const names = addObjects(sap, size, "ZMANY", (name) => ({ ...inputs.createProgram(name, 1), package: "$TMP" }));
    return (iteration) => {
      for (const name of names) {
        sap.saveAs("DEVELOPER", name, `${sap.getSource(name)}\n${getChangeMarker(iteration)}`, { activate: false });
      }
      return {
        args: { objectUris: names.map((name) => `PROG ${name}`) },
        expected: () => sap.listInactive().length === 0,
      };
    };
  }),
  defineScenario(
    "adt_create_object",
    60,
    "methods",
    arrangeCreate("ZCL_NEW", ({ inputs, size }, name) => ({
      objectType: "CLAS",
      package: "$TMP",
      source: inputs.createClassSource(name, size),
    })),
  ),
  defineScenario("adt_manage_transport", undefined, "create", ({ sap }) => (iteration) => ({
    args: { action: "create", package: "ZDEMO", description: getChangeMarker(iteration) },
    expected: () => sap.listTransports().some(({ text }) => text === getChangeMarker(iteration)),
  })),
  defineScenario("adt_manage_transport", 10, "objects released", ({ sap, inputs, size }) => (iteration) => {
    const objects = addObjects(sap, size, `ZTURN${iteration}_`, (name) => inputs.createProgram(name, 1));
    const transport = sap.addTransport({ owner: "DEVELOPER", text: "Many", objects }).number;
    return {
      setupCall: ["adt_manage_transport", { action: "release", transport }],
      args: { action: "release", transport, confirm: true },
      expected: () => sap.listTransports().some(({ number, status }) => number === transport && status === "R"),
    };
  }),
  defineScenario(
    "adt_create_package",
    undefined,
    "",
    arrangeCreate("ZNEW", () => ({ superPackage: "ZDEMO", transport: REQUEST })),
  ),
  defineScenario(
    "adt_create_domain",
    10,
    "values",
    arrangeCreate("ZNEW", ({ inputs, size }) => ({
      package: "$TMP",
      datatype: "CHAR",
      length: 6,
      fixedValues: createArray(size, (index) => ({ value: appendIndex("V", index), text: inputs.createWords(3) })),
    })),
  ),
  defineScenario(
    "adt_create_dataelement",
    undefined,
    "",
    arrangeCreate("ZNEW", () => ({ package: "$TMP", domain: "WAERS" })),
  ),
  defineScenario(
    "adt_create_table",
    20,
    "fields",
    arrangeCreate("ZNEW", ({ size }) => ({
      package: "$TMP",
      fields: createArray(size, (index) => ({ name: appendIndex("f", index), type: "char(10)", key: index === 0 })),
    })),
  ),
  defineScenario("adt_create_function_group", undefined, "", arrangeCreate("ZNEW", () => ({ package: "$TMP" }))),
  defineScenario("adt_create_function_module", 8, "blocks", (context) => {
    context.sap.add({ type: "FUGR", name: "ZGROUP" });
    return arrangeCreate("Z_NEW", ({ inputs, size }, name) => ({
      functionGroup: "ZGROUP",
      source: inputs.createModuleSource(name, size),
    }))(context);
  }),
  defineScenario("adt_write_function_module_source", 8, "blocks", ({ sap, inputs, size }) => {
    sap.add(inputs.createModule("Z_WORK", size));
    return arrangeRewrite(sap, "Z_WORK", { name: "Z_WORK" });
  }),
  defineScenario("adt_write_textelements", 50, "texts", ({ sap, inputs, size }) => {
    addTexts(sap, inputs, size);
    return (iteration) => ({
      args: {
        objectUri: "PROG ZTEXTS",
        category: "symbols",
        elements: createArray(size, (index) => ({ key: String(index).padStart(3, "0"), text: `Turn ${iteration}` })),
      },
      expected: () => sap.getSource("ZTEXTS", { include: "symbols", version: "active" }).includes(`=Turn ${iteration}`),
    });
  }),
  defineScenario("adt_apply_changes", 4, "objects edited", (context) => {
    const { args, allInclude } = arrangeChangeSet(context);
    return (iteration) => ({ args: args(iteration), expected: () => allInclude(getChangeMarker(iteration)) });
  }),
  defineScenario("adt_apply_changes", 4, "objects created", (context) => (iteration) => {
    const changes = createClassChanges(context, iteration);
    return {
      args: { changes },
      expected: () => changes.every(({ name }) => activeSourceIncludes(context.sap, name, getMarker(1))),
    };
  }),
  defineScenario("adt_apply_changes", 4, "objects rolled back", (context) => {
    const { args, allInclude } = arrangeChangeSet({ ...context, size: context.size / 2 });
    return (iteration) => {
      const invalidChanges = createClassChanges({ ...context, size: context.size / 2 }, iteration)
        .map((change) => ({ ...change, source: change.source.replace(getMarker(0), "missing = 1.") }));
      return {
        args: { changes: [...args(iteration).changes, ...invalidChanges] },
        expectsError: true,
        expected: () => allInclude(getMarker(iteration)) && context.sap.listInactive().length === 0,
      };
    };
  }),
  defineScenario("adt_rename", 4, "callers", ({ sap, size }) => {
    sap.add({ type: "INTF", name: "ZIF_JOB", source: "INTERFACE zif_job PUBLIC.\n  METHODS run0.\nENDINTERFACE." });
    const names = addObjects(sap, size, "ZCALLER", (name) => (
      { type: "PROG", name, package: "$TMP", source: `REPORT ${name}.\nDATA job TYPE REF TO zif_job.\njob->run0( ).` }
    ));
    return (iteration) => ({
      args: { objectUri: "INTF ZIF_JOB", member: `run${iteration}`, newName: `run${iteration + 1}` },
      expected: () => names.every((name) => activeSourceIncludes(sap, name, `->run${iteration + 1}(`)),
    });
  }),
  defineScenario("adt_undo", 4, "objects", (context) => {
    const { args, allInclude } = arrangeChangeSet(context);
    return (iteration) => ({
      setupCall: ["adt_apply_changes", args(iteration)],
      args: {},
      getDependentArgs: ({ changeId }) => ({ changeId }),
      expected: () => allInclude(getMarker(iteration)),
    });
  }),
  defineScenario("adt_set_attributes", 40, "methods", ({ sap, inputs, size }) => {
    sap.add(inputs.createClass(CLASS_NAME, size));
    let runCount = 0;
    return () => {
      const description = `Run ${++runCount}`;
      return {
        args: { objectUri, description },
        expected: () => sap.getObject(CLASS_NAME).description === description,
      };
    };
  }),
  defineScenario("adt_delete_object", 40, "methods", ({ sap, inputs, size }) => () => {
    sap.add(inputs.createClass(CLASS_NAME, size));
    return { args: { objectUri }, expected: () => !sap.exists(CLASS_NAME) };
  }),
  defineScenario("adt_git_sync", 10, "objects pushed", (context) => {
    const { sap } = context;
    const names = addPrograms(context);
    sap.addRepository({ package: "ZMANY", url: "https://git.example.com/many.git" });
    return (iteration) => {
      for (const name of names) sap.saveAs("DEVELOPER", name, `${sap.getSource(name)}\n${getChangeMarker(iteration)}`);
      const args = { action: "push", package: "ZMANY", message: "Work", author: "D <d@example.com>" };
      return {
        setupCall: ["adt_git_sync", args],
        args: { ...args, confirm: true },
        expected: () =>
          names.every((name) => sap.listRepositories().at(-1)!.remote[name].includes(getChangeMarker(iteration))),
      };
    };
  }),
  defineScenario("adt_run_class", 100, "lines", ({ sap, inputs, size }) => {
    const lines = createArray(
      size,
      (index) => `    out->write( '${inputs.createWords(4)} ${appendIndex("L", index)}' ).`,
    );
    const source =
      `CLASS ${CLASS_NAME} DEFINITION PUBLIC.\n  PUBLIC SECTION.\n    INTERFACES if_oo_adt_classrun.\nENDCLASS.
CLASS ${CLASS_NAME} IMPLEMENTATION.\n  METHOD if_oo_adt_classrun~main.\n${lines.join("\n")}\n  ENDMETHOD.\nENDCLASS.`;
    sap.add({ type: "CLAS", name: CLASS_NAME, source });
    return { args: { objectUri }, expected: appendIndex("L", size - 1) };
  }),
  defineScenario("adt_profile", 100, "call sites", ({ sap, size }) => {
    const source =
      `CLASS ${CLASS_NAME} DEFINITION PUBLIC.\n  PUBLIC SECTION.\n    INTERFACES if_oo_adt_classrun.\n    METHODS work.\nENDCLASS.
CLASS ${CLASS_NAME} IMPLEMENTATION.\n  METHOD if_oo_adt_classrun~main.\n${"    work( ).\n".repeat(size)}  ENDMETHOD.
  METHOD work.\n  ENDMETHOD.\nENDCLASS.`;
    sap.add({ type: "CLAS", name: CLASS_NAME, source });
    return { args: { objectUri }, expected: "->WORK" };
  }),
  defineScenario("adt_debug", 5, "stops", ({ sap, size }) => (
    { args: { ...addLoopClass(sap, size), maxStops: size }, expected: `"LV_INDEX":"${size - 1}"` }
  )),
  {
    ...defineScenario("adt_debug_step", undefined, "steps", ({ sap }) => ({
      setupCall: ["adt_debug", { ...addLoopClass(sap, 2), hold: true }],
      args: { action: "over" },
      expected: '"changedVariables":{"LV_INDEX":"1"}',
    })),
    needsSession: true,
  },
];
