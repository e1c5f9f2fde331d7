// The definitions of all settings.
import * as z from "zod";
import { redactUrl, serviceUrlSchema, urlSchema } from "./address.ts";
import { toolsets } from "./settings.ts";
import * as value from "./values.ts";

export interface SettingDefinition {
  schema: z.ZodType<unknown, string>;
  /** Accepted alternative names. The main name has priority within one source. */
  aliases?: string[];
  /** Names that other tools use. They are not accepted, and are reported as misspellings. */
  foreignNames?: string[];
  /** Marks a safety setting. Any unknown ABAP_MCP_ key with this word in it counts as its misspelling. */
  safetyKeyword?: string;
  /** The restrictive value, which applies if the setting is invalid, ambiguous or misspelled. */
  failSafeValue?: string;
  /** Redacts secrets from the value for display. */
  mask?: (raw: string) => string;
}

const maskSecret = () => "***";
const prefixes = value.createListSchema(/^(?:\/\w+\/\w*|[\w$]+)\*?$/, "name prefixes such as Z, Y or /ACME/");
const TOOLSET_NAME_PATTERN = new RegExp(`^(?:${toolsets.join("|")}|all)$`, "i");

export const settingDefinitions = {
  SAP_URL: { schema: urlSchema, mask: redactUrl, foreignNames: ["SAP_HOST", "SAP_BASE_URL", "SAP_ADT_URL"] },
  SAP_USER: { schema: value.nameSchema, foreignNames: ["SAP_USERNAME"] },
  SAP_PASSWORD: { schema: value.literalSchema, mask: maskSecret, aliases: ["SAP_PASS"], foreignNames: ["SAP_PWD"] },
  SAP_PASSWORD_COMMAND: { schema: value.textSchema, mask: maskSecret, foreignNames: ["SAP_PASSWORD_CMD"] },
  SAP_CREDENTIAL_STORE: { schema: value.flagSchema },
  SAP_AUTH: { schema: value.authSchema },
  SAP_DISABLE_SAML: { schema: value.flagSchema },
  SAP_CLIENT: { schema: value.clientSchema, foreignNames: ["SAP_MANDT"] },
  SAP_LANGUAGE: { schema: value.sapLanguageSchema, foreignNames: ["SAP_LANG"] },
  SAP_SSL_REJECT_UNAUTHORIZED: { schema: value.flagSchema, foreignNames: ["SAP_INSECURE", "SAP_SSL_VERIFY"] },
  SAP_CA_FILE: { schema: value.pathSchema, foreignNames: ["SAP_CA_CERT"] },
  SAP_CLIENT_CERT: { schema: value.pathSchema, mask: maskInlineKey },
  SAP_CLIENT_KEY: { schema: value.pathSchema, mask: maskInlineKey },
  SAP_CLIENT_KEY_PASSWORD: { schema: value.literalSchema, mask: maskSecret, foreignNames: ["SAP_CERT_PASSPHRASE"] },
  SAP_SERVICE_KEY: { schema: value.pathSchema, mask: maskInlineKey },
  SAP_ICF_URL: { schema: serviceUrlSchema, mask: redactUrl },
  SAP_ICF_CATALOG: { schema: value.pathSchema },
  HTTPS_PROXY: { schema: value.proxySchema, mask: redactUrl, aliases: ["https_proxy"] },
  HTTP_PROXY: { schema: value.proxySchema, mask: redactUrl, aliases: ["http_proxy"] },
  NO_PROXY: {
    schema: value.nameSchema.transform((hosts) => hosts.replace(/[;、]/g, ",")),
    aliases: ["no_proxy"],
  },
  ABAP_MCP_READONLY: { schema: value.flagSchema, safetyKeyword: "READ" },
  ABAP_MCP_SYSTEM_ROLE: { schema: value.roleSchema, safetyKeyword: "ROLE" },
  ABAP_MCP_ALLOWED_PREFIXES: {
    schema: prefixes.transform((items) => items.map((prefix) => prefix.replace(/\*$/, ""))),
    safetyKeyword: "PREFIX",
  },
  ABAP_MCP_ALLOWED_PACKAGES: {
    schema: value.createListSchema(/^[\w$/*-]+$/, "package names such as ZDEMO or Z*"),
    safetyKeyword: "PACKAGE",
  },
  ABAP_MCP_AUDIT_LOG: { schema: value.pathSchema, safetyKeyword: "AUDIT" },
  ABAP_MCP_ALLOW_DATA: { schema: value.flagSchema },
  ABAP_MCP_SQL: {
    schema: value.flagSchema,
    failSafeValue: "false",
    foreignNames: ["ABAP_MCP_ALLOW_SQL", "ABAP_MCP_NO_SQL", "ABAP_MCP_DISABLE_SQL"],
  },
  ABAP_MCP_CONFIRM: {
    schema: value.nameSchema.transform((name) => name.toLowerCase()).pipe(z.enum(["agent", "user"], "agent or user")),
    failSafeValue: "user",
    foreignNames: ["ABAP_MCP_CONFIRMATION"],
  },
  // `parseSystemNames` validates each name, so that an invalid one does not affect the other systems.
  ABAP_MCP_SYSTEMS: { schema: value.nameSchema },
  ABAP_MCP_WORKSPACE: { schema: value.pathSchema },
  ABAP_MCP_STATE_DIR: { schema: value.pathSchema },
  ABAP_MCP_TOOLSETS: { schema: value.createListSchema(TOOLSET_NAME_PATTERN, `some of ${toolsets.join(", ")} or all`) },
  ABAP_MCP_LANG: { schema: value.adviceLanguageSchema, foreignNames: ["ABAP_MCP_LANGUAGE"] },
  ABAP_MCP_DEFAULT_MAX_ROWS: { schema: value.createIntegerSchema(1, 1_000_000), foreignNames: ["ABAP_MCP_MAX_ROWS"] },
  ABAP_MCP_MAX_OUTPUT_CHARS: { schema: value.createIntegerSchema(200, 100_000_000) },
  ABAP_MCP_TIMEOUT: { schema: value.durationSchema },
  ABAP_MCP_ANSWER_WITHIN: { schema: value.durationSchema },
  ABAP_MCP_CONCURRENCY: { schema: value.createIntegerSchema(1, 256) },
  ABAP_MCP_CACHE_MB: { schema: value.createIntegerSchema(0, 100_000), failSafeValue: "0" },
  ABAP_MCP_HTTP_TOKEN: { schema: value.textSchema, mask: maskSecret },
} satisfies Record<string, SettingDefinition>;

export type SettingKey = keyof typeof settingDefinitions;
export type SettingValues = { [K in SettingKey]?: z.output<typeof settingDefinitions[K]["schema"]> };

export const settingEntries = Object.entries(settingDefinitions) as [SettingKey, SettingDefinition][];

/** Maps each main name and alias to its setting. */
export const keysByName = new Map(
  settingEntries.flatMap(([key, row]) => [key, ...row.aliases ?? []].map((name) => [name, key])),
);

export function getSettingDefinition(key: SettingKey): SettingDefinition {
  return settingDefinitions[key];
}

/** Users may paste a key's content instead of its path. */
function maskInlineKey(raw: string): string {
  return /[{\n]|-----/.test(raw) ? maskSecret() : raw;
}
