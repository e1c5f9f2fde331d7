// The TLS and proxy options of a request, and the diagnosis of network errors.
import { Buffer } from "node:buffer";
import { Failure } from "../base/failure.ts";
import { networkMessages } from "../messages/network.ts";
import type { LocalizedText } from "../messages/localized-text.ts";
import type { ConnectionSettings } from "../settings/settings.ts";
import type { TlsOptions } from "./certificates.ts";
import { getHost, getPort, getProxy, type Proxy } from "./proxy.ts";

/** The options that the executable's runtime adds to `fetch`. */
export interface NetworkOptions {
  tls?: TlsOptions;
  /** Always set, or the runtime would read the proxy environment variables itself. */
  proxy: false | { url: string; headers: Record<string, string>; respectNoProxy: false };
}

export type Hop = "name" | "port" | "proxy" | "TLS";

export class NetworkFailure extends Failure {
  constructor(
    { hints }: ConnectionSettings,
    url: URL,
    reason: string,
    next: LocalizedText,
    readonly hop?: Hop,
    cause?: unknown,
  ) {
    super("network", `Cannot reach ${url.origin}: ${reason}`, { next, details: hints.length ? { hints } : {}, cause });
  }
}

export const encodeBasicAuthorization = (user: string, password: string): string =>
  `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}`;

/** Reads the certificate files. The result holds for every URL of the same origin. */
export async function loadNetworkOptions(settings: ConnectionSettings, url: URL): Promise<NetworkOptions> {
  const proxy = getProxy(settings, url);
  const usesTls = [url, proxy?.url].some((hop) => hop?.protocol === "https:");
  const headers: Record<string, string> = {};
  if (proxy?.credentials) {
    headers["proxy-authorization"] = encodeBasicAuthorization(proxy.credentials.user, proxy.credentials.password);
  }
  return {
    tls: usesTls ? await (await import("./certificates.ts")).loadTlsOptions(settings) : undefined,
    proxy: proxy ? { url: proxy.url.origin, headers, respectNoProxy: false } : false,
  };
}

const getErrorCode = (error: unknown) => String((error as { code?: unknown } | undefined)?.code ?? "");

/** An established connection was closed, so a retry is likely to succeed. */
export const isConnectionDropped = (error: unknown): boolean =>
  /ECONNRESET|EPIPE|ConnectionClosed/.test(getErrorCode(error));

/** The runtime's own message is never used: it quotes the whole URL. */
export function createNetworkFailure(settings: ConnectionSettings, url: URL, cause: unknown): NetworkFailure {
  const [reason, next, hop] = diagnoseNetworkError(cause, url, getProxy(settings, url));
  return new NetworkFailure(settings, url, reason, next, hop, cause);
}

/** Without a tunnel, a proxy's error response looks like a response from SAP. */
export function throwIfProxyRefused(settings: ConnectionSettings, url: URL, { status, headers }: Response): void {
  if (url.protocol !== "http:" || !([407, 502, 504].includes(status) || headers.has("x-squid-error"))) return;
  const proxy = getProxy(settings, url);
  if (proxy) throw new NetworkFailure(settings, url, ...diagnoseProxyError(proxy, url, status));
}

type Diagnosis = [reason: string, next: LocalizedText, hop?: Hop];

function diagnoseProxyError({ key, url, credentials }: Proxy, target: URL, status: number): Diagnosis {
  if (status !== 407) {
    return [
      `the proxy ${url.host} (${key}) returned HTTP ${status}`,
      networkMessages.bypassProxy(key, getHost(target)),
      "proxy",
    ];
  }
  const reason = credentials ? "rejected the user and password" : "requires a user and password";
  return [`the proxy ${url.host} ${reason} (HTTP 407)`, networkMessages.logOnToProxy(key, getHost(target)), "proxy"];
}

function diagnoseNetworkError(cause: unknown, url: URL, proxy: Proxy | undefined): Diagnosis {
  const code = getErrorCode(cause);
  const firstHop = proxy?.url ?? url;
  const peer = proxy ? `the proxy ${getHost(firstHop)} (${proxy.key})` : getHost(firstHop);
  const bypassAdvice = proxy && networkMessages.bypassProxy(proxy.key, getHost(url));
  if (/ENOTFOUND|EAI_|DNS/.test(code)) {
    return [`the name of ${peer} is unknown (${code})`, bypassAdvice ?? networkMessages.checkHostName, "name"];
  }
  if (/ECONNREFUSED|ConnectionRefused/.test(code)) {
    return [`port ${getPort(firstHop)} of ${peer} is closed`, bypassAdvice ?? networkMessages.checkPort, "port"];
  }
  if (/ETIMEDOUT|UNREACH|FailedToOpenSocket/.test(code)) {
    return [
      `port ${getPort(firstHop)} of ${peer} does not respond (${code})`,
      bypassAdvice ?? networkMessages.checkFirewall,
      "port",
    ];
  }
  if (proxy && code === "ERR_PROXY_TUNNEL") return diagnoseProxyError(proxy, url, (cause as { status: number }).status);
  if (/ALTNAME|HOSTNAME_MISMATCH/.test(code)) {
    return [`its certificate is not for the name ${getHost(url)}`, networkMessages.useCertificateHostName, "TLS"];
  }
  if (/CERT_HAS_EXPIRED|CERT_NOT_YET_VALID/.test(code)) {
    return [`its certificate is expired or not yet valid (${code})`, networkMessages.renewCertificate, "TLS"];
  }
  if (/EPROTO|ERR_SSL|ALERT|HANDSHAKE/.test(code)) {
    return [
      "the TLS handshake failed: the port serves plain HTTP, or requires another client certificate",
      networkMessages.tryHttp,
      "TLS",
    ];
  }
  if (/CERT|SIGNATURE|ISSUER|INVALID_CA/.test(code)) {
    return [`its certificate is not trusted (${code})`, networkMessages.trustCertificate, "TLS"];
  }
  if (/Malformed_HTTP|InvalidHTTP/.test(code)) {
    return [
      `port ${getPort(firstHop)} of ${peer} does not serve plain HTTP`,
      bypassAdvice ?? networkMessages.tryHttps,
      proxy ? "proxy" : "TLS",
    ];
  }
  const reason = isConnectionDropped(cause) ? "the connection dropped" : code || "the request failed";
  return [proxy ? `${reason} at or behind ${peer}` : reason, bypassAdvice ?? networkMessages.checkAddress];
}
