import assert from "node:assert/strict";
import { applyPatch } from "diff";
import * as fc from "fast-check";
import { createDiff } from "../../src/abap/diff.ts";
import * as text from "../../src/abap/text.ts";
import { PROPERTY_OPTIONS } from "./support.ts";

Deno.test("only line endings and a BOM are normalized", () => {
  assert.equal(text.normalizeSource("\uFEFFa \r\nb\rc\n\n"), "a \nb\nc\n\n");
});

Deno.test("source comparison and revisions ignore only line endings and trailing whitespace", () => {
  const cases: [string, string, boolean][] = [
    ["a\r\nb", "a\nb\n\n", true],
    ["a \t\n  \nb  \n \n", "a\n\nb", true],
    ["", " \n", true],
    [" a", "a", false],
    ["\na", "a", false],
    ["a\n\nb", "a\nb", false],
    ["a b", "a  b", false],
    ["a", "A", false],
  ];
  for (const [a, b, isSame] of cases) {
    assert.equal(text.isSameSource(a, b), isSame, JSON.stringify([a, b]));
    assert.equal(text.computeRevision(a) === text.computeRevision(b), isSame);
  }
  assert.match(text.computeRevision("a"), /^[0-9a-f]{12}$/);
});

Deno.test("token comparison distinguishes reformatting from a code change", () => {
  assert.ok(text.hasSameTokens("function z importing a type i\n.", "FUNCTION Z\n  IMPORTING\n    A TYPE I."));
  assert.ok(text.hasSameTokens("key a:mandt;", "key a   : mandt;"));
  const changes = [["a b", "ab"], ["WRITE 'a'.", "WRITE 'A'."], ["'a b'", "'a  b'"], ["a", "a b"], ["a b", "a"]];
  for (const [a, b] of changes) assert.ok(!text.hasSameTokens(a, b), a);
});

Deno.test("lines are counted, sliced and paged", () => {
  assert.deepEqual(["", "\n", "a", "a\n", "a\n\n", "a\nb"].map(text.countLines), [0, 1, 1, 1, 2, 2]);
  const source = "a\n\nccc\nd\n";
  assert.equal(text.sliceLines(source, 2, 3), "\nccc");
  assert.equal(text.sliceLines(source, 3, Infinity), "ccc\nd");
  assert.equal(text.sliceLines(source, 9, 10), "");
  assert.deepEqual(text.formatNumberedPage(source, 1, 99, 99), { text: "1\ta\n2\t\n3\tccc\n4\td", from: 1, to: 4 });
  assert.deepEqual(text.formatNumberedPage(source, 2, 4, 8), { text: "2\t\n3\tccc", from: 2, to: 3 });
  assert.deepEqual(text.formatNumberedPage(source, 3, 4, 1), { text: "3\tccc", from: 3, to: 3 });
  assert.deepEqual(text.formatNumberedPage(source, 5, 9, 99), { text: "", from: 5, to: 4 });
  assert.deepEqual([2, 3].map((limit) => text.findOverlongLine(source, limit)), [3, undefined]);
});

Deno.test("only SAP's generated hints count as no code", () => {
  const cases = ["", " \n", '*"* use this source file\n*"* for local types\n\n', "* my note", '*"* hint\nDATA a.'];
  assert.deepEqual(cases.map(text.hasNoCode), [true, true, true, false, false]);
});

const buildNumberedLines = (count: number, word = "line") =>
  Array.from({ length: count }, (_, i) => `${word} ${i + 1}\n`).join("");

Deno.test("a diff has two lines of context and correct line numbers", async () => {
  const before = buildNumberedLines(100_000);
  assert.equal(
    await createDiff(before, before.replace("line 500\n", "new\n")),
    "@@ -498,5 +498,5 @@\n line 498\n line 499\n-line 500\n+new\n line 501\n line 502",
  );
  assert.equal(await createDiff("a \r\nb", "a\nb\n"), "");
  assert.equal(await createDiff("", "a"), "@@ -0,0 +1,1 @@\n+a");
});

Deno.test("a truncated diff is marked and stays within the character limit", async () => {
  for (const lines of [100, 5000]) {
    const diff = await createDiff(buildNumberedLines(lines), buildNumberedLines(lines, "row"), 300);
    assert.ok(diff.length <= 300);
    assert.match(diff, /^@@ -1,[^]*\n\[diff cut: .*\]$/);
  }
});

Deno.test("applying a diff to the old text yields the new text", async () => {
  const lines = fc.array(fc.constantFrom("a\n", "b\n", "ab\n", "\n", "c\n"), { maxLength: 8 }).map((l) => l.join(""));
  await fc.assert(
    fc.asyncProperty(lines, lines, lines, lines, async (head, oldMiddle, newMiddle, tail) => {
      const [before, after] = [oldMiddle, newMiddle].map((middle) => `${head}${middle}${tail}end\n`);
      const diff = await createDiff(before, after);
      assert.equal(diff ? applyPatch(before, `${diff}\n`) : before, after);
    }),
    PROPERTY_OPTIONS,
  );
});
