import assert from "node:assert/strict";
import { ABAPObject, MemoryFile, Registry, Statements } from "@abaplint/core";
import * as fc from "fast-check";
import { createOutline, findRoutineInStructure } from "../../src/abap/outline.ts";
import { createStructureParser, SourceStructure } from "../../src/abap/structure.ts";
import { catchFailure, PROPERTY_OPTIONS } from "./support.ts";

const findRoutine = (text, name) => findRoutineInStructure(new SourceStructure(text), name);

const source = `CLASS: lcl_a DEFINITION DEFERRED, lcl_b DEFINITION DEFERRED.
INTERFACE lif_job.
  METHODS: run, stop.
ENDINTERFACE.
CLASS lcl_a DEFINITION INHERITING FROM cl_base ABSTRACT.
  PUBLIC SECTION.
    INTERFACES lif_job.
    ALIASES go FOR lif_job~run.
    CONSTANTS: BEGIN OF status, open TYPE c VALUE '.', END OF status,
               limit TYPE i VALUE 3.
    CLASS-METHODS: make
                     IMPORTING !size TYPE i,
      " a note, with a comma.
      twice.
  PROTECTED SECTION.
    METHODS later ABSTRACT.
    DATA count TYPE i ##NEEDED.
ENDCLASS.
CLASS lcl_a IMPLEMENTATION.
  METHOD lif_job~run. DATA local TYPE i. ENDMETHOD.
  method make.
    method = 1. form = 2. class = 3. interface = 4.
  endmethod.
  METHOD twice. ENDMETHOD.
ENDCLASS.
CLASS lcl_b IMPLEMENTATION.
  METHOD twice. ENDMETHOD.
ENDCLASS.
FORM print-all USING a.
ENDFORM.
MODULE status OUTPUT. ENDMODULE.
MODULE status INPUT. ENDMODULE.
FUNCTION-POOL z.
FUNCTION z_f.
ENDFUNCTION.`;

Deno.test("the outline has members, visibility and lines", () => {
  const { classes, routines } = createOutline(source);
  assert.deepEqual(classes.map(({ name, kind }) => `${kind} ${name}`), [
    "interface LIF_JOB",
    "class LCL_A",
    "class LCL_B",
  ]);
  assert.deepEqual(classes[1], {
    name: "LCL_A",
    kind: "class",
    superclass: "CL_BASE",
    interfaces: ["LIF_JOB"],
    attributes: [
      { name: "STATUS", visibility: "public", static: true, constant: true, line: 9 },
      { name: "LIMIT", visibility: "public", static: true, constant: true, line: 10 },
      { name: "COUNT", visibility: "protected", line: 17 },
    ],
    methods: [
      { name: "MAKE", visibility: "public", static: true, definition: [11, 12], implementation: [21, 23] },
      { name: "TWICE", visibility: "public", static: true, definition: [14, 14], implementation: [24, 24] },
      { name: "LATER", visibility: "protected", definition: [16, 16] },
      { name: "LIF_JOB~RUN", visibility: "public", implementation: [20, 20] },
    ],
  });
  assert.deepEqual(routines, [
    { name: "PRINT-ALL", kind: "form", lines: [29, 30] },
    { name: "STATUS", kind: "module", lines: [31, 31] },
    { name: "STATUS", kind: "module", lines: [32, 32] },
    { name: "Z_F", kind: "function", lines: [34, 35] },
  ]);
});

Deno.test("a routine is found by any of its names", () => {
  const lines = {
    Make: 21,
    run: 20,
    go: 20,
    "lif_job~run": 20,
    "lcl_a->go": 20,
    "lcl_b=>twice": 27,
    later: 16,
    stop: 3,
  };
  for (const [name, line] of Object.entries({ ...lines, "print-all": 29, "status input": 32 })) {
    assert.equal(findRoutine(source, name).from, line, name);
  }
  const { name, start, end, definition } = findRoutine(source, "go");
  assert.deepEqual([name, definition], ["LIF_JOB~RUN", [3, 3]]);
  assert.equal(source.slice(start, end), "METHOD lif_job~run. DATA local TYPE i. ENDMETHOD.");
});

Deno.test("an ambiguous or unknown name lists candidates that findRoutine accepts", () => {
  const getCandidates = (name: string, text = source) =>
    catchFailure(() => findRoutine(text, name)).details.candidates as string[];
  assert.deepEqual(getCandidates("twice"), ["LCL_A=>TWICE", "LCL_B=>TWICE"]);
  assert.equal(getCandidates("status").length, 2);
  assert.equal(getCandidates("mak")[0], "LCL_A=>MAKE");
  for (const candidate of getCandidates("nothing")) assert.ok(findRoutine(source, candidate));
  const manyForms = Array.from({ length: 99 }, (_, index) => `FORM f${index}. ENDFORM.`).join("\n");
  assert.equal(getCandidates("g", manyForms).length, 20);
});

Deno.test("macros, native SQL and unterminated code do not change the detected methods", () => {
  const methods = [
    "METHOD a.\nDEFINE m.\nENDMETHOD. METHOD &1.\nEND-OF-DEFINITION.\nENDMETHOD.",
    "METHOD a.\nEXEC SQL.\n SELECT a || b, 'ENDEXEC.' FROM s.t\nENDEXEC. ENDMETHOD.",
    "METHOD a BY DATABASE PROCEDURE FOR HDB LANGUAGE SQLSCRIPT.\n-- it's ENDMETHOD.\n/* \nENDMETHOD. */\n" +
    "x = SELECT \"A\" || 'ENDMETHOD.' FROM :t; ENDMETHOD.",
    "METHOD a.\n x = 'unclosed.\n y = 1.\nENDMETHOD.",
    "METHOD a.\n x = 1.",
  ];
  for (const method of methods) {
    const text = `CLASS c IMPLEMENTATION.\n${method}\nMETHOD b. ENDMETHOD.\nENDCLASS.`;
    const { start, end } = findRoutine(text, "a");
    assert.equal(text.slice(start, end), method);
    assert.deepEqual(createOutline(text).classes[0].methods.map(({ name }) => name), ["A", "B"]);
  }
});

Deno.test("method boundaries match those of abaplint", () => {
  const statement = fc.constantFrom(
    "\n* ENDMETHOD. METHOD fake. it's\n",
    "x = 1. \" ENDMETHOD. |it's\n",
    "x = 'it''s. ENDMETHOD. \" |'.",
    "x = `a``. ENDMETHOD. ' `.",
    "x = |. ENDMETHOD. \\| \\{ ' \" |.",
    "x = |a{ f( |. ENDMETHOD. { '|.' }| ) }. ENDMETHOD. |.",
    "x = |a{ f(\n  1 ) \n}. ENDMETHOD. \\\\|.",
    "WRITE: 'a', / 'b. ENDMETHOD.' ##NO_TEXT.",
    "x = 2\n * 3.",
    "CALL\nMETHOD fake.",
    "method = endmethod.",
  );
  const gap = fc.constantFrom(" ", "\n", "\n\n  ", ' " METHOD fake.\n');
  const method = fc.record({
    body: fc.array(statement, { maxLength: 5 }),
    gap,
    prefix: fc.constantFrom("", "if_a~", "/n/"),
  });
  fc.assert(
    fc.property(fc.array(method, { minLength: 1, maxLength: 4 }), (methods) => {
      const bodies = methods.map(({ body, gap, prefix }, index) =>
        [`Method${gap}${prefix}m${index}.`, ...body, "ENDMETHOD.", ""].join(gap)
      );
      const text = `CLASS c IMPLEMENTATION.\n${bodies.join("")}ENDCLASS.`;
      const parsed = new Registry().addFile(new MemoryFile("z.prog.abap", text)).parse().getFirstObject() as ABAPObject;
      const statements = parsed.getABAPFiles()[0].getStatements();
      const [starts, ends] = [Statements.MethodImplementation, Statements.EndMethod]
        .map((kind) => statements.filter((node) => node.get() instanceof kind));
      assert.equal(createOutline(text).classes[0].methods.length, starts.length);
      methods.forEach(({ prefix }, index) => {
        const { from, to } = findRoutine(text, `${prefix}m${index}`);
        assert.deepEqual([from, to], [starts[index].getStart().getRow(), ends[index].getEnd().getRow()]);
      });
    }),
    { ...PROPERTY_OPTIONS, numRuns: 100 },
  );
});

Deno.test("a structure parser reuses its result only for an equal source", () => {
  const parseStructure = createStructureParser();
  const structure = parseStructure("FORM a.\nENDFORM.");
  assert.equal(parseStructure("FORM a.\nENDFORM."), structure);
  assert.equal(parseStructure("FORM b.\nENDFORM.").routines[0].name, "B");
});
