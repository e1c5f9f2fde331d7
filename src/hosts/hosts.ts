// The MCP hosts that `install` supports.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../base/failure.ts";
import { hostMessages } from "../messages/hosts.ts";
import type { LocalizedText } from "../messages/localized-text.ts";

export interface Machine {
  platform: string;
  home: string;
  environment: Record<string, string | undefined>;
}

export interface Host {
  id: string;
  label: string;
  format: "json" | "toml";
  /** The top-level key that holds the servers. */
  section: string;
  /** The user's configuration. Created only if no file of this host exists, as a new file can hide an old one. */
  getFiles: (machine: Machine) => string[];
  /** Files of other editions, edited where they exist. */
  getAlternativeFiles?: (machine: Machine) => string[];
  /** Fields that the entry needs besides `command` and `args`. */
  getDefaultFields?: (machine: Machine) => Record<string, unknown>;
  /** Shown instead of the default restart instruction. */
  postInstallMessage?: LocalizedText;
}

const JSON_HOST_DEFAULTS = { format: "json", section: "mcpServers" } as const;
const getStdioFields = () => ({ type: "stdio" });

export const hosts: Host[] = [
  {
    ...JSON_HOST_DEFAULTS,
    id: "workbuddy",
    label: "WorkBuddy",
    getFiles: ({ home }) => [join(home, ".workbuddy", "mcp.json")],
    postInstallMessage: hostMessages.pressTrust,
  },
  {
    ...JSON_HOST_DEFAULTS,
    id: "codebuddy",
    label: "CodeBuddy",
    getFiles: ({ home }) => ["mcp.json", ".mcp.json"].map((name) => join(home, ".codebuddy", name)),
    getAlternativeFiles: ({ home }) => [join(home, ".codebuddy.json")],
    getDefaultFields: getStdioFields,
  },
  {
    ...JSON_HOST_DEFAULTS,
    id: "claude-desktop",
    label: "Claude Desktop",
    getFiles: (machine) => {
      const msixDirectories = listMsixRoamingDirectories(machine);
      return (msixDirectories.length > 0 ? msixDirectories : [getAppDataDirectory(machine)]).map(getClaudeDesktopFile);
    },
    getAlternativeFiles: (machine) => [getClaudeDesktopFile(getAppDataDirectory(machine))],
    postInstallMessage: hostMessages.restartClaudeDesktop,
  },
  {
    ...JSON_HOST_DEFAULTS,
    id: "claude-code",
    label: "Claude Code",
    getFiles: ({ home, environment }) => [join(environment.CLAUDE_CONFIG_DIR || home, ".claude.json")],
    getDefaultFields: getStdioFields,
  },
  { ...JSON_HOST_DEFAULTS, id: "cursor", label: "Cursor", getFiles: ({ home }) => [join(home, ".cursor", "mcp.json")] },
  {
    ...JSON_HOST_DEFAULTS,
    id: "vscode",
    label: "VS Code",
    section: "servers",
    getFiles: (machine) => [join(getAppDataDirectory(machine), "Code", "User", "mcp.json")],
    getDefaultFields: getStdioFields,
  },
  {
    ...JSON_HOST_DEFAULTS,
    id: "cline",
    label: "Cline",
    getFiles: (
      machine,
    ) => [
      getClineFile(
        getClineDirectories(machine).find((directory) => existsSync(directory)) ?? getClineDirectories(machine)[0],
      ),
    ],
    getAlternativeFiles: (machine) => getClineDirectories(machine).map(getClineFile),
  },
  {
    id: "codex",
    label: "Codex",
    format: "toml",
    section: "mcp_servers",
    getFiles: ({ home, environment }) => [join(environment.CODEX_HOME || join(home, ".codex"), "config.toml")],
    // Older Windows builds start servers without SYSTEMROOT, and no socket opens without it.
    getDefaultFields: ({ platform, environment }) =>
      platform === "win32" ? { env: { SYSTEMROOT: environment.SYSTEMROOT ?? "C:\\Windows" } } : {},
  },
  {
    ...JSON_HOST_DEFAULTS,
    id: "gemini-cli",
    label: "Gemini CLI",
    getFiles: ({ home }) => [join(home, ".gemini", "settings.json")],
  },
];

/** Also accepts variants such as "VS Code", "vs-code" and "gemini". */
export function findHost(name: string): Host {
  const normalizeName = (text: string) => text.toLowerCase().replace(/[\s_-]/g, "").replace(/cli$/, "");
  const host = hosts.find(({ id }) => normalizeName(id) === normalizeName(name));
  if (host) return host;
  throw new Failure("input", name ? `Unknown host "${name}".` : "No host is named.", {
    next: hostMessages.listKnownHosts(hosts.map(({ id }) => id).join(", ")),
  });
}

export function findConfigFiles(host: Host, machine: Machine): string[] {
  const files = host.getFiles(machine);
  const existingFiles = [...new Set([...files, ...host.getAlternativeFiles?.(machine) ?? []])].filter((file) =>
    existsSync(file)
  );
  return existingFiles.length > 0 ? existingFiles : files;
}

function getAppDataDirectory({ platform, home, environment }: Machine): string {
  if (platform === "win32") return environment.APPDATA || join(home, "AppData", "Roaming");
  if (platform === "darwin") return join(home, "Library", "Application Support");
  return environment.XDG_CONFIG_HOME || join(home, ".config");
}

/** Windows redirects a packaged app's %APPDATA% here. */
function listMsixRoamingDirectories({ home, environment }: Machine): string[] {
  const packages = join(environment.LOCALAPPDATA || join(home, "AppData", "Local"), "Packages");
  return (existsSync(packages) ? readdirSync(packages) : []).filter((name) => name.startsWith("Claude_"))
    .map((name) => join(packages, name, "LocalCache", "Roaming"));
}

function getClaudeDesktopFile(roaming: string): string {
  return join(roaming, "Claude", "claude_desktop_config.json");
}

function getClineDirectories(machine: Machine): [string, string] {
  const extension = join(getAppDataDirectory(machine), "Code", "User", "globalStorage", "saoudrizwan.claude-dev");
  return [extension, join(machine.home, ".cline", "data")];
}

function getClineFile(directory: string): string {
  return join(directory, "settings", "cline_mcp_settings.json");
}
