// Reads and replaces a file that belongs to another program.
import { isUtf8 } from "node:buffer";
import * as fs from "node:fs";
import { basename, dirname, resolve } from "node:path";
import process from "node:process";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

const MAX_FILE_BYTES = 64 * 1024 * 1024;

/** A missing file reads as empty. */
export function readConfig(path: string): string {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  if (!stats) return "";
  if (!stats.isFile()) throw new Error("it is not a regular file");
  if (stats.size > MAX_FILE_BYTES) throw new Error("it is larger than 64 MB");
  const bytes = fs.readFileSync(path);
  const text = legacyHookDecode(bytes, "utf-8");
  // Writing such text back would destroy the bytes that could not be decoded.
  if (text.includes("\uFFFD") && !isUtf8(bytes)) throw new Error("it is not saved as UTF-8");
  return text;
}

/** Atomic, as UTF-8 without a byte order mark. Keeps the file's mode, and symbolic links to it. */
export function writeConfig(path: string, text: string): void {
  const target = resolveLinkTarget(path);
  const stats = fs.statSync(target, { throwIfNoEntry: false });
  if (stats) fs.accessSync(target, fs.constants.W_OK);
  else fs.mkdirSync(dirname(target), { recursive: true });
  const temporaryPath = resolve(dirname(target), `.${basename(target)}.${process.pid}.tmp`);
  try {
    fs.writeFileSync(temporaryPath, text, { mode: 0o600, flush: true });
    if (stats && process.getuid?.() === 0) fs.chownSync(temporaryPath, stats.uid, stats.gid);
    if (stats) fs.chmodSync(temporaryPath, stats.mode & 0o777);
    fs.renameSync(temporaryPath, target);
  } finally {
    fs.rmSync(temporaryPath, { force: true });
  }
}

/** Unlike `realpath`, it also follows a link to a file that does not exist yet. */
function resolveLinkTarget(path: string): string {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return resolveLinkTarget(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path)));
}
