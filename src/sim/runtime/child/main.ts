// The child process: executes the runs that arrive on stdin, until stdin closes.
import process from "node:process";
import { createInterface } from "node:readline";
import { type Channel, serializeMessage } from "../protocol.ts";
import { startWatchdog } from "./watchdog.ts";

export async function serveRuns(): Promise<never> {
  const setMemoryLimit = startWatchdog();
  const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  const channel: Channel = {
    send: (message) => new Promise((resolve) => process.stdout.write(serializeMessage(message), () => resolve())),
    async receive() {
      const { done, value } = await lines.next();
      return done ? process.exit(0) : JSON.parse(value);
    },
  };
  // Imported here, so that the watchdog starts meanwhile.
  const { executeRun } = await import("./session.ts");
  (await import("./sandbox.ts")).disableCodeGeneration();
  while (true) {
    const message = await channel.receive();
    if (message.type !== "run") continue;
    setMemoryLimit(message.limits.memoryBytes);
    const result = await executeRun(message, channel);
    setMemoryLimit(0);
    const isReusable = process.memoryUsage.rss() < message.limits.memoryBytes / 2;
    await channel.send({ type: "finished", result, isReusable });
  }
}
