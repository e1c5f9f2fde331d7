import assert from "node:assert/strict";
import {
  addClass,
  addProgram,
  buildClassSource,
  buildEdit,
  buildProgramSource,
  getClassUri,
} from "../support/objects.ts";
import { startFixture } from "../support/fixture.ts";

Deno.test("reading", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;

  await t.step("adt_ping reports the system, user, release and write permission", async () => {
    const { system, client, user, release, mayWrite } = await fixture.expectSuccess("adt_ping");
    assert.deepEqual({ system, client, user, release, mayWrite }, {
      system: "SIM",
      client: "001",
      user: "DEVELOPER",
      release: "758",
      mayWrite: true,
    });
  });

  await t.step("a search applies its filters and reports truncation", async () => {
    const { objects } = await fixture.expectSuccess("adt_search_objects", { query: "zcl_inv*" });
    assert.deepEqual(objects, [{
      name: "ZCL_INVOICE",
      type: "CLAS/OC",
      package: "ZDEMO",
      description: "Customer invoice",
      objectUri: getClassUri("ZCL_INVOICE"),
    }]);
    const truncated = await fixture.expectSuccess("adt_search_objects", { package: "zdemo", maxResults: 2 });
    assert.equal(truncated.objects.length, 2);
    assert.match(truncated.more, /more than 2/);
    const interfaces = await fixture.expectSuccess("adt_search_objects", { query: "Z*", objectType: "intf" });
    assert.deepEqual(interfaces.objects.map(({ name }) => name), ["ZIF_INVOICE"]);
    assert.equal(interfaces.more, undefined);
  });

  await t.step("a URI, a bare name and a type with a name resolve to the same object", async () => {
    const identifiers = [
      "zcl_invoice",
      "CLAS ZCL_INVOICE",
      "class zcl_invoice",
      `${getClassUri("ZCL_INVOICE")}/source/main#start=3,1`,
      "/sap/bc/adt/oo/classes/ZCL_INVOICE/",
    ];
    for (const objectUri of identifiers) {
      assert.equal(
        (await fixture.expectSuccess("adt_read_source", { objectUri })).objectUri,
        getClassUri("ZCL_INVOICE"),
      );
    }
  });

  await t.step(
    "an ambiguous name lists its candidates, and a cached name is resolved again after a deletion",
    async () => {
      addProgram(sap, "ZTWIN");
      assert.match((await fixture.expectSuccess("adt_read_source", { objectUri: "ZTWIN" })).body, /REPORT/);
      addClass(sap, "ZTWIN");
      const { candidates } = await fixture.expectFailure(
        "input",
        "adt_edit_source",
        buildEdit("ZTWIN", "first", "second"),
      );
      assert.deepEqual(candidates.map(({ type }) => type).sort(), ["CLAS/OC", "PROG/P"]);
      sap.remove("ZTWIN", "PROG");
      assert.match((await fixture.expectSuccess("adt_read_source", { objectUri: "ZTWIN" })).body, /CLASS/);
    },
  );

  await t.step("a method read includes the signature and absolute line numbers", async () => {
    const result = await fixture.expectSuccess("adt_read_source", {
      objectUri: addClass(sap, "ZCL_TWO"),
      method: "m1",
    });
    assert.equal(
      result.body,
      "4\t    METHODS m1 RETURNING VALUE(text) TYPE string.\n…\n10\t  METHOD m1.\n11\t    text = 'm1 first'.\n12\t  ENDMETHOD.",
    );
    assert.deepEqual([result.lines, result.totalLines], ["10-12", 13]);
    const { candidates } = await fixture.expectFailure("input", "adt_read_source", {
      objectUri: "ZCL_TWO",
      method: "m2",
    });
    assert.deepEqual(candidates.sort(), ["M0", "M1"]);
  });

  await t.step("endLine is clamped, and a startLine past the end reports the line count", async () => {
    assert.equal(
      (await fixture.expectSuccess("adt_read_source", { objectUri: "ZCL_TWO", startLine: 13, endLine: 99 })).body,
      "13\tENDCLASS.",
    );
    assert.match(
      (await fixture.expectFailure("input", "adt_read_source", { objectUri: "ZCL_TWO", startLine: 14 })).message,
      /13 lines/,
    );
  });

  await t.step("a read returns any user's draft and labels it inactive", async () => {
    const objectUri = addProgram(sap, "ZDRAFTED");
    assert.equal((await fixture.expectSuccess("adt_read_source", { objectUri })).version, "active");
    sap.saveAs("COLLEAGUE", "ZDRAFTED", buildProgramSource("ZDRAFTED", "draft"), { activate: false });
    const [draft, active] = [
      await fixture.expectSuccess("adt_read_source", { objectUri }),
      await fixture.expectSuccess("adt_read_source", { objectUri, version: "active" }),
    ];
    assert.deepEqual([draft.version, active.version], ["inactive", "active"]);
    assert.match(draft.body, /draft/);
    assert.match(active.body, /first/);
    assert.notEqual(draft.revision, active.revision);
  });

  await t.step("with an unknown ETag format, the version is taken from the metadata", async () => {
    sap.failNext(/zdrafted\/source/, {
      status: 200,
      body: "REPORT zdrafted.",
      headers: { "content-type": "text/plain", etag: "abc" },
    });
    assert.equal((await fixture.expectSuccess("adt_read_source", { objectUri: "PROG ZDRAFTED" })).version, "inactive");
  });

  await t.step("a long source is paginated without loss, and counts as read after the last page", async () => {
    const source = ["REPORT zlong.", ...Array.from({ length: 7700 }, (_, line) => `WRITE 'line ${line}'.`)].join("\n");
    const objectUri = addProgram(sap, "ZLONG", { source });
    const write = { objectUri, source: buildProgramSource("ZLONG") };
    const lines = [];
    for (let next = {}; next;) {
      await fixture.expectFailure("conflict", "adt_write_source", write);
      const page = await fixture.expectSuccess("adt_read_source", { objectUri, ...next });
      assert(page.body.length <= 50_000);
      assert.equal(page.totalLines, 7701);
      lines.push(...page.body.split("\n").map((line) => line.replace(/^\d+\t/, "")));
      next = page.next;
    }
    assert.equal(lines.join("\n"), source);
    await fixture.expectSuccess("adt_write_source", write);
  });

  await t.step("a namespaced name resolves as an encoded URI, an unencoded URI and a bare name", async () => {
    addClass(sap, "/ACME/CL_ORDER");
    for (
      const objectUri of [
        "/ACME/CL_ORDER",
        "CLAS /acme/cl_order",
        getClassUri("/ACME/CL_ORDER"),
        "/sap/bc/adt/oo/classes//acme/cl_order/source/main",
      ]
    ) {
      assert.equal(
        (await fixture.expectSuccess("adt_read_source", { objectUri })).objectUri,
        "/sap/bc/adt/oo/classes/%2facme%2fcl_order",
      );
    }
  });

  await t.step("the structure lists readable include URIs and correct line numbers", async () => {
    const { includes, methods, attributes, package: packageName } = await fixture.expectSuccess(
      "adt_get_object_structure",
      {
        objectUri: "ZCL_INVOICE",
      },
    );
    assert.equal(packageName, "ZDEMO");
    const tests = await fixture.expectSuccess("adt_read_source", {
      objectUri: includes.find(({ name }) => name === "testclasses").sourceUri,
      method: "setup",
    });
    assert.match(tests.body, /METHOD setup/);
    const method = methods.find(({ name }) => name === "SET_STATUS");
    assert.equal(method.visibility, "private");
    assert.equal(
      method.lines,
      (await fixture.expectSuccess("adt_read_source", { objectUri: "ZCL_INVOICE", method: "set_status" })).lines,
    );
    assert.match(
      sap.getSource("ZCL_INVOICE").split("\n")[attributes.find(({ name }) => name === "MT_ITEMS").line - 1],
      /mt_items/,
    );
  });

  await t.step("a missing include reads as empty, and a missing object is notFound", async () => {
    assert.equal(
      (await fixture.expectSuccess("adt_read_source", { objectUri: `${getClassUri("ZCL_TWO")}/includes/testclasses` }))
        .totalLines,
      0,
    );
    for (const objectUri of ["ZCL_NONE", "CLAS ZCL_NONE", `${getClassUri("ZCL_NONE")}/includes/testclasses`]) {
      assert.match((await fixture.expectFailure("notFound", "adt_read_source", { objectUri })).message, /ZCL_NONE/);
    }
  });

  await t.step("a read-only type returns its metadata with a note", async () => {
    const { type, description, note } = await fixture.expectSuccess("adt_get_object_structure", { objectUri: "SE38" });
    assert.deepEqual([type, description], ["TRAN/T", "ABAP Editor"]);
    assert.match(note, /only the metadata/);
  });

  await t.step("a syntax check returns line numbers and saves nothing", async () => {
    sap.clearRequests();
    assert.equal((await fixture.expectSuccess("adt_syntax_check", { objectUri: "ZCL_TWO" })).valid, true);
    const { valid, findings } = await fixture.expectSuccess("adt_syntax_check", {
      objectUri: "ZCL_TWO",
      source: buildClassSource("ZCL_TWO").replace("text = 'm1", "nope = 'm1"),
    });
    assert.deepEqual([valid, findings[0].severity, findings[0].line], [false, "error", 11]);
    assert.deepEqual(fixture.listWriteRequests(), []);
  });

  await t.step("an include is checked in its main program, and reported as unchecked without one", async () => {
    sap.add({ type: "INCL", name: "ZLONELY", source: "WRITE gv_text." });
    assert.equal((await fixture.expectFailure("syntax", "adt_syntax_check", { objectUri: "ZLONELY" })).checked, false);
    addProgram(sap, "ZMAIN", { source: "REPORT zmain.\nDATA gv_text TYPE string.\nINCLUDE zlonely." });
    assert.equal((await fixture.expectSuccess("adt_syntax_check", { objectUri: "ZLONELY" })).valid, true);
  });

  await t.step("an ETag from the current second is not used for revalidation, in any time zone", async () => {
    for (const hours of [0, 8, -5]) {
      const etag = `${new Date(Date.now() + hours * 3_600_000).toISOString().replace(/\D/g, "").slice(0, 14)}0011`;
      sap.failNext(/ztwo\/source\/main\?/, {
        status: 200,
        body: "REPORT ztwo.",
        headers: { "content-type": "text/plain", etag },
      }, { times: 2 });
      for (const _read of [1, 2]) await fixture.expectSuccess("adt_read_source", { objectUri: "PROG ZTWO" });
      assert.equal(sap.requests.findLast(({ path }) => path.endsWith("/main")).headers["if-none-match"], undefined);
    }
  });

  await t.step("a cached text is never served stale", async () => {
    const readBody = async () =>
      (await fixture.expectSuccess("adt_read_source", { objectUri: "CLAS ZCL_INVOICE" })).body;
    await readBody();
    sap.clearRequests();
    await readBody();
    assert.deepEqual(sap.requests.filter(({ path }) => path.endsWith("/main")).map(({ status }) => status), [304]);
    sap.saveAs("COLLEAGUE", "ZCL_INVOICE", sap.getSource("ZCL_INVOICE").replace("VALUE 19", "VALUE 21"));
    assert.match(await readBody(), /VALUE 21/);
  });
});
