// The OAuth codes, tokens and logon tickets that the simulator has issued.
import { createHash, randomBytes } from "node:crypto";

/** Like BTP client credentials, these contain characters that must not be percent-encoded. */
export const OAUTH_CLIENT = { clientid: "sb-demo!b1|abap!b2", clientsecret: "demo-secret$for/the+simulator=" };

interface AuthorizationCode {
  user: string;
  redirectUri: string;
  challenge: string;
}

function issueKey<T>(store: Map<string, T>, value: T, encoding: "base64" | "base64url" = "base64url"): string {
  const key = randomBytes(47).toString(encoding);
  store.set(key, value);
  return key;
}

/** Codes, tickets and refresh tokens are single-use. */
function redeemKey<T>(store: Map<string, T>, key: string): T | undefined {
  const value = store.get(key);
  store.delete(key);
  return value;
}

export class Grants {
  /** The user as whom the identity provider authenticates every browser. If undefined, it denies access. */
  browserUser: string | undefined = "DEVELOPER";
  tokenSeconds = 3600;
  readonly accessTokens = new Map<string, { user: string; until: number }>();
  readonly refreshTokens = new Map<string, string>();
  readonly #codes = new Map<string, AuthorizationCode>();
  readonly #tickets = new Map<string, string>();

  issueCode(code: AuthorizationCode): string {
    return issueKey(this.#codes, code);
  }

  redeemCode(code: string, redirectUri: string, verifier: string): string | undefined {
    const issued = redeemKey(this.#codes, code);
    const challenge = createHash("sha256").update(verifier).digest("base64url");
    return issued?.redirectUri === redirectUri && issued.challenge === challenge ? issued.user : undefined;
  }

  issueTokens(user: string) {
    return {
      access_token: issueKey(this.accessTokens, { user, until: Date.now() + this.tokenSeconds * 1000 }),
      token_type: "bearer",
      refresh_token: issueKey(this.refreshTokens, user),
      expires_in: this.tokenSeconds,
    };
  }

  redeemRefreshToken(token: string): string | undefined {
    return redeemKey(this.refreshTokens, token);
  }

  getAccessTokenUser(token: string): string | undefined {
    const issued = this.accessTokens.get(token);
    return issued && Date.now() < issued.until ? issued.user : undefined;
  }

  issueTicket(user: string): string {
    return issueKey(this.#tickets, user, "base64");
  }

  redeemTicket(ticket: string): string | undefined {
    return redeemKey(this.#tickets, ticket);
  }
}
