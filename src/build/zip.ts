import { Buffer } from "node:buffer";
import { crc32, deflateRawSync } from "node:zlib";
import { Zip, type ZipInputFile } from "fflate";

/** Compressed once, natively: the executable goes into two archives. */
export interface CompressedFile {
  deflated: Uint8Array<ArrayBuffer>;
  size: number;
  crc: number;
  mode: number;
}

export function compressFile(content: Uint8Array | string, mode = 0o644): CompressedFile {
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  return { deflated: deflateRawSync(bytes), size: bytes.length, crc: crc32(bytes), mode };
}

const DEFLATE_METHOD = 8;
const UNIX_HOST = 3;
const REGULAR_FILE_MODE = 0o100000;

export function createZip(members: Record<string, CompressedFile>): Uint8Array {
  const chunks: Uint8Array[] = [];
  const archive = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk);
  });
  for (const [filename, { deflated, size, crc, mode }] of Object.entries(members)) {
    const attrs = (REGULAR_FILE_MODE | mode) * 0x10000;
    const member: ZipInputFile = { filename, size, crc, compression: DEFLATE_METHOD, os: UNIX_HOST, attrs };
    archive.add(member);
    member.ondata?.(null, deflated, true);
  }
  archive.end();
  return Buffer.concat(chunks);
}
