import assert from "node:assert/strict";
import * as fc from "fast-check";
import { applyEdits } from "../../src/abap/edits.ts";
import { catchFailure, PROPERTY_OPTIONS } from "./support.ts";

const applyEdit = (source: string, oldString: string, newString: string, method?: string) =>
  applyEdits(source, [{ oldString, newString }], method);

const program =
  'FORM a.\n  total = 1.\nENDFORM.\n\n  FORM b.\n  total = 1.\n  rate = 19 / 100.\nENDFORM. "b\nWRITE x.\n';

Deno.test("applyEdits replaces the fragment and preserves every other character", () => {
  const cases = [
    ["a\nb\nc", "a\r\nb", "x\r\ny", "x\ny\nc"],
    ["a b", "a", "$& $1 $$", "$& $1 $$ b"],
    ["a\nb\n", "a\n", "", "b\n"],
    ["x  \na  \nb \ny ", "a\nb", "c", "x  \nc \ny "],
    ["a\nb\nc", "a  \nb  ", "x", "x\nc"],
    ["ab a c", "a ", "x", "ab xc"],
    ["a  \nb", "\nb", "", "a  "],
    ["a\n   \n  b", "a\n\n  ", "c", "cb"],
  ];
  for (const [source, from, to, expected] of cases) assert.equal(applyEdit(source, from, to), expected);
});

Deno.test("edits apply in order, inside the routine even after it is renamed", () => {
  const edits = [["  FORM b.", "FORM c."], ["total = 1", "total = 22"], ["22", "3"], ['ENDFORM. "b\n', "ENDFORM.\n"]];
  assert.equal(
    applyEdits(program, edits.map(([oldString, newString]) => ({ oldString, newString })), "B"),
    "FORM a.\n  total = 1.\nENDFORM.\n\nFORM c.\n  total = 3.\n  rate = 19 / 100.\nENDFORM.\nWRITE x.\n",
  );
});

Deno.test("a fragment without exactly one match is rejected with the matches or the nearest lines", () => {
  assert.deepEqual(catchFailure(() => applyEdit(program, "total = 1.", "")).details.matches, [
    { line: 2, text: "total = 1." },
    { line: 6, text: "total = 1." },
  ]);
  assert.match(catchFailure(() => applyEdit("aaa", "aa", "")).message, /matches 2 times/);
  assert.match(catchFailure(() => applyEdit("a \nb a\nb", "a\nb", "")).message, /matches 2 times/);
  assert.match(catchFailure(() => applyEdit("a".repeat(99), "a", "")).message, /more than 10/);
  assert.match(catchFailure(() => applyEdit(program, "", "x")).message, /is empty/);
  assert.match(
    catchFailure(() => applyEdit(program, "1\tFORM a.\n2\t  total = 1.", "")).message,
    /line numbers of a read/,
  );
  assert.deepEqual(catchFailure(() => applyEdit(program, "WRITE x.", "", "b")).details.matches, [{
    line: 9,
    text: "WRITE x.",
  }]);
  for (const method of [undefined, "b"]) {
    const { nearest } = catchFailure(() => applyEdit(program, "RATE = 19/100.", "", method)).details;
    assert.equal(nearest, '6\t  total = 1.\n7\t  rate = 19 / 100.\n8\tENDFORM. "b');
  }
});

Deno.test("an edit succeeds exactly when its fragment occurs once, ignoring trailing whitespace", () => {
  const line = fc.record({
    code: fc.constantFrom("a", "b", " a b", "ab", "$&"),
    trailingWhitespace: fc.constantFrom("", " ", "\t "),
  });
  fc.assert(
    fc.property(fc.array(line, { minLength: 1 }), fc.nat(), fc.nat(3), (lines, randomIndex, extraLineCount) => {
      const from = randomIndex % lines.length;
      const selectedLines = lines.slice(from, from + extraLineCount + 1);
      const joinLines = (part: typeof lines) =>
        part.map(({ code, trailingWhitespace }) => `${code}${trailingWhitespace}\n`).join("");
      const [trimmedSource, fragment] = [lines, selectedLines].map((part) =>
        part.map(({ code }) => `${code}\n`).join("")
      );
      const apply = () => applyEdit(joinLines(lines), fragment.replaceAll("\n", "\r\n"), "$&");
      if (trimmedSource.indexOf(fragment) !== trimmedSource.lastIndexOf(fragment)) {
        assert.match(catchFailure(apply).message, /times/);
      } else {assert.equal(
          apply(),
          `${joinLines(lines.slice(0, from))}$&${joinLines(lines.slice(from + selectedLines.length))}`,
        );}
    }),
    PROPERTY_OPTIONS,
  );
});
