// Refuses a text that would lose code by accident. SAP's syntax check passes most such texts, and can be skipped.
import { type SourceLine, type SourceSyntax, splitSourceLines } from "../../abap/comments.ts";
import { trimCommonLines } from "../../abap/diff.ts";
import { classifyPlaceholder, findPlaceholder } from "../../abap/placeholders.ts";
import { subtractByKey } from "../../abap/removed-lines.ts";
import { findEscapedLineBreak, findMarkdownFence, hasLineNumbers } from "../../abap/source-encoding.ts";
import { getPartLabel, type Part } from "../../adt/objects/object.ts";
import { Failure } from "../../base/failure.ts";
import { inputMessages } from "../../messages/inputs.ts";

const getSyntax = ({ kind }: Part): SourceSyntax | undefined => kind.language ?? (kind.codec ? "json" : undefined);

/** `text` is the value of `parameter` as the caller sent it. */
export function assertPlainSource(part: Part, parameter: string, text: string, currentText: string): void {
  if (!getSyntax(part)) return;
  const fenceLine = findMarkdownFence(text);
  const reason = fenceLine && !findMarkdownFence(currentText)
    ? `has a Markdown code fence in line ${fenceLine}`
    : hasLineNumbers(text) && "has line numbers at the start of its lines";
  if (!reason) return;
  throw new Failure("input", `The ${parameter} for ${getPartLabel(part)} ${reason}`, {
    next: inputMessages.sendPlainSource,
  });
}

const getLineKey = ({ code, comment }: SourceLine) => `${code}\n${comment}`;
const listNewLines = (before: SourceLine[], after: SourceLine[]) =>
  subtractByKey(after, before.map(getLineKey), getLineKey);

/** Whether the changed region alone shows that no code is lost. An ABAP comment never spans lines. */
function isHarmlessAbapChange(currentText: string, newText: string, isEdit: boolean): boolean {
  const { removed, added } = trimCommonLines(currentText, newText);
  // The full check would repeat most of the work.
  if (added.length > newText.length / 2) return false;
  const newLines = listNewLines(splitSourceLines(removed, "abap"), splitSourceLines(added, "abap"));
  return !findEscapedLineBreak(newLines, "abap") &&
    !newLines.some(({ comment }) => comment && (!isEdit || classifyPlaceholder(comment)));
}

/** Only lines that `currentText` lacks are examined, so an existing comment never blocks a change. */
export async function assertNoCodeLost(
  part: Part,
  currentText: string,
  newText: string,
  { isEdit = false } = {},
): Promise<void> {
  const syntax = getSyntax(part);
  if (!syntax || syntax === "abap" && isHarmlessAbapChange(currentText, newText, isEdit)) return;
  const [before, after] = [splitSourceLines(currentText, syntax), splitSourceLines(newText, syntax)];
  const newLines = listNewLines(before, after);
  const escaped = findEscapedLineBreak(newLines, syntax);
  if (escaped) {
    throw new Failure(
      "input",
      `Line ${escaped.lineNumber} for ${getPartLabel(part)} has the two characters \\n instead of a line break` +
        (escaped.comment.includes("\\n") ? ", which makes the code after them part of a comment" : ""),
      { next: inputMessages.sendRealLineBreaks, details: { line: escaped.lineNumber } },
    );
  }
  const newComments = subtractByKey(newLines, before.map(({ comment }) => comment), ({ comment }) => comment);
  const placeholder = await findPlaceholder(before, after, newComments.filter(({ comment }) => comment), {
    isQuoted: isEdit,
  });
  if (!placeholder) return;
  const { lineNumber, comment, removedLineCount } = placeholder;
  throw new Failure(
    "input",
    `Line ${lineNumber} for ${getPartLabel(part)} has the placeholder ${JSON.stringify(comment)} instead of existing ` +
      `code. The text is saved literally, so ${removedLineCount} line(s) would be removed`,
    { next: inputMessages.sendCompleteSource, details: { line: lineNumber, wouldRemoveLines: removedLineCount } },
  );
}
