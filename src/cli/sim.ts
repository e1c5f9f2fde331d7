import process from "node:process";
import { startSimulator } from "../sim/mod.ts";
import { waitForStopSignal } from "./lifetime.ts";

type Release = NonNullable<Parameters<typeof startSimulator>[0]>["release"];

export async function runSimCommand(
  { port, latency, release, keytab }: { port?: number; latency?: number; release?: Release; keytab?: string },
): Promise<number> {
  const simulator = await startSimulator({ port, latencyMs: latency, release, keytabFile: keytab });
  process.stdout.write(`${simulator.url}\n`);
  console.error("Client 001, users DEVELOPER and COLLEAGUE, password demo. Ctrl+C stops it.");
  await waitForStopSignal();
  await simulator.close();
  return 0;
}
