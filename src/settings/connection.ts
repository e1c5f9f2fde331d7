// Derives the connection settings from the validated values.
import { Failure, getErrorMessage } from "../base/failure.ts";
import { settingsMessages } from "../messages/settings.ts";
import { parseAddress, trimTrailingSlashes, urlSchema } from "./address.ts";
import { describeMisspelledKey, type ResolvedSettings } from "./interpret.ts";
import type { ConnectionSettings } from "./settings.ts";
import { readTextFile, type SettingSources } from "./sources.ts";
import { clientSchema, sapLanguageSchema } from "./values.ts";

/** Appends notices and errors to `resolved`. */
export function resolveConnection(
  resolved: ResolvedSettings,
  { settingsFile, files, excludesEnvironment }: SettingSources,
): ConnectionSettings | Failure {
  const { values, effectiveEntries, connectionErrors, notices } = resolved;
  const listHints = () => [...resolved.misspelledKeys.map(describeMisspelledKey), ...notices].slice(0, 10);
  const usesKerberos = values.SAP_AUTH === "kerberos";
  const usesCredentialStore = values.SAP_CREDENTIAL_STORE ?? false;
  const service = values.SAP_ICF_URL;
  const hasServiceUrlOnly = !effectiveEntries.SAP_URL && !effectiveEntries.SAP_SERVICE_KEY && service instanceof URL;
  const url = hasServiceUrlOnly ? service : values.SAP_URL ?? readServiceKeyUrl(resolved);

  if (effectiveEntries.SAP_CLIENT_KEY && !effectiveEntries.SAP_CLIENT_CERT) {
    connectionErrors.push(`SAP_CLIENT_KEY (${effectiveEntries.SAP_CLIENT_KEY.location}) needs SAP_CLIENT_CERT.`);
  }
  if (connectionErrors.length > 0) {
    return new Failure("settings", ["Cannot connect to SAP:", ...connectionErrors, ...listHints()].join(" "), {
      next: settingsMessages.correctSetting,
    });
  }
  if (!url) {
    const hasLogon = usesKerberos || values.SAP_CLIENT_CERT !== undefined;
    const missing = [
      "SAP_URL",
      ...hasLogon || values.SAP_USER ? [] : ["SAP_USER"],
      ...hasLogon || values.SAP_PASSWORD || values.SAP_PASSWORD_COMMAND || usesCredentialStore ? [] : ["SAP_PASSWORD"],
    ].join(", ");
    const searchedLocations = `Looked in: ${
      [...excludesEnvironment ? [] : ["the environment"], ...files.map((file) => file.path)].join("; ")
    }.`;
    return new Failure(
      "settings",
      [`Cannot connect to SAP: ${missing} not set.`, ...listHints(), searchedLocations].join(" "),
      {
        next: settingsMessages.addMissingSettings(missing, settingsFile),
      },
    );
  }

  const address = parseAddress(url, hasServiceUrlOnly ? "SAP_ICF_URL" : "SAP_URL");
  const { origin, pathPrefix } = address;
  if (!hasServiceUrlOnly) notices.push(...address.notices);
  const getUrlParameter = (name: string) =>
    url.searchParams.get(name) ?? (service instanceof URL ? service.searchParams.get(name) : undefined);
  const clientInUrl = clientSchema.safeParse(getUrlParameter("sap-client")).data;
  if (clientInUrl && values.SAP_CLIENT && clientInUrl !== values.SAP_CLIENT) {
    notices.push(`The URL names client ${clientInUrl}, but SAP_CLIENT=${values.SAP_CLIENT} takes precedence.`);
  }
  const serviceUrl = service instanceof URL
    ? service.origin + service.pathname
    : service && origin + pathPrefix + service;

  // SAP_PASSWORD and SAP_PASSWORD_COMMAND are alternatives, so the higher-priority source decides.
  const { SAP_PASSWORD: password, SAP_PASSWORD_COMMAND: command } = effectiveEntries;
  const passwordEntry = command && (!password || command.rank < password.rank) ? command : password;
  if (password && command) {
    notices.push(`Both a password and its command are set; ${passwordEntry?.key} takes precedence.`);
  }

  const passwordSource = passwordEntry
    ? `${passwordEntry.key} in ${passwordEntry.location}`
    : usesCredentialStore && values.SAP_USER && 'the credential store ("abap-adt-mcp init" changes it)';

  return {
    origin,
    pathPrefix,
    icfUrl: serviceUrl ? trimTrailingSlashes(serviceUrl) : address.icfUrl,
    icfOnly: hasServiceUrlOnly || address.icfUrl !== undefined,
    user: values.SAP_USER,
    password: passwordEntry === password ? values.SAP_PASSWORD : undefined,
    passwordCommand: passwordEntry === command ? values.SAP_PASSWORD_COMMAND : undefined,
    passwordSource: !usesKerberos && passwordSource || undefined,
    usesCredentialStore,
    usesKerberos,
    disableSaml: values.SAP_DISABLE_SAML ?? false,
    serviceKeyFile: values.SAP_SERVICE_KEY,
    client: values.SAP_CLIENT ?? clientInUrl,
    language: values.SAP_LANGUAGE ?? sapLanguageSchema.safeParse(getUrlParameter("sap-language")).data,
    rejectUnauthorized: values.SAP_SSL_REJECT_UNAUTHORIZED ?? true,
    caFile: values.SAP_CA_FILE,
    clientCertFile: values.SAP_CLIENT_CERT,
    clientKeyFile: values.SAP_CLIENT_KEY,
    clientKeyPassphrase: values.SAP_CLIENT_KEY_PASSWORD,
    proxies: { https: values.HTTPS_PROXY, http: values.HTTP_PROXY, none: values.NO_PROXY },
    timeoutMs: values.ABAP_MCP_TIMEOUT ?? 180_000,
    concurrency: values.ABAP_MCP_CONCURRENCY ?? 8,
    maxCacheBytes: (values.ABAP_MCP_CACHE_MB ?? 500) * 1_000_000,
    allowsSql: values.ABAP_MCP_SQL ?? true,
    settingsFile,
    hints: listHints(),
  };
}

function readServiceKeyUrl(
  { values, effectiveEntries, connectionErrors }: ResolvedSettings,
): URL | undefined {
  const path = values.SAP_SERVICE_KEY;
  if (!path) return undefined;
  let reason = 'it has no valid "url"';
  try {
    const key = JSON.parse(readTextFile(path));
    // The cf command line wraps the key in "credentials".
    const url = urlSchema.safeParse((key?.credentials ?? key)?.url).data;
    if (url) return url;
  } catch (error) {
    // A JSON error quotes the text around it, which may be the client secret.
    reason = error instanceof SyntaxError ? "it is not JSON" : getErrorMessage(error);
  }
  connectionErrors.push(
    `SAP_SERVICE_KEY=${path} (${effectiveEntries.SAP_SERVICE_KEY?.location}) cannot be used: ${reason}.`,
  );
}
