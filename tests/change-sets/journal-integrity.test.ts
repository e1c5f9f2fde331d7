import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { addProgram, buildEdit, buildProgramSource } from "../support/objects.ts";
import { startFixture } from "../support/fixture.ts";

const findJournalFile = ({ stateDir }, changeId) =>
  join(stateDir, readdirSync(stateDir, { recursive: true }).find((name) => name.includes(changeId)));
const mapLines = (transform) => (content) => `${transform(content.trimEnd().split("\n")).join("\n")}\n`;

/** Format 1 has the same keys, without checksums and without the end record. */
const convertToFormat1 = mapLines((lines) =>
  lines.map((line) => JSON.parse(line)).filter(({ kind }) => kind !== "end")
    .map(({ checksum: _, ...record }) => JSON.stringify(record.format ? { ...record, format: 1 } : record))
);

const DETECTABLE_IN_BOTH_FORMATS = {
  "empty file": () => "",
  "truncated inside a line": (content) => content.slice(0, content.length / 4),
  "header only": mapLines((lines) => lines.slice(0, 1)),
  "truncated before the save": mapLines((lines) => lines.slice(0, 2)),
  "invalid JSON in the before entry": (content) => content.replace('"kind":"before"', '"kind":before'),
  "before entry removed": mapLines((lines) => lines.toSpliced(1, 1)),
  "one character of the previous text changed": (content) => content.replace("'first'", "'firs1'"),
  "one character of the saved text changed": (content) => content.replace("'second'", "'secon1'"),
  "entry of an unknown kind": (content) => content.replace('"kind":"save"', '"kind":"safe"'),
};
const DETECTABLE_BY_CHECKSUM = {
  "last line removed": mapLines((lines) => lines.slice(0, -1)),
  "activate entry removed": mapLines((lines) => lines.filter((line) => !line.includes('"activate"'))),
  "header changed": (content) => content.replace("adt_edit_source", "adt_write_source"),
};

Deno.test("journal integrity", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const editProgram = async (name, client = fixture) =>
    (await client.expectSuccess("adt_edit_source", buildEdit(addProgram(sap, name), "first", "second"))).changeId;

  for (
    const [format, convert, corruptions] of [
      [1, convertToFormat1, DETECTABLE_IN_BOTH_FORMATS],
      [2, (content) => content, { ...DETECTABLE_IN_BOTH_FORMATS, ...DETECTABLE_BY_CHECKSUM }],
    ]
  ) {
    await t.step(`format ${format}: a corrupt file is refused, and the intact one is undone`, async () => {
      const name = `ZFORMAT${format}`;
      const changeId = await editProgram(name);
      const file = findJournalFile(fixture, changeId);
      const intact = convert(readFileSync(file, "utf8"));
      sap.clearRequests();
      for (const [description, corrupt] of Object.entries(corruptions)) {
        writeFileSync(file, corrupt(intact));
        const { json } = await fixture.call("adt_undo", { changeId });
        assert.equal(json.error, "storage", description);
        assert.match(json.message, /is corrupt/, description);
        assert.doesNotMatch(json.next, /newer/, description);
      }
      assert.deepEqual(fixture.listWriteRequests(), []);
      writeFileSync(file, intact);
      await fixture.expectSuccess("adt_undo", { changeId });
      assert.equal(sap.getSource(name, { version: "active" }), buildProgramSource(name));
    });
  }

  await t.step("a corrupt file does not block the undo of an older change", async () => {
    await editProgram("ZOLDER");
    const corruptId = await editProgram("ZCORRUPT");
    writeFileSync(findJournalFile(fixture, corruptId), "");
    assert.match((await fixture.expectFailure("storage", "adt_undo")).message, /is corrupt: the file is empty/);
    assert.equal((await fixture.expectSuccess("adt_undo", { list: true })).changes[0].state, "corrupt");
    const { message } = await fixture.expectQuestion("confirmation", "adt_undo");
    assert.match(message, /ZOLDER/);
    const { stdout } = await fixture.runCommand(["call", "adt_undo"]);
    assert.match(JSON.parse(stdout).message, new RegExp(`ZOLDER.*cannot be undone: ${corruptId}`));
    await fixture.expectSuccess("adt_undo", { confirm: true });
    assert.equal(sap.getSource("ZOLDER"), buildProgramSource("ZOLDER"));
  });

  await t.step("a change stays undoable if the state directory is deleted while it runs", async () => {
    for (const [name, match] of [["ZDURINGSAVE", "PUT"], ["ZDURINGACTIVATION", /\/activation\?/]]) {
      sap.afterNext(match, () => rmSync(join(fixture.stateDir, "systems"), { recursive: true }));
      await editProgram(name);
      await fixture.expectSuccess("adt_undo");
      assert.deepEqual([sap.getSource(name, { version: "active" }), sap.listInactive()], [
        buildProgramSource(name),
        [],
      ]);
    }
  });

  await t.step("a deleted journal file is named as the cause", async () => {
    await editProgram("ZUNAFFECTED");
    const changeId = await editProgram("ZDELETED");
    rmSync(findJournalFile(fixture, changeId));
    assert.match((await fixture.expectFailure("notFound", "adt_undo")).message, new RegExp(changeId));
    assert.equal(sap.getSource("ZUNAFFECTED"), buildProgramSource("ZUNAFFECTED", "second"));
  });
});
