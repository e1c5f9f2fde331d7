// Request handling ahead of the routes: context cookie, logon and CSRF check.
import { Buffer } from "node:buffer";
import { SapError } from "../sap-error.ts";
import { SYSTEM_ID } from "../releases.ts";
import type { Logon, SessionContext } from "../state/sessions.ts";
import type { System } from "../state/system.ts";
import { addHeaders, createErrorResponse, type SimRequest, type SimResponse } from "./exchange.ts";
import { createExpiredContextResponse, createLogonChallenge } from "./expiry.ts";
import {
  createCsrfFailedResponse,
  createDumpResponse,
  createLogonFailedResponse,
  createSamlResponse,
  createSessionTimeoutResponse,
} from "./pages.ts";
import { dispatchRequest, findRoute, type PublicRoute, type Route } from "./router.ts";

export interface ServerConfig {
  system: System;
  routes: Route[];
  publicRoutes: PublicRoute[];
}

const NO_CONTEXT = "0";
const DELETED_CONTEXT_COOKIE = `sap-contextid=${NO_CONTEXT}; expires=Tue, 01-Jan-1980 00:00:01 GMT; path=/sap/bc/adt`;
const languageKeys: Record<string, string> = { E: "EN", D: "DE", F: "FR", J: "JA", "1": "ZH", "3": "KO" };

function getCookie(request: SimRequest, name: string): string | undefined {
  const pairs = (request.headers.cookie ?? "").split(";").map((pair) => pair.trim());
  return pairs.find((pair) => pair.startsWith(`${name}=`))?.slice(name.length + 1);
}

/** `sap-client` and `sap-language` come as parameter, header or cookie. */
function getLogonField(request: SimRequest, name: string): string | undefined {
  const cookieValue = new URLSearchParams(getCookie(request, "sap-usercontext")).get(name);
  return request.query[name] || request.headers[name] || cookieValue || undefined;
}

function getClient(request: SimRequest): string {
  return getLogonField(request, "sap-client") ?? "001";
}

function getLanguage(request: SimRequest, logon?: Logon): string {
  const language = getLogonField(request, "sap-language")?.toUpperCase() ?? logon?.language ?? "EN";
  return languageKeys[language] ?? language;
}

export function getContextId(request: SimRequest): string | undefined {
  const id = getCookie(request, "sap-contextid");
  return id && id !== NO_CONTEXT ? id : undefined;
}

function getLogonId(request: SimRequest): string {
  return getCookie(request, `SAP_SESSIONID_${SYSTEM_ID}_${getClient(request)}`) ?? "";
}

export function findLogon(system: System, request: SimRequest): Logon | undefined {
  return system.sessions.logons.get(getLogonId(request));
}

/** Returns the user authenticated by the request's certificate, ticket, token or password. */
function authenticateUser(
  { users, sessions: { grants }, verifyKerberosToken }: System,
  { headers, secure }: SimRequest,
): string | undefined {
  if (secure?.certifiedName && users.exists(secure.certifiedName)) return secure.certifiedName;
  if (headers.mysapsso2 && headers["x-sap-security-session"] === "create") {
    return grants.redeemTicket(headers.mysapsso2);
  }
  const [, scheme, credentials = ""] = /^(Basic|Bearer|Negotiate) (.+)/i.exec(headers.authorization ?? "") ?? [];
  if (scheme?.toLowerCase() === "negotiate") {
    const name = verifyKerberosToken?.(credentials);
    return name && users.exists(name) ? name : undefined;
  }
  if (scheme?.toLowerCase() !== "basic") return grants.getAccessTokenUser(credentials);
  const [name = "", ...password] = Buffer.from(credentials, "base64").toString().split(":");
  return users.authenticate(name.toUpperCase(), password.join(":")) ? name.toUpperCase() : undefined;
}

function logOn(system: System, request: SimRequest, cookies: string[]): Logon | undefined {
  const client = getClient(request);
  const user = Object.hasOwn(system.switches.clients, client) && authenticateUser(system, request);
  if (!user) return undefined;
  const logon = system.sessions.openLogon(user, client, getLanguage(request));
  cookies.push(
    `sap-usercontext=sap-language=${encodeURIComponent(logon.language)}&sap-client=${client}; path=/`,
    `SAP_SESSIONID_${SYSTEM_ID}_${client}=${logon.id}; path=/; HttpOnly`,
  );
  return logon;
}

/** The stateful context in which the request runs, if any. A stateless request ends the one that it names. */
function enterContext(
  system: System,
  request: SimRequest,
  logon: Logon,
  cookies: string[],
): SessionContext | undefined {
  const sessionType = request.headers["x-sap-adt-sessiontype"];
  if (system.release.isLegacy && !system.switches.statefulEnhancement) {
    if (system.switches.deletesContextCookie && sessionType === "stateful") cookies.push(DELETED_CONTEXT_COOKIE);
    return undefined;
  }
  const existingContext = system.sessions.contexts.get(getContextId(request) ?? "");
  if (existingContext && sessionType === "stateless") {
    system.sessions.endContext(existingContext);
    cookies.push(DELETED_CONTEXT_COOKIE);
    return undefined;
  }
  if (existingContext || sessionType !== "stateful") return existingContext;
  const newContext = system.sessions.openContext(logon);
  cookies.push(`sap-contextid=${newContext.id}; path=/sap/bc/adt`);
  return newContext;
}

const isReadRequest = ({ method }: SimRequest) => method === "GET" || method === "HEAD";

function isConflictShownAsLogonPage({ switches }: System, { path, query }: SimRequest, refusal: SapError): boolean {
  const isLockOrActivation = query._action === "LOCK" || path.endsWith("/activation");
  return switches.lockConflictAsLogonPage && isLockOrActivation && refusal.details.t100?.[1] === "510";
}

function requiresSaml({ switches }: System, { headers, query }: SimRequest): boolean {
  return switches.samlByDefault && headers["x-sap-saml2"] !== "disabled" && query.saml2 !== "disabled";
}

async function runRoute(
  { system, routes }: ServerConfig,
  request: SimRequest,
  logon: Logon,
  cookies: string[],
): Promise<SimResponse> {
  const route = findRoute(routes, request);
  const needsToken = !isReadRequest(request) && !route?.withoutCsrf;
  if (needsToken && request.headers["x-csrf-token"] !== logon.csrfToken) return createCsrfFailedResponse();

  const statefulContext = enterContext(system, request, logon, cookies);
  const context = statefulContext ?? system.sessions.createTransientContext(logon);
  const language = getLanguage(request, logon);
  try {
    return await dispatchRequest(routes, route, { system, request, logon, context, user: logon.user, language });
  } catch (error) {
    if (error instanceof SapError && isConflictShownAsLogonPage(system, request, error)) {
      return {
        ...createLogonFailedResponse(`${SYSTEM_ID}/${logon.client}`),
        status: request.headers.authorization ? 403 : 401,
      };
    }
    if (error instanceof SapError) return createErrorResponse(error, language);
    system.sessions.endContext(context);
    return createDumpResponse(String(error));
  } finally {
    if (!statefulContext) system.sessions.endContext(context);
  }
}

export async function handleRequest(site: ServerConfig, request: SimRequest): Promise<SimResponse> {
  const { system } = site;
  const publicRoute = findRoute(site.publicRoutes, request);
  if (publicRoute) return await publicRoute.handle(system, request);

  const expiry = system.sessions.logonExpiries.get(getLogonId(request));
  if (expiry === "timedOut" || expiry === "postsTimedOut" && !isReadRequest(request)) {
    return createSessionTimeoutResponse();
  }

  const contextId = getContextId(request);
  const context = system.sessions.contexts.get(contextId ?? "");
  // Single sign-on intercepts a request before the web server looks for its context.
  const isIntercepted = expiry === "redirect" || expiry === "logonPage" || expiry === "samlPage";
  if (contextId && !context && !isIntercepted) {
    const response = createExpiredContextResponse(system.sessions.contextExpiries.get(contextId));
    if (response) return response;
  }

  if (!findLogon(system, request) && requiresSaml(system, request)) return createSamlResponse();

  const cookies: string[] = [];
  const logon = findLogon(system, request) ?? logOn(system, request, cookies);
  if (!logon) {
    const challenge = createLogonChallenge(expiry, `${SYSTEM_ID}/${encodeURIComponent(getClient(request))}`);
    const offersKerberos = system.verifyKerberosToken && challenge.status === 401;
    return offersKerberos ? addHeaders(challenge, { "www-authenticate": "Negotiate" }) : challenge;
  }
  request.user = logon.user;

  const response = context && context.logon !== logon
    ? createSessionTimeoutResponse()
    : await runRoute(site, request, logon, cookies);
  const fetchesToken = isReadRequest(request) && request.headers["x-csrf-token"]?.toLowerCase() === "fetch";
  return addHeaders(response, {
    ...(cookies.length > 0 && { "set-cookie": cookies }),
    ...(fetchesToken && { "x-csrf-token": logon.csrfToken }),
  });
}
