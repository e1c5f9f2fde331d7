import assert from "node:assert/strict";
import { parseAppendBase, parseBehaviorExtensionBase, parseViewExtensionBase } from "../../src/abap/extension-base.ts";
import { startFixture } from "../support/fixture.ts";
import { buildEdit } from "../support/objects.ts";
import { buildAppendSource, buildTableSource } from "./support.ts";

const buildCreation = (objectType, name, source) => ({
  objectType,
  name,
  source,
  description: "Test",
  package: "$TMP",
});
const buildExtensibleTable = (name, category) =>
  buildTableSource(name, "key id : abap.numc(4);").replace("#NOT_EXTENSIBLE", category);

Deno.test("the base of an extension is parsed outside comments and literals", () => {
  for (
    const [parseBase, source, expected] of [
      [parseAppendBase, "// extend type a with b\nEXTEND TYPE /ns/t WITH zb {}", "/NS/T"],
      [parseAppendBase, "@EndUserText.label : 'extend type a'\ndefine structure zb {}", undefined],
      [parseViewExtensionBase, "extend view entity I_X with {}", "I_X"],
      [parseViewExtensionBase, "extend view I_X with ZX {}", "I_X"],
      [parseViewExtensionBase, "extend abstract entity D_X with {}", "D_X"],
      [parseBehaviorExtensionBase, "extension;\n/* extend behavior for A */ extend behavior for ZR_X {}", "ZR_X"],
      [parseBehaviorExtensionBase, "// x\nextension using interface zi_x;\nextend behavior for Alias {}", "ZI_X"],
      [parseBehaviorExtensionBase, "managed;\ndefine behavior for ZR_X {}", undefined],
    ]
  ) assert.equal(parseBase(source), expected, source);
});

Deno.test("appends and extensions", async (t) => {
  await using fixture = await startFixture({ settings: { ABAP_MCP_SYSTEM_ROLE: "dev", ABAP_MCP_ALLOW_DATA: "true" } });
  const { sap, expectSuccess, expectFailure, expectQuestion } = fixture;
  const queryRows = async (sql) => JSON.stringify(await expectSuccess("adt_query", { sql }));
  sap.add({ type: "TABL", name: "ZORDER", source: buildExtensibleTable("zorder", "#EXTENSIBLE_CHARACTER") });
  sap.add({ type: "TABL", name: "ZCLOSED", source: buildTableSource("zclosed", "") });
  const append = buildCreation("TABL", "ZAORDER", buildAppendSource("zorder", "zaorder", "zznote : abap.char(20);"));
  const report = buildCreation("PROG", "ZNOTES", "REPORT znotes.\nDATA order TYPE zorder.\nWRITE order-zznote.");

  await t.step("an appended field exists in the base", async () => {
    await expectFailure("syntax", "adt_create_object", report);
    assert.equal((await expectSuccess("adt_create_object", append)).activated, true);
    await expectSuccess("adt_create_object", report);
    await expectSuccess("adt_undo");
    sap.setRows("ZORDER", [{ id: 1, zznote: "Fragile" }]);
    assert.match(await queryRows("SELECT zznote FROM zorder"), /Fragile/);
    assert.match(
      await queryRows("SELECT fieldname, precfield FROM dd03l WHERE tabname = 'ZORDER'"),
      /AP.+ZAORDER.+ZZNOTE/,
    );
    assert.deepEqual((await expectSuccess("adt_read_source", { objectUri: "ZORDER" })).appends, ["ZAORDER"]);
    assert.equal((await expectSuccess("adt_read_source", { objectUri: "ZCLOSED" })).appends, undefined);
  });

  await t.step("losing an appended field's data needs a confirmation, by an undo too", async () => {
    const assertAsks = async (tool, args, expectedLoss) => {
      const { message } = await expectQuestion("confirmation", tool, args);
      assert.match(message, /Table ZORDER has 1/);
      assert.match(message, expectedLoss);
    };
    await assertAsks("adt_undo", {}, /ZAORDER is deleted/);
    await assertAsks("adt_edit_source", buildEdit("ZAORDER", "char(20)", "char(5)"), /ZZNOTE is narrowed/);
    await assertAsks("adt_edit_source", buildEdit("ZAORDER", "zznote", "zzother"), /ZZNOTE is dropped/);
    await expectSuccess("adt_edit_source", buildEdit("ZAORDER", "char(20)", "char(30)"));
    await assertAsks("adt_undo", {}, /ZZNOTE is narrowed/);
    await assertAsks("adt_delete_object", { objectUri: "ZAORDER" }, /ZAORDER is deleted/);
    await expectSuccess("adt_delete_object", { objectUri: "ZAORDER", confirm: true });
    assert(!sap.exists("ZAORDER"));
    await expectSuccess("adt_undo");
    assert.match(sap.getSource("ZAORDER", { version: "active" }), /extend type zorder with zaorder[^]+char\(30\)/);
  });

  await t.step("an append that SAP rejects leaves nothing", async () => {
    for (
      const [base, fields, expectedMessage] of [
        ["zclosed", "zzx : abap.char(1);", /ZCLOSED is not extensible/],
        ["zmissing", "zzx : abap.char(1);", /ZMISSING does not exist/],
        ["zorder", "plain : abap.char(1);", /PLAIN must start with ZZ/],
        ["zorder", "zzcount : abap.int4;", /enhancement category/],
        ["zorder", "zznote : abap.char(1);", /ZZNOTE already exists in ZORDER/],
      ]
    ) {
      const source = buildAppendSource(base, "zabad", fields);
      const result = await fixture.call("adt_create_object", buildCreation("TABL", "ZABAD", source));
      assert(result.isError && !sap.exists("ZABAD"), result.text);
      assert.match(result.text, expectedMessage);
    }
  });

  await t.step("a change set creates bases before their extensions", async () => {
    await expectSuccess("adt_apply_changes", {
      changes: [
        buildCreation("BDEF", "ZX_ORDER", "extension;\nextend behavior for ZR_ORDER { action zzHold; }"),
        buildCreation("DDLS", "ZX_ORDER", "extend view entity ZR_ORDER with { zorder.zznote }"),
        buildCreation("DDLS", "ZR_ORDER", "define root view entity ZR_ORDER as select from zorder { key id }"),
        buildCreation("BDEF", "ZR_ORDER", "managed;\nextensible;\ndefine behavior for ZR_ORDER extensible { update; }"),
      ],
    });
    assert.deepEqual(sap.listInactive(), []);
  });

  await t.step("extensions are changed, deleted and recreated", async () => {
    for (const [type, text] of [["BDEF", "zzHold"], ["DDLS", "zznote"]]) {
      const objectUri = `${type} ZX_ORDER`;
      await expectSuccess("adt_edit_source", buildEdit(objectUri, text, `${text} /* changed */`));
      await expectSuccess("adt_delete_object", { objectUri });
      assert(!sap.exists("ZX_ORDER", type));
      await expectSuccess("adt_undo");
      assert.match(sap.getSource("ZX_ORDER", { type, version: "active" }), /changed/);
    }
  });

  await t.step("the base of an extension through an interface is the business object", async () => {
    const addInterface = (name, base) => {
      sap.add({ type: "DDLS", name, source: `define root view entity ${name} as projection on ${base} { key id }` });
      sap.add({ type: "BDEF", name, source: `interface;\nextensible;\ndefine behavior for ${name} alias Order { }` });
      return buildCreation("BDEF", `${name}_X`, `extension using interface ${name};\nextend behavior for Order { }`);
    };
    const getBase = () => sap.system.repository.get("BDEF", "ZI_ORDER_X").attributes.base;
    await expectSuccess("adt_create_object", addInterface("ZI_ORDER", "ZR_ORDER"));
    assert.equal(getBase(), "ZR_ORDER");
    await expectSuccess("adt_delete_object", { objectUri: "BDEF ZI_ORDER_X" });
    sap.saveAs("DEVELOPER", "ZI_ORDER", "", { type: "DDLS" });
    await expectSuccess("adt_undo");
    assert.equal(getBase(), "ZR_ORDER");
    await expectFailure("unsupported", "adt_create_object", addInterface("ZI_SALES", "R_SALESORDERTP"));
  });

  await t.step("an extension of an SAP object asks first, and names its host", async () => {
    for (
      const [type, source, host] of [
        ["TABL", buildAppendSource("mara", "zx_sap", "zzx : abap.char(1);"), /MARA/],
        ["DDLS", "extend view entity I_Product with { mara.zzx }", /I_PRODUCT/],
        ["BDEF", "extension using interface I_ProductTP;\nextend behavior for Product { }", /I_PRODUCTTP/],
        ["SRVD", "extend service UI_PRODUCT with { expose ZR_ORDER; }", /UI_PRODUCT/],
      ]
    ) {
      const { message } = await expectQuestion(
        "confirmation",
        "adt_create_object",
        buildCreation(type, "ZX_SAP", source),
      );
      assert.match(message, host);
    }
  });

  await t.step("a behavior definition that is not extensible is reported", async () => {
    sap.saveAs("DEVELOPER", "ZR_ORDER", "managed;\ndefine behavior for ZR_ORDER { update; }", { type: "BDEF" });
    const extension = buildCreation("BDEF", "ZX_OTHER", "extension;\nextend behavior for ZR_ORDER { }");
    assert.match((await expectFailure("sap", "adt_create_object", extension)).message, /ZR_ORDER is not extensible/);
  });
});

Deno.test("without SQL, a table's appends come from the where-used list", async () => {
  await using fixture = await startFixture({ sim: { sql: false } });
  const { sap } = fixture;
  sap.add({ type: "TABL", name: "ZORDER", source: buildExtensibleTable("zorder", "#EXTENSIBLE_ANY") });
  sap.add({ type: "STRU", name: "ZAORDER", source: buildAppendSource("zorder", "zaorder", "zzx : abap.int4;") });
  sap.add({ type: "STRU", name: "ZUSER", source: "define structure zuser { include zorder; }" });
  assert.deepEqual((await fixture.expectSuccess("adt_read_source", { objectUri: "ZORDER" })).appends, ["ZAORDER"]);

  for (let index = 0; index < 100; index++) {
    sap.add({ type: "STRU", name: `ZUSER${index}`, source: `define structure zuser${index} { include zorder; }` });
  }
  sap.clearRequests();
  assert.equal((await fixture.expectSuccess("adt_read_source", { objectUri: "TABL ZORDER" })).appends, "unknown");
  assert(sap.requests.length < 10);
});
