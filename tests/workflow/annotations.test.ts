// Hosts skip the user's approval because of an annotation, so each is checked against the effects of real calls.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { groups } from "../compatibility/calls.ts";
import { addProfiledClass } from "../debug/profile-support.ts";
import { addRunner, buildRunnerArgs } from "../debug/support.ts";
import { captureState } from "../faults/state.ts";
import { formatRequest, isModifyingRequest, startFixture } from "../support/fixture.ts";
import { addShapes } from "../support/shape-objects.ts";

const isCodeExecution = ({ path }) => /\/(abapunit|classrun|programrun)\//.test(path);

async function listAnnotations({ client }) {
  return Object.fromEntries((await client.listTools()).tools.map(({ name, annotations }) => [name, annotations]));
}

/** Calls the tools that the released build lacks. */
async function runUnreleasedTools({ sap, record }) {
  addShapes(sap);
  await record("adt_describe_symbol", { objectUri: "INTF ZIF_SHAPE", symbol: "size" });
  await record("adt_rename", { objectUri: "INTF ZIF_SHAPE", member: "size", newName: "area" });
  await record("adt_find_enhancements", { objectUri: "SAPMV45A" });
  await record("adt_set_attributes", { objectUri: "INTF ZIF_SHAPE", description: "A shape" });
  for (const kind of ["jobs", "application", "gateway"]) await record("adt_get_logs", { kind });
  await record("adt_profile", { objectUri: addProfiledClass(sap) });
  addRunner(sap);
  await record("adt_debug", buildRunnerArgs("rv_value = iv", { hold: true }));
  await record("adt_debug_step", { action: "stop" });
}

Deno.test("a read-only tool changes and executes nothing, and a non-destructive tool only adds", async () => {
  const calledTools = new Set();
  let annotations;
  for (const { run, settings } of [...Object.values(groups), { run: runUnreleasedTools }]) {
    await using fixture = await startFixture({ settings: { ABAP_MCP_TOOLSETS: "all", ...settings } });
    const { sap } = fixture;
    annotations = await listAnnotations(fixture);
    const record = async (caseName, args = {}) => {
      const [tool] = caseName.split(",");
      const { readOnlyHint, destructiveHint = true, idempotentHint } = annotations[tool];
      const before = structuredClone(captureState(sap));
      sap.clearRequests();
      const { json } = await fixture.call(tool, args);
      const after = captureState(sap);
      calledTools.add(tool);
      if (readOnlyHint) {
        const unsafeRequests = sap.requests.filter((request) =>
          isModifyingRequest(request) || isCodeExecution(request)
        );
        assert.deepEqual([unsafeRequests.map(formatRequest), after], [[], before], caseName);
      } else {
        // A repeated edit, undo or run has a further effect.
        assert(!idempotentHint, caseName);
        const existingKeys = destructiveHint ? [] : Object.keys(before.objects);
        for (const key of existingKeys) assert.deepEqual(after.objects[key], before.objects[key], caseName);
        assert(destructiveHint || !sap.requests.some(isCodeExecution), caseName);
      }
      return json;
    };
    await run({ ...fixture, record });
  }
  assert.deepEqual(Object.keys(annotations).filter((tool) => !calledTools.has(tool)), []);
});

Deno.test("a method that SAP_ICF_CATALOG adds is not annotated as read-only", async () => {
  await using fixture = await startFixture({ settings: { SAP_ICF_URL: "/sap/bc/ZMP_ICF" } });
  const catalogPath = join(fixture.directory, "catalog.json");
  writeFileSync(catalogPath, JSON.stringify({ methods: { post_invoice: { description: "Posts an invoice" } } }));
  const annotations = await listAnnotations(await fixture.startAnotherServer({ SAP_ICF_CATALOG: catalogPath }));
  assert.deepEqual(annotations.post_invoice, { readOnlyHint: false, destructiveHint: true });
});
