// The SQLite database of a system. A table is loaded on its first use and cached until the state changes.
import type { DatabaseSync } from "node:sqlite";
import type { Row } from "../state/objects.ts";
import type { System } from "../state/system.ts";
import { type Column, getInitialValue, isNumeric, type SqlTable } from "./table.ts";

/** All state that rows are computed from. Routes and tests mutate objects directly, so no version counter exists. */
function createStateSnapshot({ repository, transports, switches, logs }: System, client: string): unknown[] {
  const { clients, sourceStamps, fillerTables, extraRows } = switches;
  const snapshot: unknown[] = [JSON.stringify([client, clients, sourceStamps, fillerTables, transports.requests])];
  snapshot.push(logs.jobs.length, logs.applicationLogs.length);
  for (const [name, rows] of Object.entries(extraRows)) snapshot.push(name, rows, rows.length);
  for (const object of repository.getAll()) {
    const { description, responsible, masterLanguage, createdAt, attributes, rows } = object;
    snapshot.push(object, object.package, description, responsible, masterLanguage, createdAt, rows, rows.length);
    snapshot.push(JSON.stringify(attributes));
    for (const { active, inactive, history } of object.parts.values()) {
      snapshot.push(active, active?.changedAt, inactive, inactive?.changedAt, history.length);
    }
  }
  return snapshot;
}

function createCellFormatter(column: Column): (row: Row) => string {
  const initial = getInitialValue(column);
  return (row) => {
    const value = String(row[column.name] ?? initial);
    return column.type === "N" ? value.padStart(column.length, "0") : column.type === "C" ? value.trimEnd() : value;
  };
}

export class Database {
  /** Each column is declared with a unique type name, which identifies it in a query result. */
  readonly columnsByDeclaredType = new Map<string, Column>();
  readonly #loadedTables = new Set<string>();
  #snapshot: unknown[] = [];

  constructor(private readonly system: System, readonly sqlite: DatabaseSync) {
    sqlite.exec("PRAGMA case_sensitive_like = ON");
    // SQLite's built-in UPPER and LOWER convert only ASCII.
    sqlite.function("UPPER", (text) => typeof text === "string" ? text.toUpperCase() : text);
    sqlite.function("LOWER", (text) => typeof text === "string" ? text.toLowerCase() : text);
  }

  /** Loads `tables`, after dropping all tables if the state changed. Query them before the next `await`. */
  loadTables(tables: SqlTable[], client: string): void {
    const snapshot = createStateSnapshot(this.system, client);
    if (snapshot.length !== this.#snapshot.length || snapshot.some((value, index) => value !== this.#snapshot[index])) {
      for (const name of this.#loadedTables) this.sqlite.exec(`DROP TABLE [${name}]`);
      this.#loadedTables.clear();
      this.columnsByDeclaredType.clear();
      this.#snapshot = snapshot;
    }
    for (const table of tables) if (!this.#loadedTables.has(table.name)) this.#loadTable(table, client);
  }

  #loadTable({ name, columns, getRows }: SqlTable, client: string): void {
    const rows = getRows(this.system, client).concat(this.system.switches.extraRows[name] ?? []);
    const formatters = columns.map(createCellFormatter);
    const definitions = columns.map((column) => {
      const formatCell = createCellFormatter(column);
      // Numbers with more than 15 digits are stored as text, because a double would lose precision.
      const storeAsNumber = isNumeric(column) && rows.every((row) => formatCell(row).replace(/\D/g, "").length <= 15);
      const type = `${storeAsNumber ? "NUMERIC" : "TEXT"}_${this.columnsByDeclaredType.size}`;
      this.columnsByDeclaredType.set(type, column);
      return `[${column.name}] ${type}`;
    });
    this.sqlite.exec(`CREATE TABLE [${name}] (${definitions.join()}); BEGIN`);
    this.#loadedTables.add(name);
    const insert = this.sqlite.prepare(`INSERT INTO [${name}] VALUES (${columns.map(() => "?").join()})`);
    for (const row of rows) insert.run(...formatters.map((formatCell) => formatCell(row)));
    this.sqlite.exec(`COMMIT; ANALYZE [${name}]`);
  }
}

const databases = new WeakMap<System, Database>();

export async function getDatabase(system: System): Promise<Database> {
  const { DatabaseSync } = await import("node:sqlite");
  const database = databases.get(system) ?? new Database(system, new DatabaseSync(":memory:"));
  databases.set(system, database);
  return database;
}
