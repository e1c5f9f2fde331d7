// A SPNEGO token from GSSAPI, on Linux and macOS. The process exits afterwards, so nothing is released.
import { Buffer } from "node:buffer";
import process from "node:process";
import { loadFfi } from "../../../base/bun-runtime.ts";
import type { TokenFailureCause, TokenResult } from "./token-result.ts";

const IS_MACOS = process.platform === "darwin";
const LIBRARY = IS_MACOS ? "/System/Library/Frameworks/GSS.framework/GSS" : "libgssapi_krb5.so.2";
const HOSTBASED_SERVICE_OID = Buffer.from("2a864886f71201020104", "hex");
const KERBEROS_OID = Buffer.from("2a864886f712010202", "hex");
const SPNEGO_OID = Buffer.from("2b0601050502", "hex");
const CONTINUE_NEEDED = 1;
const MECHANISM_STATUS = 2;

const causePatterns: [TokenFailureCause, RegExp][] = [
  ["unknownService", /not found in Kerberos database|unknown server|Server .* unknown|determine realm/i],
  ["noKdc", /contact any KDC|reach any KDC|find KDC/i],
  ["noTicket", /credentials? (available|cache)|No credential|expired/i],
];

export function createGssapiToken(host: string): TokenResult {
  const { dlopen, ptr, toArrayBuffer } = loadFfi();
  const { symbols: gss } = dlopen(LIBRARY, {
    gss_import_name: { args: ["ptr", "ptr", "ptr", "ptr"], returns: "u32" },
    gss_init_sec_context: {
      args: ["ptr", "ptr", "ptr", "u64", "ptr", "u32", "u32", "ptr", "ptr", "ptr", "ptr", "ptr", "ptr"],
      returns: "u32",
    },
    gss_display_status: { args: ["ptr", "u32", "i32", "ptr", "ptr", "ptr"], returns: "u32" },
  });
  const createDescriptor = (bytes: Buffer) => new BigUint64Array([BigInt(bytes.length), BigInt(ptr(bytes))]);
  const readDescriptor = ([length, address]: BigUint64Array) =>
    Buffer.from(length ? toArrayBuffer(Number(address), 0, Number(length)) : new ArrayBuffer(0));
  const createOid = (bytes: Buffer) => {
    if (!IS_MACOS || process.arch !== "x64") return createDescriptor(bytes);
    // Apple's headers pack this structure on Intel processors.
    const packed = Buffer.alloc(12);
    packed.writeBigUInt64LE(BigInt(ptr(bytes)), packed.writeUInt32LE(bytes.length));
    return packed;
  };

  const [minorStatus, name, output] = [new Uint32Array(1), new BigUint64Array(1), new BigUint64Array(2)];
  const serviceName = Buffer.from(`HTTP@${host}`);
  const initializeContext = (mechanism: Buffer) => {
    const context = new BigUint64Array(1);
    const oid = createOid(mechanism);
    const status = gss.gss_import_name(
      minorStatus,
      createDescriptor(serviceName),
      createOid(HOSTBASED_SERVICE_OID),
      name,
    ) ||
      gss.gss_init_sec_context(minorStatus, null, context, name[0]!, oid, 0, 0, null, null, null, output, null, null);
    return status <= CONTINUE_NEEDED;
  };
  // SPNEGO hides why its mechanism failed, so Kerberos itself is tried first. It caches the service ticket.
  if (initializeContext(KERBEROS_OID) && initializeContext(SPNEGO_OID)) {
    return { token: readDescriptor(output).toString("base64") };
  }
  gss.gss_display_status(new Uint32Array(1), minorStatus[0]!, MECHANISM_STATUS, null, new Uint32Array(1), output);
  const detail = readDescriptor(output).toString();
  return { cause: causePatterns.find(([, pattern]) => pattern.test(detail))?.[0] ?? "other", detail };
}
