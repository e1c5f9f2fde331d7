import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { DiskCache } from "../../src/adt/source/disk-cache.ts";
import { createTempDirectory } from "../support/fixture.ts";

function createCacheFixture(maxBytes = 1_000_000) {
  const temporaryDirectory = createTempDirectory();
  const directory = join(temporaryDirectory.path, "cache");
  function useCache(action, limit = maxBytes) {
    const cache = new DiskCache(directory, limit);
    try {
      return action(cache);
    } finally {
      cache.close();
    }
  }
  return {
    directory,
    path: join(directory, "sources.db"),
    useCache,
    readValue: (key) => useCache((cache) => cache.getValue(key)),
    writeValue: (key, value) => useCache((cache) => cache.setValue(key, value)),
    [Symbol.dispose]: temporaryDirectory[Symbol.dispose],
  };
}

function executeSql(path, sql) {
  const database = new DatabaseSync(path);
  database.exec(sql);
  database.close();
}

Deno.test("the disk cache stores, replaces and deletes values in files that only the owner can read", () => {
  using fixture = createCacheFixture();
  assert.equal(fixture.readValue("a"), undefined);
  assert(!fs.existsSync(fixture.directory));
  for (const value of ["\uFEFFGröße\n金额 😀\0", "", undefined]) {
    fixture.writeValue("a", value);
    assert.equal(fixture.readValue("a"), value);
  }
  fixture.useCache((cache) => {
    cache.getValue("a");
    const modes = [".", "sources.db", "sources.db-wal", "sources.db-shm"].map((name) =>
      fs.statSync(join(fixture.directory, name)).mode & 0o777
    );
    if (Deno.build.os !== "windows") assert.deepEqual(modes, [0o700, 0o600, 0o600, 0o600]);
  });
});

Deno.test("the disk cache evicts its oldest values, and a limit of 0 removes it", () => {
  using fixture = createCacheFixture(300_000);
  const values = Array.from({ length: 60 }, () => randomBytes(20_000).toString("base64"));
  fixture.useCache((cache) => values.forEach((value, index) => cache.setValue(`key ${index}`, value)));
  assert(fs.statSync(fixture.path).size <= 300_000);
  assert.deepEqual([fixture.readValue("key 0"), fixture.readValue("key 59")], [undefined, values[59]]);
  fixture.useCache((cache) => cache.setValue("a", "text"), 100_000);
  assert(fs.statSync(fixture.path).size <= 100_000);
  fixture.useCache((cache) => cache.setValue("a", "text"), 0);
  assert(!fs.existsSync(fixture.directory));
});

for (
  const [damage, applyDamage] of Object.entries({
    "another file's content": (path) => fs.writeFileSync(path, "not a database".repeat(100)),
    "truncation": (path) => fs.truncateSync(path, 5000),
    "an empty file": (path) => fs.truncateSync(path, 0),
    "a directory in its place": (path) => (fs.rmSync(path), fs.mkdirSync(path)),
    "another format version": (path) => executeSql(path, "PRAGMA user_version = 99"),
    "a missing table": (path) => executeSql(path, "DROP TABLE entries"),
    "a changed row": (path) => executeSql(path, "UPDATE entries SET data = substr(data, 2)"),
    "another key's row": (path) =>
      executeSql(path, "DELETE FROM entries WHERE key = 'a'; UPDATE entries SET key = 'a'"),
  })
) {
  Deno.test(`the disk cache misses and recovers after ${damage}`, () => {
    using fixture = createCacheFixture();
    for (const key of ["a", "b"]) fixture.writeValue(key, `text of ${key}`);
    applyDamage(fixture.path);
    assert.equal(fixture.readValue("a"), undefined);
    fixture.writeValue("a", "new text");
    assert.equal(fixture.readValue("a"), "new text");
  });
}

Deno.test("a flipped bit in the cache file never yields another value", () => {
  using fixture = createCacheFixture();
  const value = randomBytes(300).toString("hex");
  fixture.writeValue("a", value);
  const original = fs.readFileSync(fixture.path);
  const offsets = [...original.keys()].filter((offset) => original[offset] !== 0).filter((_, index) => index % 7 === 0);
  for (const offset of offsets) {
    fs.mkdirSync(fixture.directory, { recursive: true });
    fs.writeFileSync(fixture.path, original.with(offset, original[offset] ^ 4));
    assert([value, undefined].includes(fixture.readValue("a")), `offset ${offset}`);
  }
});

Deno.test("a locked or unwritable disk cache loses only the new values", () => {
  using fixture = createCacheFixture();
  fixture.writeValue("a", "old");
  const otherProcess = new DatabaseSync(fixture.path);
  otherProcess.exec("BEGIN IMMEDIATE");
  fixture.writeValue("b", "new");
  assert.equal(fixture.readValue("a"), "old");
  otherProcess.close();
  assert.deepEqual([fixture.readValue("a"), fixture.readValue("b")], ["old", undefined]);

  const unwritableCache = new DiskCache(join(fixture.path, "below a file"), 1_000_000);
  unwritableCache.setValue("a", "text");
  unwritableCache.close();
  assert.equal(unwritableCache.getValue("a"), undefined);
});
