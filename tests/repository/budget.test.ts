import assert from "node:assert/strict";
import * as fc from "fast-check";
import { serializeWithinLimit } from "../../src/tools/budget.ts";

const propertyOptions = { seed: 4, numRuns: 100, endOnFailure: true };
const fitToLimit = (result, maxChars) => serializeWithinLimit(result, maxChars, (cuts) => ({ cuts }));
const line = fc.string({ unit: fc.constantFrom("a", " ", '"', "\\", "회", "😀", "\t"), maxLength: 80, size: "max" });
const source = fc.array(line, { maxLength: 120, size: "max" }).map((lines) => lines.join("\n"));
const include = fc.record({ NAME: line, SOURCE_CODE: source });
const program = fc.record({
  return: fc.record({ type: fc.constantFrom("S", "W", "E"), message: line }),
  RESULT: fc.array(fc.record({ SOURCE_CODE: source, INCLUDES: fc.array(include, { maxLength: 6 }) }), { maxLength: 3 }),
});
const getByPath = (value, field) => field.match(/\w+/g).reduce((owner, key) => owner[key], value);

Deno.test("a truncated result is valid JSON within the limit, keeps return.type, and reports each truncation", () => {
  fc.assert(
    fc.property(program, fc.integer({ min: 200, max: 12_000 }), (result, maxChars) => {
      const fullJson = JSON.stringify(result);
      const json = fitToLimit(result, maxChars);
      assert.equal(JSON.stringify(result), fullJson);
      if (fullJson.length <= maxChars) return assert.equal(json, fullJson);
      assert(json.length <= maxChars, `${json.length} > ${maxChars}`);
      const { _truncated, ...fitted } = JSON.parse(json);
      assert.equal(fitted.return.type, result.return.type);
      if (typeof _truncated === "string") {
        return assert(!fitted.RESULT?.length || fullJson.includes(JSON.stringify(fitted.RESULT)));
      }

      const expected = JSON.parse(fullJson);
      for (const { field, shown, total, unit } of _truncated.cuts) {
        const [before, after] = [getByPath(result, field), getByPath(fitted, field)];
        const pieces = unit === "lines" ? before.split("\n") : before;
        assert(shown < total && pieces.length - total <= (unit === "lines" ? 1 : 0));
        if (unit !== "items") assert(before.startsWith(after) && after.isWellFormed());
        assert.equal(unit === "lines" ? shown && after.split("\n").length : after.length, shown);
        const [, owner, key] = /^(?:(.*)\.)?(\w+)$/.exec(field);
        const parent = owner ? getByPath(expected, owner) : expected;
        parent[key] = unit === "items" ? parent[key].slice(0, shown) : after;
      }
      assert.deepEqual(fitted, expected);
    }),
    propertyOptions,
  );
});

Deno.test("the largest field is truncated first, and the result nearly fills the limit", () => {
  const rows = Array.from({ length: 50_000 }, (_, index) => ({ NAME: `Z${index}` }));
  const json = fitToLimit({ SOURCE_CODE: "WRITE a.\n".repeat(100), RESULT: rows }, 15_000);
  assert.deepEqual(JSON.parse(json)._truncated.cuts.map(({ field, total }) => [field, total]), [["RESULT", 50_000]]);
  assert(json.length > 14_000 && json.length <= 15_000);
});

Deno.test("ten times the rows take only a few more passes", () => {
  const countPasses = (length) => {
    let count = 0;
    serializeWithinLimit(
      { RESULT: Array.from({ length }, (_, index) => ({ NAME: `Z${index}` })) },
      2000,
      () => ++count,
    );
    return count;
  };
  assert(countPasses(50_000) <= countPasses(5000) + 5);
});
