// SAP_PASSWORD_COMMAND. Neither the command nor its output is ever shown: either may hold the password.
import { exec, type ExecException } from "node:child_process";
import { dirname } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { Failure } from "../../base/failure.ts";
import { networkMessages } from "../../messages/network.ts";
import type { ConnectionSettings } from "../../settings/settings.ts";

const MAX_TIMEOUT_MS = 60_000;
const MAX_OUTPUT_BYTES = 64 * 1024;

export function runPasswordCommand(
  { passwordCommand = "", passwordSource, settingsFile, timeoutMs }: ConnectionSettings,
): Promise<string> {
  const timeout = Math.min(timeoutMs, MAX_TIMEOUT_MS);
  const options = {
    // Not the working directory, where a repository could plant a program of the same name.
    cwd: dirname(settingsFile),
    timeout,
    killSignal: "SIGKILL",
    maxBuffer: MAX_OUTPUT_BYTES,
    encoding: "buffer",
    windowsHide: true,
  } as const;
  return new Promise((resolve, reject) => {
    exec(passwordCommand, options, (error, output) => {
      const [password] = legacyHookDecode(output, "utf-8").split(/\r|\n/);
      if (password && !error) return resolve(password);
      const reason = error ? describeExecError(error, timeout) : "printed no password";
      reject(
        new Failure("settings", `Cannot get the password: ${passwordSource} ${reason}`, {
          next: networkMessages.fixPasswordCommand,
        }),
      );
    }).stdin?.end();
  });
}

function describeExecError({ code, killed, signal }: ExecException, timeoutMs: number): string {
  if (String(code).includes("MAXBUFFER")) return `printed more than ${MAX_OUTPUT_BYTES / 1024} KB`;
  return killed ? `timed out after ${timeoutMs / 1000} s` : `failed with exit code ${code ?? signal}`;
}
