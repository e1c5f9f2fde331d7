// The database tables and CDS views of a run, and the write-back of its commits.
import { isCustomerName } from "../check/finding.ts";
import { type Column, getInitialValue, isNumeric, type SqlTable } from "../sql/table.ts";
import { findTableByName } from "../sql/tables.ts";
import { Dictionary } from "../state/dictionary.ts";
import { getActiveRevision, type Row } from "../state/objects.ts";
import type { System } from "../state/system.ts";
import type { TableChange, TableData } from "./protocol.ts";

const VIEW =
  /\bdefine\s+(?:root\s+)?view\s+(?:entity\s+)?[\w/]+\s+as\s+select\s+from\s+([\w/]+)(?:\s+as\s+(\w+))?\s*\{([^}]*)\}\s*(?:where\s+([\w\s'.=<>()]+?))?[\s;]*$/i;
const VIEW_ELEMENT = /^\s*(key\s+)?(?:[\w/]+\.)?(\w+)(?:\s+as\s+(\w+))?\s*$/i;
const COMMENT_OR_ANNOTATION = /\/\/.*|\/\*[^]*?\*\/|@[\w.]+(?:\s*:\s*(?:'[^']*'|[#\w]+))?/g;

function findClientColumn({ repository }: System, name: string): string | undefined {
  const dictionary = new Dictionary(repository, getActiveRevision);
  const [first] = dictionary.getFields(repository.get("TABL", name));
  return first && dictionary.getFieldType(first)?.dataType === "CLNT" ? first.name.toUpperCase() : undefined;
}

function readTable(system: System, client: string, { name, columns, getRows }: SqlTable): TableData {
  const rows = getRows(system, client).concat(system.switches.extraRows[name] ?? []);
  const isWritable = !!system.repository.get("TABL", name) && isCustomerName(name);
  return { name, columns, rows, isWritable, clientColumn: findClientColumn(system, name) };
}

/** Returns a view that projects and filters one table or view, after its data sources. Other views give []. */
function readView(system: System, client: string, name: string, ancestors: string[]): TableData[] {
  const view = system.repository.get("DDLS", name);
  const text = view && !ancestors.includes(name) && getActiveRevision(view)?.text || "";
  const [, baseName = "", alias, list = "", condition] = VIEW.exec(text.replace(COMMENT_OR_ANNOTATION, " ")) ?? [];
  const tables = baseName ? readTables(system, client, baseName.toUpperCase(), [...ancestors, name]) : [];
  const elements = list.split(",").flatMap((element) => {
    const [, key, field = "", elementName = field] = VIEW_ELEMENT.exec(element.toUpperCase()) ?? [];
    const column = tables.at(-1)?.columns.find((each) => each.name === field);
    return column ? { field, column: { ...column, name: elementName, key: !!key } } : [];
  });
  if (elements.length < list.split(",").length) return [];
  const fields = elements.map(({ field }) => `[${field}]`).join();
  const query = `SELECT ${fields} FROM [${baseName}] ${alias ?? ""} WHERE ${condition ?? "TRUE"}`;
  return [...tables, { name, columns: elements.map(({ column }) => column), rows: [], isWritable: false, query }];
}

/** The table or view `name` as the last element, preceded by those that it selects from. */
export function readTables(system: System, client: string, name: string, ancestors: string[] = []): TableData[] {
  const table = findTableByName(system, name);
  return table ? [readTable(system, client, table)] : readView(system, client, name, ancestors);
}

function formatKey(keyColumns: Column[], row: Row): string {
  return JSON.stringify(keyColumns.map((column) => {
    const value = String(row[column.name] ?? getInitialValue(column)).trimEnd();
    return isNumeric(column) ? Number(value) : column.type === "N" ? value.padStart(column.length, "0") : value;
  }));
}

/** Applies row changes and not whole tables, so that the commits of concurrent runs are all kept. */
export function applyTableChanges(system: System, client: string, changes: TableChange[]): void {
  for (const { name, removed, added } of changes) {
    const table = system.repository.get("TABL", name);
    if (!table) continue;
    const keyColumns = findTableByName(system, name)?.columns.filter(({ key }) => key) ?? [];
    const defaults = { [findClientColumn(system, name) ?? ""]: client };
    const changedKeys = new Set([...removed, ...added].map((row) => formatKey(keyColumns, row)));
    table.rows = table.rows.filter((row) => !changedKeys.has(formatKey(keyColumns, { ...defaults, ...row })))
      .concat(added);
  }
}
