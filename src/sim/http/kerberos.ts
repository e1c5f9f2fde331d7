// Verifies Negotiate tokens with MIT Kerberos. It needs the executable's runtime, and libgssapi_krb5.
import { Buffer } from "node:buffer";
import process from "node:process";

/** Returns the user name of a token's principal, or undefined for a token that is invalid or replayed. */
export type TokenVerifier = (token: string) => string | undefined;

interface NativeInterface {
  dlopen<Name extends string>(
    path: string,
    functions: Record<Name, { args: string[]; returns: string }>,
  ): { symbols: Record<Name, (...args: unknown[]) => number> };
  ptr(bytes: Buffer): number;
  CString: new (address: number, offset: number, length: number) => object;
}

const defineFunction = (args: string) => ({ args: args.split(" "), returns: "u32" });

export function createTokenVerifier(keytabFile: string): TokenVerifier {
  const { dlopen, ptr, CString } = process.getBuiltinModule("bun:ffi") as NativeInterface;
  const { symbols: gss } = dlopen("libgssapi_krb5.so.2", {
    krb5_gss_register_acceptor_identity: defineFunction("ptr"),
    gss_accept_sec_context: defineFunction("ptr ptr ptr ptr ptr ptr ptr ptr ptr ptr ptr"),
    gss_display_name: defineFunction("ptr u64 ptr ptr"),
    gss_release_buffer: defineFunction("ptr ptr"),
    gss_release_name: defineFunction("ptr ptr"),
    gss_delete_sec_context: defineFunction("ptr ptr ptr"),
  });
  gss.krb5_gss_register_acceptor_identity(Buffer.from(`FILE:${keytabFile}\0`));
  return (token) => {
    const bytes = Buffer.from(token, "base64");
    if (bytes.length === 0) return undefined;
    const input = new BigUint64Array([BigInt(bytes.length), BigInt(ptr(bytes))]);
    const [minor, context, client] = [new Uint32Array(1), new BigUint64Array(1), new BigUint64Array(1)];
    const [response, principal] = [new BigUint64Array(2), new BigUint64Array(2)];
    const isAccepted =
      gss.gss_accept_sec_context(minor, context, null, input, null, client, null, response, null, null, null) === 0 &&
      gss.gss_display_name(minor, client[0], principal, null) === 0;
    const name = isAccepted ? String(new CString(Number(principal[1]), 0, Number(principal[0]))) : undefined;
    for (const buffer of [response, principal]) gss.gss_release_buffer(minor, buffer);
    gss.gss_release_name(minor, client);
    gss.gss_delete_sec_context(minor, context, null);
    return name?.split("@")[0]?.toUpperCase();
  };
}
