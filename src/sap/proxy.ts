// Which proxy, if any, a request goes through.
import { BlockList, isIP } from "node:net";
import { unescape } from "node:querystring";
import { Failure } from "../base/failure.ts";
import { createWildcardMatcher } from "../base/wildcard.ts";
import { networkMessages } from "../messages/network.ts";
import type { ConnectionSettings } from "../settings/settings.ts";

export interface Proxy {
  key: "HTTPS_PROXY" | "HTTP_PROXY";
  /** Without credentials, so it may be shown. */
  url: URL;
  credentials?: { user: string; password: string };
}

export const getHost = (url: URL): string => url.hostname.replace(/^\[|\]$|\.$/g, "");
export const getPort = (url: URL): number => Number(url.port || (url.protocol === "https:" ? 443 : 80));

export function getProxy({ proxies }: Pick<ConnectionSettings, "proxies">, target: URL): Proxy | undefined {
  const [key, proxySetting] = target.protocol === "https:"
    ? ["HTTPS_PROXY", proxies.https] as const
    : ["HTTP_PROXY", proxies.http] as const;
  if (
    !proxySetting || proxies.none?.toLowerCase().split(/[\s,]+/).some((entry) => matchesNoProxyEntry(entry, target))
  ) return undefined;
  // Passwords are often not percent-encoded, so everything before the last `@` is taken as credentials.
  const [, scheme, user, password = "", address] =
    /^(https?):\/\/(?:([^:]*)(?::(.*))?@)?([^@]*)$/is.exec(proxySetting) ?? [];
  const url = scheme && URL.parse(`${scheme}://${address}`);
  if (!url || url.pathname !== "/") {
    throw new Failure("settings", `${key} is not the address of an HTTP proxy`, {
      next: networkMessages.correctProxyUrl(key),
    });
  }
  return { key, url, credentials: user ? { user: unescape(user), password: unescape(password) } : undefined };
}

function matchesNoProxyEntry(entry: string, target: URL): boolean {
  const host = getHost(target);
  if (entry === "<local>") return !/[.:]/.test(host);
  const [, network, prefixLength] = /^([\da-f.:]+)\/(\d+)$/.exec(entry) ?? [];
  if (network) return isInNetwork(host, network, Number(prefixLength));
  const [, name = entry, port] = isIP(entry) ? [] : /^(?:https?:\/\/)?\[?(.*?)\]?(?::(\d+))?\/?$/.exec(entry) ?? [];
  if (port && Number(port) !== getPort(target)) return false;
  const domain = name.replace(/^\*?\.|\.$/g, "");
  return domain !== "" && (createWildcardMatcher(domain)(host) || !isIP(host) && host.endsWith(`.${domain}`));
}

function isInNetwork(host: string, network: string, prefixLength: number): boolean {
  const version = isIP(host);
  if (!version || version !== isIP(network) || prefixLength > (version === 4 ? 32 : 128)) return false;
  const family = version === 4 ? "ipv4" : "ipv6";
  const blockList = new BlockList();
  blockList.addSubnet(network, prefixLength, family);
  return blockList.check(host, family);
}
