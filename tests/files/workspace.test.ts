import assert from "node:assert/strict";
import { linkSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { addProgram, buildProgramSource } from "../support/objects.ts";
import { startWorkspaceFixture } from "./fixture.ts";
import { buildProgramFiles, buildRepositoryXml, readFiles, writeFiles } from "./sample.ts";

Deno.test("the workspace", async (t) => {
  await using fixture = await startWorkspaceFixture({ settings: { ABAP_MCP_ALLOWED_PREFIXES: "Z,CON" } });
  const { sap, workspace, expectSuccess, expectFailure } = fixture;
  const outside = join(fixture.directory, "workspace-sibling");
  const outsideFiles = buildProgramFiles("ZOUT");
  const creation = { objectType: "PROG", name: "ZFILE", description: "File", package: "$LIB" };
  const findSchema = async (name) =>
    (await fixture.client.listTools()).tools.find((tool) => tool.name === name)?.inputSchema;
  writeFiles(outside, outsideFiles);

  await t.step("sourceFile creates, writes and is a part of a change set", async () => {
    for (const word of ["a", "b", "c"]) {
      writeFiles(workspace, { [`in/${word}.abap`]: buildProgramSource("ZFILE", word) });
    }
    await expectSuccess("adt_create_object", { ...creation, sourceFile: "in\\a.abap" });
    await expectSuccess("adt_write_source", { objectUri: "PROG ZFILE", sourceFile: join(workspace, "in/b.abap") });
    assert.match(sap.getSource("ZFILE"), /'b'/);
    await expectSuccess("adt_apply_changes", { changes: [{ objectUri: "PROG ZFILE", sourceFile: "in/c.abap" }] });
    assert.match(sap.getSource("ZFILE"), /'c'/);
    assert.deepEqual((await findSchema("adt_write_source")).required, ["objectUri"]);
    for (
      const args of [{}, { sourceFile: "in/none.abap" }, { sourceFile: "in" }, { sourceFile: "in/a.abap", source: "x" }]
    ) {
      await expectFailure("input", "adt_write_source", { objectUri: "PROG ZFILE", ...args });
    }
  });

  await t.step("no path leads outside, or to a device or a stream", async () => {
    symlinkSync(outside, join(workspace, "link"), "junction");
    const paths = [
      "..",
      "../workspace-sibling",
      "in\\..\\..\\workspace-sibling",
      outside,
      "link",
      "link/new",
      "Z:\\data",
      "in/NUL",
      "com1.txt",
      "in:stream",
      "in. ",
    ];
    for (const path of paths) {
      await expectFailure("refused", "adt_export_package", { package: "$LIB", directory: path });
      await expectFailure("refused", "adt_import_package", { package: "$LIB", directory: path });
      await expectFailure("refused", "adt_create_object", { ...creation, sourceFile: `${path}/src/zout.prog.abap` });
    }
  });

  await t.step("no link or starting folder in a directory leads outside", async () => {
    mkdirSync(join(workspace, "linked/src"), { recursive: true });
    symlinkSync(join(outside, "src/zout.prog.abap"), join(workspace, "linked/src/zfile.prog.abap"));
    writeFiles(workspace, { "start/.abapgit.xml": buildRepositoryXml().replace("/src/", "/../../workspace-sibling/") });
    for (const tool of ["adt_export_package", "adt_import_package"]) {
      await expectFailure("refused", tool, { package: "$LIB", directory: "linked" });
      await expectFailure("input", tool, { package: "$LIB", directory: "start" });
    }
    assert.deepEqual(readFiles(outside), outsideFiles);
  });

  await t.step("an object named like a device is reported, and gets no file", async () => {
    addProgram(sap, "CON", { package: "$LIB" });
    const { notCarried } = await expectSuccess("adt_export_package", { package: "$LIB", directory: "devices" });
    assert(notCarried.includes("name that Windows reserves: CON"));
    assert.deepEqual(readdirSync(join(workspace, "devices/src")).sort(), [
      "package.devc.xml",
      "zfile.prog.abap",
      "zfile.prog.xml",
    ]);
  });

  await t.step("the settings and the state are out of reach inside the workspace too", async () => {
    fixture.configure({ ABAP_MCP_WORKSPACE: "." });
    linkSync(fixture.envFile, join(workspace, "hard-link.abap"));
    for (const sourceFile of ["MCP.env", "mcp.qa.env", "workspace/hard-link.abap", "state/audit.jsonl"]) {
      await expectFailure("refused", "adt_create_object", { ...creation, sourceFile });
    }
    await expectFailure("refused", "adt_export_package", { package: "$LIB", directory: "state/export" });
  });

  await t.step("without the setting, neither the tools nor sourceFile exist", async () => {
    fixture.configure({ ABAP_MCP_WORKSPACE: undefined });
    const { properties, required } = await findSchema("adt_write_source");
    assert.deepEqual([await findSchema("adt_export_package"), properties.sourceFile, required], [undefined, undefined, [
      "objectUri",
      "source",
    ]]);
    await expectFailure("refused", "adt_export_package", { package: "$LIB", directory: "." });
    await expectFailure("refused", "adt_create_object", { ...creation, sourceFile: "in/a.abap" });
  });
});
