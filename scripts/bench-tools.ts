// Measures every tool at its typical input size and at ten times that size, and prints one table.
import process from "node:process";
import { Command } from "commander";
import { getErrorMessage } from "../src/base/failure.ts";
import listing from "../src/tools/listing.json" with { type: "json" };
import { CLIENT_TYPES, measureScenario } from "./bench-tools/measure.ts";
import { readScenarios } from "./bench-tools/reads.ts";
import { formatCells, formatReport, type Row } from "./bench-tools/report.ts";
import { repositoryScenarios } from "./bench-tools/repository.ts";
import { systemScenarios } from "./bench-tools/systems.ts";
import { writeScenarios } from "./bench-tools/writes.ts";
import { fileScenarios } from "./bench-tools/files.ts";

const options = new Command("deno task bench:tools")
  .option("--seed <number>", "seed of the generated inputs", Number, 1)
  .option("--only <pattern>", "run only the scenarios whose tool and unit match", "")
  .option("--clients <names...>", "client types to measure", Object.keys(CLIENT_TYPES))
  .option("--scales <factors...>", "multiples of the typical size", ["1", "10"])
  .option("--trace", "print each call's requests and response")
  .parse().opts<{ seed: number; only: string; clients: string[]; scales: string[]; trace?: boolean }>();

const scenarios = [...readScenarios, ...writeScenarios, ...fileScenarios, ...systemScenarios, ...repositoryScenarios];
const uncovered = listing.map(({ name }) => name).filter((name) => !scenarios.some(({ tool }) => tool === name));
if (uncovered.length) throw new Error(`There is no scenario for ${uncovered.join(", ")}`);

const rows: Row[] = [];
for (const scenario of scenarios.filter(({ tool, unit }) => new RegExp(options.only).test(`${tool} ${unit}`))) {
  const sizes = scenario.size ? options.scales.map((scale) => scenario.size! * Number(scale)) : [0];
  for (const size of sizes) {
    try {
      rows.push({ scenario, size, measurement: await measureScenario(scenario, size, options) });
      console.error(formatCells(rows.at(-1)!).join("  "));
    } catch (error) {
      console.error(`FAILED ${scenario.tool}, ${size} ${scenario.unit}: ${getErrorMessage(error)}`);
      process.exitCode = 1;
    }
  }
}

console.log(formatReport(rows, process.argv.slice(2)));
