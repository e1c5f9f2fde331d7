// Every fault at every request of every scenario. An argument is a pattern for the names of the cases to run:
//   deno task test:faults -- "adt_undo.*: SIGKILL"
// docs/testing.md lists the environment variables that select a sample or a shard.
import { hash } from "node:crypto";
import process from "node:process";
import { getTestSeed } from "../support/seed.ts";
import { scenarios } from "./scenarios.ts";
import { runSweep } from "./sweep.ts";

const [scenarioPattern, casePattern] = (Deno.args.at(-1) ?? "").split(": ").map((pattern) => new RegExp(pattern));
const maxCases = Number(process.env.SWEEP_MAX_CASES ?? Infinity);
const [shardNumber, shardCount] = (process.env.SWEEP_SHARD ?? "1/1").split("/").map(Number);
const isInShard = ({ name }) => parseInt(hash("sha1", name).slice(0, 6), 16) % shardCount === shardNumber - 1;

Deno.test("the invariants hold with any fault at any request", async () => {
  const selectedScenarios = scenarios.filter(({ name }) => scenarioPattern.test(name));
  function select(cases) {
    const matching = cases.filter(({ name }) => !casePattern || casePattern.test(name.split(": ")[1]));
    console.log(`${matching.length} of ${cases.length} cases match`);
    return matching.filter(isInShard).slice(0, maxCases);
  }
  const options = { seed: getTestSeed("fault sweep"), workerCount: 8, report: console.log };
  console.log(await runSweep(selectedScenarios, select, options));
});
