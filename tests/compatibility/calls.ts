// The calls whose results are compared with the released build's. Each group runs in order on its own simulator.
import { addClass, addProgram, buildClassSource, buildEdit, buildProgramSource } from "../support/objects.ts";
import { startFixture } from "../support/fixture.ts";
import { addShapes, RENAME_METHOD_EDITS } from "../support/shape-objects.ts";
import { normalizeResult } from "./snapshots.ts";

const transport = "SIMK900001";
const local = { description: "New", package: "$TMP" };
const createProgramArgs = (name) => ({ objectType: "PROG", name, source: buildProgramSource(name), ...local });
const createModuleSource = (word) => `FUNCTION z_greet.\n  WRITE '${word}'.\nENDFUNCTION.`;
const FLAWED_SOURCE = "REPORT zflawed.\nDATA unused TYPE i.\nFORM stop.\n  BREAK-POINT.\nENDFORM.";
const RUNNABLE_SOURCE =
  "CLASS zcl_run DEFINITION PUBLIC.\n  PUBLIC SECTION.\n    INTERFACES if_oo_adt_classrun.\nENDCLASS.\n" +
  "CLASS zcl_run IMPLEMENTATION.\n  METHOD if_oo_adt_classrun~main.\n    out->write( 'Done' ).\n  ENDMETHOD.\nENDCLASS.";

async function runReads({ sap, record, configure }) {
  addProgram(sap, "ZFLAWED", { source: FLAWED_SOURCE });
  addProgram(sap, "ZDRAFT");
  sap.saveAs("DEVELOPER", "ZDRAFT", buildProgramSource("ZDRAFT", "draft"), { activate: false });
  const at = new Date("2026-01-10T08:00:00Z");
  sap.addVersion("ZINVOICE_REPORT", { text: "REPORT zinvoice_report.", author: "COLLEAGUE", transport, at });
  const { number } = sap.addTransport({ owner: "DEVELOPER", text: "Report", objects: ["ZINVOICE_REPORT"] });
  const invoice = { objectUri: "CLAS ZCL_INVOICE" };
  const report = { objectUri: "PROG ZINVOICE_REPORT" };

  await record("adt_ping");
  await record("adt_search_objects", { query: "ZCL_INV*" });
  await record("adt_search_objects, more", { query: "ZINVOICE*", objectType: "DTEL", maxResults: 1 });
  await record("adt_search_objects, no match", { query: "ZMISSING" });
  await record("adt_search_objects, inactive", { inactive: true });
  await record("adt_read_source", report);
  await record("adt_read_source, lines", { ...report, startLine: 3, endLine: 5 });
  await record("adt_read_source, method", { ...invoice, method: "open_amount" });
  await record("adt_read_source, context", { objectUri: "CLAS ZCX_INVOICE", attachContext: true });
  await record("adt_read_source, draft", { objectUri: "PROG ZDRAFT" });
  for (const objectUri of ["DOMA ZDO_INVOICE_STATUS", "DTEL ZINVOICE_ID", "TTYP ZINVOICE_ITEMS", "MSAG ZINVOICE_MSG"]) {
    await record(`adt_read_source, ${objectUri}`, { objectUri });
  }
  await record("adt_get_object_structure, class", invoice);
  await record("adt_get_object_structure, routines", { objectUri: "ZINVOICE_REPORT_FORMS" });
  await record("adt_get_object_structure, function group", { objectUri: "FUGR ZINVOICE_UTIL" });
  await record("adt_syntax_check", report);
  await record("adt_syntax_check, error", { objectUri: "PROG ZDRAFT", source: "REPORT zdraft.\nWRIET 'a'." });
  await record("adt_list_package", { package: "ZDEMO" });
  await record("adt_where_used", invoice);
  await record("adt_get_transports");
  await record("adt_get_transports, request", { transport: number });
  await record("adt_get_transports, object", report);
  await record("adt_review_transport", { transport: number });
  await record("adt_list_function_modules", { functionGroup: "ZINVOICE_UTIL" });
  await record("adt_read_function_module", { name: "Z_INVOICE_DUE_DATE" });
  await record("adt_read_textelements", report);
  await record("adt_grep", { pattern: "open_amount(", package: "ZDEMO" });
  await record("adt_grep, cursor", { pattern: "amount", name: "ZINVOICE_REPORT*", maxResults: 1 });
  await record("adt_run_unit_tests", invoice);
  const tests = sap.getSource("ZCL_INVOICE", { include: "testclasses" });
  sap.failTest("ZCL_INVOICE", /METHODS (\w+) FOR TESTING/i.exec(tests)[1], "Expected 1, got 2");
  await record("adt_run_unit_tests, failure", invoice);
  await record("adt_run_atc", { objectUri: "PROG ZFLAWED" });
  await record("adt_lint", { objectUri: "PROG ZFLAWED" });
  await record("adt_get_versions", report);
  await record("adt_get_versions, source", { ...report, version: "1" });
  await record("adt_get_versions, diff", { ...report, version: "1", diffTo: "active" });
  const { dumps } = await record("adt_get_dumps");
  await record("adt_get_dumps, id", { id: dumps[0].id });
  await record("adt_query", { sql: "SELECT obj_name FROM tadir WHERE object = 'INTF' AND devclass = 'ZDEMO'" });
  await record("adt_git_repos");
  await record("adt_git_repos, package", { package: "ZDEMO" });
  await record("explain_fields", { fields: ["DEVCLASS", "TRKORR"] });
  configure({ ABAP_MCP_ALLOW_DATA: "true" });
  await record("adt_get_dumps, data", { id: dumps[0].id });
}

async function runRepositoryReads({ record }) {
  await record("sap_connection_info");
  await record("get_package_list", { pattern: "ZDEMO*" });
  await record("get_object_list_by_package", { package: "ZDEMO", object_type: "CLAS" });
  await record("get_program_list", { pattern: "ZINVOICE_REPORT*" });
  await record("get_field_list_by_text", { text: "Invoice status" });
  await record("get_table_list", { package: "ZDEMO" });
  await record("get_table_detail", { table: "ZINVOICE" });
  await record("get_table_detail, missing", { table: "ZMISSING" });
  await record("get_data_element_detail", { name: "ZINVOICE_STATUS" });
  await record("get_program_source", { program: "ZINVOICE_REPORT", with_includes: true });
  await record("get_function_list", { pattern: "Z_INVOICE*" });
  await record("get_function_detail", { function: "Z_INVOICE_DUE_DATE" });
  await record("get_version_list", { object_name: "ZINVOICE_REPORT" });
  await record("get_version_source", { object_name: "ZINVOICE_REPORT", version: "00000" });
  await record("get_class_detail", { class: "ZCX_INVOICE" });
  await record("get_transport_list", { trkorr: transport });
  await record("get_where_used_list", { object_name: "ZCL_INVOICE", object_type: "CLAS" });
  await record("get_tcode_info", { tcode: "ZINVOICES" });
  await record("get_object_type", { object_name: "ZINVOICE" });
}

async function runWrites({ sap, record, call }) {
  const objectUri = addProgram(sap, "ZJOB", { includes: { symbols: "@MaxLength:20\n001=First" } });
  await record("adt_read_source", { objectUri });
  await record("adt_edit_source", buildEdit(objectUri, "first", "second"));
  const source = buildProgramSource("ZJOB", "third");
  await record("adt_write_source, draft", { objectUri, source, activate: false });
  await record("adt_activate_object", { objectUri });
  await record("adt_write_source, unchanged", { objectUri, source });
  const invoiceEdit = buildEdit("CLAS ZCL_INVOICE", "METHOD open_amount.", 'METHOD open_amount. " Sum', { transport });
  await record("adt_edit_source, verify", { ...invoiceEdit, verify: ["unit", "atc"] });
  const elements = [{ key: "002", text: "Second" }];
  await record("adt_write_textelements", { objectUri, category: "symbols", elements });
  const newClass = { objectType: "CLAS", name: "ZCL_NEW", source: buildClassSource("ZCL_NEW") };
  await record("adt_create_object", { ...newClass, description: "New", package: "ZDEMO", transport });
  await record("adt_create_package", { name: "ZSUB", superPackage: "ZDEMO", description: "New", transport });
  await record("adt_create_domain", { name: "ZFLAG", datatype: "CHAR", length: 1, ...local });
  await record("adt_create_dataelement", { name: "ZFLAG_ELEMENT", domain: "ZFLAG", ...local });
  await record("adt_create_table", { name: "ZTABLE", fields: [{ name: "id", type: "char(4)", key: true }], ...local });
  await record("adt_create_function_group", { name: "ZGROUP", ...local });
  const module = { name: "Z_GREET", source: createModuleSource("first") };
  await record("adt_create_function_module", { ...module, functionGroup: "ZGROUP", description: "New" });
  await call("adt_read_function_module", { name: "Z_GREET" });
  await record("adt_write_function_module_source", { ...module, source: createModuleSource("second") });
  await record("adt_run_class", { objectUri: addClass(sap, "ZCL_RUN", { source: RUNNABLE_SOURCE }) });

  addShapes(sap);
  const changes = [createProgramArgs("ZNEW"), ...RENAME_METHOD_EDITS];
  await record("adt_apply_changes, dryRun", { changes, dryRun: true });
  await record("adt_apply_changes", { changes });
  await record("adt_undo");
  const deletion = await record("adt_delete_object", { objectUri: addProgram(sap, "ZOBSOLETE") });
  await record("adt_undo, changeId", { changeId: deletion.changeId });
  await record("adt_undo, list", { list: true });

  await record("adt_manage_transport, create", { action: "create", package: "ZDEMO", description: "New" });
  const { number } = sap.addTransport({ owner: "DEVELOPER", text: "Done", objects: ["ZINVOICE_REPORT"] });
  addProgram(sap, "ZPUSHED", { package: "ZDEMO" });
  sap.add({ type: "DEVC", name: "$ZGIT" });
  sap.addRepository({ package: "$ZGIT", url: "https://git.example/a.git", remote: { ZPULLED: "REPORT zpulled." } });
  const irreversibleCalls = {
    "adt_manage_transport, release": { action: "release", transport: number },
    "adt_git_sync, push": { action: "push", package: "ZDEMO", message: "Add a program", objects: ["ZPUSHED"] },
    "adt_git_sync, pull": { action: "pull", package: "$ZGIT" },
  };
  for (const [name, args] of Object.entries(irreversibleCalls)) {
    await record(`${name}, question`, args);
    await record(name, { ...args, confirm: true });
  }
}

async function runQuestionsAndFailures({ sap, record, call, configure }) {
  const objectUri = addProgram(sap, "ZJOB");
  const change = buildEdit(objectUri, "first", "second");
  await record("adt_create_object, topic package", { ...createProgramArgs("ZNEW"), package: undefined });
  await record("adt_create_object, topic transport", { ...createProgramArgs("ZNEW"), package: "ZDEMO" });
  await record("adt_create_package, topic package_creation", { name: "ZSUB" });
  await record("adt_create_domain, topic missing_inputs", { name: "ZFLAG" });
  sap.saveAs("COLLEAGUE", "ZJOB", buildProgramSource("ZJOB", "first draft"), { activate: false });
  await record("adt_activate_object, topic confirmation", { objectUri });
  sap.saveAs("DEVELOPER", "ZJOB", buildProgramSource("ZJOB"));

  await record("adt_read_source, input", {});
  await record("adt_read_source, notFound", { objectUri: "PROG ZMISSING" });
  await record("adt_edit_source, no match", buildEdit(objectUri, "frist", "second"));
  await record("adt_edit_source, syntax", buildEdit(objectUri, "WRITE", "WRIET"));
  await record("adt_edit_source, refused", buildEdit("CLAS CL_ABAP_TYPEDESCR", "occ = -1", "occ = 1"));
  await record("adt_query, refused", { sql: "SELECT * FROM zinvoice" });
  await record("adt_create_object, conflict", createProgramArgs("ZJOB"));
  const unknownRequest = { package: "ZDEMO", transport: "SIMK999999" };
  await record("adt_create_object, transport", { ...createProgramArgs("ZNEW"), ...unknownRequest });
  const unlock = sap.lockAs("COLLEAGUE", "ZJOB");
  await record("adt_edit_source, locked", change);
  unlock();
  await call("adt_read_source", { objectUri });
  sap.saveAs("COLLEAGUE", "ZJOB", buildProgramSource("ZJOB", "first, later"));
  await record("adt_write_source, conflict", { objectUri, source: buildProgramSource("ZJOB", "own") });

  const brokenUri = addProgram(sap, "ZBROKEN", { package: "ZDEMO" });
  const changes = [change, buildEdit(brokenUri, "WRITE", "WRIET")];
  await record("adt_apply_changes, rolled back", { changes, transport });
  sap.saveAs("DEVELOPER", "ZBROKEN", "REPORT zbroken.\nWRIET 'a'.", { activate: false });
  await record("adt_activate_object, activation", { objectUri: brokenUri });

  const { number } = sap.addTransport({ owner: "DEVELOPER", text: "Done", objects: ["ZINVOICE_REPORT"] });
  const release = { action: "release", transport: number };
  await call("adt_manage_transport", release);
  const saveDraft = () => sap.saveAs("DEVELOPER", "ZINVOICE_REPORT", "REPORT zinvoice_report.", { activate: false });
  sap.beforeNext(/newreleasejobs/, saveDraft);
  await record("adt_manage_transport, release aborted", { ...release, confirm: true });

  const faults = { sap: 500, unreadable: "html200", network: "dropBefore" };
  for (const [kind, fault] of Object.entries(faults)) {
    sap.failNext(/informationsystem\/search/, fault, { times: Infinity });
    await record(`adt_search_objects, ${kind}`, { query: "Z*" });
    sap.clearFaults();
  }

  configure({ ABAP_MCP_MAX_OUTPUT_CHARS: "600" });
  await record("adt_search_objects, truncated", { query: "ZINVOICE*" });
  configure({ ABAP_MCP_MAX_OUTPUT_CHARS: undefined, ABAP_MCP_ANSWER_WITHIN: "0.2" });
  const response = Promise.withResolvers();
  sap.beforeNext(/informationsystem\/search/, () => response.promise);
  await record("adt_search_objects, stillRunning", { query: "ZCL_INV*" });
  response.resolve();
  configure({ ABAP_MCP_ANSWER_WITHIN: undefined, ABAP_MCP_READONLY: "true" });
  await record("adt_edit_source, read-only", change);
  configure({ SAP_PASSWORD: "wrong" });
  await record("adt_ping, logon");
  configure({ SAP_URL: undefined });
  await record("adt_ping, settings");
}

export const groups = {
  "reads": { run: runReads },
  "repository-adt": { run: runRepositoryReads },
  "repository-icf": { run: runRepositoryReads, settings: { SAP_ICF_URL: "/sap/bc/ZMP_ICF" } },
  "writes": { run: runWrites },
  "failures": { run: runQuestionsAndFailures },
};

/** Returns the normalized results by case name. A case name is the tool's name, then optionally a comma and a variant. */
export async function collectResults({ run, settings }) {
  await using fixture = await startFixture({ settings: { ABAP_MCP_TOOLSETS: "all", ...settings } });
  const results = {};
  async function record(name, args = {}) {
    const { isError, json, body } = await fixture.call(name.split(",")[0], args);
    results[name] = normalizeResult({ isError, json, body }, fixture);
    return json;
  }
  await run({ ...fixture, record });
  return results;
}
