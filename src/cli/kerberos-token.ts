// The internal command that `createNegotiateHeader` runs as a child process. It prints a `TokenResult`.
import process from "node:process";
import { getErrorMessage } from "../base/failure.ts";
import { createGssapiToken } from "../sap/auth/kerberos/gssapi.ts";
import { createSspiToken } from "../sap/auth/kerberos/sspi.ts";
import type { TokenResult } from "../sap/auth/kerberos/token-result.ts";

function createToken(host: string): TokenResult {
  try {
    return process.platform === "win32" ? createSspiToken(host) : createGssapiToken(host);
  } catch (error) {
    const isLibraryMissing = (error as { code?: string }).code === "ERR_DLOPEN_FAILED";
    return { cause: isLibraryMissing ? "noLibrary" : "other", detail: getErrorMessage(error) };
  }
}

export function runKerberosTokenCommand(host: string): Promise<number> {
  process.stdout.write(JSON.stringify(createToken(host)));
  return Promise.resolve(0);
}
