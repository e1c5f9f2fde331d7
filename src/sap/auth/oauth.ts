// BTP: the authorization code flow with PKCE, and the renewal of its tokens.
import { join } from "node:path";
import * as oauth from "oauth4webapi";
import { Failure } from "../../base/failure.ts";
import { runWithFileLock } from "../../base/file-lock.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { networkMessages } from "../../messages/network.ts";
import { encodeBasicAuthorization } from "../network.ts";
import { HttpClient, type HttpResponse } from "../http-client.ts";
import type { ConnectionSettings } from "../../settings/settings.ts";
import { type OpenUrl, runBrowserLogon } from "./browser.ts";
import { type LogonService, readLogonService } from "./service-key.ts";
import { loadStoredTokens, storeLogon, type Tokens } from "./stored-logon.ts";

export interface BearerCredentials {
  authorization: string;
  renew: () => Promise<BearerCredentials>;
}

const TOKEN_PATH = "/oauth/token";
const EXPIRY_MARGIN_MS = 30_000;

/** Formats `error` only if it is an OAuth error code: free text from the server could contain a token. */
const formatErrorCode = (error: unknown) =>
  typeof error === "string" && /^[a-z_]{1,40}$/.test(error) ? `: ${error}` : "";

class OAuthClient {
  readonly #service: LogonService;
  readonly #server: oauth.AuthorizationServer;
  readonly #client: oauth.Client;
  readonly id: string;

  constructor(readonly settings: ConnectionSettings) {
    const { url, clientid } = this.#service = readLogonService(settings.serviceKeyFile!);
    this.#server = { issuer: url + TOKEN_PATH, token_endpoint: url + TOKEN_PATH };
    this.#client = { client_id: clientid };
    this.id = `${url} ${clientid}`;
  }

  async authorize(openUrl: OpenUrl): Promise<Tokens> {
    const [state, verifier] = [oauth.generateRandomState(), oauth.generateRandomCodeVerifier()];
    const challenge = await oauth.calculatePKCECodeChallenge(verifier);
    const getRedirectUri = (port: number) => `http://localhost:${port}/callback`;
    const { port, query } = await runBrowserLogon({
      openUrl,
      getStartUrl: (port) =>
        new URL(`${this.#service.url}/oauth/authorize?${new URLSearchParams({
          response_type: "code",
          client_id: this.#client.client_id,
          redirect_uri: getRedirectUri(port),
          state,
          code_challenge: challenge,
          code_challenge_method: "S256",
        })}`),
      isCallback: ({ pathname, searchParams }) => pathname === "/callback" && searchParams.get("state") === state,
    });
    if (!query.get("code")) {
      throw new Failure("logon", `The logon service refused the logon${formatErrorCode(query.get("error"))}`, {
        next: networkMessages.runLogin,
      });
    }
    const callbackParameters = oauth.validateAuthResponse(this.#server, this.#client, query, state);
    return this.#requestTokens(
      "complete the logon",
      (authentication, options) =>
        oauth.authorizationCodeGrantRequest(
          this.#server,
          this.#client,
          authentication,
          callbackParameters,
          getRedirectUri(port),
          verifier,
          options,
        ),
    );
  }

  async refresh(token: string): Promise<Tokens> {
    const tokens = await this.#requestTokens(
      "renew the logon",
      (authentication, options) =>
        oauth.refreshTokenGrantRequest(this.#server, this.#client, authentication, token, options),
    );
    return { ...tokens, refresh: tokens.refresh ?? token };
  }

  async #requestTokens(
    operation: string,
    request: (authentication: oauth.ClientAuth, options: oauth.TokenEndpointRequestOptions) => Promise<Response>,
  ): Promise<Tokens> {
    const { url, clientid, clientsecret } = this.#service;
    const httpClient = new HttpClient({ ...this.settings, client: undefined, language: undefined }, url);
    const response = await request(
      // The library's ClientSecretBasic would percent-encode the `!`, `|` and `$` in BTP client IDs and secrets.
      (_server, _client, _body, headers) =>
        headers.set("authorization", encodeBasicAuthorization(clientid, clientsecret)),
      {
        [oauth.allowInsecureRequests]: url.startsWith("http:"),
        [oauth.customFetch]: async (_url, { method, headers, body }) =>
          Response.json(
            this.#parseGrant(
              await httpClient.send({ method, path: TOKEN_PATH, headers, body: String(body) }),
              operation,
            ),
          ),
      },
    );
    const grant = await oauth.processGenericTokenEndpointResponse(this.#server, this.#client, response);
    const expiresAt = grant.expires_in === undefined ? undefined : Date.now() + grant.expires_in * 1000;
    return { issuedBy: this.id, access: grant.access_token, refresh: grant.refresh_token, expiresAt };
  }

  #parseGrant({ status, body }: HttpResponse, operation: string): object {
    let json: Record<string, unknown> | undefined;
    try {
      json = JSON.parse(body);
    } catch { /* Not JSON, such as a proxy's error page: `status` is reported instead. */ }
    // SAP reports the user's identity, so `id_token` is dropped rather than validated.
    if (status === 200 && json?.access_token) return { token_type: "bearer", ...json, id_token: undefined };
    const message = `Cannot ${operation}: ${new URL(this.#service.url).origin} returned no token (HTTP ${status}${
      formatErrorCode(json?.error)
    })`;
    if (status !== 400 && status !== 401) throw new Failure("logon", message, { next: connectionMessages.waitForSap });
    const isKeyRejected = json?.error === "invalid_client" || json?.error === "unauthorized";
    throw new Failure("logon", message, {
      next: isKeyRejected ? networkMessages.downloadServiceKey : networkMessages.runLogin,
    });
  }
}

/** A refresh token may be single-use, so processes renew under a file lock and share the result. */
const runWithTokenLock = <T>({ timeoutMs }: ConnectionSettings, directory: string, task: () => Promise<T>) =>
  runWithFileLock(join(directory, "renewal-in-progress.json"), timeoutMs, task);

export async function logInWithServiceKey(
  settings: ConnectionSettings,
  directory: string,
  openUrl: OpenUrl,
): Promise<void> {
  const tokens = await new OAuthClient(settings).authorize(openUrl);
  await runWithTokenLock(settings, directory, () => Promise.resolve(storeLogon(directory, { tokens })));
}

export async function loadBearerCredentials(
  settings: ConnectionSettings,
  directory: string,
  rejectedToken?: string,
): Promise<BearerCredentials> {
  const client = new OAuthClient(settings);
  const createLogonFailure = (reason: string) =>
    new Failure("logon", `Cannot log on to ${settings.origin}: ${reason}`, { next: networkMessages.runLogin });
  const requireStoredTokens = () => {
    const tokens = loadStoredTokens(directory);
    if (tokens?.issuedBy !== client.id) throw createLogonFailure("no logon is stored for this service key");
    return tokens;
  };
  const isUsable = ({ access, expiresAt = Infinity }: Tokens) =>
    access !== rejectedToken && expiresAt > Date.now() + EXPIRY_MARGIN_MS;
  const renewTokens = async () => {
    const latestTokens = requireStoredTokens();
    if (isUsable(latestTokens)) return latestTokens;
    if (!latestTokens.refresh) throw createLogonFailure("the logon has expired");
    const tokens = await client.refresh(latestTokens.refresh);
    storeLogon(directory, { tokens });
    return tokens;
  };
  const currentTokens = requireStoredTokens();
  const { access } = isUsable(currentTokens) ? currentTokens : await runWithTokenLock(settings, directory, renewTokens);
  return { authorization: `Bearer ${access}`, renew: () => loadBearerCredentials(settings, directory, access) };
}
