import assert from "node:assert/strict";
import { findUncheckedMentions } from "../../src/abap/name-mentions.ts";
import { assertRenamable, assertValidName, renameInRanges } from "../../src/abap/rename.ts";

/** `«…»` marks the ranges in `markedSource`. */
function renameMarked(markedSource, newName, isRoutine = true) {
  const ranges = markedSource.split("\n").flatMap((text, index) =>
    [...text.matchAll(/«(.*?)»/g)].map((match, matchIndex) => {
      const column = match.index - 2 * matchIndex;
      return { line: index + 1, column, endColumn: column + match[1].length };
    })
  );
  const renaming = { oldName: "RUN", newName, isRoutine };
  return renameInRanges(markedSource.replace(/[«»]/g, ""), ranges.toReversed(), renaming, "the source");
}

Deno.test("renameInRanges replaces the name in code ranges only, in the letter case that it finds", () => {
  for (
    const [source, newName, expected] of [
      ["a->«run»( b->«RUN»( run ) ).", "start", "a->start( b->START( run ) )."],
      ["a->«run»( a->«RUN»( ) ).", "START", "a->start( a->START( ) )."],
      ["a->«run»( a->«Run»( ) ).", "doIt", "a->doIt( a->doIt( ) )."],
      ["METHOD «/ns/if~run».\nx( «!run» = 1 ).", "go", "METHOD /ns/if~go.\nx( !go = 1 )."],
      ["x = |注文 🚀 { a->«run»( ) } run|.", "go", "x = |注文 🚀 { a->go( ) } run|."],
      ["a->«run»( '«run»' ). \" «run»\n* «run»", "go", "a->go( 'run' ). \" run\n* run"],
      ["x = a->«run»->y + me->«run»-z.", "go", "x = a->go->y + me->go-z."],
      ["x = «run»=>y + «run»+1(2).", "go", "x = go=>y + go+1(2)."],
    ]
  ) assert.equal(renameMarked(source, newName), expected);
});

Deno.test("renameInRanges throws if a range does not hold the whole old name", () => {
  for (const source of ["a->«ran»( ).", "a->«run»ner( ).", "a->re«run»( ).", "«a->run»( )."]) {
    assert.throws(() => renameMarked(source, "go"), { kind: "conflict", message: /Expected RUN at line 1/ }, source);
  }
  const renaming = { oldName: "RUN", newName: "go", isRoutine: true };
  assert.throws(() => renameInRanges("run", [{ line: 9, column: 0, endColumn: 3 }], renaming, "x"), {
    kind: "conflict",
  });
});

Deno.test("renameInRanges refuses a name that would hide another, or be hidden", () => {
  const wrapInMethod = (body) => `METHOD m.\n${body}\nENDMETHOD.\n`;
  assert.throws(() => renameMarked(wrapInMethod("«run» = name."), "name", false), /line 2 .* already uses name/);
  assert.throws(() => renameMarked(wrapInMethod("«run»( ).\nx = lines( t )."), "lines"), /line 3/);
  for (const source of [wrapInMethod("me->«run» = name."), wrapInMethod("«run» = other->name.")]) {
    assert.equal(renameMarked(source, "name", false), source.replace("«run»", "name"));
  }
  assert.equal(renameMarked("«run»( name ).", "name"), "name( name ).");
});

Deno.test("invalid and predefined names are refused", () => {
  for (const name of ["", "1a", "a b", "a-b", "if~m", "a.", "größe", "a".repeat(31), "a\nb", "/n/a"]) {
    assert.throws(() => assertValidName(name), { kind: "input" }, name);
  }
  for (const name of ["_a", "A1", "/abc/run", "a".repeat(30)]) assertValidName(name);
  for (
    const [oldName, newName, isRoutine] of [
      ["RUN", "Run", true],
      ["CONSTRUCTOR", "init", true],
      ["INIT", "class_constructor", true],
      ["SETUP", "prepare", true],
      ["SELF", "me", false],
    ]
  ) assert.throws(() => assertRenamable({ oldName, newName, isRoutine }, { isInTestClass: true }), { kind: "input" });
  assertRenamable({ oldName: "SETUP", newName: "prepare", isRoutine: true });
});

Deno.test("findUncheckedMentions classifies literals and dynamic calls", () => {
  for (
    const [source, expected] of [
      ["x = 'Run it'.", "literal"],
      ["x = |a { b } run|.", "literal"],
      ["x( 'RUN' ).", "literal"],
      ["CALL METHOD o->('IF~RUN').", "dynamicCall"],
      ["CALL METHOD (class)=>(name).", "dynamicCall"],
      ["CALL METHOD (class)=>run.", "dynamicCall"],
      ["CALL METHOD ('ZCL_X')=>run.", "dynamicCall"],
      ["CALL METHOD (class)=>other.", undefined],
      ["PERFORM (name) IN PROGRAM zx.", "dynamicCall"],
      ["PERFORM run IN PROGRAM zx.", "dynamicCall"],
      ["PERFORM run(zx).", "dynamicCall"],
      ["CALL METHOD o->('OTHER').", undefined],
      ["CALL METHOD o->('OTHER') EXPORTING run = 1.", "dynamicCall"],
      ["CALL METHOD ('ZCL_X')=>other\n  IMPORTING\n    run = x.", "dynamicCall"],
      ["CREATE OBJECT o TYPE (class) EXPORTING run = 1.", "dynamicCall"],
      ["CALL METHOD o->other EXPORTING run = conv( x ).", undefined],
      ["CALL METHOD o->('OTHER'). run = 1.", undefined],
      ["PERFORM run. x = 'runner'. \" 'run'", undefined],
    ]
  ) assert.equal(findUncheckedMentions(source, "RUN")[0]?.kind, expected, source);
});

Deno.test("renameInRanges names a macro call as the cause of a range without the old name", () => {
  const source = "DEFINE start_job.\n  job->run( ).\nEND-OF-DEFINITION.\n  «sta»rt_job.";
  assert.throws(() => renameMarked(source, "go"), { kind: "unsupported", message: /line 4 .* macro start_job/ });
});
