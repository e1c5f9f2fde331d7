import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startSimulator } from "../../src/sim/mod.ts";
import { createTempDirectory, runBinary, startServer } from "../support/fixture.ts";
import { getCertificatePath, tls } from "./support.ts";
import { CTRL_C, DOWN, ENTER, runInteractively, UP, withTerminal } from "./terminal.ts";

Deno.test(
  "the executable without a command runs the setup and installs a working host entry",
  withTerminal,
  async () => {
    await using sap = await startSimulator({ tls });
    using home = createTempDirectory();
    const password = ` Ab #12$"密`;
    sap.setPassword("DEVELOPER", password);
    const { code, output } = await runInteractively(home.path, "", [
      ["Set up the connection", ENTER],
      ["How do you log on", ENTER],
      ["web address", `${sap.url}/sap/bc/ui2/flp?sap-client=001${ENTER}`],
      ["Client, such as", ENTER],
      ["User", `DEVELOPER${ENTER}`],
      ["Password", password + ENTER],
      ["Logon language", ENTER],
      ["Name the CA certificate", ENTER],
      ["Path of your company", getCertificatePath("ca.pem") + ENTER],
      ["What is this system for", DOWN + ENTER],
      ["Add another system", ENTER],
      ["Which MCP host", ENTER],
      ["Press Enter to close", ENTER],
    ]);
    assert.equal(code, 0, output);
    assert(!output.includes("#12"));
    assert.equal(statSync(join(home.path, "MCP.env")).mode & 0o777, 0o600);

    const [entry] = Object.values(
      JSON.parse(readFileSync(join(home.path, ".workbuddy", "mcp.json"), "utf8")).mcpServers,
    );
    await using server = await startServer({ binary: entry.command, args: entry.args, env: { HOME: home.path } });
    const { user, role, mayWrite } = await server.expectSuccess("adt_ping");
    assert.deepEqual({ user, role, mayWrite }, { user: "DEVELOPER", role: "dev", mayWrite: true });
  },
);

Deno.test("init and an existing settings file", withTerminal, async (t) => {
  await using sap = await startSimulator();
  using home = createTempDirectory();
  const file = join(home.path, "MCP.env");
  const preservedLines = "# 备注\nABAP_MCP_READONLY=true";
  const originalContent =
    `SAP_URL=${sap.url}\nSAP_USER=DEVELOPER\nSAP_PASS=old\nABAP_MCP_SYSTEM_ROLE=prod\n${preservedLines}\n`;
  writeFileSync(file, originalContent);
  const createConnectionSteps = (password) => [
    ["Replace its connection", "y"],
    ...["How do you log on", "web address", "Client, such as", "User"].map((prompt) => [prompt, ENTER]),
    ["Password", password + ENTER],
    ["Logon language", ENTER],
  ];

  await t.step("the default answer, or cancelling after a rejected logon, leaves the file unchanged", async () => {
    await runInteractively(home.path, "init", [["Replace its connection", ENTER], ["Add another system", ENTER], [
      "Which MCP host",
      UP + ENTER,
    ]]);
    const { code, output } = await runInteractively(home.path, "init", [...createConnectionSteps("wrong"), [
      "Correct the answers",
      CTRL_C,
    ]]);
    assert.match(output, /SAP rejected the logon/);
    assert.deepEqual([code, sap.rejectedLogons, readFileSync(file, "utf8")], [1, 1, originalContent]);
  });

  await t.step("a new connection keeps the role and the other lines", async () => {
    await runInteractively(home.path, "init", [...createConnectionSteps("demo"), ["What is this system for", ENTER], [
      "Add another system",
      ENTER,
    ], ["Which MCP host", UP + ENTER]]);
    const connection = `SAP_URL=${sap.url}\nSAP_USER=DEVELOPER\nSAP_PASSWORD=demo\nSAP_LANGUAGE=EN\n`;
    assert.equal(readFileSync(file, "utf8"), `${connection}ABAP_MCP_SYSTEM_ROLE=prod\n\n${preservedLines}\n`);
  });

  await t.step("the default answer does not enable writes, and the qa role is read-only", async () => {
    for (const [lines, role] of [["SYSTEM_ROLE=prdo", "prod"], ["SYSTEM_ROLE=qa\nABAP_MCP_READONLY=false", "qa"]]) {
      writeFileSync(file, `SAP_URL=${sap.url}\nSAP_USER=DEVELOPER\nABAP_MCP_${lines}\n`);
      await runInteractively(home.path, "init", [...createConnectionSteps("demo"), ["What is this system for", ENTER], [
        "Add another system",
        ENTER,
      ], ["Which MCP host", UP + ENTER]]);
      assert.deepEqual(readFileSync(file, "utf8").match(/ABAP_MCP_.*/g), [`ABAP_MCP_SYSTEM_ROLE=${role}`]);
    }
  });
});

Deno.test("init without a terminal fails and points to MCP.env.example", async () => {
  const { code, stderr } = await runBinary(["init"]);
  assert.equal(code, 1);
  assert.match(stderr, /needs a terminal.*MCP\.env\.example/);
});

Deno.test("init adds a system with its own file, which doctor then checks", withTerminal, async () => {
  await using sap = await startSimulator();
  using home = createTempDirectory();
  const envFile = join(home.path, "MCP.env");
  writeFileSync(envFile, `SAP_URL=${sap.url}\nSAP_USER=DEVELOPER\nSAP_PASSWORD=demo\n`);
  const { code, output } = await runInteractively(home.path, "init", [
    ["Replace its connection", ENTER],
    ["Add another system", "y"],
    ["A short name", `QA${ENTER}`],
    ["How do you log on", ENTER],
    ["web address", `${sap.url}?sap-client=001${ENTER}`],
    ["Client, such as", ENTER],
    ["User", `COLLEAGUE${ENTER}`],
    ["assword", `demo${ENTER}`],
    ["anguage", ENTER],
    ["Not sure: read-only", ENTER],
    ["Add another system", ENTER],
    ["Which MCP host", UP + ENTER],
  ]);
  assert.equal(code, 0, output);
  assert.match(readFileSync(envFile, "utf8"), /^ABAP_MCP_SYSTEMS=qa\n\nSAP_URL=.*\nSAP_USER=DEVELOPER\n/);
  assert.match(readFileSync(join(home.path, "MCP.qa.env"), "utf8"), /^SAP_USER=COLLEAGUE$/m);
  const doctor = await runBinary(["--env-file", envFile, "doctor"], { env: { HOME: home.path } });
  assert.equal(doctor.code, 0, doctor.stdout);
  assert.match(doctor.stdout, /System main.*user DEVELOPER.*System qa.*user COLLEAGUE.*system qa is read-only/s);
});
