import assert from "node:assert/strict";
import { formatFilter, parseFilter } from "../../src/abap/badi-filter.ts";
import { buildAppendSource } from "../dictionary/support.ts";
import { startFixture } from "../support/fixture.ts";
import { buildEdit } from "../support/objects.ts";
import { addCheckClass, buildBadiCreation, buildPluginCreation } from "./support.ts";

Deno.test("a filter condition is parsed with SQL's precedence, or rejected", () => {
  for (
    const [input, expected] of [
      ["a='1'", "A = '1'"],
      ["a = '1' or b cp 'x*' and c <> 'it''s'", "A = '1' OR ( B CP 'x*' AND C <> 'it''s' )"],
      ["(a = '1' OR a = '') AND /x/b NP ') OR ('", "( A = '1' OR A = '' ) AND /X/B NP ') OR ('"],
      ...["a = 1", "a > '1'", "a = '1' OR", "(a = '1'", "a = '1')", "a = '1", "a = '1' b = '2'"].map((text) => [text]),
    ]
  ) {
    const condition = parseFilter(input);
    assert.equal(condition && formatFilter(condition), expected, input);
  }
});

Deno.test("enhancement implementations", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  addCheckClass(sap);
  const runConfirmed = async (tool, args) => fixture.expectSuccess(tool, await fixture.askForConfirmation(tool, args));
  const readText = async (objectUri) => (await fixture.expectSuccess("adt_read_source", { objectUri })).body;

  await t.step("wrong input is rejected before the first write", async () => {
    const section = "\\PR:SAPMV45A\\EX:DEFAULT_CURRENCY_01\\EI";
    for (
      const [kind, args, message] of [
        ["input", buildPluginCreation("ZX", { option: "\\PR:SAPMV45A\\EI" }), /has no enhancement option/],
        ["input", buildPluginCreation("ZX", { option: undefined }), /needs enhances and option/],
        ["input", buildPluginCreation("ZX", { enhances: "VBAK" }), /has no enhancement options/],
        ["input", buildPluginCreation("ZX", { source: "ENHANCEMENT 2 zx.\nENDENHANCEMENT." }), /ENHANCEMENT 1/],
        ["input", buildPluginCreation("ZX", { objectType: "PROG" }), /only with ENHO/],
        ["unsupported", buildPluginCreation("ZX", { option: section }), /enhancement section/],
        ["input", buildBadiCreation("ZX", { enhances: "SD_ORDER_BASIC" }), /SE19/],
        ["input", buildBadiCreation("ZX", { filter: "PLANT = '1'" }), /no filter PLANT/],
        ["input", buildBadiCreation("ZX", { filter: "CURRENCY > 'A'" }), /filter must be/],
        ["refused", buildBadiCreation("SAP_NAME"), /only names that start with/],
      ]
    ) {
      assert.match((await fixture.expectFailure(kind, "adt_create_object", args)).message, message);
    }
    assert.deepEqual(fixture.listWriteRequests(), []);
  });

  await t.step("a creation that fails leaves nothing", async () => {
    for (
      const [kind, args] of [
        ["syntax", buildPluginCreation("ZX", { source: "gs_missing = 1." })],
        ["activation", buildBadiCreation("ZX", { implementingClass: "ZCL_INVOICE" })],
      ]
    ) {
      await fixture.expectFailure(
        kind,
        "adt_create_object",
        await fixture.askForConfirmation("adt_create_object", args),
      );
      assert(!sap.exists("ZX"));
    }
  });

  await t.step("a plug-in in a permitted class or group needs no question", async () => {
    sap.add({ type: "FUNC", name: "Z_HOST", group: "ZHOSTS" });
    for (const [name, enhances] of [["ZIN_CLASS", "ZCL_ORDER_CHECK"], ["ZIN_MODULE", "Z_HOST"]]) {
      const { options } = await fixture.expectSuccess("adt_find_enhancements", {
        objectUri: enhances,
        contains: "SE:BEGIN",
      });
      await fixture.expectSuccess(
        "adt_create_object",
        buildPluginCreation(name, { enhances, option: options[0].option, source: "RETURN." }),
      );
      const { plugins } = await fixture.expectSuccess("adt_read_source", { objectUri: enhances });
      assert.match(plugins[0].source, new RegExp(`^ENHANCEMENT 1 +${name}.*\nRETURN.\nENDENHANCEMENT.$`));
    }
  });

  await t.step("a plug-in is edited and deleted, and its recreation asks again", async () => {
    await runConfirmed("adt_create_object", buildPluginCreation("ZPLUGIN", { enhances: "MV45AF0B" }));
    await fixture.expectSuccess("adt_edit_source", buildEdit("ENHO ZPLUGIN", "4711", "4712"));
    const [text, { attributes }] = [sap.getSource("ZPLUGIN"), sap.system.repository.get("ENHO", "ZPLUGIN")];
    assert.match(text, /4712/);
    const { changeId } = await fixture.expectSuccess("adt_delete_object", { objectUri: "ENHO ZPLUGIN" });
    assert.match((await fixture.expectQuestion("confirmation", "adt_undo", { changeId })).message, /SAPMV45A/);
    await fixture.expectSuccess("adt_undo", { changeId, confirm: true });
    assert.deepEqual([sap.getSource("ZPLUGIN"), sap.system.repository.get("ENHO", "ZPLUGIN").attributes], [
      text,
      attributes,
    ]);
  });

  await t.step("a BAdI implementation is changed in place, deleted and restored", async () => {
    const objectUri = "ENHO ZIMPL";
    await runConfirmed(
      "adt_create_object",
      buildBadiCreation("ZIMPL", { filter: "currency = 'EUR' or currency cp '<*'" }),
    );
    assert.match(sap.getSource("ZIMPL"), /enho:filterType="C"><enho:filterCheck .*WAERS/);
    sap.saveAs(
      "DEVELOPER",
      "ZIMPL",
      sap.getSource("ZIMPL").replace('enho:name="ZIMPL"', '$& enho:customizingLock="X"'),
    );
    const getFilterTree = () => /<enho:filterTree.*filterTree>/.exec(sap.getSource("ZIMPL"))?.[0];
    const tree = getFilterTree();
    await fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, '"active": true', '"active": false'));
    assert.match(await readText(objectUri), /"filter": "CURRENCY = 'EUR' OR CURRENCY CP '<\*'", "active": false/);
    assert.equal(getFilterTree(), tree);
    assert.match(sap.getSource("ZIMPL"), /customizingLock="X"/);

    await fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, "'EUR'", "'USD'"));
    assert.match(getFilterTree(), /value="USD"/);
    await fixture.expectSuccess("adt_undo");
    const document = sap.getSource("ZIMPL");
    assert.equal(getFilterTree(), tree);
    const { changeId } = await fixture.expectSuccess("adt_delete_object", { objectUri });
    await runConfirmed("adt_undo", { changeId });
    assert.equal(sap.getSource("ZIMPL"), document);
  });

  await t.step("a write that changes the host asks, also for a permitted name in another package", async () => {
    const source = buildAppendSource("vbak", "zappend", "zzflag : abap.char(1);");
    sap.add({ type: "TABL", name: "ZBASE", package: "ZDEMO", source: sap.getSource("VBAK").replace("vbak", "zbase") });
    const creation = {
      objectType: "TABL",
      name: "ZAPPEND",
      description: "d",
      package: "$TMP",
      source: source.replace("vbak", "zbase"),
    };
    const restricted = await fixture.startAnotherServer({ ABAP_MCP_ALLOWED_PACKAGES: "$TMP" });
    assert.match((await restricted.expectQuestion("confirmation", "adt_create_object", creation)).message, /ZBASE/);
    await fixture.expectSuccess("adt_create_object", creation);
    const edit = { ...buildEdit("TABL ZAPPEND", "zbase", "vbak"), skipSyntaxCheck: true };
    assert.match((await fixture.expectQuestion("confirmation", "adt_edit_source", edit)).message, /VBAK/);
  });

  await t.step("SAP's sources stay refused, and a user exit says how to permit it", async () => {
    const edit = buildEdit("INCL MV45AFZZ", "ENDFORM", "  RETURN.\nENDFORM");
    assert.match(
      (await fixture.expectFailure("refused", "adt_edit_source", edit)).next,
      /ABAP_MCP_ALLOWED_PREFIXES=Z,Y,MV45AFZZ/,
    );
    fixture.configure({ ABAP_MCP_ALLOWED_PREFIXES: "Z,Y,MV45AFZZ" });
    await fixture.expectFailure("refused", "adt_edit_source", { ...edit, objectUri: "INCL MV45AF0B" });
    await fixture.expectSuccess("adt_edit_source", { ...edit, transport: "SIMK900001" });
    assert.match(sap.getSource("MV45AFZZ"), /RETURN/);
  });
  assert.deepEqual(sap.listLocks(), []);
});
