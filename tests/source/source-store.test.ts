import assert from "node:assert/strict";
import { computeRevision } from "../../src/abap/text.ts";
import { SourceStore } from "../../src/adt/source/source-store.ts";

const createEntry = (text) => ({ content: { stored: text, text, exists: true } });

Deno.test("the source store finds current and replaced texts by revision, within one size budget", () => {
  const store = new SourceStore(10_000);
  store.setEntry("/a", "active", createEntry("active"));
  for (const text of ["first", "second"]) store.setEntry("/a", "inactive", createEntry(text));
  for (const text of ["active", "first", "second"]) {
    assert.equal(store.findByRevision("/a", computeRevision(text)), text);
  }
  assert.equal(store.findByRevision("/b", computeRevision("first")), undefined);
  assert.equal(store.findByRevision("/a", computeRevision("unknown")), undefined);

  store.setEntry("/b", "inactive", createEntry("x".repeat(9400)));
  assert.equal(store.getEntry("/a", "inactive"), undefined);
  assert.equal(store.findByRevision("/a", computeRevision("first")), undefined);
  assert.equal(store.getEntry("/b", "inactive").content.text.length, 9400);
});
