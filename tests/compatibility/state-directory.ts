// Produces a state directory with every kind of stored file, and moves one between machines and simulators.
import { createHash, scryptSync } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, join, relative } from "node:path";
import { logIn } from "../setup/support.ts";
import { startHttpServer } from "../support/fixture.ts";
import { ACTIVATION, addClass, addProgram, buildEdit, buildProgramSource } from "../support/objects.ts";

export const REJECTED_PASSWORD = "rejected-password";
const NO_PASSWORD = { SAP_USER: undefined, SAP_PASSWORD: undefined };
const TEST_CLASS = "CLASS ltc DEFINITION FOR TESTING.\nENDCLASS.\nCLASS ltc IMPLEMENTATION.\nENDCLASS.";
const createProgramArgs = (name) => (
  { objectType: "PROG", name, source: buildProgramSource(name), description: "New", package: "$TMP" }
);

export const useSingleSignOn = (fixture) => fixture.configure(NO_PASSWORD);

export async function useServiceKey(fixture) {
  writeFileSync(join(fixture.directory, "key.json"), await (await fetch(`${fixture.sap.url}/uaa/service-key`)).text());
  fixture.configure({ ...NO_PASSWORD, SAP_URL: undefined, SAP_CLIENT: undefined, SAP_SERVICE_KEY: "key.json" });
}

export const startHttpServerWithStoredToken = (fixture) =>
  startHttpServer({ args: ["--env-file", fixture.envFile], env: { ABAP_MCP_HTTP_TOKEN: undefined } });

/** The objects in `$TMP`, as specs for `sap.add` plus the `draft` of the main source. */
export function exportLocalObjects(sap) {
  const objects = sap.system.repository.getAll().filter(({ kind }) => kind.code !== "DEVC");
  return objects.filter((object) => object.package === "$TMP").map(({ name, kind, description, parts }) => {
    const { main, ...includes } = Object.fromEntries([...parts].map(([part, { active }]) => [part, active?.text]));
    const draft = sap.getSource(name) === main ? undefined : sap.getSource(name);
    return { type: kind.code, name, description, source: main, includes, draft };
  }).sort((a, b) => a.name.localeCompare(b.name));
}

export function importLocalObjects(sap, objects) {
  for (const { draft, ...spec } of objects) {
    sap.add(spec);
    if (draft) sap.saveAs("DEVELOPER", spec.name, draft, { activate: false });
  }
}

/** Edits `name` in a new process, and kills that process at the request `match`. */
async function killDuringEdit(fixture, name, match) {
  const server = await fixture.startAnotherServer();
  fixture.sap.afterNext(match, () => server.stop("SIGKILL"));
  await server.call("adt_edit_source", buildEdit(`PROG ${name}`, "first", "second")).catch(() => {});
}

/** Leaves journal files in every state and with every entry kind. Returns the local objects from before the changes. */
async function populateJournal(fixture) {
  const { sap, expectSuccess, call } = fixture;
  for (const name of ["ZEDITED", "ZDRAFT", "ZDELETED", "ZUNDONE", "ZREFUSED", "ZCUT_OFF", "ZOPEN"]) {
    addProgram(sap, name);
  }
  addProgram(sap, "ZTEXTS", { includes: { symbols: "@MaxLength:20\n001=First" } });
  addProgram(sap, "ZMAIN", { source: "REPORT zmain.\nINCLUDE zinclude." });
  sap.add({ type: "INCL", name: "ZINCLUDE", source: "WRITE 'first'." });
  const classUri = addClass(sap, "ZCL_JOB", { includes: { testclasses: TEST_CLASS } });
  for (const name of ["ZDRAFT", "ZDELETED"]) {
    sap.saveAs("DEVELOPER", name, buildProgramSource(name, "draft"), { activate: false });
  }
  const objectsBefore = exportLocalObjects(sap);

  await expectSuccess("adt_edit_source", buildEdit("PROG ZEDITED", "first", "second"));
  await expectSuccess("adt_edit_source", buildEdit("PROG ZEDITED", "second", "第三"));
  await expectSuccess("adt_activate_object", { objectUri: "PROG ZDRAFT" });
  await expectSuccess("adt_edit_source", buildEdit("ZINCLUDE", "first", "second", { mainProgram: "ZMAIN" }));
  const elements = [{ key: "002", text: "Second" }];
  await expectSuccess("adt_write_textelements", { objectUri: "PROG ZTEXTS", category: "symbols", elements });
  await expectSuccess("adt_create_domain", {
    name: "ZFLAG",
    datatype: "CHAR",
    length: 1,
    description: "Flag",
    package: "$TMP",
  });
  await expectSuccess("adt_edit_source", buildEdit("DOMA ZFLAG", "CHAR", "NUMC"));
  await expectSuccess("adt_delete_object", { objectUri: "DOMA ZFLAG" });
  const changes = [createProgramArgs("ZCREATED"), buildEdit(classUri, "m0 first", "m0 second")];
  await expectSuccess("adt_apply_changes", { changes, dryRun: true });
  await expectSuccess("adt_apply_changes", { changes });
  await expectSuccess("adt_delete_object", { objectUri: "PROG ZDELETED" });
  const { changeId } = await expectSuccess("adt_edit_source", buildEdit("PROG ZUNDONE", "first", "second"));
  await expectSuccess("adt_undo", { changeId });
  sap.failNext("PUT", 423, { times: Infinity });
  await call("adt_edit_source", buildEdit("PROG ZREFUSED", "first", "second"));
  sap.clearFaults();
  await call("adt_edit_source", buildEdit("CLAS CL_ABAP_TYPEDESCR", "occ = -1", "occ = 1"));
  await call("adt_create_object", { ...createProgramArgs("ZASKED"), package: undefined });
  await fixture.stop();
  await killDuringEdit(fixture, "ZCUT_OFF", ACTIVATION);
  await killDuringEdit(fixture, "ZOPEN", "PUT");
  return objectsBefore;
}

/** Returns the local objects as they were before the journalled changes. */
export async function populateStateDirectory(fixture) {
  await (await startHttpServerWithStoredToken(fixture))[Symbol.asyncDispose]();
  await fixture.runCommand(["call", "adt_ping"], { env: { SAP_PASSWORD: REJECTED_PASSWORD } });
  const objectsBefore = await populateJournal(fixture);
  useSingleSignOn(fixture);
  await logIn(fixture);
  await useServiceKey(fixture);
  await logIn(fixture);
  return objectsBefore;
}

/** The contents of the files in `directory`, by relative path with forward slashes. */
export function readFiles(directory) {
  const paths = readdirSync(directory, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name)).sort();
  return Object.fromEntries(
    paths.map((path) => [relative(directory, path).replaceAll("\\", "/"), readFileSync(path, "utf8")]),
  );
}

export function writeFiles(directory, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true, mode: 0o700 });
    writeFileSync(join(directory, path), text, { mode: 0o600 });
  }
}

export function replaceInFiles(files, replacements) {
  const replace = (text) => replacements.reduce((result, [from, to]) => result.replaceAll(from, to), text);
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [replace(path), replace(text)]));
}

/**
 * Pairs each placeholder with its value for a simulator at `url`. The formulas are the released build's, and are
 * deliberately not imported. The journal is pruned by date, so `date` is a placeholder too.
 */
export function getPlaceholders(url, date) {
  const getSystemKey = (client, user) => JSON.stringify([url, client, user]);
  const getDirectoryName = (client, user) => {
    const digest = createHash("sha256").update(getSystemKey(client, user)).digest("hex").slice(0, 12);
    return [new URL(url).hostname, client, user, digest].filter(Boolean).join("-");
  };
  const passwordHash = scryptSync(REJECTED_PASSWORD, getSystemKey("001", "DEVELOPER"), 3, { N: 4096 }).toString("hex");
  const isoDate = date.toISOString().slice(0, 10);
  return [
    ["_password_logon_", getDirectoryName("001", "DEVELOPER")],
    ["_single_sign_on_", getDirectoryName("001", "")],
    ["_service_key_", getDirectoryName("", "")],
    ["_password_hash_.json", `${passwordHash}.json`],
    ["_url_", url],
    ['"host":"_host_"', `"host":${JSON.stringify(hostname())}`],
    ["_date_-", `${isoDate.replaceAll("-", "")}-`],
    ["_date_T", `${isoDate}T`],
  ];
}
