// Deno runs each test module in a new isolate, which loads and warms up the simulator again. A shard shares one.
import { globSync } from "node:fs";
import { fileURLToPath } from "node:url";

const SHARD_COUNT = 4;
const testsUrl = new URL("../", import.meta.url);

/** Registers the tests of every `SHARD_COUNT`th test file, starting with the file at `shardIndex`. */
export async function importShard(shardIndex) {
  const files = globSync("**/*.test.ts", { cwd: fileURLToPath(testsUrl) }).toSorted();
  for (const [index, file] of files.entries()) {
    if (index % SHARD_COUNT === shardIndex) await import(new URL(file, testsUrl).href);
  }
}
