// The `elementInfo` document, which describes a symbol or a node of a CDS dependency tree.
import { parseSignature } from "../abap/signature.ts";
import { scanStatements, type Statement } from "../abap/statements.ts";
import type { Declaration } from "../references/declarations.ts";
import type { AbapSymbol } from "../references/reference-index.ts";
import type { View } from "../state/objects.ts";
import { addPrefix, type Attributes, declareNamespaces, escapeXml, type Markup, renderXml } from "../xml.ts";

const TYPE_SUFFIXES: Record<string, string> = { method: "M", attribute: "A", constant: "A", type: "T", event: "E" };
const SECTION = / (IMPORTING|EXPORTING|CHANGING|RETURNING|USING|TABLES|RAISING|EXCEPTIONS|PREFERRED PARAMETER) /;

export function renderElementInfo(reference: Attributes, properties: Attributes, ...children: Markup[]): string {
  const entries = Object.entries(properties).filter(([, value]) => value !== undefined).map(([key, value]) =>
    renderXml("abapsource:entry", { "abapsource:key": key }, escapeXml(String(value)))
  );
  return renderXml(
    "abapsource:elementInfo",
    { ...addPrefix("adtcore", reference), ...declareNamespaces("abapsource", "adtcore") },
    renderXml("abapsource:properties", {}, entries),
    children,
  );
}

const getText = (statement: Statement | undefined) => statement?.words.map(({ text }) => text).join(" ") ?? "";

function getTyping(statement: Statement | undefined, name: string): string {
  const text = getText(statement);
  return /^\)? ((?:TYPE|LIKE) (?:REF TO |(?:\w+ )?TABLE OF |\w+ OF )?\S+)/.exec(
    text.split(new RegExp(`[ (!]${name}\\b`))[1] ?? "",
  )?.[1] ?? "";
}

function renderParameters({ statement }: Declaration, type: string): string[] {
  const [, ...sections] = getText(statement).split(SECTION);
  return sections.flatMap((section, index) => {
    if (index % 2 || /^(RAISING|EXCEPTIONS|PREFERRED)/.test(section)) return [];
    const { parameters = [] } = parseSignature(`FUNCTION f IMPORTING ${sections[index + 1]}.`) ?? {};
    return parameters.map(({ name, optional, byValue, typing }) =>
      renderElementInfo({ type: `${type}P`, name }, {
        paramType: section.toLowerCase(),
        optional: optional || section === "RETURNING",
        byValue,
        abapType: typing,
      })
    );
  });
}

/** The ABAP Doc comment that ends on the line before `line`. */
function renderDocumentation(text: string, line: number): Markup {
  const precedingLines = text.split("\n", line - 1);
  const comment = precedingLines.slice(precedingLines.findLastIndex((each) => !/^\s*"!/.test(each)) + 1);
  const html = comment.map((each) => each.replace(/^\s*"! ?/, "")).join("\n");
  const shortText = /<p class="shorttext[^>]*>([^<]*)/.exec(html)?.[1];
  return [[shortText, "shorttext", "text/plain"], [html, "abapdoc", "text/html"]].map(([content, rel, type]) =>
    content && renderXml("abapsource:documentation", addPrefix("abapsource", { rel, type }), escapeXml(content))
  );
}

export function renderSymbolInfo({ name, kind, declaration, definition }: AbapSymbol, view: View): string {
  const { object, part, line } = declaration;
  const text = view(object, part)?.text ?? "";
  const documentation = renderDocumentation(text, line);
  if (!definition) {
    const offset = text.split("\n", line - 1).reduce((sum, each) => sum + each.length + 1, declaration.column);
    const statement = scanStatements(text).find(({ end }) => end >= offset);
    return renderElementInfo({ name }, { abapType: getTyping(statement, name) }, documentation);
  }
  const { owner, statement, visibility, members } = definition;
  if (!owner && kind !== "form") return renderElementInfo({ type: object.kind.type, name }, {}, documentation);
  const suffix = TYPE_SUFFIXES[kind];
  const type = !owner
    ? "PROG/PU"
    : owner.kind === "class"
    ? `CLAS/O${suffix}`
    : `INTF/I${kind === "method" ? "O" : suffix}`;
  const hasParameters = ["method", "event", "form"].includes(kind);
  const isStatic = /^(CLASS-|CONSTANTS)/.test(getText(statement));
  return renderElementInfo(
    { type, name },
    {
      level: owner && kind !== "type" ? isStatic ? "static" : "instance" : undefined,
      visibility,
      abapType: hasParameters ? undefined : getTyping(statement, name),
    },
    documentation,
    hasParameters && renderParameters(definition, type),
    members.map((member) =>
      renderElementInfo({ name: member.name }, { abapType: getTyping(member.statement, member.name) })
    ),
  );
}
