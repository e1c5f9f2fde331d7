// File access that is confined to ABAP_MCP_WORKSPACE, and excludes the settings and state files.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { normalizeLineEndings } from "../abap/text.ts";
import { Failure, getErrorMessage, isFailure } from "../base/failure.ts";
import { limits } from "../base/limits.ts";
import { tryRemoveFile } from "../base/private-files.ts";
import { fileMessages } from "../messages/files.ts";
import type { Settings } from "../settings/settings.ts";

const SETTINGS_FILE_NAME = /^(\.env|MCP(\.[^.]+)?\.env)(\.txt)?$/i;
const DEVICE_NAME = /^(CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[\d¹²³]) *(\.|$)/i;
/** By byte order mark. */
const UTF16_ENCODINGS: Record<string, string> = { "255,254": "utf-16le", "254,255": "utf-16be" };
const MAX_FILE_BYTES = 4 * limits.sourceChars;

/** Windows maps other names to a device, to a stream, or to the name without its last character. */
export const isPortableName = (name: string): boolean =>
  !DEVICE_NAME.test(name) && !/[\p{Cc}:*?"<>|]|[. ]$/u.test(name);

function isWithin(directory: string, path: string): boolean {
  const relativePath = relative(directory, path);
  return relativePath.split(sep)[0] !== ".." && !isAbsolute(relativePath);
}

/** Resolves the links in the part of `path` that exists. Throws for a dangling link. */
function resolveLinks(path: string): string {
  const exists = fs.lstatSync(path, { throwIfNoEntry: false }) || dirname(path) === path;
  return exists ? fs.realpathSync.native(path) : join(resolveLinks(dirname(path)), basename(path));
}

/** Equal for hard links to one file. */
function getFileId(path: string): string | undefined {
  const stats = fs.statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats?.ino ? `${stats.dev} ${stats.ino}` : undefined;
}

function decodeText(bytes: Uint8Array, relativePath: string): string {
  const encoding = UTF16_ENCODINGS[bytes.subarray(0, 2).join()] ?? "utf-8";
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    if (!text.includes("\0")) return normalizeLineEndings(text);
  } catch { /* Reported below. */ }
  const message = `Cannot read ${relativePath}: it is not text in UTF-8, or in UTF-16 with a byte order mark`;
  throw new Failure("input", message, { next: fileMessages.fixFile });
}

/** Each method takes a path that is absolute or relative to the workspace, with either kind of separator. */
export class Workspace {
  readonly #root: string;
  readonly #configuredRoot: string;
  readonly #protectedPaths: string[];
  readonly #protectedFileIds: (string | undefined)[];

  constructor({ workspace = "", protectedPaths }: Pick<Settings, "workspace" | "protectedPaths">) {
    if (!fs.existsSync(workspace) || !fs.statSync(workspace).isDirectory()) {
      throw new Failure("settings", `The workspace ${workspace} is not a directory`, {
        next: fileMessages.setWorkspace,
      });
    }
    this.#configuredRoot = workspace;
    this.#root = resolveLinks(workspace);
    const existingPaths = protectedPaths.filter((path) => fs.existsSync(path));
    this.#protectedPaths = [...protectedPaths, ...existingPaths.map(resolveLinks)];
    this.#protectedFileIds = existingPaths.map(getFileId);
  }

  /** The real, absolute path. It need not exist. */
  resolvePath(input: string): string {
    const refusePath = (reason: string): never => {
      throw new Failure("refused", `Cannot use the path ${JSON.stringify(input.slice(0, 300))}: ${reason}`, {
        next: fileMessages.useWorkspacePath,
      });
    };
    const path = resolve(this.#root, input.replaceAll("\\", "/"));
    // Before any file access: even the lookup of a UNC path contacts its host.
    const root = [this.#root, this.#configuredRoot].find((each) => isWithin(each, path)) ??
      refusePath("it is outside the workspace");
    const invalidName = relative(root, path).split(sep).find((name) => !isPortableName(name));
    if (invalidName) {
      refusePath(`${JSON.stringify(invalidName)} is a device, a stream or no valid file name on Windows`);
    }
    return this.#runOperation("resolve", path, () => {
      const realPath = resolveLinks(path);
      if (!isWithin(this.#root, realPath)) refusePath("a link in it leads outside the workspace");
      const fileId = getFileId(realPath);
      const isProtected = SETTINGS_FILE_NAME.test(basename(realPath)) ||
        this.#protectedPaths.some((each) => isWithin(each, realPath) || isWithin(each, path)) ||
        fileId && this.#protectedFileIds.includes(fileId);
      return isProtected ? refusePath("it belongs to this server's settings or state") : realPath;
    });
  }

  /** For messages. */
  getRelativePath(path: string): string {
    return relative(this.#root, path).replaceAll(sep, "/") || ".";
  }

  #runOperation<T>(verb: string, path: string, operation: () => T): T {
    try {
      return operation();
    } catch (cause) {
      if (isFailure(cause)) throw cause;
      const isMissing = (cause as NodeJS.ErrnoException).code === "ENOENT";
      const reason = isMissing ? "it does not exist" : getErrorMessage(cause);
      throw new Failure("input", `Cannot ${verb} ${this.getRelativePath(path)}: ${reason}`, {
        next: fileMessages.checkFileAccess,
        cause,
      });
    }
  }

  exists(input: string): boolean {
    return fs.existsSync(this.resolvePath(input));
  }

  /** The path of the entry `name` of `directory`, in the letter case that it has there. It need not exist. */
  findEntryPath(directory: string, name: string): string {
    const path = this.resolvePath(directory);
    const names = fs.existsSync(path) ? this.#runOperation("list", path, () => fs.readdirSync(path)) : [];
    return join(
      directory,
      names.includes(name) ? name : names.find((each) => each.toLowerCase() === name.toLowerCase()) ?? name,
    );
  }

  /** With line feeds, and without a byte order mark. */
  readText(input: string): string {
    const path = this.resolvePath(input);
    const bytes = this.#runOperation("read", path, () => {
      const stats = fs.statSync(path);
      if (!stats.isFile()) throw new Error("it is not a regular file");
      if (stats.size > MAX_FILE_BYTES) throw new Error(`it has ${stats.size} bytes; the maximum is ${MAX_FILE_BYTES}`);
      return fs.readFileSync(path);
    });
    return decodeText(bytes, this.getRelativePath(path));
  }

  /** Without hidden entries. */
  listEntries(input: string): { name: string; isDirectory: boolean }[] {
    const path = this.resolvePath(input);
    return this.#runOperation(
      "list",
      path,
      () =>
        fs.readdirSync(path, { withFileTypes: true }).filter(({ name }) => !name.startsWith(".")).map((entry) => ({
          name: entry.name,
          isDirectory: (entry.isSymbolicLink() ? fs.statSync(this.resolvePath(join(path, entry.name))) : entry)
            .isDirectory(),
        })),
    );
  }

  /** Replaces the directory entry, so that a reader never sees a partial file and no hard link is written through. */
  writeText(input: string, text: string): void {
    const path = this.resolvePath(input);
    const temporaryPath = join(dirname(path), `.${randomUUID()}.tmp`);
    this.#runOperation("write", path, () => {
      fs.mkdirSync(dirname(path), { recursive: true });
      try {
        fs.writeFileSync(temporaryPath, text, { flag: "wx" });
        fs.renameSync(temporaryPath, path);
      } catch (error) {
        tryRemoveFile(temporaryPath);
        throw error;
      }
    });
  }

  /** Of a link, only the link is removed. */
  removeFile(input: string): void {
    const path = join(this.resolvePath(dirname(input)), basename(input));
    this.resolvePath(path);
    this.#runOperation("remove", path, () => fs.rmSync(path));
  }
}
