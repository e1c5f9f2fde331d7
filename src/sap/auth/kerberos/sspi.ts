// A SPNEGO token from SSPI, on Windows. The process exits afterwards, so nothing is released.
import { Buffer } from "node:buffer";
import { loadFfi } from "../../../base/bun-runtime.ts";
import type { TokenFailureCause, TokenResult } from "./token-result.ts";

const SECPKG_CRED_OUTBOUND = 2;
const SECURITY_NATIVE_DREP = 0x10;
const SECBUFFER_TOKEN = 2n;
const MAX_TOKEN_BYTES = 64 * 1024;
const FIRST_ERROR_STATUS = 0x80000000;

const causesByStatus: Record<number, TokenFailureCause> = {
  0x80090303: "unknownService", // SEC_E_TARGET_UNKNOWN
  0x8009030e: "noTicket", // SEC_E_NO_CREDENTIALS
  0x80090311: "noKdc", // SEC_E_NO_AUTHENTICATING_AUTHORITY
  0x80090322: "unknownService", // SEC_E_WRONG_PRINCIPAL
};

const encodeWideString = (text: string) => Buffer.from(`${text}\0`, "utf16le");

export function createSspiToken(host: string): TokenResult {
  const { dlopen, ptr } = loadFfi();
  const { symbols: sspi } = dlopen("secur32.dll", {
    AcquireCredentialsHandleW: {
      args: ["ptr", "ptr", "u32", "ptr", "ptr", "ptr", "ptr", "ptr", "ptr"],
      returns: "u32",
    },
    InitializeSecurityContextW: {
      args: ["ptr", "ptr", "ptr", "u32", "u32", "u32", "ptr", "u32", "ptr", "ptr", "ptr", "ptr"],
      returns: "u32",
    },
  });
  const [credentials, context, expiry] = [new BigUint64Array(2), new BigUint64Array(2), new BigUint64Array(1)];
  const token = Buffer.alloc(MAX_TOKEN_BYTES);
  // A SecBuffer, and a SecBufferDesc that holds it. Each starts with two 32-bit fields.
  const buffer = new BigUint64Array([SECBUFFER_TOKEN << 32n | BigInt(token.length), BigInt(ptr(token))]);
  const output = new BigUint64Array([1n << 32n, BigInt(ptr(buffer))]);
  // deno-fmt-ignore
  const status = sspi.AcquireCredentialsHandleW(
    null, encodeWideString("Negotiate"), SECPKG_CRED_OUTBOUND, null, null, null, null, credentials, expiry,
  ) || sspi.InitializeSecurityContextW(
    credentials, null, encodeWideString(`HTTP/${host}`), 0, 0, SECURITY_NATIVE_DREP, null, 0,
    context, output, new Uint32Array(1), expiry,
  );
  if (status >= FIRST_ERROR_STATUS) {
    return { cause: causesByStatus[status] ?? "other", detail: `status 0x${status.toString(16)}` };
  }
  return { token: token.toString("base64", 0, Number(buffer[0]! & 0xffffffffn)) };
}
