// The FUNCTION statement of a module in the form that ADT uses, which carries the signature.
import { scanStatements, type Span } from "./statements.ts";

export interface Parameter {
  /** IMPORTING, EXPORTING, CHANGING, TABLES, EXCEPTIONS or RAISING. */
  section: string;
  name: string;
  byValue: boolean;
  /** Such as "TYPE STRING" or "LIKE BAPIRET2"; empty when untyped. */
  typing: string;
  defaultValue?: string;
  optional: boolean;
}

export interface Signature extends Span {
  name: string;
  parameters: Parameter[];
  /** The syntax error with which SAP rejects the signature. */
  error?: string;
}

const SECTIONS = ["IMPORTING", "EXPORTING", "CHANGING", "TABLES", "EXCEPTIONS", "RAISING"];
const PARAMETER =
  /(?:(VALUE|REFERENCE|RESUMABLE)\( ?([\w/]+) ?\)|!?([\w/]+))(?: ((?:TYPE|LIKE|STRUCTURE) (?:REF TO |(?:STANDARD|SORTED|HASHED|INDEX|ANY) (?=TABLE\b)|(?:LINE|TABLE) OF )?[^ ]+))?(?: DEFAULT ((?:'[^']*' ?)*'[^']*'(?: \(\w+\))?|`[^`]*`|[^ ]+))?( OPTIONAL)?(?: |$)/iy;

export function parseSignature(text: string): Signature | undefined {
  const [statement] = scanStatements(text);
  const [keyword, name, ...words] = statement?.words ?? [];
  if (!statement?.complete || keyword?.text !== "FUNCTION" || !name) return undefined;
  const signature: Signature = { name: name.text, parameters: [], start: statement.start, end: statement.end + 1 };
  const signatureText = words.filter((word) => !word.text.startsWith("##"))
    .map((word) => /^['`]/.test(word.text) ? text.slice(word.start, word.end) : word.text).join(" ");

  let section = "";
  for (PARAMETER.lastIndex = 0; PARAMETER.lastIndex < signatureText.length;) {
    const remainingText = signatureText.slice(PARAMETER.lastIndex);
    const [match, passing, wrappedName, bareName = "", typing = "", defaultValue, optional] =
      PARAMETER.exec(signatureText) ?? [];
    if (SECTIONS.includes(bareName)) section = bareName;
    else if (!match || !section) {
      return { ...signature, error: `"${remainingText.split(" ")[0]}" is not expected here` };
    } else if (typing.startsWith("STRUCTURE")) return { ...signature, error: `Parameter ${bareName} declares no type` };
    else {
      signature.parameters.push({
        section,
        name: wrappedName ?? bareName,
        byValue: passing === "VALUE",
        typing,
        defaultValue,
        optional: !!optional || !!defaultValue,
      });
    }
  }
  return signature;
}

/** Whether `text` has the interface comment that SE37 generates after the FUNCTION statement. */
export function hasCommentBlock(text: string, signature: Signature): boolean {
  return /^[^\n]*\n\s*\*"/.test(text.slice(signature.end));
}
