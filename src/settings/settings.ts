import type { Failure } from "../base/failure.ts";
import type { Language } from "../messages/localized-text.ts";
import type { Feature } from "./features.ts";

export type SystemRole = "dev" | "qa" | "prod";

/** The name of the system that the main settings file and the environment configure. */
export const MAIN_SYSTEM_NAME = "main";

export const toolsets = ["core", "workflow", "repository", "git", "run", "debug"] as const;
export type Toolset = typeof toolsets[number];

/** How to reach and log on to one SAP system. Paths are absolute; the files are not read yet. */
export interface ConnectionSettings {
  /** Scheme, host and port, with no trailing slash. */
  origin: string;
  /** What a reverse proxy puts before `/sap/`, such as `/dev`. Usually empty. */
  pathPrefix: string;
  /** The ICF service's node as an absolute URL, with no trailing slash. */
  icfUrl?: string;
  /** SAP_URL itself ends in the ICF node, so this user may have no ADT rights. */
  icfOnly: boolean;
  user?: string;
  password?: string;
  passwordCommand?: string;
  /** Where the password or its command was set, for the advice after a rejected logon. */
  passwordSource?: string;
  /** A password or key passphrase that is not set is read from the operating system's credential store. */
  usesCredentialStore: boolean;
  /** No password is sent, even if one is set. */
  usesKerberos: boolean;
  /** Asks a system that defaults to SAML to evaluate the password. */
  disableSaml: boolean;
  serviceKeyFile?: string;
  /** Three digits. */
  client?: string;
  /** Two letters, upper case. */
  language?: string;
  rejectUnauthorized: boolean;
  caFile?: string;
  clientCertFile?: string;
  clientKeyFile?: string;
  clientKeyPassphrase?: string;
  /** HTTPS_PROXY, HTTP_PROXY and NO_PROXY, in either case, from the environment or a settings file. */
  proxies: { https?: string; http?: string; none?: string };
  timeoutMs: number;
  concurrency: number;
  /** The size limit of the source cache on disk. 0 turns it off. */
  maxCacheBytes: number;
  /** If false, no request goes to the data preview. */
  allowsSql: boolean;
  /** The settings file in use, or the one to create. */
  settingsFile: string;
  /** Misspelled keys and notices, as English sentences without secrets, to append to logon and network errors. */
  hints: string[];
}

export interface WriteSettings {
  /** Why the settings forbid every write: read-only mode, the role, or a safety setting that is invalid. */
  refusal?: Failure;
  /** Absent unless it is set explicitly. */
  role?: SystemRole;
  /** Upper case. */
  allowedPrefixes: string[];
  /** Upper-case patterns in which `*` is a wildcard. Absent means every package. */
  allowedPackages?: string[];
}

export interface Settings {
  /** A failure names the missing or invalid setting and its location. */
  connection: ConnectionSettings | Failure;
  writes: WriteSettings;
  allowData: boolean;
  /** With `all` expanded, and `repository` added for an ICF service. */
  toolsets: Toolset[];
  features: Feature[];
  /** Who answers a confirmation: the agent with `confirm: true`, or the user through MCP elicitation. */
  confirmedBy: "agent" | "user";
  /** The name of the system that these settings are for. Absent unless the server has several systems. */
  systemName?: string;
  /** The file of an added system, which alone can change its settings. */
  addedSystemFile?: string;
  language: Language;
  stateDir: string;
  auditLog: string;
  /** The only directory whose files tools may access. */
  workspace?: string;
  /** The settings, key and state paths, which tools may not access even in the workspace. */
  protectedPaths: string[];
  icfCatalogFile?: string;
  defaultMaxRows: number;
  maxOutputChars: number;
  /** How long an MCP call may take before it returns `stillRunning`. */
  responseTimeoutMs: number;
  httpToken?: string;
}

export interface FileReport {
  path: string;
  state: "read" | "absent" | "ignored" | "unreadable";
}

export interface MisspelledKey {
  key: string;
  suggestion: string;
  location: string;
}

/** Where the settings came from. It holds no secret. */
export interface SettingsReport {
  /** The settings file in use, or the one to create. */
  settingsFile: string;
  files: FileReport[];
  /** The effective value for each key that is set. */
  values: { key: string; value: string; location: string }[];
  misspelledKeys: MisspelledKey[];
  notices: string[];
}

export interface LoadedSettings extends Settings {
  /** Changes when a setting, or a file that a setting names, has changed. */
  signature: string;
  /** Changes only when the change requires a new connection. */
  connectionSignature: string;
  report: SettingsReport;
  /** The systems of ABAP_MCP_SYSTEMS, in its order. Empty in their own settings. */
  addedSystems: LoadedSettings[];
}
