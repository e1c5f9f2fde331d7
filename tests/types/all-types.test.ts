import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { objectTypes } from "../../src/adt/objects/object-types.ts";
import { getSourceText } from "../dictionary/support.ts";
import { startFixture } from "../support/fixture.ts";
import { buildEdit } from "../support/objects.ts";
import { addPrerequisites, casesByType, RELEASES } from "./cases.ts";

Deno.test("each row of the type table has a case", () => {
  assert.deepEqual(Object.keys(casesByType).sort(), objectTypes.map(({ id }) => id).sort());
  for (const { testedIn } of Object.values(casesByType)) {
    assert(!testedIn || existsSync(new URL(`../${testedIn}`, import.meta.url)), testedIn);
  }
});

async function expectConfirmedSuccess(fixture, tool, args) {
  const result = await fixture.callAndConfirm(tool, args);
  assert(!result.isError && !result.json.needsClarification, `${tool}: ${result.text}`);
  return result.json;
}

async function runLifecycle(fixture, typeId, creation, { edit: [before, after] }) {
  const { objectUri, activated, changeId } = await expectConfirmedSuccess(fixture, "adt_create_object", creation);
  assert.equal(activated, true);
  const readActiveText = async () => {
    const result = await fixture.expectSuccess("adt_read_source", { objectUri });
    assert.equal(result.version, "active");
    return getSourceText(result);
  };
  const original = await readActiveText();
  assert(original.includes(before), original);

  await fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, before, after, { activate: false }));
  await fixture.expectSuccess("adt_activate_object", { objectUri });
  assert.equal(await readActiveText(), original.replace(before, after));
  await fixture.expectSuccess("adt_write_source", { objectUri, source: original });

  const deletion = await expectConfirmedSuccess(fixture, "adt_delete_object", { objectUri });
  assert(!fixture.sap.exists(creation.name, typeId));
  await expectConfirmedSuccess(fixture, "adt_undo", { changeId: deletion.changeId });
  assert.equal(await readActiveText(), original);
  await expectConfirmedSuccess(fixture, "adt_undo", { changeId });
  assert(!fixture.sap.exists(creation.name, typeId));
}

async function runReadOnlyCase(fixture, objectUri, { contains }) {
  const { text: source, isError } = await fixture.call("adt_read_source", { objectUri });
  assert(!isError && source.includes(contains), source);
  fixture.sap.clearRequests();
  for (const [tool, args] of [["adt_write_source", { source: "{}" }], ["adt_delete_object", {}]]) {
    const { isError, json, text } = await fixture.call(tool, { objectUri, ...args });
    assert(isError && ["unsupported", "refused"].includes(json.error), text);
  }
  assert.deepEqual(fixture.listWriteRequests(), []);
}

for (const release of RELEASES) {
  Deno.test(`on ${release}, each type is created, changed, deleted and restored, or refused`, async (t) => {
    await using fixture = await startFixture({
      sim: { release, statefulEnhancement: true },
      settings: { ABAP_MCP_SYSTEM_ROLE: "dev" },
    });
    addPrerequisites(fixture.sap);
    const transport = fixture.sap.addTransport({ owner: "DEVELOPER", text: "Types" }).number;
    for (const { id, label } of objectTypes.filter((type) => casesByType[type.id]?.releases)) {
      const testCase = casesByType[id];
      const { name, existing, source, args, releases, refusals } = testCase;
      await t.step(id, async () => {
        const creation = { objectType: id, name, source, description: "Sample", package: "ZDEMO", transport, ...args };
        const objectUri = `${id} ${existing}`;
        if (releases.includes(release)) {
          await (existing
            ? runReadOnlyCase(fixture, objectUri, testCase)
            : runLifecycle(fixture, id, creation, testCase));
          return assert.deepEqual([fixture.sap.listInactive(), fixture.sap.listLocks()], [[], []]);
        }
        fixture.sap.clearRequests();
        const call = existing ? ["adt_read_source", { objectUri }] : ["adt_create_object", creation];
        const { message } = await fixture.expectFailure("unsupported", ...call);
        assert.equal(message, refusals?.[release] ?? `This SAP release offers no ${label} service over ADT`);
        assert.deepEqual(fixture.listWriteRequests(), []);
      });
    }
  });
}
