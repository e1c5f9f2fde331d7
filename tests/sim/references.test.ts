import assert from "node:assert/strict";
import { findSymbolAt, listOccurrences } from "../../src/sim/references/reference-index.ts";
import { addObject } from "../../src/sim/seed/add-object.ts";
import { System } from "../../src/sim/state/system.ts";

const SOURCE = `REPORT zjobs.
INTERFACE lif_job.
  METHODS run IMPORTING count TYPE i OPTIONAL RETURNING VALUE(next) TYPE REF TO lif_job.
ENDINTERFACE.
CLASS lcl_job DEFINITION INHERITING FROM cl_unknown_base.
  PUBLIC SECTION.
    INTERFACES lif_job.
    ALIASES run FOR lif_job~run.
ENDCLASS.
CLASS lcl_job IMPLEMENTATION.
  METHOD lif_job~run.
    run( count = count - 1 ).
  ENDMETHOD.
ENDCLASS.
START-OF-SELECTION.
  DATA: count TYPE i, BEGIN OF entry, job TYPE REF TO lcl_job, END OF entry.
  entry-job->run( )->run( count = count ).
  CALL METHOD entry-job->lif_job~run EXPORTING count = 1.`;

Deno.test("the simulator's reference index", async (t) => {
  const system = new System({});
  const object = addObject(system, { type: "PROG", name: "ZJOBS", source: SOURCE });
  const listRanges = async (line, column) => {
    const occurrences = await listOccurrences(
      system,
      await findSymbolAt(system, { object, part: "main", line, column }),
    );
    return occurrences.map((each) => `${each.line},${each.column} ${each.viaAlias ? "alias" : each.role}`);
  };

  await t.step("distinguishes a method from an alias of the same name", async () => {
    assert.deepEqual(await listRanges(3, 10), [
      "3,10 declaration",
      "8,12 alias",
      "8,28 use",
      "11,17 implementation",
      "12,4 alias",
      "17,13 alias",
      "17,21 use",
      "18,33 use",
    ]);
  });

  await t.step("distinguishes a parameter and its named arguments from a variable of the same name", async () => {
    assert.deepEqual(await listRanges(3, 24), ["3,24 declaration", "12,9 use", "12,17 use", "17,26 use", "18,47 use"]);
    assert.deepEqual(await listRanges(17, 34), ["16,8 declaration", "17,34 use"]);
  });
});
