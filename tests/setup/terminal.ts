import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import process from "node:process";
import { BINARY, waitUntil } from "../support/fixture.ts";

export const withTerminal = { ignore: process.platform !== "linux" || !existsSync("/usr/bin/script") };
export const [ENTER, DOWN, UP, CTRL_C] = ["\r", "\x1b[B", "\x1b[A", "\x03"];

/** Runs the executable on a pseudo-terminal, and types the keys of each step once its prompt appears. */
export async function runInteractively(home, command, steps, extraEnv = {}) {
  const env = { PATH: process.env.PATH, HOME: home, LANG: "C", TERM: "xterm", BINARY, ...extraEnv };
  const line = `stty cols 200 rows 50; "$BINARY" --env-file MCP.env ${command}`;
  const child = spawn("script", ["-qefc", line, "/dev/null"], { env, cwd: home });
  const closed = once(child, "close");
  let output = "";
  child.stdout.setEncoding("utf8").on("data", (chunk) => output += chunk);
  try {
    let searchIndex = 0;
    for (const [prompt, keys] of steps) {
      await waitUntil(() => output.includes(prompt, searchIndex), prompt).catch(() =>
        assert.fail(`Prompt "${prompt}" not found in the output: ${output}`)
      );
      searchIndex = output.indexOf(prompt, searchIndex) + prompt.length;
      child.stdin.write(keys);
    }
    return { code: (await closed)[0], output };
  } finally {
    child.kill();
    child.stdin.destroy();
  }
}
