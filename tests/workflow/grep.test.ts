import assert from "node:assert/strict";
import { backdateObjects } from "../../src/sim/mod.ts";
import { startFixture } from "../support/fixture.ts";

const CLASSES_URI = "/sap/bc/adt/oo/classes";
const getClassName = (index) => `ZCL_MANY_${String(index).padStart(3, "0")}`;
const createClassSource = (name, body = "") =>
  `CLASS ${name} DEFINITION PUBLIC.\n  PUBLIC SECTION.\n    METHODS run.\nENDCLASS.\n` +
  `CLASS ${name} IMPLEMENTATION.\n  METHOD run.\n    ${body}\n  ENDMETHOD.\nENDCLASS.`;

/** Adds `count` classes to the package $MANY, with change timestamps in 2020. */
function addClasses(sap, count, createBody = (index) => `" number ${index}`) {
  for (let index = 0; index < count; index++) {
    sap.add({
      type: "CLAS",
      name: getClassName(index),
      package: "$MANY",
      source: createClassSource(getClassName(index), createBody(index)),
    });
  }
  backdateObjects(sap.system, new Date("2020-03-04T05:06:07Z"));
}

const listLocations = ({ matches }) =>
  matches.flatMap(({ objectUri, lines }) =>
    lines.map(({ line }) => `${objectUri.replace("/sap/bc/adt/", "")}:${line}`)
  );
const listSourceReads = (sap) => sap.requests.filter(({ path }) => /\/(source\/main|includes\/\w+)$/.test(path));

Deno.test("adt_grep", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const packageScope = { package: "$TOP" };
  sap.add({ type: "DEVC", name: "$TOP" });
  sap.add({ type: "DEVC", name: "$SUB", package: "$TOP" });
  const includes = Object.fromEntries(
    ["definitions", "implementations", "macros", "testclasses"].map((name) => [name, `*\n" Needle in ${name}`]),
  );
  sap.add({ ...packageScope, type: "CLAS", name: "ZCL_A", source: createClassSource("zcl_a", '" needle'), includes });
  sap.add({ ...packageScope, type: "INTF", name: "ZIF_A", source: 'INTERFACE zif_a PUBLIC. " needle\nENDINTERFACE.' });
  sap.add({ type: "PROG", name: "ZA", package: "$SUB", source: "REPORT za.\nWRITE 'NEEDLE (a.b) 针'." });
  sap.add({ ...packageScope, type: "INCL", name: "ZA_FORMS", source: "* needle" });
  sap.add({
    ...packageScope,
    type: "FUNC",
    name: "Z_A",
    group: "ZFG",
    source: "FUNCTION z_a.\n* needle\nENDFUNCTION.",
  });
  sap.add({ ...packageScope, type: "FINC", name: "LZFGF01", group: "ZFG", source: "* needle" });
  sap.add({
    ...packageScope,
    type: "DDLS",
    name: "ZI_A",
    source: "// needle\ndefine view entity ZI_A as select from t000 { mandt }",
  });
  sap.add({ ...packageScope, type: "TRAN", name: "ZTX" });

  await t.step("covers every include, module and subpackage, and lists the types without source", async () => {
    const result = await fixture.expectSuccess("adt_grep", { pattern: "needle", ...packageScope });
    assert.deepEqual(listLocations(result), [
      "ddic/ddl/sources/zi_a:1",
      "functions/groups/zfg/fmodules/z_a:2",
      "functions/groups/zfg/includes/lzfgf01:1",
      "oo/classes/zcl_a/includes/definitions:2",
      "oo/classes/zcl_a/includes/implementations:2",
      "oo/classes/zcl_a/includes/macros:2",
      "oo/classes/zcl_a/includes/testclasses:2",
      "oo/classes/zcl_a:7",
      "oo/interfaces/zif_a:1",
      "programs/includes/za_forms:1",
      "programs/programs/za:2",
    ]);
    assert.deepEqual([result.typesWithoutSource, result.notSearched, result.cursor], [
      { TRAN: 1 },
      undefined,
      undefined,
    ]);
    const [{ objectUri, lines: [{ line, text }] }] = result.matches.slice(6);
    assert.equal(
      (await fixture.expectSuccess("adt_read_source", { objectUri, startLine: line, endLine: line })).body,
      `2\t${text}`,
    );
  });

  await t.step("matches literally by default, and as a regular expression with regex: true", async () => {
    const search = async (args) => listLocations(await fixture.expectSuccess("adt_grep", { ...packageScope, ...args }));
    assert.deepEqual(await search({ pattern: "(A.B) 针" }), ["programs/programs/za:2"]);
    assert.deepEqual(await search({ pattern: "n.edle" }), []);
    assert.deepEqual(await search({ pattern: "NEEDLE", caseSensitive: true }), ["programs/programs/za:2"]);
    assert.deepEqual(await search({ pattern: '^" NEEDLE in m\\w+$', regex: true }), [
      "oo/classes/zcl_a/includes/macros:2",
    ]);
    assert.deepEqual(await search({ pattern: "needle", name: "zif*" }), ["oo/interfaces/zif_a:1"]);
    assert.deepEqual(await search({ pattern: "needle", name: "Z_A*", package: "" }), [
      "functions/groups/zfg/fmodules/z_a:2",
    ]);
  });

  await t.step("rejects invalid patterns, scopes and cursors", async () => {
    for (const pattern of ["(", "(?<=a)b", "(a)\\1", "a\nb", "(a?){1000}".repeat(50)]) {
      await fixture.expectFailure("input", "adt_grep", { ...packageScope, pattern, regex: true });
    }
    await fixture.expectFailure("input", "adt_grep", { pattern: "a" });
    await fixture.expectFailure("input", "adt_grep", { ...packageScope, pattern: "a", cursor: "2" });
    await fixture.expectFailure("notFound", "adt_grep", { pattern: "a", package: "ZNONE" });
  });

  await t.step("completes for a pattern with catastrophic backtracking", async () => {
    sap.add({ type: "PROG", name: "ZAAA", source: `* ${"a".repeat(250)}!\n`.repeat(200) + "* aaa" });
    const result = await fixture.expectSuccess("adt_grep", { pattern: "(a+)+$", regex: true, name: "ZAAA" });
    assert.deepEqual(listLocations(result), ["programs/programs/zaaa:201"]);
  });

  await t.step("lists unreadable objects in notSearched", async () => {
    sap.saveAs("COLLEAGUE", "ZA", 'REPORT za. " needle');
    sap.failNext(/programs\/za\/source/, 500);
    const result = await fixture.expectSuccess("adt_grep", { pattern: "needle", ...packageScope });
    assert.deepEqual(result.notSearched.map(({ objectUri }) => objectUri), ["/sap/bc/adt/programs/programs/za"]);
    assert.equal(result.matches.length, 10);
  });

  await t.step("resumes from the cursor without gaps or duplicates", async () => {
    sap.saveAs("DEVELOPER", "ZA_FORMS", "* needle\n".repeat(60));
    const expectedLocations = listLocations(
      await fixture.expectSuccess("adt_grep", { pattern: "needle", ...packageScope }),
    );
    assert.equal(expectedLocations.length, 70);
    const limitedServer = await fixture.startAnotherServer({ ABAP_MCP_MAX_OUTPUT_CHARS: "2000" });
    for (const [server, maxResults] of [[fixture, 7], [limitedServer, undefined]]) {
      const pages = [];
      do pages.push(
        await server.expectSuccess("adt_grep", {
          pattern: "needle",
          ...packageScope,
          maxResults,
          cursor: pages.at(-1)?.cursor,
        }),
      ); while (pages.at(-1).cursor);
      assert.deepEqual(pages.flatMap(listLocations), expectedLocations);
      assert(pages.length > 1 && pages.every((page) => !page._truncated));
    }
  });
});

for (
  const [system, sim] of Object.entries({
    timestamps: {},
    "no timestamps": { sourceStamps: "absent" },
    "no SQL": { sql: false },
  })
) {
  Deno.test(`adt_grep finds another user's latest save, with ${system}`, async () => {
    await using fixture = await startFixture({ sim });
    const { sap } = fixture;
    addClasses(sap, 3);
    const search = (pattern) => fixture.expectSuccess("adt_grep", { pattern, package: "$MANY" });
    assert.deepEqual(listLocations(await search("first")), []);

    const expectedLocations = ["oo/classes/zcl_many_001/includes/testclasses:1"];
    for (const word of ["first", "second", "third"]) {
      sap.saveAs("COLLEAGUE", getClassName(1), `* ${word}`, { include: "testclasses" });
      assert.deepEqual(listLocations(await search(word)), expectedLocations);
    }
    sap.saveAs("COLLEAGUE", getClassName(2), createClassSource(getClassName(2), '" drafted'), { activate: false });
    assert.deepEqual((await search("drafted")).matches, [
      { objectUri: `${CLASSES_URI}/zcl_many_002`, draft: true, lines: [{ line: 7, text: '" drafted' }] },
    ]);

    // Simulates a transport import, which keeps the source system's timestamp.
    sap.saveAs("COLLEAGUE", getClassName(0), createClassSource(getClassName(0), '" imported'));
    backdateObjects(sap.system, new Date("2019-01-01T00:01:02Z"), getClassName(0));
    assert.deepEqual(listLocations(await search("imported")), ["oo/classes/zcl_many_000:7"]);
    sap.remove(getClassName(0));
    assert.deepEqual(listLocations(await search("imported")), []);
  });
}

Deno.test("adt_grep does not trust REPOSRC timestamps that a save does not update", async () => {
  const staleRows = ["CP", "CU", "CCDEF", "CCIMP", "CCMAC", "CCAU"].map((suffix) => (
    { PROGNAME: getClassName(0).padEnd(30, "=") + suffix, R3STATE: "A", UDAT: "20100101", UTIME: "010101" }
  ));
  await using fixture = await startFixture({ sim: { sourceStamps: "absent", extraRows: { REPOSRC: staleRows } } });
  addClasses(fixture.sap, 1);
  await fixture.expectSuccess("adt_grep", { pattern: "new", package: "$MANY" });
  fixture.sap.saveAs("COLLEAGUE", getClassName(0), createClassSource(getClassName(0), '" new'));
  fixture.sap.saveAs("COLLEAGUE", getClassName(0), "* new", { include: "testclasses" });
  assert.equal(listLocations(await fixture.expectSuccess("adt_grep", { pattern: "new", package: "$MANY" })).length, 2);
});

Deno.test("adt_grep over 200 classes, without the batch service", async (t) => {
  await using fixture = await startFixture({ sim: { latencyMs: 3, batchService: "absent" } });
  const { sap } = fixture;
  addClasses(sap, 200);
  const search = async (server = fixture) => {
    sap.clearRequests();
    const result = await server.expectSuccess("adt_grep", { pattern: "number 150", package: "$MANY" });
    assert.deepEqual([listLocations(result), result.objectsSearched], [["oo/classes/zcl_many_150:7"], 200]);
  };

  await t.step("reads each include once, with all allowed requests in flight", async () => {
    await search();
    assert.deepEqual([listSourceReads(sap).length, new Set(listSourceReads(sap).map(({ path }) => path)).size], [
      1000,
      1000,
    ]);
    assert.equal(sap.maxInFlight, 8);
  });

  await t.step(
    "a repeated search takes at most three round trips, and reads only matching and changed sources",
    async () => {
      sap.latencyMs = 100;
      await search();
      assert.deepEqual([sap.requests.length, listSourceReads(sap).length], [7, 1]);
      assert(sap.countTrips() <= 3, `${sap.countTrips()} trips`);
      sap.saveAs("COLLEAGUE", getClassName(7), "* changed", { include: "macros" });
      await search();
      assert.deepEqual(listSourceReads(sap).map(({ path, status }) => [path, status]), [
        [`${CLASSES_URI}/zcl_many_150/source/main`, 304],
        [`${CLASSES_URI}/zcl_many_007/includes/macros`, 200],
      ]);
    },
  );

  await t.step("without SQL, revalidates each cached source by ETag", async () => {
    sap.latencyMs = 0;
    sap.switches.sql = false;
    await search();
    const existing = listSourceReads(sap).filter(({ path }) => !/testclasses|007/.test(path));
    assert.equal(new Set(existing.map(({ path }) => path)).size, 796);
    assert(existing.every(({ headers }) => headers["if-none-match"]));
  });
});

Deno.test("adt_grep returns partial results within ABAP_MCP_ANSWER_WITHIN, and reports progress", async () => {
  await using fixture = await startFixture({ settings: { ABAP_MCP_ANSWER_WITHIN: "2" } });
  addClasses(fixture.sap, 10, () => '" needle');
  await fixture.expectSuccess("adt_ping");
  fixture.sap.failNext(/zcl_many_006\/source/, "hang");
  const args = { pattern: "needle", package: "$MANY" };
  const progress = [];
  const { json: firstPage } = await fixture.call("adt_grep", args, {
    onprogress: ({ message }) => progress.push(message),
  });
  assert.equal(listLocations(firstPage).length, 6);
  assert(progress.some((message) => message.includes("Searched 6 of 10")), progress.join());
  const secondPage = await fixture.expectSuccess("adt_grep", { ...args, cursor: firstPage.cursor });
  assert.deepEqual([listLocations(secondPage).length, secondPage.cursor], [4, undefined]);
});

Deno.test("adt_grep reads tables on 7.50, and names them as not searched on 7.40", async () => {
  for (const [release, expected] of [["750", [1, undefined]], ["740", [0, 1]]]) {
    await using fixture = await startFixture({ sim: { release } });
    const { matches, notSearched } = await fixture.expectSuccess("adt_grep", {
      pattern: "define",
      name: "ZINVOICE_ITEM",
      package: "ZDEMO",
    });
    assert.deepEqual([matches.length, notSearched?.length], expected);
    await fixture.expectFailure("unsupported", "adt_get_versions", { objectUri: "TABL ZINVOICE" });
  }
});
