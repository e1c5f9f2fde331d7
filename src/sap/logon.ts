// The logon that all calls share, with its cookies and CSRF token. Both are renewed when they expire.
import { awaitUnlessCancelled, runWithoutCancellation } from "../base/call-context.ts";
import { Failure, isFailure } from "../base/failure.ts";
import { connectionMessages } from "../messages/connection.ts";
import type { LocalizedText } from "../messages/localized-text.ts";
import { logonMessages } from "../messages/logon.ts";
import { networkMessages } from "../messages/network.ts";
import { sessionMessages } from "../messages/sessions.ts";
import type { ConnectionSettings } from "../settings/settings.ts";
import { type ContextCookie, CookieJar } from "./cookies.ts";
import { CredentialProvider, type Credentials } from "./credentials.ts";
import { HttpClient, type HttpRequest, type HttpResponse } from "./http-client.ts";
import {
  isHtmlPage,
  isRedirect,
  isSessionExpired,
  isSingleSignOn,
  rejectsCsrfToken,
  requiresLogon,
  summarizeErrorPage,
} from "./pages.ts";
import { PasswordGuard } from "./password-guard.ts";
import { redactSecrets } from "./redact.ts";

export interface SapRequest extends HttpRequest {
  /** True unless it is a GET. A request that needs no token can itself be the logon, which saves a round trip. */
  needsToken?: boolean;
  /** For a service outside ADT, which may turn out to require a token: the path that issues one. */
  tokenPath?: string;
  /** The stateful context of the request. Its owner, not the logon, recovers from its expiry. */
  context?: ContextCookie;
}

interface Session {
  readonly id: number;
  readonly cookies: CookieJar;
  credentials: Credentials;
  token?: string;
  tokenRequest?: Promise<HttpResponse>;
  /** Whether SAP accepts the logon cookie without the password. Undefined until tried. */
  acceptsCookie?: boolean;
  lastAcceptedAt: number;
}

/** A response, with the session and token that the request used. `session` is absent if the logon failed. */
interface Exchange {
  response: HttpResponse;
  session?: Session;
  token?: string;
}

/** Exists on every release and has no side effects. */
export const PROBE_PATH = "/sap/bc/adt/compatibility/graph";
export const LOGOFF_PATH = "/sap/public/bc/icf/logoff";

/** The request, and one retry each for a new token, a new logon, and a logon that another call has renewed. */
const MAX_ATTEMPTS = 4;
const MAX_REDIRECTED_ATTEMPTS = 2;
/** Parallel requests may carry the password only this soon after SAP has accepted it. */
const PASSWORD_VALIDITY_MS = 1000;

const requiresPassword = ({ credentials, cookies, acceptsCookie }: Session) =>
  Boolean(credentials.password) && (!cookies.hasLogonCookie || acceptsCookie === false);

export class Logon {
  readonly #passwordGuard: PasswordGuard;
  #session: Session | undefined;
  #sessionCount = 0;
  #pendingLogon: Promise<Exchange> | undefined;
  /** SAP never accepted the previous logon's cookie, so it may require the password with every request. */
  #mustTestCookie = false;
  #isRetryAllowed = false;

  /** `directory` is the state directory of this system, client and user. */
  constructor(
    readonly settings: ConnectionSettings,
    readonly directory: string,
    readonly httpClient = new HttpClient(settings),
    private readonly credentialProvider = new CredentialProvider(settings, directory),
  ) {
    this.#passwordGuard = new PasswordGuard(settings, directory);
  }

  /** A logon with the same credentials at the URL `base`. It shares no cookies with this one. */
  createSeparateLogon(base: string): Logon {
    return new Logon(this.settings, this.directory, new HttpClient(this.settings, base), this.credentialProvider);
  }

  /** Logs on, and renews the token or the logon. It resends a request only if SAP refused it before executing it. */
  async send(request: SapRequest): Promise<HttpResponse> {
    let needsToken = request.needsToken ?? (request.method ?? "GET") !== "GET";
    let hasRenewedToken = false;
    let hasRenewedLogon = false;
    for (let attempt = 1;; attempt++) {
      const { response, session, token } = await this.#sendInSession(request, needsToken);
      const isExpired = isSessionExpired(response);
      const isTokenRejected = rejectsCsrfToken(response);
      const isInContext = Boolean(request.context?.header);
      if (!isExpired && !isTokenRejected && !requiresLogon(response)) return response;
      if (attempt === MAX_ATTEMPTS || isExpired && isInContext) return response;
      needsToken ||= isTokenRejected && request.tokenPath !== undefined;
      if (session && session !== this.#session) continue;
      if (session && needsToken && !isExpired && !hasRenewedToken) {
        // The token is renewed first, as a new logon would lose all locks. Fetching it renews an expired logon too.
        hasRenewedToken = true;
        if (session.token === token) session.token = undefined;
        continue;
      }
      if (hasRenewedLogon || isInContext) return response;
      hasRenewedLogon = true;
      this.invalidateSession(session?.id);
    }
  }

  /** Returns the response to the logon or token request instead, if that fails. */
  async #sendInSession(request: SapRequest, needsToken: boolean): Promise<Exchange> {
    const probe = { path: request.tokenPath ?? PROBE_PATH };
    for (let hasFetchedToken = false;;) {
      while (this.#pendingLogon) await awaitUnlessCancelled(this.#pendingLogon).catch(ignoreResponseLimit);
      const session = this.#session;
      if (!session || requiresPassword(session) && Date.now() - session.lastAcceptedAt > PASSWORD_VALIDITY_MS) {
        const firstRequest = needsToken || request.context ? probe : request;
        const exchange = await this.#logOn(firstRequest, probe, session);
        if (firstRequest === request || !exchange.session) return exchange;
      } else if (needsToken && !session.token && !hasFetchedToken) {
        hasFetchedToken = true;
        session.tokenRequest ??= runWithoutCancellation(() => this.send(probe)).finally(() =>
          session.tokenRequest = undefined
        );
        const response = await awaitUnlessCancelled(session.tokenRequest);
        if (!this.#session?.token && (response.status >= 300 || isHtmlPage(response))) return { response, session };
      } else {
        const { token } = session;
        const sendsPassword = requiresPassword(session);
        const response = await this.#sendWithCredentials(session, request, sendsPassword);
        if (sendsPassword && response.status === 401) throw this.#recordRejection(session, response);
        return { response, session, token };
      }
    }
  }

  /** The first request is sent alone and is never cancelled, so that a wrong password is sent once and recorded. */
  #logOn(request: SapRequest, probe: SapRequest, existingSession?: Session): Promise<Exchange> {
    this.#pendingLogon = runWithoutCancellation(async () => {
      const session = existingSession ?? await this.#createSession();
      const { password } = session.credentials;
      if (!password) return this.#authenticate(session, request);
      return this.#passwordGuard.runExclusively(async () => {
        await this.#assertMaySendPassword(password, probe);
        const exchange = await this.#authenticate(session, request);
        if (!exchange.session) return exchange;
        this.#passwordGuard.redirections.clearAttempts(password);
        if (this.#mustTestCookie) await this.#testCookie(session, probe);
        return exchange;
      });
    }).finally(() => this.#pendingLogon = undefined);
    return awaitUnlessCancelled(this.#pendingLogon);
  }

  async #createSession(): Promise<Session> {
    const isRejected = (password: string) => this.#passwordGuard.rejections.getCount(password) > 0;
    const credentials = await this.credentialProvider.loadCredentials(isRejected);
    return { id: ++this.#sessionCount, credentials, cookies: new CookieJar(credentials.cookies), lastAcceptedAt: 0 };
  }

  async #assertMaySendPassword(password: string, probe: SapRequest): Promise<void> {
    const { rejections, redirections } = this.#passwordGuard;
    if (this.#isRetryAllowed) { for (const store of [rejections, redirections]) store.clearAttempts(password); }
    this.#isRetryAllowed = false;
    if (rejections.getCount(password) > 0) throw this.#createFailure("SAP has rejected this password before");
    const redirectionCount = redirections.getCount(password);
    if (redirectionCount === 0) return;
    // An anonymous request shows whether single sign-on still applies, and cannot count as a failed logon.
    const isRedirected = redirectionCount >= MAX_REDIRECTED_ATTEMPTS ||
      isSingleSignOn(await this.httpClient.send({ ...probe, headers: this.#samlHeaders }));
    if (isRedirected) throw this.#createFailure("SAP requires single sign-on", sessionMessages.singleSignOnRequired);
  }

  async #authenticate(session: Session, request: SapRequest): Promise<Exchange> {
    const { password, cookies: storedCookies } = session.credentials;
    const response = await this.#sendWithCredentials(session, { ...request, isLogonAttempt: Boolean(password) }, true);
    const isExpired = isSessionExpired(response);
    if (requiresLogon(response) || isExpired && storedCookies) throw this.#recordRejection(session, response);
    const isFromApplication = response.status < 500 && response.status !== 403 && !isExpired &&
      !isRedirect(response) && !isHtmlPage(response);
    if (!isFromApplication && !session.cookies.hasLogonCookie) return { response };
    this.#session = session;
    return { response, session, token: session.token };
  }

  async #testCookie(session: Session, probe: SapRequest): Promise<void> {
    this.#mustTestCookie = false;
    const response = await this.#sendOnce(session, probe, false).catch(() => undefined);
    if (response) session.acceptsCookie = !requiresLogon(response);
    session.lastAcceptedAt = Date.now();
  }

  /** A rejected access token, or a cookie that stands for a Kerberos ticket, is replaced within the logon. */
  async #sendWithCredentials(session: Session, request: SapRequest, sendsPassword: boolean): Promise<HttpResponse> {
    const { renew, createAuthorization } = session.credentials;
    if (createAuthorization) {
      const response = session.cookies.hasLogonCookie && await this.#sendOnce(session, request, false);
      if (response && !requiresLogon(response)) return response;
      return this.#sendOnce(session, { ...request, createAuthorization }, true);
    }
    const response = await this.#sendOnce(session, request, sendsPassword);
    if (!renew || !requiresLogon(response)) return response;
    session.credentials = await awaitUnlessCancelled(runWithoutCancellation(renew));
    return this.#sendOnce(session, request, sendsPassword);
  }

  async #sendOnce(
    session: Session,
    { context, ...request }: SapRequest,
    sendsPassword: boolean,
  ): Promise<HttpResponse> {
    const { authorization, password } = session.credentials;
    const cookie = [session.cookies.header, context?.header].filter(Boolean).join("; ");
    const token = session.token ?? ((request.method ?? "GET") === "GET" ? "fetch" : undefined);
    const response = await this.httpClient.send({
      ...request,
      headers: {
        ...request.headers,
        // Parallel requests carry only the cookie: after a password change, each would count as a failed logon.
        ...authorization && (sendsPassword || !password) && { authorization },
        ...password && this.#samlHeaders,
        ...cookie && { cookie },
        ...token && { "x-csrf-token": token },
      },
    });
    if (requiresLogon(response)) return response;
    session.lastAcceptedAt = Date.now();
    if (!sendsPassword && response.status < 400) session.acceptsCookie = true;
    session.cookies.updateFromHeaders(response.headers);
    context?.updateFromHeaders(response.headers);
    if (token === "fetch" && !rejectsCsrfToken(response)) {
      session.token = response.headers.get("x-csrf-token") ?? session.token;
    }
    return response;
  }

  get #samlHeaders(): Record<string, string> {
    return this.settings.disableSaml ? { "x-sap-saml2": "disabled" } : {};
  }

  #recordRejection(session: Session, response: HttpResponse): Failure {
    this.#session = undefined;
    const { password } = session.credentials;
    const summary = this.redact(summarizeErrorPage(response), session).slice(0, 200);
    const createFailure = (reason: string, next?: LocalizedText) =>
      this.#createFailure(`${reason} (HTTP ${response.status}${summary && `: ${summary}`})`, next);
    const isPage = response.status !== 401 && requiresLogon(response);
    const reason = isPage ? "SAP returned a logon page" : "SAP rejected the logon";
    if (this.settings.usesKerberos) {
      const isOffered = /\bNegotiate\b/i.test(response.headers.get("www-authenticate") ?? "");
      const cause = isOffered ? "SAP rejected the Kerberos ticket" : `${reason} and does not offer Kerberos`;
      return createFailure(cause, logonMessages.checkSpnegoSetup);
    }
    if (!password) return createFailure(reason, connectionMessages.logOnInBrowser);
    if (isPage && isSingleSignOn(response)) {
      this.#passwordGuard.redirections.addAttempt(password);
      return createFailure("SAP requires single sign-on", sessionMessages.singleSignOnRequired);
    }
    this.#passwordGuard.rejections.addAttempt(password);
    return createFailure(reason, isPage ? networkMessages.browserLogonRequired : undefined);
  }

  #createFailure(reason: string, next?: LocalizedText): Failure {
    const { user, client, origin, passwordSource, settingsFile, hints } = this.settings;
    return new Failure(
      "logon",
      `Cannot log on to ${origin}${user ? ` as ${user}` : ""}, client ${client ?? "default"}: ${reason}`,
      {
        next: next ?? connectionMessages.correctCredentials(passwordSource ?? settingsFile),
        details: hints.length ? { hints } : {},
      },
    );
  }

  /** Allows one more attempt with the current password, even if it has failed before. */
  allowFreshAttempt(): void {
    this.#isRetryAllowed = true;
  }

  /** Changes with each logon. A stateful context does not outlive the logon that it was opened in. */
  get sessionId(): number | undefined {
    return this.#session?.id;
  }

  /** Forces a new logon on the next request, unless the logon `sessionId` has been replaced already. */
  invalidateSession(sessionId: number | undefined): void {
    if (!this.#session || this.#session.id !== sessionId) return;
    this.#mustTestCookie = !this.#session.acceptsCookie;
    // The logon may still exist in SAP, and hold locks.
    runWithoutCancellation(() => this.logOff()).catch(() => {});
  }

  /** Ends the logon and every stateful context in it. The next request logs on again. */
  async logOff(): Promise<void> {
    const session = this.#session;
    this.#session = undefined;
    if (!session?.cookies.hasLogonCookie || session.credentials.cookies) return;
    await this.httpClient.send({ path: LOGOFF_PATH, headers: { cookie: session.cookies.header } });
  }

  /** What another process needs to end this logon's contexts if this process is killed. */
  get recoveryData(): { cookies: string; mayLogOff: boolean } {
    return { cookies: this.#session?.cookies.header ?? "", mayLogOff: !this.#session?.credentials.cookies };
  }

  get systemId(): string | undefined {
    return this.#session?.cookies.systemId;
  }

  /** The client that SAP reports for the logon. */
  get client(): string | undefined {
    return this.#session?.cookies.client;
  }

  /** For response text that goes into a message: error pages can quote the request. */
  redact(text: string, session = this.#session): string {
    const { authorization, password = this.settings.password } = session?.credentials ?? {};
    return redactSecrets(text, password, [
      authorization?.split(" ")[1],
      session?.token,
      ...session?.cookies.values ?? [],
    ]);
  }
}

/** Calls that wait for a logon share its failure, except an oversized response to the first request. */
function ignoreResponseLimit(error: unknown): void {
  if (!isFailure(error, "limit")) throw error;
}
