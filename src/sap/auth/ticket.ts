// Single sign-on: the browser logs on and returns a reentrance ticket, which SAP exchanges for cookies.
import { Failure } from "../../base/failure.ts";
import { networkMessages } from "../../messages/network.ts";
import { CookieJar } from "../cookies.ts";
import { HttpClient } from "../http-client.ts";
import type { ConnectionSettings } from "../../settings/settings.ts";
import { type OpenUrl, runBrowserLogon } from "./browser.ts";
import { storeLogon } from "./stored-logon.ts";

const CLOUD_ENDPOINT = { path: "/sap/bc/sec/reentrance", query: { scenario: "FTO1" } };
const ADT_ENDPOINT = { path: "/sap/bc/adt/core/http/reentranceticket" };
const CALLBACK_PATH = "/adt/redirect";

export async function logInWithTicket(
  settings: ConnectionSettings,
  directory: string,
  openUrl: OpenUrl,
): Promise<void> {
  const httpClient = new HttpClient(settings);
  const [hosts, endpoint] = await Promise.all([readRelatedHosts(httpClient), findTicketEndpoint(httpClient)]);
  const baseUrl = hosts.ui === undefined || hosts.ui === settings.origin ? httpClient.baseUrl : hosts.ui;
  const { query } = await runBrowserLogon({
    openUrl,
    getStartUrl: (port) =>
      new URL(`${baseUrl}${endpoint.path}?${new URLSearchParams({
        ...endpoint.query,
        // Only `localhost` is known to be accepted here.
        "redirect-url": `http://localhost:${port}${CALLBACK_PATH}`,
        ...settings.client && { "sap-client": settings.client },
        ...settings.language && { "sap-language": settings.language },
      })}`),
    isCallback: ({ pathname, searchParams }) => pathname === CALLBACK_PATH && parseTicket(searchParams) !== undefined,
  });
  // The ticket is sent only to the configured URL, never to a host from `relatedUrls`.
  const response = await httpClient.send({
    path: "/sap/bc/adt/core/http/sessions",
    headers: {
      accept: "*/*",
      mysapsso2: parseTicket(query)!,
      "sap-adt-purpose": "preflight_logon",
      "x-sap-security-session": "create",
    },
    idempotent: false,
  });
  const cookies = new CookieJar();
  cookies.updateFromHeaders(response.headers);
  if (response.status !== 200 || !cookies.hasLogonCookie) {
    throw new Failure("logon", `${settings.origin} did not accept the browser's ticket (HTTP ${response.status})`, {
      next: hosts.api && hosts.api !== settings.origin
        ? networkMessages.useApiHost(hosts.api)
        : networkMessages.runLogin,
    });
  }
  storeLogon(directory, { cookies: cookies.header });
}

/** SAP does not document the parameter's name. The fallback is the first value of at least 32 characters. */
function parseTicket(query: URLSearchParams): string | undefined {
  const ticket = query.get("reentrance-ticket") ?? [...query.values()].find((value) => value.length >= 32);
  // An unescaped `+` of Base64 is decoded as a space.
  return ticket && /^[ -~]+$/.test(ticket) ? ticket.replaceAll(" ", "+") : undefined;
}

/** SAP's own tools prefer the cloud endpoint. A missing ICF node gives 404, an inactive one 403. */
async function findTicketEndpoint(httpClient: HttpClient): Promise<{ path: string; query?: Record<string, string> }> {
  const { status } = await httpClient.send({ path: CLOUD_ENDPOINT.path });
  return status === 404 || status === 403 || status >= 500 ? ADT_ENDPOINT : CLOUD_ENDPOINT;
}

/** Cloud systems have one host for browsers and another for API clients. */
async function readRelatedHosts(httpClient: HttpClient): Promise<{ ui?: string; api?: string }> {
  const { body } = await httpClient.send({
    path: "/sap/public/bc/icf/virtualhost",
    headers: { accept: "application/json" },
  });
  const parseOrigin = (url: string) => /^https?:/i.test(url) ? URL.parse(url)?.origin : undefined;
  try {
    const { UI, API } = JSON.parse(body).relatedUrls;
    return { ui: parseOrigin(UI), api: parseOrigin(API) };
  } catch {
    return {}; // Most systems lack this service.
  }
}
