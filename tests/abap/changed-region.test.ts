import assert from "node:assert/strict";
import { createDiff } from "../../src/abap/diff.ts";
import { countRemovedLines } from "../../src/abap/removed-lines.ts";
import { objectTypes } from "../../src/adt/objects/object-types.ts";
import { getPart, toSapObject } from "../../src/adt/objects/object.ts";
import { assertNoCodeLost } from "../../src/change/policy/truncation.ts";

const part = getPart(toSapObject(objectTypes.find(({ id }) => id === "PROG/P"), "ZLONG"));
const lines = Array.from({ length: 2000 }, (_, index) => `WRITE ${index}. " Row ${index}`);
const source = lines.join("\n");

Deno.test("a small change at any position of a long source is checked, counted and compared", async () => {
  for (const start of [0, 1, 195, 196, 197, 1000, 1995, 1996]) {
    const replaceLines = (text) => lines.toSpliced(start, 4, text).join("\n");
    for (const isEdit of [false, true]) {
      const check = (text) => assertNoCodeLost(part, source, replaceLines(text), { isEdit });
      await assert.rejects(check('" ... existing code unchanged ...'), new RegExp(`Line ${start + 1} .*placeholder`));
      await assert.rejects(check("WRITE 1.\\nWRITE 2."), new RegExp(`Line ${start + 1} .*line break`));
      await check('CLEAR total. " Reset the sum');
    }
    assert.equal(countRemovedLines(source, replaceLines("CLEAR total.")), 3);
    assert.deepEqual((await createDiff(source, replaceLines("CLEAR total."))).match(/^[-+].*/gm), [
      ...lines.slice(start, start + 4).map((line) => `-${line}`),
      "+CLEAR total.",
    ]);
  }
});
