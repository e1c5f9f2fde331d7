import assert from "node:assert/strict";
import { applyEdits } from "../../src/abap/edits.ts";
import { formatChangedLines, hasSameCode } from "../../src/abap/formatting.ts";
import { setRoutineSource } from "../../src/abap/routine-source.ts";

const buildClass = (declarations, ...methods) =>
  [
    "CLASS c DEFINITION.",
    "  PUBLIC SECTION.",
    declarations,
    "ENDCLASS.",
    "CLASS c IMPLEMENTATION.",
    ...methods,
    "ENDCLASS.",
  ]
    .join("\n");
const buildMethod = (name, body = "    RETURN.") => `  METHOD ${name}.\n${body}\n  ENDMETHOD.`;
const [a, b] = [buildMethod("a"), buildMethod("b")];
const CHAIN = "    METHODS:\n      a,\n      b.";

Deno.test("setRoutineSource replaces, adds and removes a routine, and preserves every other line", () => {
  const withInterface = "    INTERFACES i.";
  for (
    const [source, method, methodSource, expected] of [
      [
        buildClass(CHAIN, a, b),
        "a",
        "METHOD a.\n    EXIT.\n  ENDMETHOD.\n",
        buildClass(CHAIN, buildMethod("a", "    EXIT."), b),
      ],
      [buildClass(CHAIN, a, b), "c=>b", "    x = '$&'.", buildClass(CHAIN, a, buildMethod("b", "    x = '$&'."))],
      [buildClass(CHAIN, a), "b", b, buildClass(CHAIN, a, b)],
      [buildClass(CHAIN, a), "b", "    RETURN.", buildClass(CHAIN, a, b)],
      [buildClass(withInterface), "i~m", "    RETURN.", buildClass(withInterface, buildMethod("i~m"))],
      [buildClass(CHAIN, a, b), "a", "", buildClass("    METHODS:\n      b.", b)],
      [buildClass(CHAIN, a, b), "b", "", buildClass("    METHODS:\n      a.", a)],
      [buildClass("    METHODS: a, b.", a, b), "b", "", buildClass("    METHODS: a.", a)],
      [buildClass('    "! Doc\n    METHODS a.\n    METHODS b.', a, b), "a", "", buildClass("    METHODS b.", b)],
      [buildClass(withInterface, buildMethod("i~m")), "m", "", buildClass(withInterface)],
      ["FORM f USING p.\n  x = 1.\nENDFORM.", "f", "  x = 2.", "FORM f USING p.\n  x = 2.\nENDFORM."],
      ["REPORT z.", "f", "FORM f.\nENDFORM.", "REPORT z.\n\nFORM f.\nENDFORM.\n"],
      ["REPORT z.\n\nFORM f.\nENDFORM.\n\nFORM g.\nENDFORM.", "f", "", "REPORT z.\n\nFORM g.\nENDFORM."],
      ["FORM f. ENDFORM. FORM g. ENDFORM.", "f", 'FORM f. ENDFORM. " end', 'FORM f. ENDFORM. " end\n FORM g. ENDFORM.'],
    ]
  ) assert.equal(setRoutineSource(source, method, methodSource), expected);
});

Deno.test("setRoutineSource rejects a text that is not exactly the named routine", () => {
  for (
    const [method, methodSource, expected] of [
      ["a", "METHOD a.\n  x = 1.", /does not end with ENDMETHOD/],
      ["a", "  x = 1.\n  y = ", /ends in the middle of a statement/],
      ["a", "  x = 1.\nENDMETHOD.", /contains ENDMETHOD, but does not start/],
      ["a", `${a}\n${b}`, /more than one routine/],
      ["a", b, /starts with METHOD B, but method is A/],
      ["a", "FORM a. ENDFORM.", /another kind of routine/],
      ["n", `METHODS n.\n${buildMethod("n")}`, /starts with a declaration/],
      ["n", buildMethod("n"), /has no declaration METHODS N/],
      ["i~n", buildMethod("i~n"), /has no declaration INTERFACES I/],
      ["n", "  x = 1.", /no such method/],
      ["n", "", /no such method/],
    ]
  ) assert.throws(() => setRoutineSource(buildClass(CHAIN, a, b), method, methodSource), expected);
});

Deno.test("replaceAll replaces every match in its scope, without overlaps", () => {
  const replaceAll = (source, oldString, newString, method = undefined) =>
    applyEdits(source, [{ oldString, newString, replaceAll: true }], method);
  assert.equal(replaceAll("x = 1.\n".repeat(30), "x", "xx"), "xx = 1.\n".repeat(30));
  assert.equal(replaceAll("aaaaa", "aa", "$&"), "$&$&a");
  assert.equal(replaceAll("FORM f. x. x. ENDFORM.\nx.", "x", "y", "f"), "FORM f. y. y. ENDFORM.\nx.");
  assert.throws(() => replaceAll("x", "y", "z"), /was not found/);
});

Deno.test("formatChangedLines formats only the changed lines, also if the pretty printer adds lines", async () => {
  const formatted = "* Header\nIF a = 1.\n  WRITE 'new'.\n  WRITE 'old'.\nENDIF.";
  const source = "if a = 1.\nwrite 'new'.\nwrite 'old'.\nendif.";
  assert.equal(
    await formatChangedLines("if a = 1.\nwrite 'old'.\nendif.", source, formatted),
    "if a = 1.\n  WRITE 'new'.\nwrite 'old'.\nendif.",
  );
  assert(hasSameCode(source, formatted));
  assert(!hasSameCode(source, formatted.replace("new", "NEW")));
});
