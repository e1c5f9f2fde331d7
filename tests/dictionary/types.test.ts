import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { buildEdit } from "../support/objects.ts";
import { buildStructureSource, buildTableSource, getSourceText } from "./support.ts";

const toJson = JSON.stringify;
const XSLT_SOURCE = `<xsl:transform version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:template match="/"><First/></xsl:template>
</xsl:transform>`;
const SIMPLE_TRANSFORMATION_SOURCE = `<?sap.transform simple?>
<tt:transform xmlns:tt="http://www.sap.com/transformation-templates">
  <tt:template><First/></tt:template>
</tt:transform>`;
/** Type, name, source, and a fragment with its replacement. Later ones build on earlier ones. */
const buildSamples = (z, usesLegacySyntax) => [
  ["DOMA", `${z}DOM`, toJson({ dataType: "CHAR", length: 4 }), '"length": 4', '"length": 7'],
  ["DTEL", `${z}ELEM`, toJson({ dataType: "CHAR", length: 4, shortLabel: "First" }), "First", "Second"],
  ["TABL", `${z}TAB`, buildTableSource(`${z}tab`, "note : abap.char(10);"), "char(10)", "char(27)"],
  [
    "TABL",
    `${z}STRU`,
    buildStructureSource(`${z}stru`, "note : abap.char(10);", usesLegacySyntax ? "type" : "structure"),
    "char(10)",
    "char(27)",
  ],
  ["TTYP", `${z}LINES`, toJson({ typeName: "zinvoice" }), '"accessType": "standard"', '"accessType": "sorted"'],
  ["MSAG", `${z}MSG`, toJson({ messages: [{ number: 1, text: "First" }] }), "First", "Second"],
  ["DEVC", `${z}PACK`, toJson({ description: "First" }), "First", "Second"],
  ["DDLS", `${z}VIEW`, `define view ${z}VIEW as select from zinvoice { key invoice_id, amount }`, "amount", "customer"],
  ["BDEF", `${z}VIEW`, `managed; define behavior for ${z}VIEW { create; }`, "create", "update"],
  ["DDLX", `${z}EXT`, `annotate view ${z}VIEW with { @UI.hidden: true invoice_id; }`, "true", "false"],
  ["DCLS", `${z}ROLE`, `@MappingRole: true define role ${z}ROLE { grant select on ${z}VIEW; }`, "true", "false"],
  ["SRVD", `${z}SERVICE`, `define service ${z}SERVICE { expose ${z}VIEW as First; }`, "First", "Second"],
  ["SRVB", `${z}BINDING`, toJson({ serviceDefinition: `${z}service`, bindingVersion: "V2" }), '"UI"', '"WebAPI"'],
  ["XSLT", `${z}STYLESHEET`, XSLT_SOURCE, "First", "Second"],
  ["XSLT", `${z}SIMPLE`, SIMPLE_TRANSFORMATION_SOURCE, "First", "Second"],
];

const unsupportedOn750 = ["ZDOM", "ZTAB", "ZLINES", "ZEXT", "BDEF", "ZSERVICE", "ZBINDING"];
const systems = [
  { release: "758", lacks: [] },
  { release: "758", lacks: [], z: "/ACME/" },
  { release: "btp", lacks: [] },
  { release: "750", lacks: unsupportedOn750 },
  { release: "740", lacks: [...unsupportedOn750, "ZELEM", "ZSTRU", "ZROLE", "XSLT"] },
];

for (const { release, lacks, z = "Z" } of systems) {
  Deno.test(`each type named ${z}… on ${release} is created, found, read, changed and activated, or refused`, async (t) => {
    await using fixture = await startFixture({
      sim: { release, statefulEnhancement: true },
      settings: { ABAP_MCP_SYSTEM_ROLE: "dev", ABAP_MCP_ALLOWED_PREFIXES: "Z,/ACME/" },
    });
    const transport = fixture.sap.addTransport({ owner: "DEVELOPER", text: "Types" }).number;
    for (const [objectType, name, source, before, after] of buildSamples(z, release < "758")) {
      await t.step(`${objectType} ${name}`, async () => {
        const creation = { objectType, name, source, description: "Sample", package: "ZDEMO", transport };
        if (lacks.includes(name) || lacks.includes(objectType)) {
          const refusal = await fixture.expectFailure("unsupported", "adt_create_object", creation);
          assert.match(refusal.message, /^This SAP release offers no .* service over ADT$/);
          return assert(!fixture.sap.exists(name, objectType));
        }
        const { objectUri, activated } = await fixture.expectSuccess("adt_create_object", creation);
        assert.equal(activated, true);
        const searchResult = await fixture.expectSuccess("adt_search_objects", { query: name, objectType });
        assert(toJson(searchResult).includes(objectUri), toJson(searchResult));
        const readSource = () => fixture.expectSuccess("adt_read_source", { objectUri: `${objectType} ${name}` });
        const original = getSourceText(await readSource());
        assert(original.includes(before), original);

        await fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, before, after, { activate: false }));
        await fixture.expectSuccess("adt_activate_object", { objectUri });
        const changed = await readSource();
        assert.deepEqual([changed.version, getSourceText(changed)], ["active", original.replace(before, after)]);

        // BTP does not list the other clients, so narrowing a table needs a confirmation.
        const result = await fixture[release === "btp" ? "callAndConfirm" : "call"]("adt_write_source", {
          objectUri,
          source: original,
        });
        assert.equal(result.json.success, true, result.text);
        assert.equal(getSourceText(await readSource()), original);
        assert.deepEqual([fixture.sap.listInactive(), fixture.sap.listLocks()], [[], []]);
        assert(toJson(fixture.sap.listTransports().find(({ number }) => number === transport).objects).includes(name));
      });
    }
  });
}

Deno.test("7.50 reads types without an editor service through fallback endpoints, and refuses to change them", async () => {
  await using fixture = await startFixture({ sim: { release: "750", statefulEnhancement: true } });
  assert.match(
    (await fixture.expectSuccess("adt_read_source", { objectUri: "ZINVOICE_ITEM" })).body,
    /item_no +: abap.numc\(4\)/,
  );
  const domain = await fixture.expectSuccess("adt_get_object_structure", { objectUri: "ZDO_INVOICE_ID" });
  assert.deepEqual([domain.description, domain.package], ["Invoice number", "ZDEMO"]);
  assert.equal(domain.unchangeable, undefined);
  assert.match(domain.note, /offers no domain service/);
  await fixture.expectFailure("unsupported", "adt_read_source", { objectUri: "ZDO_INVOICE_ID" });
  await fixture.expectFailure("unsupported", "adt_activate_object", { objectUri: "ZDO_INVOICE_ID" });
  await fixture.expectFailure("unsupported", "adt_edit_source", buildEdit("ZINVOICE_ITEM", "char(40)", "char(50)"));
  assert.deepEqual(fixture.listWriteRequests(), []);

  const created = await fixture.expectSuccess("adt_create_dataelement", {
    name: "ZOLD",
    domain: "ZDO_INVOICE_ID",
    description: "Old",
    package: "$TMP",
  });
  assert.equal(created.activated, true);
});

Deno.test("7.50 without stateful sessions reports what remains of a failed creation", async () => {
  await using fixture = await startFixture({ sim: { release: "750" } });
  const result = await fixture.call("adt_create_dataelement", {
    name: "ZOLD",
    domain: "ZDO_INVOICE_ID",
    description: "Old",
    package: "$TMP",
  });
  assert(result.isError);
  assert.match(result.text, /abapfs_extensions/);
  assert.equal(result.json.notPutBack?.[0].object === "data element ZOLD", fixture.sap.exists("ZOLD"));
});

Deno.test("tables and structures each use their own service", async () => {
  await using fixture = await startFixture();
  const localDefaults = { description: "Test", package: "$TMP" };
  const name = "ZLONGER_THAN_A_TABLE_NAME";
  await fixture.expectSuccess("adt_create_object", {
    ...localDefaults,
    objectType: "TABL",
    name,
    source: buildStructureSource(name, "a : abap.int4;"),
  });
  assert.equal(fixture.sap.getObject(name).type, "STRU");
  const source = buildStructureSource("zshort", "a : abap.int4;");
  await fixture.expectSuccess("adt_apply_changes", {
    changes: [{ ...localDefaults, objectType: "TABL", name: "ZSHORT", source }],
  });
  assert.equal(fixture.sap.getObject("ZSHORT").type, "STRU");
  assert(!fixture.sap.requests.some(({ path }) => path.includes("ddic/tables")));

  fixture.sap.clearRequests();
  await fixture.expectFailure("input", "adt_create_object", {
    ...localDefaults,
    objectType: "STRU",
    name: "ZT",
    source: buildTableSource("zt", ""),
  });
  const transport = fixture.sap.addTransport({ owner: "DEVELOPER", text: "Tables" }).number;
  await fixture.expectFailure(
    "input",
    "adt_edit_source",
    buildEdit("STRU ZINVOICE_ITEM", "char(40)", "char(50)", { transport, skipSyntaxCheck: true }),
  );
  assert.deepEqual(fixture.listWriteRequests(), []);
});

Deno.test("drafts that depend on each other are saved in any order and activated in one request", async () => {
  await using fixture = await startFixture();
  const drafts = [
    ["TABL", "ZTAB", buildTableSource("ztab", "code : zelem;")],
    ["DTEL", "ZELEM", toJson({ typeName: "ZDOM" })],
    ["DOMA", "ZDOM", toJson({ dataType: "CHAR", length: 2 })],
  ];
  for (const [objectType, name, source] of drafts) {
    await fixture.expectSuccess("adt_create_object", {
      objectType,
      name,
      source,
      description: "Draft",
      package: "$TMP",
      skipSyntaxCheck: true,
    });
  }
  await fixture.expectFailure("activation", "adt_activate_object", { objectUri: "ZTAB" });
  fixture.sap.clearRequests();
  await fixture.expectSuccess("adt_activate_object", { objectUris: ["ZTAB", "ZELEM", "ZDOM"] });
  assert.deepEqual([fixture.listWriteRequests(), fixture.sap.listInactive()], [["POST /sap/bc/adt/activation"], []]);
});

Deno.test("a domain locked by another user is not reported as activated", async () => {
  await using fixture = await startFixture();
  const source = toJson({ dataType: "DATS" });
  await fixture.expectSuccess("adt_create_object", {
    objectType: "DOMA",
    name: "ZDAY",
    description: "Day",
    package: "$TMP",
    source,
    activate: false,
  });
  fixture.sap.lockAs("COLLEAGUE", "ZDAY");
  const result = await fixture.call("adt_activate_object", { objectUri: "ZDAY" });
  assert(result.isError && result.json.activated === false);
  assert.match(result.text, /COLLEAGUE/);
});

Deno.test("the result of publishing a service binding follows SAP's severity", async (t) => {
  await using fixture = await startFixture();
  const localDefaults = { description: "Service", package: "$TMP" };
  await fixture.expectSuccess("adt_create_object", {
    ...localDefaults,
    objectType: "SRVD",
    name: "ZSERVICE",
    source: "define service ZSERVICE { expose ZI_OPEN_INVOICE; }",
  });
  let bindingCount = 0;
  async function createBinding(bindingVersion = "V4") {
    const name = `ZBINDING${++bindingCount}`;
    const source = toJson({ serviceDefinition: "ZSERVICE", bindingVersion });
    await fixture.expectSuccess("adt_create_object", {
      ...localDefaults,
      objectType: "SRVB",
      name,
      source,
      activate: false,
    });
    return { objectUri: name, publish: true };
  }
  const createPublishResponse = (severity) => ({
    status: 200,
    headers: { "content-type": "application/xml" },
    body:
      `<a:abap xmlns:a="http://www.sap.com/abapxml"><a:values><DATA><SEVERITY>${severity}</SEVERITY><SHORT_TEXT>Kein Alias</SHORT_TEXT></DATA></a:values></a:abap>`,
  });
  for (const version of ["V2", "V4"]) {
    await t.step(version, async () => {
      const args = await createBinding(version);
      assert.equal((await fixture.expectSuccess("adt_activate_object", args)).published, true);
      assert(fixture.sap.getObject(args.objectUri).published && fixture.sap.getObject(args.objectUri).active);
    });
  }
  await t.step("an error, a warning or an unknown severity with HTTP 200 is a failure", async () => {
    const args = await createBinding();
    for (const severity of ["ERROR", "WARNING", ""]) {
      fixture.sap.failNext(/publishjobs/, createPublishResponse(severity));
      const failure = await fixture.expectFailure(severity ? "sap" : "unreadable", "adt_activate_object", args);
      assert.equal(failure.activated, true);
      if (severity) assert.match(failure.message, /Kein Alias/);
    }
  });
  await t.step("after a lost response, the publication state is read back", async () => {
    const args = await createBinding();
    fixture.sap.clearRequests();
    fixture.sap.failNext(/publishjobs/, "dropAfter");
    await fixture.expectSuccess("adt_activate_object", args);
    assert.equal(fixture.listWriteRequests().filter((request) => request.includes("publishjobs")).length, 1);
  });
  await t.step(
    "only a service binding can be published",
    () => fixture.expectFailure("input", "adt_activate_object", { objectUri: "ZSERVICE", publish: true }),
  );
});

Deno.test("a rejected media type is replaced by the supported one from the response", async () => {
  await using fixture = await startFixture({ sim: { release: "750", statefulEnhancement: true } });
  const type = "application/vnd.sap.adt.dataelements.v1+xml";
  const refusal = (status) => ({ status, body: `Supported: ${type}.`, headers: { "content-type": "text/plain" } });
  fixture.sap.failNext(/^POST .*dataelements(\?|$)/, refusal(415));
  fixture.sap.failNext(/^PUT .*dataelements/, refusal(415));
  const source = toJson({ dataType: "INT4" });
  await fixture.expectSuccess("adt_create_object", {
    objectType: "DTEL",
    name: "ZNUM",
    description: "Number",
    package: "$TMP",
    source,
  });
  assert.equal(fixture.sap.requests.filter(({ headers }) => headers["content-type"] === type).length, 2);
  fixture.sap.failNext(/^GET .*dataelements/, refusal(406));
  assert.match((await fixture.expectSuccess("adt_read_source", { objectUri: "DTEL ZNUM" })).body, /"length": 10/);
  assert.equal(fixture.sap.requests.at(-1).headers.accept, type);
});

Deno.test("each type is deleted, and recreated by an undo", async (t) => {
  await using fixture = await startFixture();
  const all = buildSamples("Z", false).map(([objectType, name, source]) => ({
    objectType,
    name,
    source,
    objectUri: `${objectType} ${name}`,
  }));
  for (const { objectUri, ...sample } of all) {
    const parent = sample.objectType === "DEVC"
      ? { package: "ZDEMO", transport: fixture.sap.addTransport({ owner: "DEVELOPER", text: "Undo" }).number }
      : {};
    await fixture.expectSuccess("adt_create_object", { ...sample, description: "Sample", package: "$TMP", ...parent });
    await t.step(objectUri, async () => {
      const readSource = async () => getSourceText(await fixture.expectSuccess("adt_read_source", { objectUri }));
      const before = await readSource();
      await fixture.expectSuccess("adt_delete_object", { objectUri });
      assert(!fixture.sap.exists(sample.name, sample.objectType));
      await fixture.expectSuccess("adt_undo");
      assert.deepEqual([await readSource(), fixture.sap.listInactive(), fixture.sap.listLocks()], [before, [], []]);
    });
  }
});

for (const release of ["750", "758", "btp"]) {
  Deno.test(`a transformation on ${release} is searched, checked, deleted and restored with its type`, async () => {
    await using fixture = await startFixture({
      sim: { release, statefulEnhancement: true },
      settings: { ABAP_MCP_SYSTEM_ROLE: "dev" },
    });
    const transport = fixture.sap.addTransport({ owner: "DEVELOPER", text: "Transformations" }).number;
    const objectUri = "XSLT ZSIMPLE";
    const source = SIMPLE_TRANSFORMATION_SOURCE;
    const creation = { objectType: "XSLT", name: "ZSIMPLE", description: "Sample", package: "ZDEMO" };
    await fixture.expectSuccess("adt_create_object", { ...creation, source, transport });
    assert.match(
      toJson(await fixture.expectSuccess("adt_grep", { pattern: "First", name: "ZSIMPLE" })),
      /<tt:template><First/,
    );
    await fixture.expectFailure(
      "syntax",
      "adt_edit_source",
      buildEdit(objectUri, "<First/>", "<First>", { transport }),
    );

    await fixture.expectSuccess("adt_delete_object", { objectUri, transport });
    assert(!fixture.sap.exists("ZSIMPLE", "XSLT"));
    await fixture.expectSuccess("adt_undo");
    const restored = await fixture.expectSuccess("adt_read_source", { objectUri });
    assert.deepEqual([restored.version, getSourceText(restored).trim(), fixture.sap.listLocks()], [
      "active",
      source,
      [],
    ]);
    const creations = fixture.sap.requests.filter(({ method, path }) =>
      method === "POST" && /transformations(\?|$)/.test(path)
    );
    assert.deepEqual(creations.map(({ body }) => /transformationType="(\w+)"/.exec(body)[1]), [
      "SimpleTransformation",
      "SimpleTransformation",
    ]);
  });
}
