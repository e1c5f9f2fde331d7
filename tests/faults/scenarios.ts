// The calls into which the sweep injects faults. `arrange` prepares the system and returns the arguments.
// Caches are empty unless `warm` is set. `reads` is an object to read first; `fails` is the error kind without a fault;
// `confirms` means that the call needs a confirmation;
// `executes` matches the request of a call whose effects cannot be read back.
import { createDomainSpec } from "../../src/sim/mod.ts";
import { addClass, addProgram, buildClassSource, buildEdit, buildProgramSource } from "../support/objects.ts";
import { addShapes, RENAME_METHOD_EDITS, SHAPE_OBJECTS } from "../support/shape-objects.ts";
import { debugScenarios } from "./debug-scenarios.ts";
import { enhancementScenarios } from "./enhancement-scenarios.ts";
import { profileScenarios } from "./profile-scenarios.ts";
import { rapScenarios } from "./rap-scenarios.ts";
import { attributeScenarios, attributeUndoScenarios, requestMaintenanceScenarios } from "./maintenance-scenarios.ts";
import { phasedChangeSetScenarios, typeCreationScenarios } from "./type-scenarios.ts";
import { fileScenarios } from "./file-scenarios.ts";

const transport = "SIMK900001";
const localOptions = { description: "New", package: "$TMP" };
const transportOptions = { description: "New", package: "ZDEMO", transport };
const newProgram = { objectType: "PROG", name: "ZNEW", source: buildProgramSource("ZNEW") };
const createModuleSource = (word) => `FUNCTION z_greet.\n  WRITE '${word}'.\nENDFUNCTION.`;
const TEST_CLASS_SOURCE = "CLASS ltc DEFINITION FOR TESTING.\nENDCLASS.\nCLASS ltc IMPLEMENTATION.\nENDCLASS.";
const RUNNABLE_SOURCE =
  "CLASS zcl_run DEFINITION PUBLIC.\n  PUBLIC SECTION.\n    INTERFACES if_oo_adt_classrun.\nENDCLASS.\n" +
  "CLASS zcl_run IMPLEMENTATION.\n  METHOD if_oo_adt_classrun~main.\n    out->write( 'Done' ).\n  ENDMETHOD.\nENDCLASS.";
const saveDraft = (sap, name, text, options = {}) =>
  sap.saveAs("DEVELOPER", name, text, { activate: false, ...options });
const getUndoArgs = async (call) => ({ changeId: (await call).changeId });

function addClassWithDraft(sap, options = {}) {
  const objectUri = addClass(sap, "ZCL_JOB", { includes: { testclasses: TEST_CLASS_SOURCE }, ...options });
  saveDraft(sap, "ZCL_JOB", buildClassSource("ZCL_JOB").replace("m1 first", "m1 draft"));
  return objectUri;
}

const scenariosByTool = {
  adt_edit_source: {
    "local": { arrange: (sap) => buildEdit(addProgram(sap, "ZJOB"), "first", "second") },
    "warm, by name": {
      warm: true,
      async arrange(sap, server) {
        addProgram(sap, "ZJOB");
        await server.expectSuccess("adt_edit_source", buildEdit("ZJOB", "first", "second"));
        return buildEdit("ZJOB", "second", "third");
      },
    },
    "transportable, over an own draft": {
      arrange: (sap) => buildEdit(addClassWithDraft(sap, { package: "ZDEMO" }), "m0 first", "m0 second", { transport }),
    },
    "a FORM in an include, formatted": {
      reads: "INCL ZJOB_FORMS",
      arrange(sap) {
        sap.add({ type: "INCL", name: "ZJOB_FORMS", source: "FORM job.\n  WRITE 'first'.\nENDFORM." });
        const objectUri = addProgram(sap, "ZJOB", { source: "REPORT zjob.\nINCLUDE zjob_forms." });
        return { objectUri, method: "job", methodSource: "write 'second'.", format: true };
      },
    },
    "a domain": {
      arrange(sap) {
        sap.add(createDomainSpec("ZFLAG", "Flag", "CHAR 1", { X: "Yes" }));
        return buildEdit("DOMA ZFLAG", "Yes", "Set");
      },
    },
  },
  adt_write_source: {
    "warm, a draft only": {
      warm: true,
      reads: "PROG ZJOB",
      arrange: (sap) => ({
        objectUri: addProgram(sap, "ZJOB"),
        source: buildProgramSource("ZJOB", "new"),
        activate: false,
      }),
    },
    "a first test include": {
      arrange: (sap) => ({
        objectUri: `${addClass(sap, "ZCL_JOB", { package: "ZDEMO" })}/includes/testclasses`,
        source: TEST_CLASS_SOURCE,
        transport,
      }),
    },
  },
  adt_activate_object: {
    "two objects": {
      arrange(sap) {
        const objectUris = [addClassWithDraft(sap, { package: "ZDEMO" }), addProgram(sap, "ZJOB")];
        sap.addTransport({ owner: "DEVELOPER", text: "Held", objects: ["ZCL_JOB"] });
        saveDraft(sap, "ZJOB", buildProgramSource("ZJOB", "draft"));
        return { objectUris };
      },
    },
    "and publishing": {
      async arrange(sap, server) {
        sap.add({ type: "SRVD", name: "ZSERVICE", source: "define service ZSERVICE { expose ZI_OPEN_INVOICE; }" });
        const source = JSON.stringify({ serviceDefinition: "ZSERVICE", bindingVersion: "V4" });
        await server.expectSuccess("adt_create_object", {
          ...localOptions,
          objectType: "SRVB",
          name: "ZBINDING",
          source,
        });
        return { objectUri: "SRVB ZBINDING", publish: true };
      },
    },
  },
  adt_create_object: {
    ...typeCreationScenarios,
    "local": { allOrNothing: true, arrange: () => ({ ...newProgram, ...localOptions }) },
    "transportable, warm": {
      allOrNothing: true,
      warm: true,
      async arrange(_sap, server) {
        await server.expectSuccess("adt_create_object", { ...newProgram, ...localOptions });
        return { objectType: "CLAS", name: "ZCL_NEW", source: buildClassSource("ZCL_NEW"), ...transportOptions };
      },
    },
  },
  adt_create_package: {
    "transportable": {
      allOrNothing: true,
      arrange: () => ({ name: "ZNEW", superPackage: "ZDEMO", description: "New", transport }),
    },
  },
  adt_create_domain: {
    "local": { allOrNothing: true, arrange: () => ({ name: "ZNEW", datatype: "CHAR", length: 4, ...localOptions }) },
  },
  adt_create_dataelement: {
    "transportable": {
      allOrNothing: true,
      arrange: (
        sap,
      ) => (sap.add(createDomainSpec("ZFLAG", "Flag", "CHAR 1")),
        { name: "ZNEW", domain: "ZFLAG", ...transportOptions }),
    },
  },
  adt_create_table: {
    "with technical settings": {
      allOrNothing: true,
      arrange: () => ({
        name: "ZNEW",
        fields: [{ name: "id", type: "char(4)", key: true }],
        dataClass: "APPL1",
        ...localOptions,
      }),
    },
  },
  adt_create_function_group: { "local": { allOrNothing: true, arrange: () => ({ name: "ZNEW", ...localOptions }) } },
  adt_create_function_module: {
    "remote-enabled": {
      allOrNothing: true,
      arrange(sap) {
        sap.add({ type: "FUGR", name: "ZGROUP" });
        const source = createModuleSource("first");
        return { functionGroup: "ZGROUP", name: "Z_GREET", description: "New", source, remoteEnabled: true };
      },
    },
  },
  adt_write_function_module_source: {
    "transportable": {
      reads: "FUNC Z_GREET",
      arrange(sap) {
        sap.add({
          type: "FUNC",
          name: "Z_GREET",
          group: "ZGROUP",
          package: "ZDEMO",
          source: createModuleSource("first"),
        });
        return { name: "Z_GREET", source: createModuleSource("second"), transport };
      },
    },
  },
  adt_write_textelements: {
    "a symbol beside another": {
      arrange: (sap) => ({
        objectUri: addProgram(sap, "ZJOB", { includes: { symbols: "@MaxLength:20\n001=First" } }),
        category: "symbols",
        elements: [{ key: "002", text: "Second" }],
      }),
    },
  },
  adt_set_attributes: attributeScenarios,
  adt_manage_transport: {
    ...requestMaintenanceScenarios,
    "create": { arrange: () => ({ action: "create", package: "ZDEMO", description: "New" }) },
    "release with a task": {
      confirms: true,
      arrange(sap) {
        sap.add({ type: "INTF", name: "ZIF_DONE", package: "ZDEMO" });
        const { number } = sap.addTransport({ owner: "DEVELOPER", text: "Done", objects: ["ZIF_DONE"] });
        return { action: "release", transport: number };
      },
    },
  },
  adt_apply_changes: {
    ...phasedChangeSetScenarios,
    "four objects that depend on each other": {
      allOrNothing: true,
      arrange: (sap) => (addShapes(sap), { changes: RENAME_METHOD_EDITS }),
    },
    "transportable, with a creation, an own draft and a first test include": {
      allOrNothing: true,
      arrange(sap) {
        const objectUri = addClass(sap, "ZCL_JOB", { package: "ZDEMO" });
        saveDraft(sap, "ZCL_JOB", buildClassSource("ZCL_JOB").replace("m1 first", "m1 draft"));
        const tests = { objectUri: `${objectUri}/includes/testclasses`, source: TEST_CLASS_SOURCE };
        return { changes: [{ ...newProgram, ...localOptions, package: "ZDEMO" }, tests], transport };
      },
    },
    "rolled back after a syntax error": {
      allOrNothing: true,
      fails: "syntax",
      arrange(sap) {
        addProgram(sap, "ZJOB");
        saveDraft(sap, "ZJOB", buildProgramSource("ZJOB", "draft"));
        const broken = buildEdit(addProgram(sap, "ZBROKEN"), "WRITE", "WRIET");
        return { changes: [{ ...newProgram, ...localOptions }, buildEdit("PROG ZJOB", "draft", "second"), broken] };
      },
    },
  },
  adt_rename: {
    "a method with one caller": {
      allOrNothing: true,
      arrange(sap) {
        [SHAPE_OBJECTS[0], SHAPE_OBJECTS[3]].forEach((shape) => sap.add(shape));
        sap.add({ type: "PROG", name: "ZHOLDER", source: "REPORT zholder.\nDATA shape TYPE REF TO zif_shape." });
        return { objectUri: "INTF ZIF_SHAPE", member: "size", newName: "area" };
      },
    },
  },
  adt_delete_object: {
    "a transportable class with a draft": {
      arrange: (sap) => ({ objectUri: addClassWithDraft(sap, { package: "ZDEMO" }), transport }),
    },
  },
  adt_git_sync: {
    "pull": {
      confirms: true,
      executes: /\/pull$/,
      arrange(sap) {
        sap.add({ type: "DEVC", name: "$ZGIT" });
        sap.addRepository({ package: "$ZGIT", url: "https://git.example/a.git", remote: { ZNEW: "REPORT znew." } });
        return { action: "pull", package: "$ZGIT" };
      },
    },
    "push": {
      confirms: true,
      executes: /\/push$/,
      arrange(sap) {
        addProgram(sap, "ZJOB", { package: "ZDEMO" });
        return { action: "push", package: "ZDEMO", message: "Add a job" };
      },
    },
  },
  adt_run_class: {
    "local": {
      executes: /classrun/,
      arrange: (sap) => ({ objectUri: addClass(sap, "ZCL_RUN", { source: RUNNABLE_SOURCE }) }),
    },
  },
  adt_run_unit_tests: {
    "dangerous tests": {
      executes: /abapunit/,
      arrange: () => ({ objectUri: "CLAS ZCL_INVOICE", riskLevel: "dangerous" }),
    },
  },
  adt_undo: {
    ...attributeUndoScenarios,
    "of a change set": {
      allOrNothing: true,
      arrange(sap, server) {
        SHAPE_OBJECTS.slice(0, 2).forEach((shape) => sap.add(shape));
        const changes = [{ ...newProgram, ...localOptions }, ...RENAME_METHOD_EDITS.slice(0, 2)];
        return getUndoArgs(server.expectSuccess("adt_apply_changes", { changes }));
      },
    },
    "of a deletion": {
      allOrNothing: true,
      arrange(sap, server) {
        const objectUri = addProgram(sap, "ZJOB");
        saveDraft(sap, "ZJOB", buildProgramSource("ZJOB", "draft"));
        return getUndoArgs(server.expectSuccess("adt_delete_object", { objectUri }));
      },
    },
  },
};

export const scenarios = [
  ...Object.entries(scenariosByTool).flatMap(([tool, variants]) =>
    Object.entries(variants).map(([variant, row]) => ({ name: `${tool}, ${variant}`, tool, ...row }))
  ),
  ...enhancementScenarios,
  ...debugScenarios,
  ...profileScenarios,
  ...rapScenarios,
  ...fileScenarios,
];
