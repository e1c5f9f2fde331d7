// The state directory that the released build wrote, opened by the current one. `record.ts` says how it was generated.
import assert from "node:assert/strict";
import { join } from "node:path";
import { startFixture, waitUntil } from "../support/fixture.ts";
import { assertOnlyIntendedDifferences } from "./differences.ts";
import { findIncompatibilities, readSnapshot, RELEASED_DIRECTORY } from "./snapshots.ts";
import * as state from "./state-directory.ts";

const releasedFiles = state.readFiles(join(RELEASED_DIRECTORY, "state"));
const UNUSED_PID = 2 ** 31 - 4;
const DAY_MS = 86_400_000;
const settings = { ABAP_MCP_TOOLSETS: "all" };

const parseLines = (text) => text.split("\n").filter((line) => line.trim()).map((line) => JSON.parse(line));
const findFiles = (files, pattern) => Object.entries(files).filter(([path]) => pattern.test(path));
const parseFile = (files, pattern) => JSON.parse(findFiles(files, pattern)[0][1]);

/** Returns the files as written. The processes that they name have ended. */
function restoreReleasedState({ sap, stateDir }) {
  const placeholders = state.getPlaceholders(sap.url, new Date(Date.now() - DAY_MS));
  const files = state.replaceInFiles(releasedFiles, [...placeholders, [/"pid":\d+/g, `"pid":${UNUSED_PID}`]]);
  state.writeFiles(stateDir, files);
  return files;
}

/** Makes the simulator know the stored logon cookie. */
function restoreLogon({ system: { sessions } }, cookies) {
  const logon = sessions.openLogon("DEVELOPER", "001", "EN");
  sessions.logons.delete(logon.id);
  logon.id = /SAP_SESSIONID_\w+=([^;]+)/.exec(cookies)[1];
  sessions.logons.set(logon.id, logon);
  return logon;
}

/** Makes the simulator hold the lock that the killed process left. */
function restoreLock(sap, { cookies, context: contextCookie }, name) {
  const { sessions, locks, repository } = sap.system;
  const context = sessions.createTransientContext(restoreLogon(sap, cookies));
  context.id = contextCookie.replace("sap-contextid=", "");
  sessions.contexts.set(context.id, context);
  locks.acquire(repository.get("PROG", name), "object", context);
}

Deno.test("the released state directory: locks, journal and audit log", async (t) => {
  await using fixture = await startFixture({ settings });
  await fixture.stop();
  const { sap } = fixture;
  const objects = readSnapshot("objects");
  state.importLocalObjects(sap, objects.after);
  const files = restoreReleasedState(fixture);
  restoreLock(sap, parseFile(files, /lock-sessions/), "ZOPEN");
  const server = await fixture.startAnotherServer();
  const expectedChanges = findFiles(files, /journal\/.*(?<!nothing)\.jsonl$/).reverse().map(([path, text]) => {
    const [, changeId, fileState] = /([^/]+)\.(\w+)\.jsonl$/.exec(path);
    const [{ time, tool, objects, undoes }] = parseLines(text);
    return { changeId, time, tool, objects, ...undoes && { undoes }, state: fileState.replace("open", "cutOff") };
  });
  const undoable = expectedChanges.filter((change) => change.state !== "undone" && !change.undoes);

  await t.step("the lock of a killed process is released", async () => {
    await waitUntil(() => sap.listLocks().length === 0, "the orphaned lock to be released");
  });

  await t.step("every change is listed", async () => {
    const { changes } = await server.expectSuccess("adt_undo", { list: true });
    assert.deepEqual(findIncompatibilities(expectedChanges, changes), []);
    assert.deepEqual(changes.map(({ changeId }) => changeId), expectedChanges.map(({ changeId }) => changeId));
  });

  await t.step("every change is undone, which restores the objects", async () => {
    for (const { changeId } of undoable) {
      assert.equal((await server.expectSuccess("adt_undo", { changeId })).undone, changeId);
    }
    assert.deepEqual(JSON.parse(JSON.stringify(state.exportLocalObjects(sap))), objects.before);
  });

  await t.step("a released undo is undone", async () => {
    await server.expectSuccess("adt_undo", { changeId: expectedChanges.find(({ undoes }) => undoes).changeId });
    assert.match(sap.getSource("ZUNDONE", { version: "active" }), /'second'/);
    assert.deepEqual(sap.listLocks(), []);
  });

  await t.step("the audit log is appended to", () => {
    const releasedLines = parseLines(files["audit.jsonl"]);
    const lines = fixture.readAuditLog();
    assert.deepEqual(lines.slice(0, releasedLines.length), releasedLines);
    const statuses = lines.slice(releasedLines.length).map(({ status }) => status);
    assert.deepEqual(statuses, ["cutOff", ...Array(undoable.length + 1).fill("success")]);
  });
});

Deno.test("the released state directory: credentials", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const files = restoreReleasedState(fixture);

  await t.step("the HTTP token is accepted", async () => {
    await using server = await state.startHttpServerWithStoredToken(fixture);
    await (await server.connect(parseFile(files, /http-token/).token)).expectSuccess("adt_ping");
  });

  await t.step("the rejected password is not sent again", async () => {
    fixture.configure({ SAP_PASSWORD: state.REJECTED_PASSWORD });
    await fixture.expectFailure("logon", "adt_ping");
    assert.equal(sap.rejectedLogons, 0);
  });

  const browserLogons = findFiles(files, /browser-logon/).map(([, text]) => JSON.parse(text));

  await t.step("the single sign-on cookies are used", async () => {
    restoreLogon(sap, browserLogons.find(({ cookies }) => cookies).cookies);
    state.useSingleSignOn(fixture);
    assert.equal((await fixture.expectSuccess("adt_ping")).user, "DEVELOPER");
  });

  await t.step("the OAuth refresh token is used", async () => {
    const { refreshTokens } = sap.system.sessions.grants;
    const { refresh } = browserLogons.find(({ tokens }) => tokens).tokens;
    refreshTokens.set(refresh, "DEVELOPER");
    await state.useServiceKey(fixture);
    assert.equal((await fixture.expectSuccess("adt_ping")).user, "DEVELOPER");
    assert(!refreshTokens.has(refresh));
  });
});

/** Maps each kind of stored record to the union of its keys, with the type of each value. */
function collectStoredKeys(files) {
  const keysByRecord = {};
  const addKeys = (target, record) => {
    for (const [key, value] of Object.entries(record)) {
      if (value?.constructor === Object) addKeys(target[key] ??= {}, value);
      else if (value !== null) target[key] = typeof value;
    }
  };
  const pattern = /(audit|http-token|browser-logon|lock-sessions|rejected-logons|changing|journal)[./]/;
  for (const [path, text] of findFiles(files, pattern)) {
    const [, fileKind] = pattern.exec(path);
    if (fileKind === "journal") keysByRecord[`journal state ${path.split(".").at(-2)}`] = true;
    for (const record of parseLines(text)) {
      addKeys(keysByRecord[[fileKind, record.kind ?? record.status].filter(Boolean).join(" ")] ??= {}, record);
    }
  }
  return keysByRecord;
}

Deno.test("the current build writes every stored key that the released build wrote", async () => {
  await using fixture = await startFixture({ settings });
  await state.populateStateDirectory(fixture);
  const currentFiles = state.readFiles(fixture.stateDir);
  // Only the last killed process leaves its object lock file, whose name must not change.
  const listLockNames = (files) => findFiles(files, /changing\//).map(([path]) => path.split("/").at(-1));
  assert(listLockNames(releasedFiles).includes(listLockNames(currentFiles)[0]));
  const current = collectStoredKeys(currentFiles);
  assertOnlyIntendedDifferences("stored", findIncompatibilities(collectStoredKeys(releasedFiles), current));
});
