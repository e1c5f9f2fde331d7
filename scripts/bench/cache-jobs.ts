// Searches in a new process, over sources that an earlier process has cached on disk.
import type { Job } from "./jobs.ts";
import { createPricingMethods, createSequence, padNumber } from "./sources.ts";

const LARGE_PACKAGE = "$LARGE";
/** Programs, because the simulator would spend minutes on splitting classes into their includes. */
const PROGRAM_COUNT = 480;
const TOTAL_CHARS = 100_000_000;
const listHits = () => createSequence(PROGRAM_COUNT).filter((number) => number % 48 === 0).map(getHit);
const getHit = (number: number) => `old_tax_${padNumber(number)}`;

function createLargeSearchJob(id: string, title: string, args: Record<string, unknown>): Job {
  return {
    id,
    title,
    slow: true,
    referenceLatencyOnly: true,
    startsWithCache: true,
    arrange(sap) {
      const block = Object.values(createPricingMethods(50)).join("\n");
      const body = block.repeat(Math.ceil(TOTAL_CHARS / PROGRAM_COUNT / block.length));
      for (const number of createSequence(PROGRAM_COUNT)) {
        const name = `ZLARGE_${padNumber(number)}`;
        const source = `REPORT ${name}.\n${body}\nDATA(${number % 48 ? "tax" : getHit(number)}) = 19.`;
        sap.add({ type: "PROG", name, package: LARGE_PACKAGE, source });
      }
    },
    calls: { ours: () => [{ name: "adt_grep", arguments: { ...args, package: LARGE_PACKAGE } }] },
    isDone: (_, responses) => listHits().every((hit) => responses.includes(hit)),
  };
}

export const createCacheJobs = (search: Job): Job[] => [
  {
    ...search,
    id: "search-restart",
    title: "Search 200 classes after a restart",
    startsWithCache: true,
    calls: { ours: search.calls.ours },
  },
  createLargeSearchJob("search-100mb", "Search 100 MB of cached source for a literal", { pattern: "old_tax" }),
  createLargeSearchJob("search-100mb-regex", "Search 100 MB of cached source for an expression", {
    pattern: String.raw`data\(\w+_(tax|fee)_\d+\)\s*=`,
    regex: true,
  }),
];
