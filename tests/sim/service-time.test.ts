import assert from "node:assert/strict";
import { startSimulator } from "../../src/sim/mod.ts";
import { ADT, RawClient } from "./raw-client.ts";

Deno.test("the service time is charged for each request and for each part of a batch", async () => {
  await using sap = await startSimulator({ serviceMs: 10 });
  const client = new RawClient(sap);
  const path = `${ADT}oo/classes/zcl_invoice/source/main`;
  const part = `--b\r\ncontent-type: application/http\r\n\r\nGET ${path} HTTP/1.1\r\n\r\n\r\n`;
  await client.get(path);
  await client.send("POST", "communication/batch", `${part.repeat(3)}--b--`, {
    "content-type": "multipart/mixed; boundary=b",
  });
  assert.deepEqual(sap.requests.map(({ status, serviceMs }) => [status, serviceMs]), [[200, 10], [202, 40]]);
  // A timer can fire up to a millisecond early.
  for (const { startedAt, endedAt, serviceMs } of sap.requests) assert(endedAt - startedAt >= serviceMs * 0.8);
});
