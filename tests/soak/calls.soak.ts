// SOAK_CALLS sets the number of calls for each of the two transports. The heap takes about 5,000 to stabilize.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import process from "node:process";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { countOpenFiles, getCpuTimeMs, getMemoryMiB } from "../support/process-metrics.ts";
import { createToolCaller, startFixture, startHttpServer, waitUntil } from "../support/fixture.ts";
import { CALLS_PER_ROUND, createWorkload } from "./workload.ts";

const CALL_COUNT = Number(process.env.SOAK_CALLS ?? 20_000);
const STAGE_COUNT = 10;
const WORKER_COUNT = 5;
const ROUNDS_PER_STAGE = Math.ceil(CALL_COUNT / STAGE_COUNT / WORKER_COUNT / CALLS_PER_ROUND);
const CALLS_PER_STAGE = ROUNDS_PER_STAGE * WORKER_COUNT * CALLS_PER_ROUND;

/** `withClient(runRound, workerIndex)` calls `runRound` with an MCP client. */
async function runSoak({ sap, stateDir }, child, withClient) {
  const workers = Array.from({ length: WORKER_COUNT }, (_, index) => createWorkload(sap, index));
  const samples = [];
  for (let stage = 1; stage <= STAGE_COUNT; stage++) {
    const cpuMsBefore = getCpuTimeMs(child);
    await Promise.all(workers.map(async (runRound, workerIndex) => {
      for (let round = 0; round < ROUNDS_PER_STAGE; round++) await withClient(runRound, workerIndex);
    }));
    await waitUntil(() => sap.listLocks().length === 0, "the last unlock");
    sap.clearRequests();
    const files = readdirSync(stateDir, { recursive: true });
    samples.push({
      calls: stage * CALLS_PER_STAGE,
      memoryMiB: getMemoryMiB(child),
      openFiles: countOpenFiles(child),
      msPerCall: Number(((getCpuTimeMs(child) - cpuMsBefore) / CALLS_PER_STAGE).toFixed(1)),
      logons: sap.listLogons().length,
      contexts: sap.listContexts().length,
      journal: files.filter((name) => /journal.*jsonl$/.test(name)).length,
      otherFiles: files.filter((name) => !/journal/.test(name) || /\.(tmp|open\.jsonl)$/.test(name)).length,
    });
  }
  console.table(samples);
  assertBounded(samples);
}

function assertBounded(samples) {
  const limits = { logons: 1, contexts: 4, otherFiles: 12, openFiles: 60 };
  for (const [metric, limit] of Object.entries(limits)) {
    for (const sample of samples) {
      assert(!(sample[metric] > limit), `${sample[metric]} ${metric} after ${sample.calls} calls`);
    }
  }
  if (process.platform !== "linux") return;
  // The minimum of three samples, since garbage collection makes single samples vary.
  const getMinimum = (metric, startIndex) =>
    Math.min(...samples.slice(startIndex, startIndex + 3).map((sample) => sample[metric]));
  assert(getMinimum("memoryMiB", 7) < getMinimum("memoryMiB", 4) * 1.15, "memory keeps growing");
  assert(getMinimum("msPerCall", 7) < getMinimum("msPerCall", 1) * 1.5, "CPU time per call keeps growing");
}

/** Opens no SSE stream: under Deno the SDK's client leaves that socket open after `close()`. */
async function connectTransientClient({ url, token }) {
  const transport = new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers: { authorization: `Bearer ${token}` } },
    fetch: (requestUrl, init) =>
      init.method === "GET" ? Promise.resolve(new Response(null, { status: 405 })) : fetch(requestUrl, init),
  });
  const client = new Client({ name: "visitor", version: "0" });
  await client.connect(transport);
  return { ...createToolCaller(client), transport };
}

Deno.test("stdio: memory, SAP sessions and file descriptors stay bounded", async () => {
  await using fixture = await startFixture();
  await runSoak(fixture, fixture.child, (runRound) => runRound(fixture));
  await fixture.stop();
  assert.deepEqual([fixture.sap.listLogons(), fixture.sap.listContexts(), fixture.getStderr()], [[], [], ""]);
});

Deno.test("HTTP: resource use stays bounded with persistent, terminated and abandoned sessions", async () => {
  await using fixture = await startFixture();
  await fixture.stop();
  await using http = await startHttpServer({ args: ["--env-file", fixture.envFile] });
  const persistentClient = await http.connect();
  await runSoak(fixture, http.child, async (runRound, workerIndex) => {
    if (workerIndex === 0) return runRound(persistentClient);
    const transientClient = await connectTransientClient(http);
    await runRound(transientClient);
    if (workerIndex === 1) await transientClient.transport.terminateSession();
    await transientClient.client.close();
  });
});
