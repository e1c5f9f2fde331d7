// Detects a comment such as "rest unchanged" that a model wrote instead of existing code.
import type { SourceLine } from "./comments.ts";
import { listHunks, normalizeLine, subtractByKey } from "./removed-lines.ts";

const MAX_COMMENT_CHARS = 160;
/** A diff may align a repeated line such as ENDMETHOD between the comment and the removed code. */
const ALIGNMENT_TOLERANCE_LINES = 1;
/** Fewer lost lines than this need a comment whose wording leaves no doubt. */
const MIN_BLOCK_LINES = 3;

/** Latin terms match whole words, Chinese and Korean terms match anywhere. */
function compileTerms(latin: string, cjk: string): RegExp {
  const toAlternatives = (terms: string) => terms.trim().split(/\s+/).sort((a, b) => b.length - a.length).join("|");
  return new RegExp(`(?<![a-zäöüß])(?:${toAlternatives(latin)})(?![a-zäöüß])|${toAlternatives(cjk)}`, "g");
}

/** States that something is unchanged or omitted. */
const UNCHANGED = compileTerms(
  `unchanged unmodified untouched unaltered intact same identical omitted elided truncated snip(ped)? brevity
   abbreviated left.out and.so.on wie.(er|es|sie).ist as.is as.(before|above|it.was|they.were) (no|not|without).(further.|other.)?(changes?|changed|modified|shown)
   unver(ä|ae)ndert\\w* wie.(bisher|zuvor|vorher|gehabt|oben) gleich identisch ausgelassen weggelassen gek(ü|ue)rzt
   (keine|ohne).(ä|ae)nderung(en)?`,
  `不变 不變 未变 未更改 未修改 未改动 不动 无变化 无改动 无需修改 不做修改 不做改动 省略 略 原样 同上 同前 相同 一致
   생략 중략 동일 그대로 변경\\s?없 수정\\s?없 변경되지\\s?않 변경하지\\s?않 같`,
);
/** Refers to what is already there. */
const EXISTING = compileTerms(
  `rest remainder remaining existing previous original others? everything.else keep kept retain(ed)? preserved?
   continues restlich\\w* (ü|ue)brig\\w* bestehend\\w* bisherig\\w* vorhanden\\w* weitere\\w* andere\\w* beibehalten`,
  "其余 其餘 其他 其它 剩余 剩下 原有 原来 现有 已有 保留 나머지 기존 이하 다른 유지",
);
const CODE = compileTerms(
  `code coding source logic implementations? methods? class(es)? program report forms? routines? subroutines? function
   module body bodies definitions? declarations? sections? file view tests? include block
   quelltext\\w* quellcodes? codes codings logik implementierung(en)? methoden? klassen? programms? routinen`,
  "代码 代碼 源码 逻辑 实现 方法 程序 函数 类 定义 声明 코드 소스 로직 구현 메서드 메소드 클래스 프로그램 함수 정의 선언",
);
/** Words that an ordinary comment uses for data as well. */
const CONTENT = compileTerms(
  `fields? columns? elements? associations? annotations? lines? entries messages values content parts? attributes statements?
   felder spalten zeilen teile?`,
  "字段 内容 部分 消息 行 필드 내용 부분 메시지",
);
const STOP_WORDS = compileTerms(
  `the of a an all and to for from in is are be as it this that here there below above goes go remains? stays? left
   follows? exactly your more many etc so on with todo note only insert else version abap cds public private protected
   der die das des dem den alle alles und bis ist sind bleibt bleiben hier steht stehen von vom im wie folgt folgen usw`,
  `保持 此处 这里 以下 以上 下面 后续 所有 之前 的 均 都 与 和 已 등 여기 이전 모든 모두 합니다 됩니다 습니다 입니다 하게
   은 는 이 가 을 를 와 과 의 에 들 함 됨 음 다`,
);
const ELLIPSIS = /\.{3}|…|。{3}|⋯/;

/**
 * `explicit` wording stands for code whenever code is removed at its position.
 * `ambiguous` wording, such as "unchanged" alone, does so only if the code there also becomes shorter.
 */
export function classifyPlaceholder(comment: string): "explicit" | "ambiguous" | undefined {
  if (comment.length > MAX_COMMENT_CHARS) return undefined;
  const text = comment.toLowerCase();
  const [isUnchanged, isExisting, namesCode] = [UNCHANGED, EXISTING, CODE].map((terms) => text.search(terms) >= 0);
  const hasEllipsis = ELLIPSIS.test(text);
  const withoutIdentifiers = text.replace(/\w*[_\d~][\w~]*/g, " ");
  const remainder = [UNCHANGED, EXISTING, CODE, CONTENT, STOP_WORDS].reduce(
    (rest, terms) => rest.replace(terms, " "),
    withoutIdentifiers,
  );
  const otherWordCount = remainder.match(/[\p{Script=Han}\p{Script=Hangul}]{1,2}|\p{L}+/gu)?.length ?? 0;
  const signalCount = [isUnchanged, isExisting, namesCode, hasEllipsis].filter(Boolean).length;
  if (otherWordCount === 0) {
    if (signalCount >= 2) return "explicit";
    const isRemainder = isExisting && text.search(CONTENT) >= 0 || /^\W*(the )?rest\W*$/.test(text);
    return isUnchanged || hasEllipsis || isRemainder ? "ambiguous" : undefined;
  }
  const startsWithEllipsis = text.search(ELLIPSIS) === 0 || /^\W{1,4}(\.{3}|…)/.test(text);
  if (startsWithEllipsis && (isUnchanged || isExisting) || /for brevity/.test(text)) return "explicit";
  if (isUnchanged && isExisting && namesCode && otherWordCount <= 2) return "explicit";
  if (/^\W*(unchanged|omitted|unverändert) ?:/.test(text)) return "ambiguous";
  // In prose, "keep" and "same" mostly describe data.
  const refersToRest = text.replace(/\bkeep\b/g, "").search(EXISTING) >= 0;
  const isAboutCode = refersToRest || (namesCode || hasEllipsis) && !/same|identical/.test(text);
  return isUnchanged && isAboutCode && (otherWordCount <= 3 || signalCount >= 3) ? "ambiguous" : undefined;
}

/** The lines between the header and the end of each METHOD, FORM, FUNCTION and MODULE, by class and name. */
function getRoutineBodies(lines: SourceLine[]): Map<string, SourceLine[]> {
  const bodies = new Map<string, SourceLine[]>();
  let className = "";
  let body: SourceLine[] | undefined;
  let isInHeader = false;
  for (const line of lines) {
    const [, keyword, name] = /^(CLASS|METHOD|FORM|FUNCTION|MODULE)\s+([^\s.]+)/.exec(line.code.toUpperCase()) ?? [];
    if (/\bEND(METHOD|FORM|FUNCTION|MODULE)\s*\.$/i.test(line.code)) body = undefined;
    else if (keyword === "CLASS") className = name!;
    else if (keyword && !body) {
      bodies.set(`${keyword === "METHOD" ? className : keyword} ${name}`, body = []);
      isInHeader = true;
    }
    if (isInHeader) {
      isInHeader = !line.code.endsWith(".");
      if (line.comment) body?.push({ ...line, code: "" });
    } else body?.push(line);
  }
  return bodies;
}

/** A new comment, of any wording, that is all that remains of a routine whose code is in `lostKeys`. */
function findCommentOnlyBody(
  before: SourceLine[],
  after: SourceLine[],
  newComments: SourceLine[],
  lostKeys: Set<string>,
) {
  const oldBodies = getRoutineBodies(before);
  const newLineNumbers = new Set(newComments.map(({ lineNumber }) => lineNumber));
  return [...getRoutineBodies(after)].flatMap(([name, body]) => {
    const lostLines = oldBodies.get(name)?.filter(({ code }) => lostKeys.has(normalizeLine(code))) ?? [];
    return lostLines.length >= MIN_BLOCK_LINES && body.every(({ code }) => !code) ? body : [];
  }).find(({ lineNumber }) => newLineNumbers.has(lineNumber));
}

/** "Original code" can label a modified line. "Code unchanged" and an ellipsis cannot. */
const statesOmission = (comment: string) => comment.toLowerCase().search(UNCHANGED) >= 0 || ELLIPSIS.test(comment);

/**
 * The first of `newComments` that is a placeholder at a position where code of `before` is missing from `after`.
 * `isQuoted` says that the caller has quoted the code that it removes, so only a comment's wording counts.
 */
export async function findPlaceholder(
  before: SourceLine[],
  after: SourceLine[],
  newComments: SourceLine[],
  { isQuoted }: { isQuoted: boolean },
) {
  const candidates = newComments.filter(({ comment, code }) => {
    const wording = classifyPlaceholder(comment);
    return isQuoted && code ? wording === "explicit" || wording && ELLIPSIS.test(comment) : wording;
  });
  if ((isQuoted ? candidates : newComments).length === 0) return undefined;
  const listCode = (lines: SourceLine[]) => lines.map(({ code }) => normalizeLine(code)).filter(Boolean);
  const [oldCode, newCode] = [listCode(before), listCode(after)];
  // Code that was moved or commented out is still there.
  const retained = [...newCode, ...newComments.map(({ comment }) => normalizeLine(comment))];
  const lostCode = subtractByKey(oldCode, retained, (key) => key);
  if (lostCode.length === 0) return undefined;
  const lostKeys = new Set(lostCode);
  const bodyComment = isQuoted ? undefined : findCommentOnlyBody(before, after, newComments, lostKeys);
  if (bodyComment || candidates.length === 0) {
    return bodyComment && { ...bodyComment, removedLineCount: lostCode.length };
  }
  const hunks = (await listHunks(oldCode, newCode))
    .map((hunk) => ({ ...hunk, removed: hunk.removed.filter((key) => lostKeys.has(key)) }))
    .filter(({ removed }) => removed.length > 0);
  let codeLineCount = 0;
  const codeIndexes = after.map(({ code }) => code ? ++codeLineCount : codeLineCount);
  const line = candidates.find(({ comment, code, lineNumber }) => {
    const index = codeIndexes[lineNumber - 1]!;
    return hunks.some(({ start, end, removed }) => {
      const isShorter = removed.length > end - start;
      const tolerance = isShorter ? ALIGNMENT_TOLERANCE_LINES : 0;
      const isAdjacent = start - tolerance <= index && index <= end + tolerance;
      const replacesCode = statesOmission(comment) || !isQuoted && removed.length >= MIN_BLOCK_LINES;
      return isAdjacent && (isShorter || !code && replacesCode && classifyPlaceholder(comment) === "explicit");
    });
  });
  return line && { ...line, removedLineCount: lostCode.length };
}
