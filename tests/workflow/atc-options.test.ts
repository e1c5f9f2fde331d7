import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { addProgram } from "../support/objects.ts";
import { areRecordingsMissing, createRecordedResponse } from "../support/recordings.ts";

const DOCUMENTATION = /documentation\/atc/;
const createHtmlResponse = (body) => ({ status: 200, body, headers: { "content-type": "text/html" } });

Deno.test("adt_run_atc explains findings and lists variants", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  addProgram(sap, "ZFINDINGS", { source: "REPORT zfindings.\nBREAK-POINT.\nBREAK-POINT.\nDATA unused TYPE i." });
  const runAtc = (args) => fixture.expectSuccess("adt_run_atc", { objectUri: "PROG ZFINDINGS", ...args });

  await t.step("reads the documentation once for each message, and only on request", async () => {
    assert((await runAtc()).findings.every((finding) => !finding.documentation));
    assert.deepEqual((await runAtc({ explain: true })).findings.map((finding) => finding.documentation), [
      "Critical Statements\nSee https://rules.abaplint.org/avoid_use",
      undefined,
      "Extended Program Check (SLIN)\nSee https://rules.abaplint.org/unused_variables",
    ]);
    assert.equal(sap.requests.filter(({ path }) => DOCUMENTATION.test(path)).length, 2);
  });

  await t.step("keeps the findings if their documentation is unavailable", async () => {
    for (const response of [404, createHtmlResponse("<html></html>")]) {
      sap.failNext(DOCUMENTATION, response);
      const { findings } = await runAtc({ explain: true, maxResults: 1 });
      assert.match(findings[0].documentation, /^Cannot read the finding's documentation/);
    }
  });

  await t.step({
    name: "follows the link of a recorded finding",
    ignore: areRecordingsMissing,
    async fn() {
      sap.failNext(/GET .*atc\/worklists/, createRecordedResponse("atc-worklist-758.xml"));
      sap.failNext(
        /itemid\/1E814DFAAE5E1FE197E611B83F6718A2\/index\/382/,
        createHtmlResponse("<p>A &lt; B&#x21;</p>C"),
      );
      assert.equal((await runAtc({ explain: true })).findings[0].documentation, "A < B!\nC");
    },
  });

  await t.step("lists the variants without a run", async () => {
    sap.atc.variants.push(...Array.from({ length: 24 }, (_, index) => `ZVARIANT_${index}`), "ZCLOUD");
    const requestCount = sap.requests.length;
    const result = await fixture.expectSuccess("adt_run_atc", { variant: "*" });
    assert.deepEqual([result.variants, result.default, result.passed], [
      sap.atc.variants.toSorted(),
      "DEFAULT",
      undefined,
    ]);
    assert.deepEqual((await runAtc({ variant: "*cloud" })).variants, ["ZCLOUD"]);
    assert.equal((await runAtc({ variant: "Z*", maxResults: 5 })).moreVariants, 20);
    assert(sap.requests.slice(requestCount).every(({ method }) => method === "GET"));
  });

  await t.step("answers an unknown or missing variant with the valid ones", async () => {
    const failure = await fixture.expectFailure("notFound", "adt_run_atc", {
      objectUri: "ZFINDINGS",
      variant: "ZCLOUT",
    });
    assert.deepEqual([failure.variants[0], failure.moreVariants], ["ZCLOUD", 6]);
    sap.atc.variant = "";
    assert.equal(
      (await fixture.expectFailure("sap", "adt_run_atc", { objectUri: "ZFINDINGS" })).variants[0],
      "DEFAULT",
    );
  });

  await t.step("lists the variants by SQL without the variant service, or says that it cannot", async () => {
    sap.failNext(/atc\/variants/, 404, { times: 2 });
    assert.deepEqual((await runAtc({ variant: "*" })).variants, ["DEFAULT"]);
    sap.failNext(/datapreview/, 404, { times: 5 });
    const result = await runAtc({ variant: "*" });
    assert.deepEqual([result.variants, /SCI/.test(result.notAvailable)], [undefined, true]);
  });
});
