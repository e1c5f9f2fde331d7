// The `export` and `import` commands. The directory is the workspace of the call.
import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import process from "node:process";
import { getErrorMessage } from "../base/failure.ts";
import { replaceControlCharacters } from "../doctor/report.ts";
import { COMMAND_CLIENT_ID } from "../files/import.ts";
import { runWithApp } from "./lifetime.ts";
import type { GlobalOptions } from "./options.ts";

const BAR_WIDTH = 24;
const CLEAR_LINE = "\r\x1b[K";

/** A message with a counter updates the bar, which only a terminal shows. Any other stays as a line. */
function showProgress(text: string): void {
  const message = replaceControlCharacters(text);
  const { stderr } = process;
  const [, operation, finished, total] = /^(.*) \((\d+)\/(\d+)\)$/.exec(message) ?? [];
  if (!operation) stderr.write(`${stderr.isTTY ? CLEAR_LINE : ""}${message}\n`);
  else if (stderr.isTTY) {
    const bar = "#".repeat(Math.round(BAR_WIDTH * Number(finished) / Number(total))).padEnd(BAR_WIDTH, "-");
    stderr.write(CLEAR_LINE + `[${bar}] ${finished}/${total} ${operation}`.slice(0, (stderr.columns || 80) - 1));
  }
}

function runFileTool(name: string, directory: string, args: object, options: GlobalOptions): Promise<number> {
  const overrides = { ABAP_MCP_WORKSPACE: directory, ABAP_MCP_TOOLSETS: "core,workflow" };
  return runWithApp({ ...options, overrides }, async (app) => {
    const call = { name, args: { ...args, directory: "." }, clientId: COMMAND_CLIENT_ID, onProgress: showProgress };
    const { text, isError } = await app.call(call);
    if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
    const result = JSON.parse(text);
    process.stdout.write(`${JSON.stringify(result, undefined, 2)}\n`);
    return Number(isError || result.needsClarification === true || result.conflicts !== undefined);
  });
}

const resolveDirectory = (input: string) => resolve(input.replaceAll("\\", "/"));

export async function runExportCommand(packageName: string, input: string, options: GlobalOptions): Promise<number> {
  const directory = resolveDirectory(input);
  try {
    mkdirSync(directory, { recursive: true });
  } catch (error) {
    console.error(`Cannot create the directory ${directory}: ${getErrorMessage(error)}`);
    return 1;
  }
  return await runFileTool("adt_export_package", directory, { package: packageName }, options);
}

export function runImportCommand(
  input: string,
  packageName: string,
  { transport, dryRun, confirm, ...options }: GlobalOptions & {
    transport?: string;
    dryRun?: boolean;
    confirm?: boolean;
  },
): Promise<number> {
  const args = { package: packageName, transport, dryRun, confirm };
  return runFileTool("adt_import_package", resolveDirectory(input), args, options);
}
