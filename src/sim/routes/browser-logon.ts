// BTP's logon service, which here shares the system's port, and the reentrance ticket.
import { Buffer } from "node:buffer";
import { createTextResponse, type SimRequest, type SimResponse } from "../http/exchange.ts";
import { createHtmlResponse, createLogonPageResponse } from "../http/pages.ts";
import type { PublicRoute } from "../http/router.ts";
import { OAUTH_CLIENT } from "../state/grants.ts";
import type { System } from "../state/system.ts";

const UAA_PATH = "/uaa";
const LOOPBACK_URL = /^http:\/\/(localhost|127\.0\.0\.1):\d+\//;

const createJsonResponse = (value: object, status = 200) =>
  createTextResponse(JSON.stringify(value), "application/json", status);

function createRedirect(targetUrl: string, query: Record<string, string>): SimResponse {
  return { status: 302, headers: { location: `${targetUrl}?${new URLSearchParams(query)}` } };
}

/** Only `localhost` is known to be accepted as the redirect host. */
function redirectWithTicket({ sessions: { grants } }: System, { query }: SimRequest): SimResponse {
  const target = query["redirect-url"] ?? "";
  if (!/^http:\/\/localhost:\d+\//.test(target)) {
    return createHtmlResponse(400, "Bad Request", "The redirect URL is not allowed.");
  }
  if (!grants.browserUser) return createLogonPageResponse();
  return createRedirect(target, { "reentrance-ticket": grants.issueTicket(grants.browserUser) });
}

export const browserLogonRoutes: PublicRoute[] = [{
  method: "GET",
  path: `${UAA_PATH}/service-key`,
  handle(_system, { headers, secure }) {
    const url = `${secure ? "https" : "http"}://${headers.host}`;
    return createJsonResponse({ url, uaa: { url: url + UAA_PATH, ...OAUTH_CLIENT } });
  },
}, {
  method: "GET",
  path: `${UAA_PATH}/oauth/authorize`,
  handle({ sessions: { grants } }, { query }) {
    const { redirect_uri: redirectUri = "", code_challenge: challenge, state = "" } = query;
    const isValid = query.response_type === "code" && query.client_id === OAUTH_CLIENT.clientid &&
      query.code_challenge_method === "S256" && LOOPBACK_URL.test(redirectUri);
    if (!isValid || !challenge) {
      return createHtmlResponse(400, "Authorization Request Error", "The request is not valid.");
    }
    const user = grants.browserUser;
    const resultParameters: Record<string, string> = user
      ? { code: grants.issueCode({ user, redirectUri, challenge }) }
      : { error: "access_denied" };
    return createRedirect(redirectUri, { ...resultParameters, state });
  },
}, {
  method: "POST",
  path: `${UAA_PATH}/oauth/token`,
  handle({ sessions: { grants } }, { headers, body }) {
    const clientCredentials = Buffer.from(`${OAUTH_CLIENT.clientid}:${OAUTH_CLIENT.clientsecret}`).toString("base64");
    if (headers.authorization !== `Basic ${clientCredentials}`) {
      return createJsonResponse({ error: "invalid_client" }, 401);
    }
    const form = new URLSearchParams(
      headers["content-type"]?.startsWith("application/x-www-form-urlencoded") ? body : "",
    );
    const getField = (name: string) => form.get(name) ?? "";
    const user = getField("grant_type") === "authorization_code"
      ? grants.redeemCode(getField("code"), getField("redirect_uri"), getField("code_verifier"))
      : getField("grant_type") === "refresh_token" && grants.redeemRefreshToken(getField("refresh_token"));
    return user ? createJsonResponse(grants.issueTokens(user)) : createJsonResponse({ error: "invalid_grant" }, 400);
  },
}, {
  method: "GET",
  path: "/sap/public/bc/icf/virtualhost",
  handle: () => createHtmlResponse(404, "Service cannot be reached", "404 Not found"),
}, {
  method: "GET",
  path: "core/http/reentranceticket",
  handle: redirectWithTicket,
}, {
  method: "GET",
  path: "/sap/bc/sec/reentrance",
  handle(system, request) {
    if (!system.release.isCloud) return createHtmlResponse(404, "Service cannot be reached", "404 Not found");
    if (request.query.scenario !== "FTO1") return createHtmlResponse(400, "Bad Request", "The scenario is unknown.");
    return redirectWithTicket(system, request);
  },
}];
