import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { createConsoleClass, createTestClass } from "../support/abap-classes.ts";
import { BINARY, startFixture, waitUntil } from "../support/fixture.ts";

Deno.test("the tools report what the executed ABAP does", async (t) => {
  await using fixture = await startFixture({ settings: { ABAP_MCP_TOOLSETS: "core,workflow,run" } });
  const { sap } = fixture;
  const objectUri = "CLAS ZCL_SQUARE";

  await t.step("a test fails with the computed value, and passes with coverage after the fix", async () => {
    const source = `CLASS zcl_square DEFINITION PUBLIC. PUBLIC SECTION.
CLASS-METHODS get IMPORTING side TYPE i RETURNING VALUE(area) TYPE i. ENDCLASS.
CLASS zcl_square IMPLEMENTATION.
METHOD get.
IF side < 0.
RETURN.
ENDIF.
area = side + side.
ENDMETHOD.
ENDCLASS.`;
    const testclasses = createTestClass("ltc", {
      area: "cl_abap_unit_assert=>assert_equals( act = zcl_square=>get( 7 ) exp = 49 ).",
    });
    sap.add({ type: "CLAS", name: "ZCL_SQUARE", source, includes: { testclasses } });
    const { failed, findings } = await fixture.expectSuccess("adt_run_unit_tests", { objectUri });
    assert.deepEqual([failed, findings[0].line], [1, 3]);
    assert.match(findings[0].text, /Expected \[49\] Actual \[14\]/);
    await fixture.expectSuccess("adt_edit_source", {
      objectUri,
      edits: [{ oldString: "side + side", newString: "side * side" }],
    });
    const { passed, coverage } = await fixture.expectSuccess("adt_run_unit_tests", { objectUri, coverage: true });
    assert.deepEqual([passed, coverage.uncovered[0].lines, coverage.uncovered[0].partialBranchLines], [true, "6", "5"]);
  });

  await t.step("an unsupported test neither passes nor fails", async () => {
    const testclasses = createTestClass("ltc", { gui: "cl_gui_cfw=>flush( )." });
    sap.add(createConsoleClass("ZCL_GUI", "cl_gui_cfw=>flush( ).", { testclasses }));
    const { passed, failed, skipped, notChecked } = await fixture.expectSuccess("adt_run_unit_tests", {
      objectUri: "ZCL_GUI",
    });
    assert.deepEqual([passed, failed, skipped], [false, 0, 1]);
    assert.match(notChecked, /Not supported by the simulator: CL_GUI_CFW is not available/);
    const { message } = await fixture.expectFailure("unsupported", "adt_run_class", { objectUri: "ZCL_GUI" });
    assert.match(message, /Not supported by the simulator: CL_GUI_CFW/);
  });

  await t.step("a runtime error is a dump", async () => {
    sap.clearDumps();
    sap.add(createConsoleClass("ZCL_DUMP", "DATA rows TYPE string_table.\nout->write( rows[ 1 ] )."));
    assert.match(
      (await fixture.expectFailure("sap", "adt_run_class", { objectUri: "ZCL_DUMP" })).message,
      /ITAB_LINE_NOT_FOUND/,
    );
    assert.match(
      JSON.stringify(await fixture.expectSuccess("adt_get_dumps", {})),
      /ITAB_LINE_NOT_FOUND.*ZCL_DUMP|ZCL_DUMP.*ITAB_LINE_NOT_FOUND/,
    );
  });
});

Deno.test(
  "a child in an endless loop ends when its parent is killed",
  { ignore: Deno.build.os !== "linux" },
  async () => {
    const parent = spawn(BINARY, ["sim"], { stdio: ["pipe", "pipe", "ignore"] });
    const readProcessFile = (path) => readFile(`/proc/${path}`, "utf8").catch(() => "");
    let childId;
    try {
      const [url] = await once(createInterface(parent.stdout), "line");
      await using fixture = await startFixture({ settings: { SAP_URL: url } });
      const source = `REPORT zloop.\n${createTestClass("ltc", { endless: "DO. ENDDO." })}`;
      await fixture.expectSuccess("adt_create_object", {
        objectType: "PROG",
        name: "ZLOOP",
        description: "Loop",
        package: "$TMP",
        source,
      });
      fixture.call("adt_run_unit_tests", { objectUri: "PROG ZLOOP" }).catch(() => {});
      await waitUntil(async () =>
        childId = (await readProcessFile(`${parent.pid}/task/${parent.pid}/children`)).trim()
      );
      // 0.7 s of CPU time, in clock ticks, is more than the compilation takes.
      const hasStartedLoop = async () => Number((await readProcessFile(`${childId}/stat`)).split(" ")[13]) > 70;
      await waitUntil(hasStartedLoop, "the loop to start", 60_000);
      parent.kill("SIGKILL");
      await waitUntil(async () => !/\) [RSD] /.test(await readProcessFile(`${childId}/stat`)), "the child's end", 3000);
    } finally {
      parent.kill("SIGKILL");
    }
  },
);
