// Responses of real systems, replayed through the executable. The expected values were read from the files.
import assert from "node:assert/strict";
import { ACTIVATION, addClass, addProgram, buildEdit, CHECK, getClassUri, LOCK } from "../support/objects.ts";
import { areRecordingsMissing, createRecordedResponse } from "../support/recordings.ts";
import { startFixture } from "../support/fixture.ts";

const TRANSPORT_CHECK = /transportchecks/;
const matchMetadataRequest = (name) => new RegExp(`^GET \\S*/${name}\\?`);

/** Changes the namespace prefixes and appends an unknown element. */
const mutateXml = (text) =>
  text.replace(/\b(adtcore|chkrun|chkl|ioc|exc|asx|class|dataPreview)(?=:[A-Za-z]|="http)/g, "x$1")
    .replace(/<\/[\w:]+>\s*$/, '<surprise kind="new"><inner/></surprise>$&');

for (
  const [variant, transform] of [["as recorded", (text) => text], [
    "with other prefixes and unknown elements",
    mutateXml,
  ]]
) {
  Deno.test(`recorded responses, ${variant}`, { ignore: areRecordingsMissing }, async (t) => {
    await using fixture = await startFixture();
    const { sap } = fixture;
    const replay = (match, name, status = 200, options = {}) =>
      sap.failNext(match, createRecordedResponse(name, status, transform), options);
    let programCount = 0;
    const createEdit = (programOptions = {}, options = {}) =>
      buildEdit(addProgram(sap, `ZREPLAY${programCount++}`, programOptions), "first", "second", options);
    const runStep = (name, test) =>
      t.step(name, async () => {
        sap.clearRequests();
        await test();
        sap.clearFaults();
        assert.deepEqual(sap.listLocks(), []);
      });

    await runStep("the clients of T000", async () => {
      replay(/datapreview/, "datapreview-freestyle-754.xml");
      assert.equal((await fixture.expectSuccess("adt_ping")).mayWrite, true);
      sap.failNext(
        /datapreview/,
        createRecordedResponse("datapreview-freestyle-754.xml", 200, (text) => transform(text.replace(">C<", ">P<"))),
      );
      assert.match(
        (await (await fixture.startAnotherServer()).expectSuccess("adt_ping")).reason,
        /production client 001/,
      );
      replay(/datapreview/, "datapreview-406-wrong-accept-754.xml", 406);
      assert.match(
        (await (await fixture.startAnotherServer()).expectSuccess("adt_ping")).reason,
        /does not report whether/,
      );
    });

    await runStep("search hits", async () => {
      replay(/search\?/, "search-by-package-758.xml");
      const { objects } = await fixture.expectSuccess("adt_search_objects", { package: "ZDEMO_MIG" });
      assert.equal(objects.length, 17);
      assert.equal(objects[9].name, "ZDEMO_MIG_PROJECTS_MDL          0001");
      assert.deepEqual(objects[14], {
        name: "ZDM_SEED_DATA",
        type: "PROG/P",
        package: "ZDEMO_MIG",
        description: "Seed data for SEGW->RAP demo",
        objectUri: "/sap/bc/adt/programs/programs/zdm_seed_data",
      });
    });

    await runStep(
      "possibly shuffled descriptions are omitted, and an exact match is found at any position",
      async () => {
        replay(/search\?/, "search-tables-shuffled-descriptions-754.xml", 200, { times: 2 });
        const { objects } = await fixture.expectSuccess("adt_search_objects", { query: "T000*" });
        assert.deepEqual(objects.map(({ name, description }) => [name, description]), [["T000_0001", undefined], [
          "T000_0002",
          undefined,
        ], ["T000", undefined]]);
        assert.equal(
          (await fixture.expectSuccess("adt_read_source", { objectUri: "T000" })).objectUri,
          "/sap/bc/adt/ddic/tables/t000",
        );
      },
    );

    await runStep("inactive objects, in both forms", async () => {
      const listInactive = async () =>
        (await fixture.expectSuccess("adt_search_objects", { inactive: true })).objects.map((
          { name, transport },
        ) => [name, transport]);
      replay(/inactiveobjects/, "inactive-objects-with-transports-758.xml");
      assert.deepEqual(await listInactive(), [["ZC_FBCLUBTP", "A4HK901086"], ["ZARC1_TEST", undefined]]);
      replay(/inactiveobjects/, "inactive-objects-flat-750.xml");
      assert.deepEqual((await listInactive()).map(([name]) => name), [
        "ZARC1_DTCV1_8BGO62",
        "ZARC1_DTCV1_8CUFJ2",
        "ZCL_ARC1_TEST",
        "ZARC1_TEST_REPORT",
      ]);
    });

    await runStep("the metadata of classes, groups, a transaction and a view", async () => {
      sap.add({ type: "FUGR", name: "SUNI" });
      const getWorkbenchUri = (type, name) => `/sap/bc/adt/vit/wb/object_type/${type}/object_name/${name}`;
      const cases = [
        ["object-class-750.xml", "CLAS CL_ABAP_TYPEDESCR", "SABP_RTTI", "Runtime Type Services", [
          "localtypes",
          "main",
        ]],
        ["object-class-758.xml", "CLAS CL_ABAP_TYPEDESCR", "SABP_RTTI", "Runtime Type Services", [
          "definitions",
          "implementations",
          "macros",
          "main",
        ]],
        ["object-function-group-750.xml", "FUGR SUNI", "SFUNC", "Function Library program interface", [
          "main",
          "LSUNITOP",
        ]],
        ["object-function-group-758.xml", "FUGR SUNI", "SFUNC", "Function Library program interface", [
          "main",
          "LSUNITOP",
        ]],
        ["object-transaction-se38.xml", getWorkbenchUri("trant", "SE38"), "SEDT", "ABAP Editor", undefined],
        [
          "object-view-stub-758.xml",
          getWorkbenchUri("viewdv", "V_USR_NAME"),
          "SUSR",
          "Selects the user name",
          undefined,
        ],
      ];
      for (const [file, objectUri, ...expected] of cases) {
        replay(/^GET \S*\/(cl_abap_typedescr|suni|SE38|V_USR_NAME)\?/, file);
        const structure = await fixture.expectSuccess("adt_get_object_structure", { objectUri });
        assert.deepEqual(
          [structure.package, structure.description, structure.includes?.map(({ name }) => name)],
          expected,
          file,
        );
      }
    });

    await runStep("another user's drafts in a behavior pool", async () => {
      addClass(sap, "ZBP_DM_PROJECT");
      replay(matchMetadataRequest("zbp_dm_project"), "object-class-behavior-pool-inactive-758.xml", 200, { times: 4 });
      const { includes, version } = await fixture.expectSuccess("adt_get_object_structure", {
        objectUri: "CLAS ZBP_DM_PROJECT",
      });
      assert.deepEqual([version, includes.filter(({ inactive }) => inactive).map(({ name }) => name)], ["inactive", [
        "definitions",
        "implementations",
      ]]);
      assert.match(
        (await fixture.expectQuestion("confirmation", "adt_activate_object", { objectUri: "CLAS ZBP_DM_PROJECT" }))
          .message,
        /^DEVUSER1 /,
      );
    });

    await runStep("a 404 names the missing object, regardless of SAP's message", async () => {
      const files = [
        "error-404-program-missing-754.xml",
        "error-404-include-missing-750.xml",
        "error-404-useless-message-758.xml",
        "error-404-no-suitable-resource-758.txt",
      ];
      for (const file of files) {
        replay(/source\/main/, file, 404);
        assert.equal(
          (await fixture.expectFailure("notFound", "adt_read_source", { objectUri: "PROG RSPARAM" })).message,
          "The program RSPARAM does not exist",
        );
      }
    });

    await runStep("discovery distinguishes an unsupported service from a missing object", async () => {
      replay(/source\/main/, "error-404-service-absent-750.xml", 404, { times: 2 });
      replay(/adt\/discovery/, "logon-discovery-740.xml");
      await (await fixture.startAnotherServer()).expectFailure("unsupported", "adt_read_source", {
        objectUri: "/sap/bc/adt/ddic/tables/t000",
      });
    });

    await runStep("other errors keep SAP's text and code", async () => {
      const cases = [
        [
          "error-400-parameter-missing-758.xml",
          400,
          "Parameter classname could not be found. (HTTP 400, SADT_RESOURCE/017)",
        ],
        ["error-400-uri-mapping-758.xml", 400, "/sap/bc/adt/ddic/tables (HTTP 400, SADT_TOOLS_CORE/004)"],
        ["error-500-uri-mapping-750.xml", 500, "/sap/bc/adt/ddic/dataelements (HTTP 500)"],
      ];
      for (const [file, status, expectedSuffix] of cases) {
        replay(/source\/main/, file, status);
        assert(
          (await fixture.expectFailure("sap", "adt_read_source", { objectUri: "PROG RSPARAM" })).message.endsWith(
            expectedSuffix,
          ),
          file,
        );
      }
    });

    await runStep("syntax checks", async () => {
      replay(CHECK, "checkrun-clean-btp.xml");
      assert.equal((await fixture.expectSuccess("adt_syntax_check", { objectUri: "PROG RSPARAM" })).valid, true);
      replay(CHECK, "checkrun-syntax-error-btp.xml");
      assert.deepEqual((await fixture.expectFailure("syntax", "adt_edit_source", createEdit())).errors, [
        {
          severity: "error",
          text: 'Type "STRONG_BUT_NOT_A_REAL_TYPE" is unknown.',
          objectUri: getClassUri("ZMCP_BLD_ANSCH01"),
          line: 15,
          column: 25,
        },
      ]);
    });

    await runStep("a held lock", async () => {
      replay(LOCK, "lock-403-held-758.xml", 403);
      assert.match(
        (await fixture.expectFailure("locked", "adt_edit_source", createEdit())).next,
        /^Ask DEVUSER1 .*SM12/,
      );
    });

    await runStep("a handle with NoModification is used, and the request that a lock names is passed on", async () => {
      const cases = [
        ["lock-local-class-nomodification-754.xml", "30EABBBEED748D6C7C013C8A35BBB7FF1902066B", undefined],
        ["lock-object-in-request-754.xml", "1ABC88D95C820D74388AECF6E4016E7D478CFEB0", "A4HK900117"],
      ];
      for (const [file, handle, request] of cases) {
        replay(LOCK, file);
        // The simulator does not know the recorded handle, so the test stores the text.
        sap.beforeNext(
          "PUT",
          ({ path, body }) => sap.saveAs("DEVELOPER", path.split("/").at(-3), body, { activate: false }),
        );
        sap.failNext("PUT", { status: 200, body: "", headers: {} });
        assert.equal(
          (await fixture.expectSuccess("adt_edit_source", createEdit({}, { activate: false }))).transport,
          request ?? null,
        );
        const { query } = sap.requests.findLast(({ method }) => method === "PUT");
        assert.deepEqual([query.lockHandle, query.corrNr], [handle, request]);
      }
    });

    await runStep(
      "an expired context or invalid handle causes a second lock request, not a lock conflict",
      async () => {
        for (
          const [file, status] of [["logon-session-timed-out-400.txt", 400], [
            "source-put-423-invalid-handle-btp.xml",
            423,
          ]]
        ) {
          sap.clearRequests();
          replay("PUT", file, status);
          await fixture.expectSuccess("adt_edit_source", createEdit());
          assert.equal(fixture.listWriteRequests().filter((request) => request.endsWith(" LOCK")).length, 2);
        }
      },
    );

    await runStep("refused saves", async () => {
      const cases = [
        ["source-put-line-too-long-754.xml", 400, "sap", /line 33 exceeds 255/],
        ["source-put-500-locked-in-other-request-754.xml", 500, "transport", /with transport A4HK900131/],
        ["write-400-corrnr-missing-754.xml", 400, "sap", /corrNr could not be found/],
      ];
      for (const [file, status, kind, expectedMessage] of cases) {
        replay("PUT", file, status);
        const { written, message, next } = await fixture.expectFailure(kind, "adt_edit_source", createEdit());
        assert.equal(written, false);
        assert.match(`${message} ${next}`, expectedMessage);
      }
    });

    await runStep("refused creations", async () => {
      const cases = [
        ["create-400-corrnr-is-a-task-754.xml", 400, /A4HK900161 is not a change request/],
        ["create-403-corrnr-is-a-task-754.xml", 403, /A4HK900122 is not a change request/],
        ["create-403-corrnr-unknown-754.xml", 403, /A4HK999999 does not exist/],
      ];
      for (const [file, status, expectedMessage] of cases) {
        replay(/^POST \S*programs\?/, file, status);
        const transport = sap.listTransports()[0].number;
        const { json } = await fixture.call("adt_create_object", {
          objectType: "PROG",
          name: "ZNEVER",
          description: "d",
          package: "ZDEMO",
          transport,
        });
        assert.match(json.message, expectedMessage);
        assert.match(json.next, /request/);
      }
    });

    await runStep("transport checks", async () => {
      replay(TRANSPORT_CHECK, "transport-check-request-needed-754.xml");
      const { options } = await fixture.expectQuestion(
        "transport",
        "adt_edit_source",
        createEdit({ package: "ZDEMO" }),
      );
      assert.deepEqual(options.slice(1).map(({ transport, description }) => [transport, description]), [[
        "A4HK900131",
        "Generated Request for Change Recording",
      ]]);
      const runDryRun = async (file, transport = undefined) => {
        replay(TRANSPORT_CHECK, file);
        return (await fixture.call("adt_apply_changes", {
          changes: [createEdit({ package: "ZDEMO" })],
          transport,
          dryRun: true,
        })).json;
      };
      assert.equal((await runDryRun("transport-check-local-754.xml")).transport, null);
      assert.equal((await runDryRun("transport-check-already-in-request-754.xml")).transport, "A4HK900117");
      assert.equal(
        (await runDryRun("transport-check-already-in-request-754.xml", "A4HK900118")).transport,
        "A4HK900117",
      );
      assert.match(
        (await runDryRun("transport-check-already-in-request-754.xml", "A4HK900131")).message,
        /A4HK900117 of DEVELOPER/,
      );
    });

    await runStep("activations", async () => {
      sap.beforeNext(ACTIVATION, ({ body }) => sap.activate(/adtcore:name="(\w+)"/.exec(body)[1]));
      replay(ACTIVATION, "activation-success-btp.xml");
      assert.equal((await fixture.expectSuccess("adt_edit_source", createEdit())).activated, true);
      replay(ACTIVATION, "activation-syntax-error-754.xml");
      const { written, activated, errors: [error] } = await fixture.expectFailure(
        "activation",
        "adt_edit_source",
        createEdit(),
      );
      assert.deepEqual([written, activated, error.line, error.text], [
        true,
        false,
        26,
        '"LV_ID" cannot be converted to a character-like value.',
      ]);
      replay(ACTIVATION, "activation-403-own-lock-754.xml", 403);
      assert.equal((await fixture.expectFailure("locked", "adt_edit_source", createEdit())).activated, false);
    });

    await runStep("a no-op activation succeeds only if the object is active", async () => {
      replay(ACTIVATION, "activation-nothing-to-do-btp.xml", 200, { times: 3 });
      await fixture.expectSuccess("adt_activate_object", { objectUri: addProgram(sap, "ZACTIVE") });
      await fixture.expectFailure("activation", "adt_edit_source", createEdit());
    });

    await runStep("a preaudit response causes a second activation request that lists the inactive parts", async () => {
      replay(ACTIVATION, "activation-preaudit-class-751.xml");
      await fixture.expectSuccess(
        "adt_edit_source",
        buildEdit(addClass(sap, "ZCL_AI_ACT_PROBE"), "m0 first", "m0 second"),
      );
      const { query, body } = sap.requests.findLast(({ path }) => path.endsWith("/activation"));
      assert.deepEqual([query.preauditRequested, body.match(/objectReference /g).length], ["false", 8]);
      assert.match(body, /source\/main#type=CLAS%2FOSU/);
      assert(sap.getObject("ZCL_AI_ACT_PROBE").active);
    });
  });
}
