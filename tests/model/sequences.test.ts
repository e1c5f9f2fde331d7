// MODEL_SEEDS=300 runs that many sequences, with consecutive seeds from TEST_SEED on.
import process from "node:process";
import * as fc from "fast-check";
import { startFixture } from "../support/fixture.ts";
import { getTestSeed } from "../support/seed.ts";
import { Session } from "./session.ts";
import { TARGET_SETS } from "./targets.ts";

const SEQUENCE_COUNT = Number(process.env.MODEL_SEEDS ?? 2 * TARGET_SETS.length);
const STEP_COUNT = 25;

const chooseWeighted = (weights) =>
  fc.constantFrom(...Object.entries(weights).flatMap(([value, weight]) => Array(weight).fill(value)));
const chooseOneIn = (count) => fc.nat(count - 1).map((value) => value === 0);
const randomIndex = fc.nat(23);

const operation = fc.record({
  action: chooseWeighted({
    read: 4,
    partialRead: 1,
    write: 5,
    edit: 5,
    activate: 2,
    changeSet: 3,
    create: 2,
    delete: 1,
    undo: 3,
    defaultUndo: 4,
  }),
  targetIndex: fc.nat(2),
  flag: chooseOneIn(3).map((value) => !value),
  isRareCase: chooseOneIn(6),
  randomIndex,
});

const step = fc.record({
  mode: chooseWeighted({ alone: 10, concurrent: 4, interrupted: 3, otherUser: 2, slow: 1, abandoned: 2 }),
  clientIndex: fc.nat(1),
  readsFirst: fc.boolean(),
  operation,
  otherOperation: operation,
  randomIndex,
});

async function startSession(fixture) {
  return new Session(fixture, [
    await fixture.startAnotherServer(),
    await fixture.startAnotherServer({ ABAP_MCP_ANSWER_WITHIN: "0.1" }),
  ]);
}

async function runSequence(session, seed) {
  session.reset(TARGET_SETS[seed % TARGET_SETS.length]);
  for (const each of await fc.sample(fc.noBias(step), { seed, numRuns: STEP_COUNT })) {
    if (each.readsFirst && each.operation.action === "write") {
      await session.runStep({ ...each, mode: "alone", operation: { ...each.operation, action: "read", flag: true } });
    }
    await session.runStep(each);
  }
}

Deno.test("whatever two servers and another user do, no acknowledged change is lost and no lock remains", async () => {
  const firstSeed = getTestSeed("model");
  await using fixture = await startFixture();
  let session = await startSession(fixture);
  const failures = [];
  for (let seed = firstSeed; seed < firstSeed + SEQUENCE_COUNT; seed++) {
    try {
      await runSequence(session, seed);
    } catch (error) {
      failures.push(`Seed ${seed}: ${error.message}\n${session.log.slice(-8).join("\n")}`);
      // The model has missed the failed step, so it no longer matches the servers' client state.
      await Promise.all(session.clients.map(({ server }) => server.stop()));
      session = await startSession(fixture);
    }
  }
  if (process.env.MODEL_SEEDS) console.log(session.outcomeCounts);
  if (failures.length) throw new Error(failures.join("\n\n"));
});
