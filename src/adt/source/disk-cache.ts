// A bounded key-value cache in SQLite that several processes share. No method throws: any failure is a cache miss.
import { Buffer } from "node:buffer";
import { closeSync, existsSync, mkdirSync, openSync, rmSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import type { DatabaseSync, StatementSync } from "node:sqlite";
import { getErrorMessage } from "../../base/failure.ts";

/** Increase it when the schema or the meaning of a value changes. A file of any other version is rebuilt. */
const FORMAT_VERSION = 1;
const SCHEMA = `CREATE TABLE IF NOT EXISTS entries (key TEXT NOT NULL UNIQUE, checksum INTEGER, data BLOB);
  PRAGMA user_version = ${FORMAT_VERSION}`;
/** SQLite blocks the event loop while it waits for another process. */
const BUSY_TIMEOUT_MS = 50;
/** After this idle time, pending values are written and the file is closed, so that another process can replace it. */
const IDLE_TIMEOUT_MS = 250;
const RETRY_DELAY_MS = 1000;
const MAX_WRITE_ATTEMPTS = 5;
const MAX_PENDING_CHARS = 8_000_000;
/** SQLite's own texts. Deno, which runs the unit tests, omits the error codes. */
const DAMAGE_MESSAGE = /not a database|malformed|unsupported file format|unable to open|no such |has \d+ columns/;
const BUSY_MESSAGE = /is locked/;

interface Connection {
  database: DatabaseSync;
  selectRow: StatementSync;
}

class FormatError extends Error {}

// A static import would load both modules before the first call.
const loadZlib = () => process.getBuiltinModule("node:zlib");
const loadSqlite = () => process.getBuiltinModule("node:sqlite");

/** SQLite has no page checksums. This one covers the key too, since a damaged index can select another row. */
const computeChecksum = (key: string, data: Uint8Array) => loadZlib().crc32(data, loadZlib().crc32(key));
const selectNumber = (database: DatabaseSync, sql: string) => Number(Object.values(database.prepare(sql).get()!)[0]);

export class DiskCache {
  readonly #path: string;
  /** A value of `undefined` deletes the row. */
  readonly #pendingValues = new Map<string, string | undefined>();
  #pendingChars = 0;
  #connection: Connection | undefined;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;
  #retryAt = 0;

  /** `directory` belongs to this cache alone. If `maxBytes` is 0, it is removed and nothing is stored. */
  constructor(private readonly directory: string, private readonly maxBytes: number) {
    this.#path = join(directory, "sources.db");
    if (maxBytes === 0) this.#removeFiles();
  }

  getValue(key: string): string | undefined {
    if (this.#pendingValues.has(key)) return this.#pendingValues.get(key);
    if (!this.#connection && (this.maxBytes === 0 || Date.now() < this.#retryAt || !existsSync(this.#path))) return;
    this.#restartIdleTimer();
    try {
      const { checksum, data } = this.#connect().selectRow.get(key) ?? {};
      if (!(data instanceof Uint8Array) || checksum !== computeChecksum(key, data)) return undefined;
      return loadZlib().zstdDecompressSync(data).toString();
    } catch (error) {
      this.#recoverFromError(error);
    }
  }

  /** The write is deferred, so that it does not delay the call. A `value` of `undefined` deletes the entry. */
  setValue(key: string, value: string | undefined): void {
    if (this.maxBytes === 0 || value === undefined && !this.#pendingValues.has(key) && !existsSync(this.#path)) return;
    this.#pendingValues.set(key, value);
    this.#pendingChars += key.length + (value?.length ?? 0);
    if (this.#pendingChars > MAX_PENDING_CHARS) {
      if (Date.now() >= this.#retryAt) this.#flushPendingValues();
      else this.#clearPendingValues();
    }
    this.#restartIdleTimer();
  }

  /** Writes the pending values and closes the file. Any later use opens it again. */
  close(): void {
    clearTimeout(this.#idleTimer);
    this.#idleTimer = undefined;
    this.#flushPendingValues();
    this.#disconnect();
    if (this.maxBytes === 0) this.#removeFiles();
  }

  #restartIdleTimer(): void {
    const timer = this.#idleTimer as NodeJS.Timeout | undefined;
    if (timer) timer.refresh();
    else this.#idleTimer = setTimeout(() => this.close(), IDLE_TIMEOUT_MS).unref();
  }

  #connect(): Connection {
    if (this.#connection) return this.#connection;
    mkdirSync(this.directory, { recursive: true, mode: 0o700 });
    // SQLite gives its WAL files the mode of this file. Closing a descriptor would release SQLite's POSIX locks.
    if (!existsSync(this.#path)) closeSync(openSync(this.#path, "a", 0o600));
    const database = new (loadSqlite().DatabaseSync)(this.#path, { timeout: BUSY_TIMEOUT_MS });
    try {
      // A file that a power failure has damaged is rebuilt, so no write waits for the disk.
      database.exec("PRAGMA synchronous = OFF; PRAGMA secure_delete = ON");
      const version = selectNumber(database, "PRAGMA user_version");
      if (version === 0) {
        database.exec(`PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL; BEGIN IMMEDIATE; ${SCHEMA}; COMMIT`);
      } else if (version !== FORMAT_VERSION) throw new FormatError();
      const selectRow = database.prepare("SELECT checksum, data FROM entries WHERE key = ?");
      return this.#connection = { database, selectRow };
    } catch (error) {
      database.close();
      throw error;
    }
  }

  /** Two processes that create the file at once get SQLITE_BUSY without any wait, so one attempt is not enough. */
  #flushPendingValues(): void {
    for (let attempt = 0; attempt < MAX_WRITE_ATTEMPTS && this.#pendingValues.size > 0; attempt++) {
      this.#writePendingValues();
    }
    this.#clearPendingValues();
  }

  /** The values stay pending after a failure that a retry can resolve. */
  #writePendingValues(): void {
    try {
      const { database } = this.#connect();
      database.exec("BEGIN IMMEDIATE");
      const deleteRow = database.prepare("DELETE FROM entries WHERE key = ?");
      const insertRow = database.prepare("INSERT INTO entries VALUES (?, ?, ?)");
      for (const [key, value] of this.#pendingValues) {
        deleteRow.run(key);
        const data = value === undefined ? undefined : loadZlib().zstdCompressSync(Buffer.from(value));
        if (data && data.length < this.maxBytes / 2) insertRow.run(key, computeChecksum(key, data), data);
      }
      this.#evictOldestRows(database);
      database.exec("COMMIT");
      this.#retryAt = 0;
      this.#clearPendingValues();
    } catch (error) {
      if (!this.#recoverFromError(error)) this.#clearPendingValues();
    }
  }

  /** In order of writing: recording each use would turn every search into a write. */
  #evictOldestRows(database: DatabaseSync): void {
    const getUsedBytes = () =>
      selectNumber(
        database,
        "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size",
      );
    const deleteOldestRow = database.prepare("DELETE FROM entries WHERE rowid = (SELECT min(rowid) FROM entries)");
    while (getUsedBytes() > this.maxBytes && deleteOldestRow.run().changes > 0);
  }

  /** Returns whether an immediate retry can succeed. Closing the connection rolls back its transaction. */
  #recoverFromError(error: unknown): boolean {
    this.#disconnect();
    const isDamaged = error instanceof FormatError || DAMAGE_MESSAGE.test(getErrorMessage(error));
    if (isDamaged && this.#removeFiles()) return true;
    this.#retryAt = Date.now() + RETRY_DELAY_MS;
    return BUSY_MESSAGE.test(getErrorMessage(error));
  }

  #clearPendingValues(): void {
    this.#pendingValues.clear();
    this.#pendingChars = 0;
  }

  #disconnect(): void {
    const database = this.#connection?.database;
    this.#connection = undefined;
    try {
      database?.close();
    } catch { /* The next connection recovers the WAL. */ }
  }

  /** Fails on Windows while another process has the file open. */
  #removeFiles(): boolean {
    try {
      rmSync(this.directory, { recursive: true, force: true });
      return true;
    } catch {
      return false;
    }
  }
}
