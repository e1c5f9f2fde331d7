// The manifest of the .mcpb bundle that Claude Desktop installs.
import project from "../../deno.json" with { type: "json" };
import type { SettingKey } from "../settings/table.ts";
import { getExecutableName, type Platform } from "./platforms.ts";

// All are text with an empty default, which counts as unset. A check box would set ABAP_MCP_READONLY=false,
// and that makes a quality system writable. There is no HTTPS_PROXY: Bun's fetch reads that variable itself, and would
// take an unfilled placeholder for a proxy.
const fields = {
  SAP_URL: { title: "SAP address", description: "The HTTP(S) address, such as https://sap.example.com:44300." },
  SAP_CLIENT: { title: "Client", description: "Three digits, such as 100." },
  SAP_USER: { title: "User", description: "Your SAP user." },
  SAP_PASSWORD: { title: "Password", description: "Kept by the host in its secure store.", sensitive: true },
  SAP_LANGUAGE: { title: "Logon language", description: "EN, ZH, KO or another SAP language key." },
  ABAP_MCP_SYSTEM_ROLE: { title: "System role", description: "dev, qa or prod. qa and prod are read-only." },
  ABAP_MCP_READONLY: { title: "Read-only", description: "true forbids every change." },
  ABAP_MCP_ALLOWED_PREFIXES: { title: "Names that may be changed", description: "Prefixes; Z,Y if left empty." },
  ABAP_MCP_ALLOWED_PACKAGES: {
    title: "Packages that may be changed",
    description: "Such as ZDEMO*; all if left empty.",
  },
  ABAP_MCP_TOOLSETS: {
    title: "Toolsets",
    description: "core,workflow if left empty. Also repository, git, run, debug, all.",
  },
  SAP_CA_FILE: {
    title: "Company CA",
    description: "Full path of a PEM file, if the operating system does not trust it.",
  },
} satisfies Partial<Record<SettingKey, { title: string; description: string; sensitive?: true }>>;

export function createBundleManifest(platform: Platform) {
  const entryPoint = `server/${getExecutableName(platform)}`;
  const entries = Object.entries(fields);
  return {
    manifest_version: "0.3",
    name: "abap-adt-mcp",
    display_name: "ABAP (SAP ADT)",
    version: project.version,
    description: "Read, check, write, activate and transport ABAP in an SAP system.",
    author: { name: "the abap-adt-mcp contributors" },
    license: "MIT",
    server: {
      type: "binary",
      entry_point: entryPoint,
      mcp_config: {
        command: `\${__dirname}/${entryPoint}`,
        args: [],
        env: Object.fromEntries(entries.map(([key]) => [key, `\${user_config.${key.toLowerCase()}}`])),
      },
    },
    tools_generated: true,
    compatibility: { platforms: [platform.os] },
    user_config: Object.fromEntries(
      entries.map(([key, field]) => [key.toLowerCase(), { type: "string", ...field, required: false, default: "" }]),
    ),
  };
}
