import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import project from "../../deno.json" with { type: "json" };
import { createSettingsDirectory } from "../settings/support.ts";

export const { version } = project;
export const dist = fileURLToPath(new URL("../../dist", import.meta.url));

/** Extracts with the system's unzip into a temporary directory whose name has a space and Chinese characters. */
export function extractArchive(platform: string, extension: "zip" | "mcpb") {
  const directory = createSettingsDirectory();
  execFileSync("unzip", ["-q", join(dist, `abap-adt-mcp-${version}-${platform}.${extension}`), "-d", directory.path]);
  return directory;
}
