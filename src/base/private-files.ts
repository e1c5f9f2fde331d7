// Files in the state directory, accessible to their owner only.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname } from "node:path";
import { connectionMessages } from "../messages/connection.ts";
import { Failure, getErrorMessage } from "./failure.ts";

export function createStorageFailure(operation: string, cause: unknown): Failure {
  return new Failure("storage", `${operation}: ${getErrorMessage(cause)}`, {
    next: connectionMessages.fixStateDirectory,
    cause,
  });
}

function runWrite<T>(path: string, write: () => T): T {
  try {
    fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    return write();
  } catch (cause) {
    throw createStorageFailure(`Cannot write ${path}`, cause);
  }
}

/** Atomic: readers see the old content or the new. */
export function writePrivateFile(path: string, content: string): void {
  runWrite(path, () => {
    const temporaryPath = `${path}.${randomUUID()}.tmp`;
    try {
      fs.writeFileSync(temporaryPath, content, { mode: 0o600, flush: true });
      fs.renameSync(temporaryPath, path);
    } catch (error) {
      tryRemoveFile(temporaryPath);
      throw error;
    }
  });
}

/** Returns false, without opening it, if the file exists. A failed write leaves no file. */
export function createPrivateFile(path: string, content: string): boolean {
  return runWrite(path, () => {
    let descriptor: number;
    try {
      descriptor = fs.openSync(path, "wx", 0o600);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
      throw error;
    }
    try {
      fs.writeFileSync(descriptor, content);
      return true;
    } catch (error) {
      tryRemoveFile(path);
      throw error;
    } finally {
      fs.closeSync(descriptor);
    }
  });
}

/** Appends in one write. An incomplete last line, left by a crash, is terminated first to keep `content` parsable. */
export function appendPrivateFile(path: string, content: string, { flush = true } = {}): void {
  runWrite(path, () => {
    const file = fs.openSync(path, "a+", 0o600);
    try {
      const { size } = fs.fstatSync(file);
      const tail = new Uint8Array(Math.min(size, 512));
      fs.readSync(file, tail, 0, tail.length, size - tail.length);
      const isLastLineIncomplete = /[^\n ] *$/.test(new TextDecoder().decode(tail));
      fs.appendFileSync(file, isLastLineIncomplete ? `\n${content}` : content);
      if (flush) fs.fsyncSync(file);
    } finally {
      fs.closeSync(file);
    }
  });
}

/** `undefined` for a file that is missing or not valid JSON. */
export function readJsonFile<T>(path: string): T | undefined {
  try {
    return JSON.parse(fs.readFileSync(path, "utf8"));
  } catch {
    return undefined;
  }
}

export function listFiles(directory: string): string[] {
  return fs.statSync(directory, { throwIfNoEntry: false })?.isDirectory() ? fs.readdirSync(directory).sort() : [];
}

export function removeFile(path: string): void {
  fs.rmSync(path, { force: true });
}

/** For files whose presence is harmless. A virus scanner may hold a file open, for example. */
export function tryRemoveFile(path: string): void {
  try {
    removeFile(path);
  } catch { /* A later cleanup removes it. */ }
}
