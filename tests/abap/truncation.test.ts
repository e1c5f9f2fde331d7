import assert from "node:assert/strict";
import { splitSourceLines } from "../../src/abap/comments.ts";
import { classifyPlaceholder } from "../../src/abap/placeholders.ts";
import { findRemovedLinesOutside } from "../../src/abap/removed-lines.ts";
import { findEscapedLineBreak, findMarkdownFence, hasLineNumbers } from "../../src/abap/source-encoding.ts";

const splitCases = (text) => text.split(/\s*[|\n]\s*/);

Deno.test("placeholder comments are recognized in English, German, Chinese and Korean", () => {
  const placeholders = splitCases(
    `... existing code unchanged ... | ... rest of the code unchanged ... | ... | … | unchanged | (same as before)
    rest of the method remains the same | other methods stay as they were | existing implementation | [...]
    Methods m1 to m7 unchanged | omitted for brevity | keep existing logic | no changes below | remaining fields
    ... existing validation and posting ... | TODO: keep the original code here | rest of the tax calculation unchanged
    previous code goes here | <snip> | everything else is identical | ... 40 more lines ... | the rest as before
    rest of the code left out | insert the remaining methods here | unchanged: validation and posting
    Hier steht der bisherige Code | Der Rest bleibt wie er ist | 其他代码不做改动
    Rest unverändert | restlicher Code bleibt gleich | bestehende Logik | wie bisher | übrige Methoden unveraendert
    其余代码保持不变 | 此处省略 | ...原有逻辑... | 其他方法不变 | 以下代码与之前相同 | 其余字段不变 | 省略其余校验逻辑
    나머지 코드는 동일 | 기존 코드 유지 | 이하 생략 | ... 기존 로직 그대로 ... | 변경 없음 | 나머지 메서드는 변경되지 않음`,
  );
  assert.deepEqual(placeholders.filter((comment) => !classifyPlaceholder(comment)), []);
});

Deno.test("ordinary comments are not placeholders", () => {
  const comments = splitCases(
    `Process the remaining items | Keep the amount unchanged | obsolete code removed | Delete existing entries
    old logic deleted, see ZCL_NEW | Calculate the rest | same currency as the header | TODO | methods | ----------
    the remaining methods moved to ZCL_TAX | wait for the lock... | Skip unchanged rows | Private section | REST call
    continue tests | Test 2. Add same merge | The syntax is possible for methods of the same class.
    Check the existing company code | Restbetrag berechnen | bestehende Einträge löschen | alter Code entfernt
    计算剩余金额 | 删除原有逻辑 | 金额保持不变 | 忽略空行 | 나머지 금액 계산 | 기존 로직 삭제 | 동일한 통화만 합산`,
  );
  assert.deepEqual(comments.filter(classifyPlaceholder), []);
});

Deno.test("an escaped line break is detected only where code follows it", () => {
  const cases = [
    ["abap", String.raw`" explain\n rv = 6.`, true],
    ["abap", String.raw`* header\nWRITE 'a'.`, true],
    ["abap", String.raw`x = 1. " don't\r\n  lo_log->add( 'x' ).`, true],
    ["abap", String.raw`" reset\n    clear lv_total.`, true],
    ["abap", String.raw`REPORT z.\nWRITE 'a'.`, true],
    ["abap", String.raw`" lines are separated by \n in the file.`, false],
    ["abap", String.raw`" split at \n if the text is long.`, false],
    ["abap", String.raw`" see C:\new\notes.txt`, false],
    ["abap", String.raw`text = |"a".\nb = { c }.\n{ d },\n|.`, false],
    ["abap", String.raw`* text = |a\nb = { c }|.`, false],
    ["abap", String.raw`text = 'end.\n'.`, false],
    ["ddl", String.raw`// amount\n  net_amount as NetAmount,`, true],
    ["ddl", String.raw`-- key\n key id : abap.char(10);`, true],
    ["ddl", String.raw`// may contain \n and tabs`, false],
  ];
  for (const [syntax, source, expected] of cases) {
    assert.equal(Boolean(findEscapedLineBreak(splitSourceLines(source, syntax), syntax)), expected, source);
  }
});

Deno.test("line numbers and Markdown fences are detected", () => {
  for (const text of ["7\tWRITE a.", "1: REPORT z.\n2: WRITE a.", " 1 REPORT z.\n 2\n", '{"totalLines":1}\n1\tA.']) {
    assert(hasLineNumbers(text), text);
  }
  for (const text of ["REPORT z.", "10 TO total.\nWRITE a.", "2 THEN a\n3 THEN b", ""]) assert(!hasLineNumbers(text));
  assert.deepEqual(["Here:\n```abap\nA.\n```", "a =\n````\n."].map(findMarkdownFence), [2, undefined]);
});

Deno.test("lines outside the read ranges must be retained or modified in place", async () => {
  const before = "a\nEND\nb\nEND\nc\nEND";
  assert.equal(await findRemovedLinesOutside([[3, 4]], before, "a\nEND\n  C\n\nEND"), undefined);
  assert.deepEqual(await findRemovedLinesOutside([[1, 2]], before, "a\nEND"), { firstLine: 3, lineCount: 3 });
  const cases = [
    ["a\nEND\nb\nEND\nmodified\nEND", false],
    ["a\nEND\nb\nEND\nEND", true],
    ["a\nadded\nEND\nb\nEND\nEND", true],
    ["a\nEND\nw\nx\ny\nz", true],
  ];
  for (const [after, expected] of cases) {
    assert.equal(Boolean(await findRemovedLinesOutside([[1, 2]], before, after)), expected, after);
  }
});
