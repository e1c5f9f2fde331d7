// Variables as the debugger shows them.
import type { Stop, Variable } from "../runtime/api.ts";
import { type Markup, renderTextElements, renderXml } from "../xml.ts";

const SCOPE_NAMES = { "@PARAMETERS": "Parameters", "@LOCALS": "Locals", "@GLOBALS": "Globals" };
const NUMERIC_TYPES: Record<string, string> = { I: "I", 8: "INT8", P: "P", F: "F", a: "DECFLOAT16", e: "DECFLOAT34" };
const OTHER_TYPES: Record<string, string> = { g: "CString", y: "XString", h: "Standard Table", u: "Structure: flat" };
const MAX_VALUE_CHARS = 255;

function formatValue({ kind, typeKind, value, rowCount, length }: Variable): string {
  if (kind === "table") return `[${rowCount}x1(${length})]${OTHER_TYPES.h}`;
  if (kind === "structure") return OTHER_TYPES.u!;
  if (!NUMERIC_TYPES[typeKind] || typeKind === "F") return value;
  return value.startsWith("-") ? `${value.slice(1)}-` : `${value} `;
}

export function renderVariable(variable: Variable): string {
  const { id, name, kind, typeKind, typeName, length, rowCount = 0 } = variable;
  const value = formatValue(variable);
  const fields = {
    ID: id,
    NAME: name,
    DECLARED_TYPE_NAME: typeName,
    ACTUAL_TYPE_NAME: typeName,
    META_TYPE: kind === "unassigned" ? "unknown" : kind,
    VALUE: value.slice(0, MAX_VALUE_CHARS),
    READ_ONLY: "",
    TECHNICAL_TYPE: NUMERIC_TYPES[typeKind] ?? OTHER_TYPES[typeKind] ??
      (kind.endsWith("ref") ? `Ref to ${typeName}` : typeKind),
    LENGTH: length,
    TABLE_LINES: rowCount,
    IS_VALUE_INCOMPLETE: value.length > MAX_VALUE_CHARS ? "X" : "",
  };
  return renderXml("STPDA_ADT_VARIABLE", {}, renderTextElements(fields));
}

export async function renderChildVariables(stop: Stop, parentIds: string[], frameIndex: number): Promise<Markup> {
  const variables: Variable[] = [];
  const links: string[] = [];
  const addLink = (PARENT_ID: string, CHILD_ID: string, CHILD_NAME = "") =>
    links.push(renderXml("STPDA_ADT_VARIABLE_HIERARCHY", {}, renderTextElements({ PARENT_ID, CHILD_ID, CHILD_NAME })));
  for (const parentId of parentIds) {
    const isRoot = parentId === "@ROOT";
    const children = await (isRoot ? stop.readVariables(["ME"], frameIndex) : stop.readChildren(parentId, frameIndex));
    variables.push(...children);
    for (const { id } of children) addLink(parentId, id);
    for (const [id, name] of isRoot ? Object.entries(SCOPE_NAMES) : []) {
      if ((await stop.readChildren(id, frameIndex)).length) addLink(parentId, id, name);
    }
  }
  return links.length > 0 &&
    [renderXml("VARIABLES", {}, variables.map(renderVariable)), renderXml("HIERARCHIES", {}, links)];
}
