// The server's entry in a host's configuration. It names files only, so it never holds a password.
import { createHash } from "node:crypto";
import { basename, dirname, resolve, win32 } from "node:path";
import { Failure } from "../base/failure.ts";
import { hostMessages } from "../messages/hosts.ts";

export interface EntryOptions {
  envFile?: string;
  name?: string;
  demo?: boolean;
}

export interface ServerEntry {
  name: string;
  /** Set by `--name`, which permits overwriting an existing entry of this server that has other arguments. */
  hasExplicitName: boolean;
  command: string;
  args: string[];
}

const PRODUCT_NAME = "abap-adt-mcp";

/** Allows a version, platform or copy number. Any other suffix may be a user's wrapper with its own settings. */
const EXECUTABLE_NAME = /^abap-adt-mcp(?:[\d\s()._-]|v\d|windows|linux|macos|x64|arm64)*(?:\.exe)?$/i;

/** Hosts allow 64 characters for the server's name and a tool's together. */
const MAX_SUFFIX_CHARS = 12;

export function createEntry(command: string, { envFile, name, demo }: EntryOptions): ServerEntry {
  if (name !== undefined && !/^[A-Za-z\d][\w-]{0,63}$/.test(name)) {
    throw new Failure("input", `Cannot use "${name}" as the entry's name.`, { next: hostMessages.useValidName });
  }
  const file = envFile === undefined ? undefined : resolve(envFile);
  const [suffix, args] = demo
    ? ["-demo", ["--demo"]]
    : file
    ? [`-${deriveSuffix(file)}`, ["--env-file", file]]
    : ["", []];
  return { name: name ?? PRODUCT_NAME + suffix, hasExplicitName: name !== undefined, command, args };
}

/** `qa.env`, `MCP.qa.env` and `qa/MCP.env` all give "qa". A hash replaces invalid or excess characters. */
function deriveSuffix(file: string): string {
  const splitWords = (name: string) =>
    name.toLowerCase().split(/[\s._-]+/).filter((word) => !/^(?:mcp|env|txt|)$/.test(word));
  const fullSuffix = splitWords(basename(file)).join("-") || splitWords(basename(dirname(file))).join("-");
  if (/^[a-z\d-]+$/.test(fullSuffix) && fullSuffix.length <= MAX_SUFFIX_CHARS) return fullSuffix;
  const hash = createHash("sha256").update(fullSuffix).digest("hex").slice(0, 4);
  return [...fullSuffix.slice(0, MAX_SUFFIX_CHARS - 5).match(/[a-z\d]+/g) ?? [], hash].join("-");
}

export function isOwnCommand(command: unknown, entry: ServerEntry): boolean {
  return command === entry.command || typeof command === "string" && EXECUTABLE_NAME.test(win32.basename(command));
}
