// The database of one run: a private SQLite copy of the tables that the program names, in the logon client.
import { DatabaseSync } from "node:sqlite";
import { type Column, getInitialValue, isNumeric } from "../../sql/table.ts";
import type { Row } from "../../state/objects.ts";
import type { Channel, RunMessage, TableChange, TableData } from "../protocol.ts";
import type { Tracer } from "./tracer.ts";

const LITERAL = /('(?:[^']|'')*')/;
const ROW_COUNT_QUERY = /^SELECT COUNT\s*\(\s*\*\s*\)(\s+AS \w+)?\s+FROM\b(?![^]*\b(GROUP BY|HAVING)\b)/i;
/** The NUMC values that SQLite can hold as integers, which makes `= '1'` match `0001` as in ABAP SQL. */
const MAX_INTEGER_DIGITS = 15;

function getColumnType(column: Column): string {
  if (column.type === "N" && column.length <= MAX_INTEGER_DIGITS) return `INTEGER_NUMC_${column.length}`;
  return isNumeric(column) ? "NUMERIC" : column.type === "g" ? "TEXT" : "TEXT_PADDED COLLATE RTRIM";
}

/** Rewrites the ABAP SQL that the transpiler leaves, outside literals. */
function translateSql(sql: string, primaryKey: string[] = []): string {
  let limit = "";
  const translateCode = (code: string) =>
    code.replaceAll("~", ".").replace(/\b(ASC|DESC)ENDING\b/gi, "$1").replaceAll("&&", "||")
      .replace(/ORDER BY PRIMARY KEY/i, () => `ORDER BY ${primaryKey.map((name) => `"${name}"`).join() || 1}`)
      .replace(/\bUP TO (\d+) ROWS/i, (_, count) => (limit = Number(count) ? ` LIMIT ${count}` : "", ""));
  return sql.split(LITERAL).map((part, index) => index % 2 ? part : translateCode(part)).join("") + limit;
}

/** Implements the runtime's `DatabaseClient`, which awaits each result. */
export class Database {
  readonly name = "sqlite";
  /** If set, the next SELECT returns its columns under these names. */
  targetNames?: string[];
  /** The result of the last SELECT, if it had no column but COUNT(*) and no GROUP BY. */
  lastRowCount?: number;
  readonly #sqlite = new DatabaseSync(":memory:");
  /** The rows of each changed table as of the last commit, as JSON. */
  readonly #committedRows = new Map<TableData, Set<string>>();

  constructor(private readonly run: RunMessage, private readonly tracer: Tracer, private readonly channel: Channel) {
    this.#sqlite.exec("PRAGMA case_sensitive_like = ON; BEGIN");
    for (const table of run.tables) this.#createTable(table);
    this.#sqlite.exec("COMMIT; BEGIN");
  }

  select({ select, primaryKey }: { select: string; primaryKey?: string[] }): { rows: Row[] } {
    const { targetNames } = this;
    this.targetNames = undefined;
    const table = /\bFROM\s+"?([\w/]+)/i.exec(select)?.[1]?.toUpperCase() ?? "";
    const query = () => this.#query(translateSql(select, primaryKey), targetNames);
    // The runtime reads each message text from T100, before it tries the message classes of the run.
    if (select.startsWith("SELECT * FROM t100 WHERE sprsl='E'")) return { rows: [] };
    const rows = this.tracer.measureTableAccess(table, /UP TO 1 ROWS/.test(select) ? "select single" : "select", query);
    this.lastRowCount = ROW_COUNT_QUERY.test(select) ? Number(Object.values(rows[0]!)[0]) : undefined;
    return { rows };
  }

  openCursor(options: { select: string }) {
    const { rows } = this.select(options);
    return { fetchNextCursor: (count: number) => ({ rows: rows.splice(0, count) }), closeCursor() {} };
  }

  insert({ table, columns, values }: { table: string; columns: string[]; values: string[] }) {
    return this.#change(table, "insert", ({ clientColumn }) => {
      const cells = values.map((value, index) => columns[index]?.toUpperCase() === clientColumn ? this.#client : value);
      return `INSERT OR IGNORE INTO ${table} (${columns.map((name) => `[${name}]`)}) VALUES (${cells})`;
    });
  }

  update({ table, where, set }: { table: string; where: string; set: string[] }) {
    return this.#change(table, "update", (data) => {
      // A row that consists of key fields has nothing to set, but still counts.
      const assignments = set.join() || `[${data.columns[0]?.name}] = [${data.columns[0]?.name}]`;
      return `UPDATE ${table} SET ${assignments} WHERE ${this.#setClient(data, where)}`;
    });
  }

  delete({ table, where }: { table: string; where: string }) {
    return this.#change(table, "delete", (data) => `DELETE FROM ${table} WHERE ${this.#setClient(data, where)}`);
  }

  async commit(): Promise<void> {
    const changes = [...this.#committedRows].map(([table, before]): TableChange => {
      const after = this.#readRows(table);
      const parseRows = (rows: Set<string>) => [...rows].map((row) => JSON.parse(row));
      return {
        name: table.name,
        removed: parseRows(before.difference(after)),
        added: parseRows(after.difference(before)),
      };
    });
    this.#committedRows.clear();
    this.#sqlite.exec("COMMIT; BEGIN");
    if (changes.length) await this.channel.send({ type: "committed", changes });
  }

  rollback(): void {
    this.#committedRows.clear();
    this.#sqlite.exec("ROLLBACK; BEGIN");
  }

  close(): void {
    this.#sqlite.close();
  }

  get #client(): string {
    return `'${this.run.systemFields.mandt}'`;
  }

  /** ABAP SQL ignores the client field of a work area. */
  #setClient({ clientColumn }: TableData, condition: string): string {
    const replaceClient = (match: string, name: string) =>
      name.toUpperCase() === clientColumn ? `[${name}] = ${this.#client}` : match;
    return condition.replace(/^"?(\w+)"? = '[^']*'/, replaceClient) || "TRUE";
  }

  #createTable({ name, columns, rows, query }: TableData): void {
    const names = columns.map((column) => `[${column.name}]`);
    if (query) {
      this.#sqlite.prepare(`CREATE VIEW [${name}] (${names}) AS ${query}`).run();
      return;
    }
    const keys = names.filter((_, index) => columns[index]!.key);
    const definitions = columns.map((column, index) => `${names[index]} ${getColumnType(column)}`);
    this.#sqlite.prepare(`CREATE TABLE [${name}] (${definitions}${keys.length ? `, UNIQUE (${keys})` : ""})`).run();
    const insert = this.#sqlite.prepare(`INSERT OR IGNORE INTO [${name}] VALUES (${columns.map(() => "?")})`);
    for (const row of rows) insert.run(...columns.map((column) => String(row[column.name] ?? getInitialValue(column))));
  }

  #query(sql: string, names?: string[]): Row[] {
    const statement = this.#sqlite.prepare(sql);
    statement.setReturnArrays(true);
    const columns = statement.columns().map(({ name, type }, index) => ({
      name: names?.[index] ?? name.toLowerCase(),
      isPadded: type === "TEXT_PADDED",
      digitCount: Number(/NUMC_(\d+)/.exec(type ?? "")?.[1] ?? 0),
    }));
    return (statement.all() as unknown as (string | number | null)[][]).map((cells) =>
      Object.fromEntries(columns.map(({ name, isPadded, digitCount }, index) => {
        const cell = cells[index];
        if (isPadded && typeof cell === "string") return [name, cell.trimEnd()];
        return [name, digitCount && cell !== null ? String(cell).padStart(digitCount, "0") : cell];
      }))
    ) as Row[];
  }

  #readRows({ name, columns }: TableData): Set<string> {
    const formatCell = ({ name, type, decimals }: Column, row: Row) => {
      const cell = row[name];
      return [name, type === "P" ? Number(cell).toFixed(decimals) : cell];
    };
    const rows = this.#query(`SELECT * FROM [${name}]`, columns.map((column) => column.name));
    return new Set(rows.map((row) => JSON.stringify(Object.fromEntries(columns.map((each) => formatCell(each, row))))));
  }

  #change(quotedName: string, operation: "insert" | "update" | "delete", createSql: (table: TableData) => string) {
    const name = quotedName.replaceAll('"', "").toUpperCase();
    const table = this.run.tables.find((each) => each.name === name);
    if (!table?.isWritable) throw new Error(`table ${name} cannot be changed`);
    if (!this.#committedRows.has(table)) this.#committedRows.set(table, this.#readRows(table));
    const execute = () => this.#sqlite.prepare(translateSql(createSql(table))).run();
    const dbcnt = Number(this.tracer.measureTableAccess(name, operation, execute).changes);
    return { subrc: dbcnt ? 0 : 4, dbcnt };
  }
}
