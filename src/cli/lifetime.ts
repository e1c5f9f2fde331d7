import process from "node:process";
import { App } from "../app/app.ts";
import { getErrorMessage } from "../base/failure.ts";
import { type GlobalOptions, prepareLoadOptions } from "./options.ts";

/** Hosts send SIGTERM about two seconds after they close stdin. */
const SHUTDOWN_GRACE_MS = 1500;

/** Resolves to the exit code for the received signal. */
export function waitForStopSignal(): Promise<number> {
  return new Promise((resolve) => {
    for (const [signal, exitCode] of [["SIGHUP", 129], ["SIGINT", 130], ["SIGTERM", 143]] as const) {
      process.on(signal, () => resolve(exitCode));
    }
  });
}

/** Runs `work` until it settles or a signal arrives. The app is always closed, so that no lock is left. */
export async function runWithApp(options: GlobalOptions, work: (app: App) => Promise<number | void>): Promise<number> {
  const app = new App(await prepareLoadOptions(options));
  for (const event of ["uncaughtException", "unhandledRejection"]) {
    process.on(event, (error) => console.error(`Unexpected error: ${getErrorMessage(error)}`));
  }
  const stopped = waitForStopSignal();
  try {
    const exitCode = await Promise.race([work(app), stopped]);
    await Promise.race([app.waitForRunningCalls(SHUTDOWN_GRACE_MS), stopped]);
    return exitCode ?? 0;
  } finally {
    await app.close();
  }
}
