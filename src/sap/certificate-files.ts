// Reads the certificate and key files that the settings name.
import { X509Certificate } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { Failure, getErrorMessage, isFailure } from "../base/failure.ts";
import type { LocalizedText } from "../messages/localized-text.ts";

const MAX_FILE_MIB = 8;

/** Any error names `setting` and `path`. A `Failure` from `parse` keeps its own advice instead of `next`. */
export async function parseCertificateFile<T>(
  setting: string,
  path: string,
  next: LocalizedText,
  parse: (bytes: Uint8Array) => T | Promise<T>,
): Promise<T> {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) throw new Error("there is no such file");
    if (stats.size > MAX_FILE_MIB * 2 ** 20) throw new Error(`it is larger than ${MAX_FILE_MIB} MiB`);
    return await parse(readFileSync(path));
  } catch (error) {
    throw new Failure("settings", `Cannot use ${setting}=${path}: ${getErrorMessage(error)}`, {
      next: isFailure(error) ? error.next : next,
    });
  }
}

export function extractPemBlocks(bytes: Uint8Array, label: string): string[] {
  const blockPattern = new RegExp(
    `-----BEGIN [A-Z ]{0,20}${label}-----(?:[^-]|-(?!-))*-----END [A-Z ]{0,20}${label}-----`,
    "g",
  );
  // The headers of a traditional encrypted key must be followed by an empty line.
  const normalizeLines = (pem: string) => pem.replace(/\s*\n\s*/g, "\n").replace(/^DEK-Info:.*/m, "$&\n");
  return legacyHookDecode(bytes, "utf-8").match(blockPattern)?.map(normalizeLines) ?? [];
}

export function parseCertificates(bytes: Uint8Array): X509Certificate[] {
  const blocks = extractPemBlocks(bytes, "CERTIFICATE");
  try {
    return (blocks.length > 0 ? blocks : [bytes]).map((encoded) => new X509Certificate(encoded));
  } catch {
    throw new Error("it is not an X.509 certificate in PEM or DER form");
  }
}
