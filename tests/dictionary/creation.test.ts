import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { buildEdit } from "../support/objects.ts";
import { readDefinition } from "./support.ts";

const localDefaults = { description: "Test", package: "$TMP" };
const SPECIAL_CHARACTERS = `a & <b> "c" 'd' 发票 송장`;

Deno.test("missing inputs are requested before any call to SAP", async () => {
  await using fixture = await startFixture({ settings: { ABAP_MCP_LANG: "ko" } });
  for (
    const [topic, tool, args, expectedFields] of [
      ["package_creation", "adt_create_package", {}, ["name", "superPackage", "description"]],
      ["package_creation", "adt_create_package", { name: "zp", description: " " }, ["superPackage", "description"]],
      ["missing_inputs", "adt_create_domain", { name: "zd" }, ["description", "datatype", "length"]],
      ["missing_inputs", "adt_create_domain", { name: "zd", datatype: "dats" }, ["description"]],
      ["missing_inputs", "adt_create_dataelement", { name: "ze", description: "E" }, ["domain"]],
      ["missing_inputs", "adt_create_table", { name: "zt", description: "T", fields: [] }, ["fields"]],
    ]
  ) {
    const question = await fixture.expectQuestion(topic, tool, args);
    assert.deepEqual([question.needsClarification, question.tool, question.object], [
      true,
      tool,
      args.name?.toUpperCase() ?? "",
    ]);
    assert.deepEqual(question.missingFields.map(({ name }) => name), expectedFields);
    assert.deepEqual(question.options[0].requiredInputs, expectedFields);
    assert(question.missingFields.every(({ label, hint }) => /\p{sc=Hangul}/u.test(label) && hint));
  }
  await fixture.expectQuestion("package", "adt_create_dataelement", {
    name: "ze",
    description: "E",
    domain: "ZDO_INVOICE_ID",
  });
  assert.deepEqual(fixture.sap.requests, []);
  await fixture.expectQuestion("transport", "adt_create_domain", {
    name: "zd",
    description: "D",
    datatype: "dats",
    package: "ZDEMO",
  });
  assert.deepEqual(fixture.listWriteRequests(), []);
});

Deno.test("packages", async (t) => {
  await using fixture = await startFixture();
  await t.step("a transportable package needs a request, inherits from its parent and records changes", async () => {
    const args = { name: "zchild", superPackage: "zdemo", description: SPECIAL_CHARACTERS };
    await fixture.expectQuestion("transport", "adt_create_package", args);
    assert.deepEqual(fixture.listWriteRequests(), []);
    const { number } = fixture.sap.addTransport({ owner: "DEVELOPER", text: "Package" });
    assert.equal((await fixture.expectSuccess("adt_create_package", { ...args, transport: number })).transport, number);
    const [created, parent] = [fixture.sap.getObject("ZCHILD"), fixture.sap.getObject("ZDEMO")];
    assert.deepEqual(
      [
        created.superPackage,
        created.softwareComponent,
        created.transportLayer,
        created.recordChanges,
        created.description,
      ],
      ["ZDEMO", parent.softwareComponent, parent.transportLayer, true, SPECIAL_CHARACTERS],
    );
    await fixture.expectFailure("conflict", "adt_create_package", { ...args, transport: number });
  });
  await t.step("a $ package is local", async () => {
    assert.equal(
      (await fixture.expectSuccess("adt_create_package", { name: "$zplay", superPackage: "$TMP", description: "Play" }))
        .transport,
      null,
    );
    assert.equal(fixture.sap.getObject("$ZPLAY").softwareComponent, "LOCAL");
  });
  await t.step("a missing parent is named", async () => {
    const result = await fixture.call("adt_create_package", {
      name: "ZORPHAN",
      superPackage: "ZNONE",
      description: "No",
    });
    assert(result.isError && /ZNONE does not exist/.test(result.text) && !fixture.sap.exists("ZORPHAN"), result.text);
  });
  await t.step("the guards check the new package, not its parent", async () => {
    const restrictedServer = await fixture.startAnotherServer({ ABAP_MCP_ALLOWED_PACKAGES: "$TMP,$ZOK*" });
    const args = { superPackage: "$TMP", description: "Guarded" };
    await restrictedServer.expectFailure("refused", "adt_create_package", { ...args, name: "$ZNOT" });
    await fixture.expectFailure("refused", "adt_create_package", { ...args, name: "SAP" });
    await restrictedServer.expectSuccess("adt_create_package", { ...args, name: "$ZOK1" });
    await restrictedServer.expectFailure("refused", "adt_edit_source", buildEdit("DEVC $ZPLAY", '"Play"', '"Work"'));
  });
});

Deno.test("domains, data elements and tables", async (t) => {
  await using fixture = await startFixture();
  await t.step("a domain keeps its values exactly", async () => {
    const fixedValues = [{ low: "01", text: SPECIAL_CHARACTERS }, { value: "00", text: "Trailing " }, {
      low: "",
      text: "None",
    }, {
      low: "a",
      high: "f",
    }];
    await fixture.expectSuccess("adt_create_domain", {
      ...localDefaults,
      name: "zcode",
      description: SPECIAL_CHARACTERS,
      datatype: "char",
      length: "2",
      fixedValues,
    });
    assert.deepEqual(await readDefinition(fixture, "DOMA ZCODE"), {
      description: SPECIAL_CHARACTERS,
      dataType: "CHAR",
      length: 2,
      decimals: 0,
      outputLength: 2,
      conversionExit: "",
      sign: false,
      lowercase: true,
      valueTable: "",
      fixedValues: fixedValues.with(1, { low: "00", text: "Trailing " }),
    });
  });
  await t.step("the size is parsed from datatype, or defaults to that of the type", async () => {
    for (
      const [name, datatype, expectedSize] of [["ZAMOUNT", "dec(15, 2)", [15, 2, 20]], ["ZDAY", "DATS", [8, 0, 10]], [
        "ZTEXT",
        "string",
        [0, 0, 0],
      ]]
    ) {
      await fixture.expectSuccess("adt_create_domain", { ...localDefaults, name, datatype });
      const { length, decimals, outputLength } = await readDefinition(fixture, `DOMA ${name}`);
      assert.deepEqual([length, decimals, outputLength], expectedSize);
    }
  });
  await t.step(
    "a data element takes its type from the domain, and default labels from the texts that fit",
    async () => {
      const labels = { short: "金额 <&>", long: SPECIAL_CHARACTERS };
      await fixture.expectSuccess("adt_create_dataelement", {
        ...localDefaults,
        name: "zamount",
        domain: "zamount",
        description: "Net amount due",
        labels,
      });
      const created = await readDefinition(fixture, "DTEL ZAMOUNT");
      assert.deepEqual(
        [
          created.typeName,
          created.dataType,
          created.length,
          created.decimals,
          created.shortLabel,
          created.mediumLabel,
          created.longLabel,
          created.longLength,
        ],
        ["ZAMOUNT", "DEC", 15, 2, labels.short, "Net amount due", SPECIAL_CHARACTERS, 40],
      );
    },
  );
  await t.step("an existing name, a missing domain or an overlong label is refused before the creation", async () => {
    fixture.sap.clearRequests();
    await fixture.expectFailure("conflict", "adt_create_dataelement", {
      ...localDefaults,
      name: "ZAMOUNT",
      domain: "ZCODE",
    });
    await fixture.expectFailure("notFound", "adt_create_dataelement", {
      ...localDefaults,
      name: "ZNEW",
      domain: "ZNONE",
    });
    await fixture.expectFailure("input", "adt_create_dataelement", {
      ...localDefaults,
      name: "ZNEW",
      domain: "ZCODE",
      labels: { short: "Eleven long" },
    });
    assert.deepEqual(fixture.listWriteRequests(), []);
  });
  const idField = { name: "id", type: "NUMC", length: 8, key: "X" };
  await t.step("a table gets a client field, class A and SAP's technical settings", async () => {
    await fixture.expectSuccess("adt_create_table", {
      ...localDefaults,
      name: "zorders",
      description: SPECIAL_CHARACTERS,
      fields: [idField, { name: "net", data_element: "zamount" }],
    });
    assert.match(
      fixture.sap.getSource("ZORDERS"),
      /#A\n[^]*key client +: abap.clnt not null;\s+key id +: abap.numc\(8\) not null;\s+net +: zamount;/,
    );
    assert.equal(fixture.sap.getObject("ZORDERS").description, SPECIAL_CHARACTERS);
    assert(!fixture.listWriteRequests().some((request) => request.includes("db/settings")));
  });
  await t.step("no client field is added if one is supplied or clientDependent is false", async () => {
    await fixture.expectSuccess("adt_create_table", {
      ...localDefaults,
      name: "zown",
      fields: [{ name: "mandt", type: "mandt" }, idField],
    });
    await fixture.expectSuccess("adt_create_table", {
      ...localDefaults,
      name: "zshared",
      fields: [idField],
      clientDependent: false,
    });
    assert.match(fixture.sap.getSource("ZOWN"), /\{\s+key mandt +: mandt not null;\s+key id/);
    assert.match(fixture.sap.getSource("ZSHARED"), /\{\s+key id/);
  });
  await t.step("technical settings are merged, and can be changed later", async () => {
    await fixture.expectSuccess("adt_create_table", {
      ...localDefaults,
      name: "zlarge",
      fields: [idField],
      dataClass: "appl1",
      sizeCategory: 4,
    });
    await fixture.expectSuccess(
      "adt_edit_source",
      buildEdit("TABLE ZLARGE settings", '"logging": false', '"logging": true'),
    );
    const settings = await readDefinition(fixture, "/sap/bc/adt/ddic/db/settings/zlarge");
    assert.deepEqual([settings.dataClass, settings.sizeCategory, settings.storageType, settings.logging], [
      "APPL1",
      "4",
      "C",
      true,
    ]);
    assert.deepEqual(fixture.sap.listInactive(), []);
  });
});

Deno.test("a partially failed creation is rolled back, and a retry succeeds", async (t) => {
  await using fixture = await startFixture();
  const messages = JSON.stringify({ messages: [{ number: "001", text: "One" }] });
  const fields = [{ name: "id", type: "int4", key: true }];
  for (
    const [tool, args, failingRequest] of [
      ["adt_create_domain", { name: "ZD1", datatype: "INT4" }, "PUT"],
      ["adt_create_domain", { name: "ZD2", datatype: "INT4" }, /^POST .*activation\?/],
      ["adt_create_dataelement", { name: "ZE", domain: "ZD1" }, "PUT"],
      ["adt_create_table", { name: "ZT1", fields }, "PUT"],
      ["adt_create_table", { name: "ZT2", fields, sizeCategory: "2" }, /^PUT .*db\/settings/],
      ["adt_create_table", { name: "ZT3", fields, sizeCategory: "2" }, /^POST .*activation\?/],
      ["adt_create_object", { name: "ZM", objectType: "MSAG", source: messages }, "PUT"],
    ]
  ) {
    await t.step(`${tool} ${args.name}`, async () => {
      fixture.sap.failNext(failingRequest, 400);
      assert.equal((await fixture.expectFailure("sap", tool, { ...localDefaults, ...args })).rolledBack, true);
      assert(!fixture.sap.exists(args.name));
      await fixture.expectSuccess(tool, { ...localDefaults, ...args });
      assert.deepEqual([fixture.sap.listInactive(), fixture.sap.listLocks()], [[], []]);
    });
  }
});

Deno.test("objects are created in the logon language, in body and URL", async () => {
  await using fixture = await startFixture({ settings: { SAP_LANGUAGE: "ZH" } });
  await fixture.expectSuccess("adt_create_domain", { ...localDefaults, name: "ZDAY", datatype: "DATS" });
  assert.equal(fixture.sap.getObject("ZDAY").masterLanguage, "ZH");
  const writes = fixture.sap.requests.filter(({ body }) => body.includes("<doma:domain"));
  assert.equal(writes.length, 2);
  for (const { body, query } of writes) {
    assert(body.includes('adtcore:language="ZH"') && query["sap-language"] === "ZH");
  }
});

Deno.test("on BTP an object is created for cloud development, and only a package has a responsible user", async () => {
  await using fixture = await startFixture({ sim: { release: "btp" }, settings: { ABAP_MCP_SYSTEM_ROLE: "dev" } });
  await fixture.expectSuccess("adt_create_package", { name: "ZMINE", superPackage: "ZLOCAL", description: "Mine" });
  await fixture.expectSuccess("adt_create_domain", {
    name: "ZDAY",
    datatype: "DATS",
    description: "Day",
    package: "ZMINE",
  });
  const getPostBody = (collection) =>
    fixture.sap.requests.find(({ method, path }) => method === "POST" && path.endsWith(collection)).body;
  assert.match(getPostBody("/packages"), /responsible="DEVELOPER"/);
  assert.match(getPostBody("/domains"), /abapLanguageVersion="cloudDevelopment"/);
  assert.doesNotMatch(getPostBody("/domains"), /responsible/);
});
