// The KEY=value format. Values are literal: dotenv parsers truncate passwords at `#` and expand `$` and `\n`.

export interface SettingsLine {
  number: number;
  /** Absent if the line is not an assignment; `value` is then the whole line. */
  key?: string;
  value: string;
  /** An unquoted value that a comment follows. */
  hasTrailingComment?: boolean;
  /** Set on a non-assignment line if the previous line has a key with an empty value. */
  precedingKey?: string;
}

const COMMENT_PATTERN = /^(?:[#＃;]|\/\/|::|rem(?:\s|$))/i;
const ASSIGNMENT_PATTERN = /^(?:export\s+|set\s+|\$env:)?([\w.-]+)(\s*)[=＝](.*)$/is;
const QUOTED_CMD_ASSIGNMENT_PATTERN = /^set\s+"(\w+)=(.*)"$/is;
const CLOSING_QUOTES: Record<string, string> = { '"': '"', "'": "'", "“": "”", "‘": "’" };
const JSON_PREFIX = "json:";

export function parseSettingsFile(text: string): SettingsLine[] {
  const lines: SettingsLine[] = text.split(/\r\n|\r|\n/).flatMap((raw, index) => {
    const line = raw.trim();
    return line === "" || COMMENT_PATTERN.test(line) ? [] : [{ number: index + 1, ...parseLine(line) }];
  });
  return lines.map((line, index) => {
    const previous = lines[index - 1];
    return !line.key && previous?.key && !previous.value ? { ...line, precedingKey: previous.key } : line;
  });
}

function parseLine(line: string): Omit<SettingsLine, "number"> {
  const cmdMatch = QUOTED_CMD_ASSIGNMENT_PATTERN.exec(line);
  if (cmdMatch) return { key: cmdMatch[1], value: cmdMatch[2] ?? "" };
  const [, key, space, rest = ""] = ASSIGNMENT_PATTERN.exec(line) ?? [];
  if (!key) return { value: line };
  // In `KEY = #abc` the space belongs to the equals sign, so it starts no comment.
  return { key, ...parseValue(space && /^ #\S/.test(rest) ? rest.slice(1) : rest) };
}

function parseValue(text: string): Pick<SettingsLine, "value" | "hasTrailingComment"> {
  const quoted = parseJsonValue(text) ?? parseQuotedValue(text.trim());
  if (quoted !== undefined) return { value: quoted };
  const end = text.search(/\s[#＃]/);
  return end < 0 ? { value: text.trim() } : { value: text.slice(0, end).trim(), hasTrailingComment: true };
}

/** Only a value that is a single quoted string is unquoted: `"my tool.exe" "--arg"` keeps them. */
function parseQuotedValue(text: string): string | undefined {
  const closing = CLOSING_QUOTES[text.charAt(0)];
  if (!closing) return undefined;
  const inner = text.slice(1);
  const end = inner.search(new RegExp(`${closing}(?:\\s|$)`));
  return end >= 0 && /^\s*(?:[#＃]|$)/.test(inner.slice(end + 1)) ? inner.slice(0, end) : undefined;
}

function parseJsonValue(text: string): string | undefined {
  if (!text.startsWith(`${JSON_PREFIX}"`)) return undefined;
  try {
    return JSON.parse(text.slice(JSON_PREFIX.length));
  } catch {
    return undefined; // Not valid JSON, so it is literal text.
  }
}

/** Writes each value in the simplest form that parses to the same value. */
export function formatSettingsFile(values: Record<string, string | undefined>): string {
  return Object.entries(values).map(([key, value]) => value === undefined ? "" : `${key}=${formatValue(value)}\n`).join(
    "",
  );
}

function formatValue(value: string): string {
  const candidates = /[\p{Cc}\p{Cs}]/u.test(value) ? [] : [value, `"${value}"`, `'${value}'`];
  return candidates.find((form) => parseValue(form).value === value) ?? JSON_PREFIX + JSON.stringify(value);
}
