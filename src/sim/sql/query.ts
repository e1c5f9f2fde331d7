// Runs one statement of ABAP SQL.
import type { System } from "../state/system.ts";
import { getDatabase } from "./database.ts";
import { createAuthorizationError, createSqlError } from "./errors.ts";
import type { Column, SqlTable } from "./table.ts";
import { findTableByName } from "./tables.ts";
import { translateStatement } from "./translate.ts";

export interface QueryResult {
  columns: Column[];
  rows: unknown[][];
}

/** A sum, minimum or maximum has the type of its column. */
function findAggregatedColumn(sql: string, resultName: string, tables: SqlTable[]): Column | undefined {
  const aggregates = [...sql.matchAll(/((?:SUM|MIN|MAX) \( (?:\S+\.)?\[(\S+)\] \))(?: AS \[(\S+)\])?/g)];
  const columnName = aggregates.find(([, expression, , alias]) => (alias ?? expression) === resultName)?.[2];
  return tables.flatMap(({ columns }) => columns).find(({ name }) => name === columnName);
}

function inferColumnType(values: unknown[]): Column {
  const areNumbers = values.every((value) => typeof value === "number");
  const type = !areNumbers ? "C" : values.every(Number.isInteger) ? "I" : "P";
  return { name: "", type, length: 0, decimals: type === "P" ? 2 : 0, key: false };
}

function requireReadableTable(system: System, name: string): SqlTable {
  const table = findTableByName(system, name);
  if (!table) throw createSqlError(`Cannot find '${name}'`);
  const owner = system.repository.get("TABL", name)?.responsible ?? "SAP";
  if (system.release.isCloud && owner === "SAP") throw createAuthorizationError();
  return table;
}

/** SQLite's `message` refers to the translated statement, which the caller never sent. */
function translateSqliteError(message: string): string {
  const [, reason, column] = /(no such column|ambiguous column name): (\S+)/.exec(message) ?? [];
  if (column) {
    return `${reason === "no such column" ? "Unknown" : "Ambiguous"} column name "${column.replace(".", "~")}".`;
  }
  const token = /near "\[?(.+?)\]?": syntax error/.exec(message)?.[1];
  return token ? `"${token}" is invalid here (due to grammar).` : "The statement is incomplete or not valid.";
}

export async function runQuery(system: System, client: string, statement: string): Promise<QueryResult> {
  const database = await getDatabase(system);
  const { sqlite, columnsByDeclaredType } = database;
  const { sql, tables } = translateStatement(system, statement, (name) => requireReadableTable(system, name));
  database.loadTables(tables, client);

  try {
    sqlite.exec(`DROP VIEW IF EXISTS [sim result]; CREATE VIEW [sim result] AS ${sql}`);
    const rows = sqlite.prepare("SELECT * FROM [sim result]").all().map((row) => Object.values(row));
    const columns = sqlite.prepare("PRAGMA table_info([sim result])").all().map(({ name, type }, index) => ({
      ...columnsByDeclaredType.get(String(type)) ?? findAggregatedColumn(sql, String(name), tables) ??
        inferColumnType(rows.map((row) => row[index])),
      name: /^[\w/]+(?=(:\d+)?$)/.exec(String(name))?.[0] ?? `COLUMN${index + 1}`,
    }));
    return { columns, rows };
  } catch (error) {
    throw createSqlError(translateSqliteError((error as Error).message));
  }
}
