// The `call` and `tools` commands: invoke and list tools from a shell.
import process from "node:process";
import { buffer } from "node:stream/consumers";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { getErrorMessage } from "../base/failure.ts";
import { runWithApp } from "./lifetime.ts";
import type { GlobalOptions } from "./options.ts";

export async function runCallCommand(tool: string, json: string | undefined, options: GlobalOptions): Promise<number> {
  const input = json === "-" ? legacyHookDecode(await buffer(process.stdin), "utf-8") : json;
  let args: unknown;
  try {
    args = JSON.parse(input?.trim() || "{}");
  } catch (error) {
    const advice = "If the shell strips the quotes, pass - and send the JSON on stdin.";
    console.error(`The arguments are not JSON: ${getErrorMessage(error)}. ${advice}`);
    return 1;
  }
  return runWithApp(options, async (app) => {
    const { text, isError } = await app.call({ name: tool, args, clientId: "cli" });
    process.stdout.write(`${text}\n`);
    return Number(isError);
  });
}

export function runToolsCommand(options: GlobalOptions & { json?: boolean }): Promise<number> {
  return runWithApp(options, async (app) => {
    const toolList = await app.listTools();
    const width = Math.max(0, ...toolList.map(({ name }) => name.length));
    const lines = toolList.map(({ name, description }) => `${name.padEnd(width)}  ${description.split(/(?<=\.) /)[0]}`);
    process.stdout.write(`${options.json ? JSON.stringify(toolList) : lines.join("\n")}\n`);
  });
}
