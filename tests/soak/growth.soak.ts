// Prints the CPU time for growing inputs. Asserts the results, not the timings.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { addProgram, buildEdit, buildProgramSource } from "../support/objects.ts";
import { getCpuTimeMs } from "../support/process-metrics.ts";
import { startFixture } from "../support/fixture.ts";

async function logCpuTime(child, label, operation, runCount = 1) {
  const cpuMsBefore = getCpuTimeMs(child);
  for (let runIndex = 0; runIndex < runCount; runIndex++) await operation();
  console.log(`${label}: ${(getCpuTimeMs(child) - cpuMsBefore) / runCount} ms`);
}

Deno.test("a journal of tens of thousands of changes", async () => {
  await using fixture = await startFixture();
  const objectUri = addProgram(fixture.sap, "ZGROWTH");
  const editAndUndo = async (server) => {
    await server.expectSuccess("adt_edit_source", buildEdit(objectUri, "first", "second"));
    await server.expectSuccess("adt_undo");
    assert.equal(fixture.sap.getSource("ZGROWTH"), buildProgramSource("ZGROWTH"));
  };
  await editAndUndo(fixture);
  const journalPath = join(
    fixture.stateDir,
    readdirSync(fixture.stateDir, { recursive: true }).find((n) => /\.undone\./.test(n)),
  );
  const content = readFileSync(journalPath);
  const yesterday = new Date(Date.now() - 86_400_000).toISOString().slice(0, 10).replaceAll("-", "");
  let count = 0;
  for (const size of [0, 3000, 30_000]) {
    for (; count < size; count++) {
      writeFileSync(
        join(dirname(journalPath), `${yesterday}-${String(count).padStart(9, "0")}-0000.done.jsonl`),
        content,
      );
    }
    const server = await fixture.startAnotherServer();
    await logCpuTime(server.child, `${size} changes, first call`, () => server.expectSuccess("adt_ping"));
    await editAndUndo(server);
    await logCpuTime(server.child, `${size} changes, an edit and its undo`, () => editAndUndo(server), 4);
  }
});

Deno.test("ten times as many elements, attributes and edits", async () => {
  await using fixture = await startFixture();
  await fixture.expectSuccess("adt_search_objects", { query: "Z*" });
  for (const count of [100_000, 1_000_000]) {
    const attributes = Array.from({ length: count }, (_, index) => ` a${index}=""`).join("");
    for (const [label, content] of [["elements", "<a/>".repeat(count)], ["attributes", `<a${attributes}/>`]]) {
      fixture.sap.failNext(/search/, { status: 200, body: `<objectReferences>${content}</objectReferences>` });
      await logCpuTime(
        fixture.child,
        `${count} ${label}`,
        () => fixture.expectSuccess("adt_search_objects", { query: "Z*" }),
      );
    }
  }
  for (const count of [100, 1000]) {
    const name = `ZEDITS_${count}`;
    const lines = Array.from({ length: count }, (_, index) => `* line ${index} of a long program.`);
    const objectUri = addProgram(fixture.sap, name, { source: [buildProgramSource(name), ...lines].join("\n") });
    const edits = lines.map((line) => ({ oldString: line, newString: line.replace("long", "large") }));
    await logCpuTime(
      fixture.child,
      `${count} edits`,
      () => fixture.expectSuccess("adt_edit_source", { objectUri, edits, activate: false }),
    );
    assert(!fixture.sap.getSource(name).includes("long"));
  }
});
