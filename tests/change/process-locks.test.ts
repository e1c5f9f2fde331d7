import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { acquireFileLocks, runWithFileLock } from "../../src/base/file-lock.ts";
import { getProcessIdentity, hasProcessEnded } from "../../src/base/process-identity.ts";
import { formatLines } from "../../src/change/journal/format.ts";
import { createTempDirectory, startFixture, waitUntil } from "../support/fixture.ts";
import { addProgram, buildEdit, buildProgramSource, UNLOCK } from "../support/objects.ts";

const listFiles = (directory, pattern) =>
  readdirSync(directory, { recursive: true }).filter((name) => pattern.test(name)).map((name) => join(directory, name));
const OS_LOCK_FILE = /locks.[0-9a-f-]{36}$/;
const OBJECT_LOCK_FILE = /changing.\w+$/;

Deno.test("file locks", async (t) => {
  using directory = createTempDirectory();
  const file = join(directory.path, "name");
  const acquireLocks = (files = [file]) =>
    acquireFileLocks({ directory: directory.path, files, timeoutMs: 0, describeConflict: (held) => held });

  await t.step("a live owner keeps its lock at any age, even against its own process", async () => {
    const release = await acquireLocks();
    utimesSync(file, 0, 0);
    await assert.rejects(runWithFileLock(file, 30, () => assert.fail("ran without the lock")), { kind: "locked" });
    release();
    (await acquireLocks())();
  });

  await t.step(
    "200 lock files are acquired atomically with one operating-system lock, and removed on release",
    async () => {
      const files = Array.from({ length: 200 }, (_, index) => `${file}${index}`);
      const releaseLast = await acquireLocks(files.slice(-1));
      await assert.rejects(acquireLocks(files), { message: files.at(-1) });
      assert(!existsSync(files[0]));
      releaseLast();
      const release = await acquireLocks(files);
      assert.equal(listFiles(directory.path, OS_LOCK_FILE).length, 1);
      release();
      assert.deepEqual(readdirSync(directory.path, { recursive: true }), ["locks", join("locks", "mutex")]);
    },
  );

  await t.step(
    "an empty lock file is stale, as is one of release 0.1.0 with a reused PID or another host",
    async () => {
      const startedAt = Date.now() - 20_000;
      const records = [{ host: "other-host", pid: process.ppid, startedAt }];
      if (process.platform === "linux") records.push({ host: hostname(), pid: 1, startedAt: Date.now() + 60_000 });
      for (const content of ["", ...records.map((record) => JSON.stringify({ format: 1, ...record }))]) {
        writeFileSync(file, content);
        (await acquireLocks())();
      }
    },
  );

  await t.step("processes that find the same stale lock file remain mutually exclusive", async () => {
    const script = `
      import { runWithFileLock } from ${JSON.stringify(import.meta.resolve("../../src/base/file-lock.ts"))};
      const file = ${JSON.stringify(file)};
      for (let round = 0; round < 15; round++) {
        await runWithFileLock(file, 30_000, async () => {
          Deno.mkdirSync(file + ".entered");
          await new Promise((resolve) => setTimeout(resolve, 2));
          Deno.removeSync(file + ".entered");
          Deno.writeTextFileSync(file, JSON.stringify({ lockId: crypto.randomUUID() }));
        });
      }`;
    const children = [1, 2, 3].map(() => spawn(process.execPath, ["eval", script], { stdio: "ignore" }));
    assert.deepEqual(await Promise.all(children.map(async (child) => (await once(child, "exit"))[0])), [0, 0, 0]);
  });

  if (process.platform === "win32") return;

  await t.step("an owner whose directory was deleted does not release its successor's lock", async () => {
    const releaseFirst = await acquireLocks();
    rmSync(directory.path, { recursive: true });
    const releaseSecond = await acquireLocks();
    releaseFirst();
    await assert.rejects(acquireLocks(), { kind: "locked" });
    releaseSecond();
  });

  await t.step("a process is live again after its directory was deleted", () => {
    getProcessIdentity(directory.path);
    rmSync(directory.path, { recursive: true });
    assert(!hasProcessEnded(getProcessIdentity(directory.path), directory.path));
  });
});

Deno.test("process liveness", async (t) => {
  await using fixture = await startFixture();
  const { sap, stateDir } = fixture;

  async function startBlockedEdit(name) {
    const server = await fixture.startAnotherServer();
    sap.failNext(UNLOCK, "hang");
    const requestArrived = sap.waitFor(UNLOCK);
    server.call("adt_edit_source", buildEdit(addProgram(sap, name), "first", "second")).catch(() => {});
    await requestArrived;
    return server;
  }

  function rewriteRecords(pattern, replacement) {
    for (const file of listFiles(stateDir, /changing.\w+$|lock-sessions.+json$|\.open\.jsonl$/)) {
      const text = readFileSync(file, "utf8").replace(pattern, replacement);
      // The journal's checksums cover its header.
      const records = text.trimEnd().split("\n").map((line) => ({ ...JSON.parse(line), checksum: undefined }));
      writeFileSync(file, file.endsWith(".jsonl") ? formatLines(records).text : text);
    }
  }

  const cases = [
    ["a reused PID", "ZPID", /"pid":\d+/, `"pid":${process.pid}`],
    ["a changed host name", "ZHOST", /"host":"[^"]*"/, '"host":"other-host"'],
  ];
  for (const [title, name, pattern, replacement] of cases) {
    await t.step(`a killed process is recovered despite ${title}`, async () => {
      await (await startBlockedEdit(name)).stop("SIGKILL");
      rewriteRecords(pattern, replacement);
      const successor = await fixture.startAnotherServer();
      await waitUntil(() => sap.listLocks().length === 0, "the SAP lock to be released");
      assert.match(
        (await successor.expectSuccess("adt_edit_source", buildEdit(name, "second", "third"))).notice,
        /cut off/,
      );
      assert.equal(sap.getSource(name), buildProgramSource(name, "third"));
      await successor.stop();
      assert.deepEqual([OS_LOCK_FILE, OBJECT_LOCK_FILE].flatMap((regex) => listFiles(stateDir, regex)), []);
    });
  }

  await t.step("a live process keeps its lock, regardless of the PID in its records", async () => {
    const owner = await startBlockedEdit("ZLIVE");
    rewriteRecords(/"pid":\d+/, '"pid":999999999');
    const otherServer = await fixture.startAnotherServer();
    assert.equal((await otherServer.expectSuccess("adt_ping")).notice, undefined);
    await otherServer.stop();
    assert.equal(sap.listLocks().length, 1);
    await owner.stop("SIGKILL");
  });

  await t.step("an unwritable lock directory is reported as a storage failure", async () => {
    const [lockDirectory] = listFiles(stateDir, /changing$/);
    rmSync(lockDirectory, { recursive: true });
    writeFileSync(lockDirectory, "");
    const { message } = await fixture.expectFailure("storage", "adt_edit_source", buildEdit("ZPID", "third", "fourth"));
    assert(message.includes(lockDirectory), message);
  });
});
