// Detects text that is not plain source: line numbers, Markdown fences, and line breaks that were escaped twice.
import type { SourceLine, SourceSyntax } from "./comments.ts";

/** True if `text` has the line numbers of a read result, or starts with consecutively numbered lines. */
export function hasLineNumbers(text: string): boolean {
  const lines = text.slice(0, 4000).split("\n").filter((line) => line.trim());
  // The JSON header of a read result may have been copied too.
  const [first = "", second = ""] = lines[0]?.includes('"totalLines":') ? lines.slice(1) : lines;
  if (/^ *\d+\t/.test(first)) return true;
  const [firstNumber, secondNumber] = [first, second].map((line) => Number(/^ *(\d+)(?:[:|→ ]|$)/.exec(line)?.[1]));
  return secondNumber === firstNumber! + 1 && (firstNumber === 1 || /^ *\d+ ?[:|→]/.test(first));
}

/** The number of the first line that is a Markdown code fence. */
export function findMarkdownFence(text: string): number | undefined {
  const offset = text.search(/^ {0,3}(```|~~~)[\w-]*[ \t]*$/m);
  return offset < 0 ? undefined : text.slice(0, offset).split("\n").length;
}

const ABAP_KEYWORDS = `ADD APPEND ASSERT ASSIGN AUTHORITY-CHECK CALL CASE CATCH CHECK CLASS CLEAR COLLECT COMMIT
  CONCATENATE CONDENSE CONSTANTS CONTINUE CREATE DATA DELETE DO ELSE ELSEIF END[A-Z]+ EXIT EXPORT FIELD-SYMBOLS FORM FREE
  GET IF IMPORT INCLUDE INSERT LEAVE LOOP MESSAGE METHODS? MODIFY MOVE PARAMETERS PERFORM RAISE READ REFRESH REPLACE REPORT
  RETURN ROLLBACK SELECT SET SHIFT SKIP SORT SPLIT START-OF-SELECTION SUBMIT TABLES TRANSLATE TRY TYPES ULINE UPDATE WHEN
  WHILE WRITE`.split(/\s+/).join("|");

const STATEMENT_PATTERNS = {
  abap: [
    /^[\w<>/~()-]+ (?:[-+*/?]|&&)?= \S/,
    /^(?:NEW )?[\w<>/~=-]+\( .*(?:\)\.|=)/i,
    new RegExp(`^(?:${ABAP_KEYWORDS})(?:[ :(].*)?[.,]\\s*(?:".*)?$`),
    new RegExp(`^(?:${ABAP_KEYWORDS})(?::? \\S+|[ :(].*[_='\`|(].*)?\\.$`, "i"),
  ],
  ddl: [/^(?:key )?[\w./$]+(?: as \w+| *: .+)?[,;]$/i, /^(?:@\w+[.:]|[{}]|key \w|where .*[=<>])/i, /^\S+ as \w+$/i],
};

/** The first line in which the two characters `\n` stand for a line break, so that code follows them. */
export function findEscapedLineBreak(lines: SourceLine[], syntax: SourceSyntax): SourceLine | undefined {
  if (syntax === "json" || syntax === "xml") return undefined;
  const literal = /(?<!\w)(?:'[^']*'|`[^`]*`|\|[^|]*\||"\\n")/g;
  return lines.find(({ code, comment }) => {
    if (!(code + comment).includes("\\n")) return false;
    if (/[.;,{}](?:\\r)?\\n/.test(code.replace(literal, "''").replace(/\}[^{}|]*[{|]|\|[^|]*\{/g, ""))) return true;
    const segments = comment.replace(literal, "''").split(/(?:\\r)?\\n/).slice(1);
    return segments.some((segment) => {
      const statement = segment.replaceAll("\\t", " ").trim().slice(0, 255);
      return STATEMENT_PATTERNS[syntax].some((pattern) => pattern.test(statement));
    });
  });
}
