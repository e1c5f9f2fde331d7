import assert from "node:assert/strict";
import { findEnhancementCalls } from "../../src/abap/enhancement-calls.ts";
import { startFixture } from "../support/fixture.ts";
import { addProgram } from "../support/objects.ts";
import { areRecordingsMissing, createRecordedResponse } from "../support/recordings.ts";
import { addCheckClass, addPlugin, buildBadiCreation, buildPluginCreation, SAVE_POINT } from "./support.ts";

const SECTION = "\\PR:SAPMV45A\\EX:DEFAULT_CURRENCY_01\\EI";

Deno.test("calls of BAdIs and exits are found in their usual notations", () => {
  for (
    const [source, ...expected] of [
      ["DATA: a TYPE i, b TYPE REF TO /x/badi.\nget badi me->b.", "badi /X/BADI"],
      ["GET BADI b TYPE ('BADI_X'). GET BADI b TYPE (name).", "badi BADI_X", "badi "],
      [
        "CALL METHOD cl_exithandler=>get_instance EXPORTING exit_name = 'OLD' CHANGING instance = x.",
        "classicBadi OLD",
      ],
      [
        "DATA x TYPE REF TO if_ex_old. cl_exithandler=>get_instance( CHANGING instance = x ).",
        "classicBadiInterface IF_EX_OLD",
      ],
      [
        "CALL CUSTOMER-FUNCTION '001'. CALL FUNCTION 'EXIT_A_002'.",
        "customerExit /X/EXIT_SAPLG_001",
        "customerExit EXIT_A_002",
      ],
      ["* GET BADI b.\nWRITE 'GET BADI b'. \" CALL CUSTOMER-FUNCTION '001'."],
    ]
  ) {
    assert.deepEqual(findEnhancementCalls([source], "/X/SAPLG").map(({ kind, name }) => `${kind} ${name}`), expected);
  }
});

Deno.test("plug-ins, BAdIs and exits of existing code", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  addPlugin(sap, "ZOUTER", "WRITE 'marker outer'.");
  addPlugin(sap, "ZNESTED", "WRITE 'marker nested'.", {
    parent: "ZOUTER",
    option: SAVE_POINT.replace("\\EI", "\\EN:ZOUTER\\SE:END\\EI"),
  });
  addPlugin(sap, "ISU_OFF", "WRITE 'marker off'.", { switchState: "off" });
  addPlugin(sap, "ZREPLACING", "WRITE 'marker replacing'.", { option: SECTION });

  await t.step("a read lists them beside the unchanged source", async () => {
    const { plugins, body } = await fixture.expectSuccess("adt_read_source", { objectUri: "INCL MV45AF0B" });
    assert.deepEqual(plugins.map((plugin) => ({ ...plugin, source: /marker \w+/.exec(plugin.source)?.[0] })), [
      { objectUri: "ENHO ZREPLACING", replaces: SECTION, state: "active", source: "marker replacing" },
      { objectUri: "ENHO ZOUTER", line: 9, state: "active", source: "marker outer" },
      { objectUri: "ENHO ZNESTED", line: 9, nestedIn: "ZOUTER", state: "active", source: "marker nested" },
      { objectUri: "ENHO ISU_OFF", line: 9, state: "switched off", source: undefined },
    ]);
    assert.equal(body.trimEnd().split("\n").length, sap.getSource("MV45AF0B").split("\n").length);
    const form = await fixture.expectSuccess("adt_read_source", { objectUri: "SAPMV45A", method: "default_currency" });
    assert.deepEqual([form.plugins.length, form.morePlugins], [1, 3]);
  });

  await t.step("their code cannot be written into a host", async () => {
    const edits = [{ oldString: "WRITE", newString: `\n${sap.getSource("ZOUTER")}\nWRITE` }];
    const { message } = await fixture.expectFailure("input", "adt_edit_source", {
      objectUri: addProgram(sap, "ZHOST"),
      edits,
    });
    assert.match(message, /ENHANCEMENT block/);
  });

  await t.step("a search finds each once, page by page", async () => {
    for (const scope of [{ name: "SAPMV45A" }, { package: "VA" }]) {
      const matches = [];
      for (let cursor, page = 0; page === 0 || cursor; page++) {
        const result = await fixture.expectSuccess("adt_grep", { ...scope, pattern: "marker", maxResults: 3, cursor });
        matches.push(...result.matches);
        cursor = result.cursor;
      }
      assert.deepEqual(matches.map(({ objectUri, pluginIn }) => `${objectUri} ${pluginIn.state}`), [
        "ENHO ISU_OFF switched off",
        "ENHO ZNESTED active",
        "ENHO ZOUTER active",
        "ENHO ZREPLACING active",
      ]);
      assert.match(matches[0].pluginIn.objectUri, /includes\/mv45af0b$/);
    }
    sap.clearRequests();
    await fixture.expectSuccess("adt_grep", { package: "ZDEMO", pattern: "marker" });
    assert.deepEqual(sap.requests.filter(({ path }) => path.includes("/enhancements")), []);
  });

  await t.step("a failed lookup is reported, and does not fail the read", async () => {
    sap.failNext(/enhancements\/elements/, 500);
    assert((await fixture.expectSuccess("adt_read_source", { objectUri: "PROG SAPMV45A" })).pluginsIncomplete);
  });

  await t.step("classic BAdIs and exits come with their implementations", async () => {
    const attributes = { classicBadi: "SD_ORDER_BASIC", implementation: "ZBASIC", filterValues: "DE AT" };
    sap.add({ type: "CLAS", name: "ZCL_IM_BASIC", attributes });
    sap.system.repository.get("FUNC", "EXIT_SAPMV45A_002").attributes.exitProject = "ZSALES";
    const found = await fixture.expectSuccess("adt_find_enhancements", { objectUri: "SAPMV45A" });
    const implementations = [{
      name: "ZBASIC",
      objectUri: "CLAS ZCL_IM_BASIC",
      state: "active",
      filterValues: ["DE", "AT"],
    }];
    assert.deepEqual(found.classicBadis, [{ name: "SD_ORDER_BASIC", at: "INCL MV45AF0B:7", implementations }]);
    assert.deepEqual(found.customerExits, [
      { name: "EXIT_SAPMV45A_002", at: "INCL MV45AF0B:8", enhancement: "V45A0002", project: "ZSALES", state: "active" },
    ]);
    assert.deepEqual([found.userExits, found.notDetermined], [[{
      name: "USEREXIT_SAVE_DOCUMENT",
      at: "INCL MV45AFZZ:1",
    }], undefined]);
    const badi = await fixture.expectSuccess("adt_find_enhancements", { objectUri: "BADI SD_ORDER_BASIC" });
    assert.deepEqual(badi, {
      name: "SD_ORDER_BASIC",
      interface: "IF_EX_SD_ORDER_BASIC",
      classic: true,
      implementations,
    });
    await fixture.expectFailure("notFound", "adt_find_enhancements", { objectUri: "BADI MISSING" });
  });

  await t.step("the result for a large program stays small", async () => {
    const forms = Array.from({ length: 2000 }, (_, index) => `FORM f${index}.\nENDFORM.`);
    const objectUri = addProgram(sap, "ZLARGE", { source: `REPORT zlarge.\n${forms.join("\n")}` });
    const { text, json } = await fixture.call("adt_find_enhancements", { objectUri });
    assert(text.length < 3000 && json.omitted.options === 3971, text);
    assert.equal(
      (await fixture.expectSuccess("adt_find_enhancements", { objectUri, contains: "fo:f1999\\" })).options.length,
      2,
    );
  });

  await t.step("a spot is read by its name or its BAdI's, and no read tries another subtype", async () => {
    sap.clearRequests();
    for (const objectUri of ["ENHS ES_SD_ORDER", "BADI BADI_SD_ORDER_CHECK"]) {
      assert.match((await fixture.call("adt_read_source", { objectUri })).text, /IF_SD_ORDER_CHECK/);
    }
    await fixture.expectSuccess("adt_read_source", { objectUri: "ENHO ZOUTER" });
    assert.deepEqual(sap.requests.filter(({ status }) => status >= 500), []);
  });
});

Deno.test("each release gives the result or says what it lacks", async () => {
  for (const release of ["740", "750", "btp"]) {
    await using fixture = await startFixture({ sim: { release }, settings: { ABAP_MCP_SYSTEM_ROLE: "dev" } });
    const localPackage = { package: fixture.sap.system.release.localPackage };
    addPlugin(fixture.sap, "ZOUTER", "WRITE 'marker'.");
    addCheckClass(fixture.sap);
    const found = await fixture.expectSuccess("adt_find_enhancements", { objectUri: "PROG SAPMV45A" });
    const search = await fixture.expectSuccess("adt_grep", { name: "SAPMV45A", pattern: "marker" });
    const gaps = found.notDetermined?.join() ?? "";
    assert.equal(found.badis[0].name, "BADI_SD_ORDER_CHECK");
    assert.equal(/offers no enhancement options/.test(gaps), release !== "btp", gaps);
    const { pluginsIncomplete } = await fixture.expectSuccess("adt_read_source", { objectUri: "PROG SAPMV45A" });
    assert.equal(pluginsIncomplete, release === "740" ? "this SAP release does not list them over ADT" : undefined);
    if (release === "740") {
      assert.match(gaps, /BAdI implementations: /);
      assert.match(gaps, /position of plug-ins/);
      assert.deepEqual([found.badis[0].implementations, typeof search.pluginsNotSearched], [undefined, "string"]);
    } else {
      assert.deepEqual([found.plugins[0].objectUri, search.matches[0].objectUri], ["ENHO ZOUTER", "ENHO ZOUTER"]);
      assert.match((await fixture.call("adt_read_source", { objectUri: "BADI BADI_SD_ORDER_CHECK" })).text, /CURRENCY/);
    }
    if (release === "750" && !areRecordingsMissing) {
      const response = createRecordedResponse("objects/badi-implementation-404-service-absent-750.xml", 404);
      fixture.sap.failNext(({ path }) => path.includes("/enhoxhb/"), response, { times: 9 });
      await fixture.expectFailure("unsupported", "adt_read_source", {
        objectUri: "/sap/bc/adt/enhancements/enhoxhb/zx",
      });
    }
    await fixture.expectFailure("unsupported", "adt_create_object", buildPluginCreation("ZX", localPackage));
    const { json } = await fixture.callAndConfirm("adt_create_object", buildBadiCreation("ZX", localPackage));
    assert.deepEqual(
      [json.error, fixture.sap.exists("ZX")],
      release === "btp" ? [undefined, true] : ["unsupported", false],
    );
  }
});

Deno.test("recorded enhancement responses", { ignore: areRecordingsMissing }, async () => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const replay = (name, path, status = 200, method = "GET") =>
    sap.failNext(
      (request) => request.method === method && path.test(request.path),
      createRecordedResponse(`objects/${name}.xml`, status),
    );
  const readText = async (objectUri) =>
    (await fixture.call("adt_read_source", { objectUri })).text.replace(/\s+/g, " ");
  const read = () => fixture.expectSuccess("adt_read_source", { objectUri: "PROG SAPMV45A" });
  const findOptions = async () =>
    (await fixture.expectSuccess("adt_find_enhancements", { objectUri: "PROG SAPMV45A" })).options;

  replay("source-enhancements-empty-750", /enhancements\/elements$/);
  assert.equal((await read()).plugins, undefined);
  sap.saveAs("SAP", "SAPMV45A", `PROGRAM sapmv45a.${"\n*".repeat(600)}`);
  replay("source-enhancements-two-plugins-750", /enhancements\/elements$/);
  assert.deepEqual((await read()).plugins.map(({ line, source }) => [line, source.split("\n")[0]]), [
    [509, "ENHANCEMENT 2 zenh_form_demo."],
    [549, "ENHANCEMENT 1 zenh_form_demo."],
  ]);

  replay("options-program-754", /options$/);
  assert.deepEqual((await findOptions())[2], {
    option: "\\PR:ZMCP_BADI_HOST\\IC:ZMCP_BADI_HOST\\SE:END\\EI",
    at: "PROG ZMCP_BADI_HOST:12",
    static: true,
  });
  replay("options-class-754", /options$/);
  assert.deepEqual((await findOptions()).slice(2, 4).map(({ at }) => at), [
    "CLAS ZCL_MCP_BADI_RUN implementations:5",
    "CLAS ZCL_MCP_BADI_RUN:9",
  ]);

  for (
    const [name, collection, expected] of [
      ["spot-750", "enhsxs", /ZENH_BADI_IF_DEMO.*"singleUse": ?true.*"FIELDNAME": ?"S"/],
      ["spot-with-filter-754", "enhsxs", /ZMCP_BADI_D1.*ZIF_MCP_BADI.*"FLT": ?"C"/],
      ["badi-implementation-v1-with-filter-754", "enhoxh", /ZCL_MCP_BADI_IMPL.*"active": ?true.*FLT = 'ALPHA'/],
    ]
  ) {
    replay(name, /\/zrecorded$/i);
    assert.match(await readText(`/sap/bc/adt/enhancements/${collection}/zrecorded`), expected);
  }

  for (
    const [recording, name, host] of [
      ["plugin-class-host-754", "SEU_TEST_CLS_ENH_IMPL_TEMPLATE", /CL_SPOT_ENH_TEMPLATE_001/],
      ["plugin-function-module-host", "/MFND/CORE_UPD_BDS_CONNECTION", /BDS_CONNECTIONS/],
    ]
  ) {
    fixture.configure({ ABAP_MCP_ALLOWED_PREFIXES: "Z,SEU,/MFND/" });
    addPlugin(sap, name, "");
    const path = new RegExp(`/${encodeURIComponent(name)}$`, "i");
    const makeLocal = (text) => text.replace(/"(SEU_TEST|\/MFND\/EFI_CA)"/, () => '"$TMP"');
    const response = createRecordedResponse(`objects/${recording}.xml`, 200, makeLocal);
    sap.failNext((request) => request.method === "GET" && path.test(request.path) && sap.exists(name), response, {
      times: 9,
    });
    const { changeId } = await fixture.expectSuccess("adt_delete_object", { objectUri: `ENHO ${name}` });
    assert.match((await fixture.expectQuestion("confirmation", "adt_undo", { changeId })).message, host);
  }

  const creation = buildPluginCreation("ZX", { option: "\\PR:SAPMV45A\\IC:SAPMV45A\\SE:END\\EI", source: "DATA x." });
  const confirmed = await fixture.askForConfirmation("adt_create_object", creation);
  replay("plugin-create-415-wrong-version", /enhoxhh$/, 415, "POST");
  assert.match((await fixture.call("adt_create_object", confirmed)).json.message, /Unsupported Media Type/);
  assert(!sap.exists("ZX"));
});
