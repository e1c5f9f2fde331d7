import process from "node:process";
import { getErrorMessage } from "./base/failure.ts";
import { runCli } from "./cli/run.ts";

// Stdout is reserved for the protocol, so console output of libraries is redirected to stderr.
console.log = console.info = console.debug = console.error;

// Ignores EPIPE from a closed reader, such as `| head`.
process.stdout.on("error", () => {});

const exitCode = await runCli().catch((error) => {
  console.error(getErrorMessage(error));
  return 1;
});
// Idle connections and timers would keep the process alive.
process.stdout.end(() => process.exit(exitCode));
