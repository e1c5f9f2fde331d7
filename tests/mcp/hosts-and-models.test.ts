import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { startSimulator } from "../../src/sim/mod.ts";
import { ACTIVATION, addProgram, buildEdit, buildProgramSource } from "../support/objects.ts";
import { BINARY, createTempDirectory, runBinary, startFixture, startServer, waitUntil } from "../support/fixture.ts";

Deno.test("the standalone executable, started from another working directory", async (t) => {
  using directory = createTempDirectory();
  await using sap = await startSimulator();
  await using unusedSap = await startSimulator();
  const [home, cwd] = ["my tools 工具", "repository"].map((name) =>
    mkdirSync(join(directory.path, name), { recursive: true })
  );
  const binary = join(home, basename(BINARY));
  copyFileSync(BINARY, binary);
  for (const name of [".env", "MCP.env"]) {
    writeFileSync(join(cwd, name), `SAP_URL=${unusedSap.url}\nSAP_USER=DEVELOPER\nSAP_PASSWORD=demo\n`);
  }
  await using server = await startServer({ binary, cwd, env: { ABAP_MCP_STATE_DIR: join(directory.path, "state") } });

  await t.step("without settings it lists its tools and names the missing keys and the settings file", async () => {
    assert((await server.client.listTools()).tools.some(({ name }) => name === "adt_edit_source"));
    const failureJson = JSON.stringify(await server.expectFailure("settings", "adt_ping"));
    assert(
      failureJson.includes("SAP_URL") && failureJson.includes(JSON.stringify(join(home, "MCP.env")).slice(1, -1)),
      failureJson,
    );
  });

  await t.step("with MCP.env in its directory it searches, reads and edits without a restart", async () => {
    writeFileSync(join(home, "MCP.env"), `SAP_URL=${sap.url}\nSAP_USER=DEVELOPER\nSAP_PASSWORD=demo\nSAP_CLIENT=001\n`);
    const [{ objectUri }] = (await server.expectSuccess("adt_search_objects", { query: "ZCL_INVOICE" })).objects;
    assert.match(
      (await server.expectSuccess("adt_read_source", { objectUri, method: "calculate_tax" })).body,
      /c_tax_percent \/ 100/,
    );
    await server.expectSuccess(
      "adt_edit_source",
      buildEdit(objectUri, "/ 100", "/ 1000", { method: "calculate_tax", transport: sap.listTransports()[0].number }),
    );
    assert.match(sap.getSource("ZCL_INVOICE", { version: "active" }), /\/ 1000/);
  });

  await t.step("a symbolic link to it loads the same file, and the working directory is ignored", async () => {
    // On Windows, only administrators can create symbolic links.
    const linked = Deno.build.os === "windows" ? binary : join(cwd, "linked");
    if (linked !== binary) symlinkSync(binary, linked);
    const { stdout } = await runBinary(["call", "adt_ping"], {
      binary: linked,
      cwd,
      env: { ABAP_MCP_STATE_DIR: join(directory.path, "state") },
    });
    assert.equal(JSON.parse(stdout).url, sap.url);
    assert.deepEqual(unusedSap.requests, []);
  });
});

Deno.test("compatibility with hosts and models", async (t) => {
  await using fixture = await startFixture({ settings: { ABAP_MCP_TOOLSETS: "all" } });
  const { sap } = fixture;
  const { tools } = await fixture.client.listTools();

  await t.step(
    "every schema has one plain type per field, and every tool has a readOnlyHint",
    () => {
      function assertPlainSchema(schema, schemaPath) {
        assert(["string", "boolean", "integer", "number", "array", "object"].includes(schema.type), schemaPath);
        assert.doesNotMatch(Object.keys(schema).join(), /\$|Of\b|nullable/, schemaPath);
        if (schema.type === "array") assertPlainSchema(schema.items, schemaPath);
        for (const [name, field] of Object.entries(schema.properties ?? {})) {
          assertPlainSchema(field, `${schemaPath}.${name}`);
        }
      }
      for (const { name, description, inputSchema, annotations } of tools) {
        assertPlainSchema(inputSchema, name);
        assert(name.length <= 40 && description.length < 2048 && typeof annotations.readOnlyHint === "boolean", name);
      }
      assert(fixture.client.getInstructions().length < 2048);
    },
  );

  await t.step("empty optional arguments count as absent, and the string 'false' is false", async () => {
    const objectUri = addProgram(sap, "ZLOOSE");
    const emptyOptionals = { method: "", transport: null, mainProgram: "", confirm: "false", skipSyntaxCheck: "" };
    assert.equal(
      (await fixture.expectSuccess(
        "adt_edit_source",
        buildEdit(objectUri, "first", "second", { ...emptyOptionals, activate: "false" }),
      ))
        .activated,
      false,
    );
    assert.equal(
      (await fixture.expectSuccess("adt_read_source", {
        objectUri,
        startLine: 0,
        endLine: "",
        method: null,
        version: "",
      })).lines,
      "1-2",
    );
    await fixture.expectSuccess("adt_activate_object", { objectUri, objectUris: [] });
  });

  await t.step("values that arrive as strings are converted, and an empty replacement deletes", async () => {
    await fixture.expectSuccess("adt_edit_source", {
      objectUri: "ZLOOSE",
      edits: '[{"oldString": "second", "newString": ""}]',
      activate: "True",
    });
    assert.equal(sap.getSource("ZLOOSE", { version: "active" }), buildProgramSource("ZLOOSE", ""));
    assert.equal(
      (await fixture.expectSuccess("adt_search_objects", { query: "Z*", maxResults: "2" })).objects.length,
      2,
    );
    assert.equal(
      (await fixture.expectSuccess("adt_read_source", { object_uri: "ZLOOSE", version: "ACTIVE" })).version,
      "active",
    );
  });

  await t.step("invalid arguments are named in the error, and no request is sent", async () => {
    sap.clearRequests();
    const cases = [
      [{ objectUri: "ZLOOSE" }, /edits: missing/],
      [buildEdit("ZLOOSE", "WRITE", "x", { activate: "perhaps" }), /activate/],
      [buildEdit("ZLOOSE", "WRITE", "x", { dryRun: true }), /dryRun: no such parameter/],
      [{ objectUri: "ZLOOSE", edits: [{ oldString: "WRITE", newString: null }] }, /edits.0.newString: missing/],
    ];
    for (const [args, message] of cases) {
      assert.match((await fixture.expectFailure("input", "adt_edit_source", args)).message, message);
    }
    await fixture.expectFailure("input", "adt_write_source", { objectUri: "ZLOOSE", source: "" });
    await fixture.expectFailure("input", "no_such_tool");
    assert.deepEqual(sap.requests, []);
    assert.deepEqual(
      (await fixture.expectSuccess("adt_search_objects", { query: "ZLOOSE", colour: "red" })).ignoredArguments,
      [
        "colour",
      ],
    );
  });

  await t.step(
    "under a small output limit, a read is paginated and a list is valid JSON that reports its truncation",
    async () => {
      const limitedServer = await fixture.startAnotherServer({ ABAP_MCP_MAX_OUTPUT_CHARS: "1500" });
      const [page, list] = [
        await limitedServer.call("adt_read_source", { objectUri: "ZCL_INVOICE" }),
        await limitedServer.call("adt_search_objects", { query: "*" }),
      ];
      assert(page.text.length <= 1500 && page.json.next.startLine > 1);
      assert(list.text.length <= 1500 && list.json._truncated.cuts[0].shown === list.json.objects.length);
      await limitedServer.expectFailure("conflict", "adt_write_source", { objectUri: "ZCL_INVOICE", source: "x" });
    },
  );

  await t.step(
    "a slow write reports progress and returns stillRunning; a retry gets the result without a second write",
    async () => {
      const shortTimeoutServer = await fixture.startAnotherServer({ ABAP_MCP_ANSWER_WITHIN: "0.4" });
      const change = buildEdit(addProgram(sap, "ZSLOW"), "first", "first again");
      const released = Promise.withResolvers();
      const progress = [];
      sap.clearRequests();
      sap.beforeNext(ACTIVATION, () => released.promise);
      const call = () =>
        shortTimeoutServer.call("adt_edit_source", change, { onprogress: ({ message }) => progress.push(message) });
      await waitUntil(async () => {
        const { json } = await call();
        assert.equal(json.stillRunning, true);
        return /Activating/.test(json.doing) && progress.includes(json.doing);
      });
      released.resolve();
      await waitUntil(async () => (await call()).json.activated === true);
      assert.equal(sap.getSource("ZSLOW"), buildProgramSource("ZSLOW", "first again"));
      assert.equal(sap.requests.filter(({ method }) => method === "PUT").length, 1);
    },
  );

  await t.step(
    "a clarification request is a tool result, and elicitation is never used",
    async () => {
      const serverRequests = [];
      fixture.client.fallbackRequestHandler = (request) => serverRequests.push(request);
      sap.saveAs("COLLEAGUE", "ZSLOW", buildProgramSource("ZSLOW", "theirs"), { activate: false });
      await fixture.expectQuestion("confirmation", "adt_activate_object", { objectUri: "ZSLOW" });
      assert.deepEqual([serverRequests, sap.listInactive()], [[], ["ZSLOW"]]);
    },
  );

  await t.step("the resources are the system and its packages", async () => {
    const readResource = async (uri) => JSON.parse((await fixture.client.readResource({ uri })).contents[0].text);
    assert.deepEqual((await fixture.client.listResources()).resources.map(({ uri }) => uri), ["adt://system/info"]);
    assert.equal(
      (await fixture.client.listResourceTemplates()).resourceTemplates[0].uriTemplate,
      "adt://packages/{pkg}",
    );
    assert.equal((await readResource("adt://system/info")).system, "SIM");
    assert.match(JSON.stringify(await readResource("adt://packages/zdemo")), /ZCL_INVOICE/);
    assert.match(JSON.stringify(await readResource("adt://packages/%24TMP")), /ZLOOSE/);
    await assert.rejects(readResource("adt://packages/ZNONE"), /ZNONE/);
  });

  await t.step("switching to read-only mode sends list_changed and removes the write tools", async () => {
    const notification = Promise.withResolvers();
    fixture.client.fallbackNotificationHandler = ({ method }) => Promise.resolve(notification.resolve(method));
    fixture.configure({ ABAP_MCP_READONLY: "true" });
    const listNonReadOnly = (list) =>
      list.filter(({ annotations }) => !annotations.readOnlyHint).map(({ name }) => name);
    const testRunners = ["adt_review_transport", "adt_run_unit_tests"];
    assert.deepEqual(listNonReadOnly((await fixture.client.listTools()).tools), testRunners);
    assert.equal(await notification.promise, "notifications/tools/list_changed");
    sap.clearRequests();
    for (const name of listNonReadOnly(tools).filter((name) => !testRunners.includes(name))) {
      await fixture.expectFailure("refused", name, { objectUri: "ZSLOW", confirm: true });
    }
    assert.deepEqual(fixture.listWriteRequests(), []);
  });
});

Deno.test("stdout contains only JSON-RPC, and invalid input does not crash the server", async () => {
  const call = (id, name, args) =>
    JSON.stringify({ method: "tools/call", params: { name, arguments: args }, jsonrpc: "2.0", id });
  const stdin = [
    "this is no JSON",
    call(1, "adt_write_source", { objectUri: "ZX", source: "x".repeat(65 * 2 ** 20) }),
    call(2, "adt_search_objects", { query: "ZCL_INVOICE" }),
    "",
  ].join("\r\n");
  const { code, stdout } = await runBinary(["--demo"], { stdin });
  const [tooLargeResponse, searchResponse] = stdout.trim().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual([code, tooLargeResponse.id, searchResponse.id], [0, 1, 2]);
  assert.match(tooLargeResponse.error.message, /64 MiB/);
  assert.match(searchResponse.result.content[0].text, /Customer invoice/);
});

Deno.test("CLI commands print their results and reject invalid arguments", async () => {
  const readCommand = ["--demo", "call", "adt_read_source"];
  const piped = await runBinary([...readCommand, "-"], {
    stdin: '\uFEFF{"objectUri": "ZCL_INVOICE", "method": "post"}',
  });
  assert.deepEqual([piped.code, JSON.parse(piped.stdout.split("\n")[0]).method], [0, "POST"]);
  assert.equal((await runBinary([...readCommand, '{"objectUri": "ZNONE"}'])).code, 1);
  assert.match((await runBinary([...readCommand, "{objectUri: X}"])).stderr, /not JSON/);
  assert.match((await runBinary(["tools", "--demo"])).stdout, /^adt_ping +Log on/);
  assert.match((await runBinary(["--version"])).stdout, /^\d+\.\d+\.\d+\n$/);
  assert.match((await runBinary(["doctr"])).stderr, /unknown command 'doctr'/);
  assert.match((await runBinary(["install"])).stderr, /workbuddy/);
  assert.equal((await runBinary(["install", "cline", "--print", "--http"])).code, 1);
});
