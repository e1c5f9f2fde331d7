// The seed of the randomized tests: each commit generates different cases, and a failure can be reproduced.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import process from "node:process";

function readCommitId() {
  try {
    const { status, stdout } = spawnSync("git", ["rev-parse", "HEAD"], { cwd: import.meta.dirname, encoding: "utf8" });
    return status === 0 ? stdout.trim() : undefined;
  } catch {
    return undefined;
  }
}

/** Returns and prints a non-negative 31-bit integer: `TEST_SEED`, or else a hash of the commit, or without git of the date. */
export function getTestSeed(testName) {
  const override = process.env.TEST_SEED;
  if (override && !(/^\d+$/.test(override) && Number(override) < 2 ** 31)) {
    throw new Error(`Invalid TEST_SEED "${override}": expected an integer from 0 to ${2 ** 31 - 1}`);
  }
  const hashText = (text) => createHash("sha256").update(text).digest().readUInt32BE() >>> 1;
  const seed = override ? Number(override) : hashText(readCommitId() ?? new Date().toDateString());
  console.log(`${testName}: reproduce with TEST_SEED=${seed}`);
  return seed;
}
