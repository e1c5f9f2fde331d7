// The parts of the executable's runtime that Deno, which checks the types, does not declare.
import process from "node:process";

type FfiType = "ptr" | "u32" | "u64" | "i32";
/** A typed array is passed as a pointer to its memory. */
type FfiArgument = ArrayBufferView | number | bigint | null;

export interface Ffi {
  dlopen<Name extends string>(
    library: string,
    symbols: Record<Name, { args: FfiType[]; returns: "u32" | "i32" }>,
  ): { symbols: Record<Name, (...args: FfiArgument[]) => number> };
  /** The address stays valid only while `view` is referenced. */
  ptr(view: ArrayBufferView): number;
  toArrayBuffer(address: number, offset: number, length: number): ArrayBuffer;
}

interface Secrets {
  get(entry: { service: string; name: string }): Promise<string | null>;
  set(entry: { service: string; name: string; value: string }): Promise<void>;
}

export const loadFfi = (): Ffi => process.getBuiltinModule("bun:ffi") as Ffi;

export const getSecretsApi = (): Secrets => (globalThis as unknown as { Bun: { secrets: Secrets } }).Bun.secrets;
