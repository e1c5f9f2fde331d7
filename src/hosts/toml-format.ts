// smol-toml discards comments, so the text is split into statements that are edited individually.
import { isDeepStrictEqual } from "node:util";
import { parse, stringify, TomlError } from "smol-toml";
import { type ConfigFormat, type ConfigTable, detectLineEnding, type EntryPath, isTable } from "./format.ts";

interface Statement {
  text: string;
  /** A header's table, or a value's table and first key. Empty for a comment or a blank line. */
  path: string[];
  isHeader: boolean;
}

const parseToml = (text: string) => parse(text, { integersAsBigInt: "asNeeded" });

export const tomlFormat: ConfigFormat = {
  parse(text) {
    try {
      return parseToml(text);
    } catch (error) {
      throw error instanceof TomlError ? new Error(`line ${error.line} is not valid TOML`) : error;
    }
  },

  setEntry(text, path, fields) {
    const eol = detectLineEnding(text);
    const statements = splitStatements(text);
    const entryStatements = statements.filter((statement) => belongsToEntry(statement, path));
    const header = entryStatements.find((statement) => statement.isHeader && statement.path.length === 2);
    const formatAssignment = (key: string, ...comments: string[]) =>
      [key, "=", formatInlineValue(fields[key]), ...comments].join(" ") + eol;
    if (!header) {
      const separator = text === "" ? "" : text.endsWith("\n") ? eol : eol + eol;
      return `${text}${separator}[${path.join(".")}]${eol}${
        Object.keys(fields).map((key) => formatAssignment(key)).join("")
      }`;
    }
    for (const key of Object.keys(fields)) {
      const existing = entryStatements.find((statement) => statement.path[2] === key);
      if (existing) existing.text = formatAssignment(key, ...extractComments(existing.text));
      else header.text += formatAssignment(key);
    }
    return statements.map((statement) => statement.text).join("");
  },

  removeEntry(text, path) {
    return splitStatements(text).filter((statement, index, all) => {
      const next = all[index + 1];
      const isEmptyLineBeforeHeader = statement.text.trim() === "" && next?.isHeader && belongsToEntry(next, path);
      return !belongsToEntry(statement, path) && !isEmptyLineBeforeHeader;
    }).map((statement) => statement.text).join("");
  },
};

function belongsToEntry({ path }: Statement, [section, name]: EntryPath): boolean {
  return path[0] === section && path[1] === name;
}

function formatInlineValue(value: unknown): string {
  const formatPair = (key: string, item: unknown) => stringify({ [key]: item }).trim();
  if (!isTable(value)) return formatPair("v", value).slice("v = ".length);
  return `{ ${Object.entries(value).map(([key, item]) => formatPair(key, item)).join(", ")} }`;
}

/** A statement is the shortest line sequence that parses, so headers inside multi-line strings are ignored. */
function splitStatements(text: string): Statement[] {
  const statements: Statement[] = [];
  let table: string[] = [];
  let pending = "";
  for (const line of text.split(/(?<=\n)/)) {
    const mayEnd = pending === "" || /[\]}]|"""|'''/.test(line);
    pending += line;
    const parsed = mayEnd ? tryParseToml(pending) : undefined;
    if (!parsed) continue;
    const isHeader = pending.trimStart().startsWith("[");
    if (isHeader) table = getFirstKeyPath(parsed);
    const [key] = Object.keys(parsed);
    statements.push({ text: pending, isHeader, path: isHeader ? table : key === undefined ? [] : [...table, key] });
    pending = "";
  }
  return statements;
}

/** A `#` starts a comment if the statement parses to the same value without the rest of that line. */
function extractComments(statement: string): string[] {
  const parsed = parseToml(statement);
  const lines = statement.split(/\r?\n/);
  return lines.flatMap((line, index) => {
    const start = [...line.matchAll(/#/g)].find((match) =>
      isDeepStrictEqual(tryParseToml(lines.with(index, line.slice(0, match.index)).join("\n")), parsed)
    );
    return start ? [line.slice(start.index)] : [];
  });
}

function tryParseToml(text: string): ConfigTable | undefined {
  try {
    return parseToml(text);
  } catch {
    return undefined;
  }
}

function getFirstKeyPath(value: unknown): string[] {
  const [first] = isTable(value) ? Object.entries(value) : [];
  return first ? [first[0], ...getFirstKeyPath(first[1])] : [];
}
