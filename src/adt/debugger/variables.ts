// Reads variables as JSON values, one request for each level of nesting.
import { createElement, type XmlElement } from "../../base/xml.ts";
import { buildAsxDocument, getAsxMediaType, parseAsxData } from "../asx.ts";
import type { StatefulSession } from "../session/stateful-session.ts";

export interface Variable {
  id: string;
  name: string;
  metaType: string;
  value: string;
  rowCount: number;
  isIncomplete: boolean;
}

export interface VariableValues {
  values: Record<string, unknown>;
  unknownNames: string[];
}

/** A variable, and the setter of its value in the result. */
interface Node {
  variable: Variable;
  setValue(value: unknown): void;
}

type Session = Pick<StatefulSession, "send" | "adt">;

const OPERATION = "read the variables";
const SCOPE_IDS = ["@PARAMETERS", "@LOCALS"];
const NUMERIC_TYPE_PATTERN = /^([IPF8bsae]|INT[1248]|DECFLOAT(16|34))$/i;
const MAX_DEPTH = 4;
const MAX_TABLE_ROWS = 3;
/** Each field of an expanded variable takes about 800 bytes of SAP's response. */
const MAX_EXPANSIONS_PER_LEVEL = 30;
const MAX_VALUE_CHARS = 1000;

/** A number has a trailing sign or space. Trailing spaces are padding, except in a string. */
function normalizeValue(text: string, metaType: string, technicalType: string): string {
  if (metaType === "string") return text;
  return NUMERIC_TYPE_PATTERN.test(technicalType) ? text.trim().replace(/^(.*)-$/, "-$1") : text.replace(/ +$/, "");
}

export const parseVariables = (data: XmlElement): Variable[] =>
  data.findAll("STPDA_ADT_VARIABLE").map((row) => {
    const metaType = row.getChildText("META_TYPE");
    return {
      id: row.getChildText("ID"),
      name: row.getChildText("NAME"),
      metaType,
      value: normalizeValue(row.getChildText("VALUE"), metaType, row.getChildText("TECHNICAL_TYPE")),
      rowCount: Number(row.getChildText("TABLE_LINES")),
      isIncomplete: row.getChildText("IS_VALUE_INCOMPLETE") !== "",
    };
  });

/** Returns `undefined` for the empty response that means that no id is known. */
async function requestData(session: Session, dataName: string, rows: XmlElement[]): Promise<XmlElement | undefined> {
  const mediaType = getAsxMediaType(`com.sap.adt.debugger.${dataName}`);
  const { body } = await session.send({
    operation: OPERATION,
    method: "POST",
    idempotent: true,
    path: "debugger",
    query: { method: `get${dataName}` },
    contentType: mediaType,
    accept: mediaType,
    body: buildAsxDocument(rows),
  });
  return body ? parseAsxData(OPERATION, body) : undefined;
}

/** SAP omits unknown ids. */
async function readVariables(session: Session, ids: string[]): Promise<Variable[]> {
  if (ids.length === 0) return [];
  const rows = ids.map((id) => createElement("STPDA_ADT_VARIABLE", {}, [createElement("ID", {}, id)]));
  const data = await requestData(session, "Variables", rows);
  return data ? parseVariables(data) : [];
}

/** Returns the children by the id of their parent. */
async function readChildren(session: Session, parentIds: string[]): Promise<Map<string, Variable[]>> {
  if (parentIds.length === 0) return new Map();
  const rows = parentIds.map((id) =>
    createElement("STPDA_ADT_VARIABLE_HIERARCHY", {}, [createElement("PARENT_ID", {}, id)])
  );
  const data = await requestData(session, "ChildVariables", [createElement("HIERARCHIES", {}, rows)]);
  const variables = new Map((data ? parseVariables(data) : []).map((variable) => [variable.id, variable]));
  const links = Map.groupBy(
    data?.findAll("STPDA_ADT_VARIABLE_HIERARCHY") ?? [],
    (row) => row.getChildText("PARENT_ID"),
  );
  return new Map(
    [...links].map(([id, rows]) => [id, rows.flatMap((row) => variables.get(row.getChildText("CHILD_ID")) ?? [])]),
  );
}

/** An event block has neither parameters nor locals. */
async function readScopeVariables(session: Session): Promise<Variable[]> {
  const variables = [...(await readChildren(session, SCOPE_IDS)).values()].flat();
  return variables.length ? variables : (await readChildren(session, ["@GLOBALS"])).get("@GLOBALS") ?? [];
}

const stripTableBrackets = (id: string) => id.replace(/\[\]$/, "");

/** A table has no children: its rows are addressed by index. */
const listRowIds = ({ id, rowCount }: Variable) =>
  Array.from({ length: Math.min(rowCount, MAX_TABLE_ROWS) }, (_, index) => `${stripTableBrackets(id)}[${index + 1}]`);

/** A variable of an HTTP handler can hold the request's credentials. */
function getUnexpandedValue({ adt }: Session, { metaType, rowCount, isIncomplete, ...variable }: Variable): unknown {
  if (metaType === "table") return { rowCount };
  const value = adt.logon.redact(variable.value);
  return isIncomplete || value.length > MAX_VALUE_CHARS ? { startsWith: value.slice(0, MAX_VALUE_CHARS) } : value;
}

function createNodes(target: Record<string, unknown>, variables: Variable[], getKey: (variable: Variable) => string) {
  return variables.map((variable): Node => ({ variable, setValue: (value) => target[getKey(variable)] = value }));
}

/** Sets the values of `nodes`, and returns the nodes of the next level. */
async function expandLevel(session: Session, nodes: Node[], followsReferences: boolean): Promise<Node[]> {
  const isExpandable = ({ variable: { metaType, rowCount } }: Node) =>
    metaType === "structure" || rowCount > 0 || followsReferences && metaType.endsWith("ref");
  const { table: tables = [], other: parents = [] } = Object.groupBy(
    nodes.filter(isExpandable).slice(0, MAX_EXPANSIONS_PER_LEVEL),
    ({ variable }) => variable.metaType === "table" ? "table" : "other",
  );
  const allRows = await readVariables(session, tables.flatMap(({ variable }) => listRowIds(variable)));
  const childrenById = await readChildren(session, parents.map(({ variable }) => variable.id));
  const rowNodes = tables.flatMap(({ variable, setValue }) => {
    const firstRows: unknown[] = [];
    setValue({ rowCount: variable.rowCount, firstRows });
    return listRowIds(variable).flatMap((rowId) => allRows.find(({ id }) => id === rowId) ?? [])
      .map((row, index): Node => ({ variable: row, setValue: (value) => firstRows[index] = value }));
  });
  const childNodes = parents.flatMap(({ variable, setValue }) => {
    const children = childrenById.get(variable.id) ?? [];
    const components = {};
    if (children.length) setValue(components);
    return createNodes(components, children, ({ name }) => name.replace(/^.*->?(?=.)/, ""));
  });
  return [...rowNodes, ...childNodes];
}

/** Without `names`, reads the parameters and local variables. Only a reference that is named is followed. */
export async function readVariableValues(session: Session, names: string[]): Promise<VariableValues> {
  const ids = [...new Set(names.map((name) => name.trim().toUpperCase()))];
  const variables = ids.length ? await readVariables(session, ids) : await readScopeVariables(session);
  const values = {};
  let nodes = createNodes(values, variables, ({ id, name }) => ids.length ? id : name);
  for (let depth = 0; nodes.length; depth++) {
    for (const { variable, setValue } of nodes) setValue(getUnexpandedValue(session, variable));
    nodes = depth < MAX_DEPTH ? await expandLevel(session, nodes, depth === 0 && ids.length > 0) : [];
  }
  const knownIds = variables.map(({ id }) => stripTableBrackets(id));
  return { values, unknownNames: ids.filter((id) => !knownIds.includes(stripTableBrackets(id))) };
}
