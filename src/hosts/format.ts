export type ConfigTable = Record<string, unknown>;

/** The path of a server's entry: the top-level key, then the server's name. */
export type EntryPath = [section: string, name: string];

/** Edits a host's file in place, leaving every other byte as it is. */
export interface ConfigFormat {
  /** An error names the line but quotes nothing, since the file may hold other servers' secrets. */
  parse(text: string): unknown;
  /** Adds the entry, or sets these fields in it. */
  setEntry(text: string, path: EntryPath, fields: ConfigTable): string;
  removeEntry(text: string, path: EntryPath): string;
}

export function isTable(value: unknown): value is ConfigTable {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function detectLineEnding(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}
