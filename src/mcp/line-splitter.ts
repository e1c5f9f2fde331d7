// Passes complete lines to the SDK, whose reader copies its buffer per chunk and closes the server on a long message.
import { Buffer } from "node:buffer";
import { Transform } from "node:stream";

const LINE_FEED = 10;
const EDGE_BYTES = 200;

/** `onTooLong` gets the id of a dropped request, if it is within `EDGE_BYTES` of either end of the line. */
export function createLineSplitter(maxBytes: number, onTooLong: (id: string | number | undefined) => void): Transform {
  let buffers: Buffer[] = [];
  let byteCount = 0;

  function appendBuffer(buffer: Buffer): void {
    buffers.push(buffer);
    byteCount += buffer.length;
    if (byteCount > maxBytes) buffers = [buffers[0]!, ...buffers.slice(1).slice(-2)];
  }

  function extractRequestId(line: Buffer): string | number | undefined {
    const id = /^\s*\{[^{]*?"id"\s*:\s*(\d+|"[\w.:-]*")/.exec(line.subarray(0, EDGE_BYTES).toString()) ??
      /"id"\s*:\s*(\d+|"[\w.:-]*")[^{}]*\}\s*$/.exec(line.subarray(-EDGE_BYTES).toString());
    return id ? JSON.parse(id[1]!) : undefined;
  }

  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED)) {
        appendBuffer(chunk.subarray(0, end + 1));
        const line = Buffer.concat(buffers);
        if (byteCount > maxBytes) onTooLong(extractRequestId(line));
        else this.push(line);
        [buffers, byteCount, chunk] = [[], 0, chunk.subarray(end + 1)];
      }
      if (chunk.length) appendBuffer(chunk);
      done();
    },
  });
}
