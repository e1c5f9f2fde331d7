import { type Parameter, parseSignature } from "../abap/signature.ts";
import type { RepositoryObject } from "../state/objects.ts";

const SEPARATOR_LINE = `*"${"-".repeat(70)}`;

function formatParameterComment({ name, section, byValue, typing, defaultValue, optional }: Parameter): string {
  const hasPassingMode = ["IMPORTING", "EXPORTING", "CHANGING"].includes(section);
  const declaration = hasPassingMode ? `${byValue ? "VALUE" : "REFERENCE"}(${name})` : ` ${name}`;
  const addition = defaultValue ? `DEFAULT ${defaultValue}` : optional ? "OPTIONAL" : "";
  return `*"     ${[declaration, typing, addition].filter(Boolean).join(" ")}`;
}

/** The source as stored in the include: a function module's signature is a comment block, not ADT's ABAP syntax. */
export function toStoredSource({ kind }: RepositoryObject, text: string): string {
  const signature = kind.code === "FUNC" && parseSignature(text);
  if (!signature) return text;
  const sections = [...Map.groupBy(signature.parameters, ({ section }) => section)]
    .flatMap(([section, parameters]) => [`*"  ${section}`, ...parameters.map(formatParameterComment)]);
  const headerLines = [
    `FUNCTION ${signature.name}.`,
    SEPARATOR_LINE,
    '*"*"Local Interface:',
    ...sections,
    SEPARATOR_LINE,
  ];
  return text.slice(0, signature.start) + headerLines.join("\n") + text.slice(signature.end);
}
