// The matcher skips lines that cannot match, and must find exactly what a test of every line finds.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { RE2JS } from "re2js";
import { createLineMatcher } from "../../src/tools/grep/pattern.ts";

const joinTokens = (tokens, maxLength, minLength = 0) =>
  fc.array(fc.constantFrom(...tokens), { minLength, maxLength }).map((each) => each.join(""));
const CHARACTERS = [..."aabAsSk .*ßſ\u212aäÄ金😀", "ss"];
const sources = joinTokens([...CHARACTERS, "\n", "\n", "\n"], 60);
const OPERATORS = String.raw`. .* + ? | ^ $ \b \B \A \z \s \S [^a] \w (a|bs) (?i:k) (?s:.) {2} \n \pL`.split(" ");

async function assertSameLines(source, pattern, options, matchesLine) {
  const lines = source ? source.replace(/\n$/, "").split("\n") : [];
  const expected = lines.flatMap((text, index) => matchesLine(text) ? [index + 1] : []);
  const matches = await (await createLineMatcher(pattern, options)).findMatches(source, 1, Infinity);
  assert.deepEqual(matches.map(({ line }) => line), expected);
}

Deno.test("the matcher finds the lines that contain a literal", () =>
  fc.assert(
    fc.asyncProperty(sources, joinTokens(CHARACTERS, 3, 1), fc.boolean(), (source, pattern, caseSensitive) => {
      const normalize = (text) => caseSensitive ? text : text.toUpperCase();
      return assertSameLines(
        source,
        pattern,
        { caseSensitive },
        (line) => normalize(line).includes(normalize(pattern)),
      );
    }),
    { numRuns: 1000 },
  ));

Deno.test("the matcher finds each character by its upper case", async () => {
  for (let codePoint = 0x80; codePoint < 0x20000; codePoint++) {
    const character = String.fromCodePoint(codePoint);
    const upperCase = character.toUpperCase();
    if (upperCase === character) continue;
    for (const pattern of new Set([upperCase, ...upperCase])) {
      await assertSameLines(`\n${character}`, pattern, {}, Boolean);
    }
  }
});

Deno.test("the matcher finds the lines that match an expression", () =>
  fc.assert(
    fc.asyncProperty(
      sources,
      joinTokens([...CHARACTERS, ...OPERATORS], 5, 1),
      fc.boolean(),
      async (source, pattern, caseSensitive) => {
        let expression;
        try {
          expression = RE2JS.compile(pattern, caseSensitive ? 0 : RE2JS.CASE_INSENSITIVE);
        } catch {
          fc.pre(false);
        }
        await assertSameLines(source, pattern, { regex: true, caseSensitive }, (line) => expression.test(line));
      },
    ),
    { numRuns: 1000 },
  ));

Deno.test("the matcher stays exact when an expression needs too many states", () => {
  const lines = Array.from({ length: 3000 }, (_, index) => (index * 2654435761).toString(2));
  const source = lines.map((line, index) => index % 500 ? line : `${line}x`).join("\n");
  return assertSameLines(source, "1[01]{14}x", { regex: true }, (line) => /1[01]{14}x/.test(line));
});

Deno.test("the matcher finds an expression after partial matches of its prefix", async () => {
  const lines = ["data(old_tax", "_1) = 2", "data(old_tax_) DATA(old_fee_2) = 1", "data(😀_tax_3)=", "data(ä_tax_4) ="];
  const source = lines.join("\n");
  await assertSameLines(
    source,
    String.raw`data\(\S+_(tax|fee)_\d+\)\s*=`,
    { regex: true },
    (line) => /^data.+=/.test(line),
  );
});
