// Selects the authentication method and loads its credentials.
import { loadStoredCookies, loadStoredTokens } from "./auth/stored-logon.ts";
import { Failure } from "../base/failure.ts";
import { connectionMessages } from "../messages/connection.ts";
import { networkMessages } from "../messages/network.ts";
import type { ConnectionSettings } from "../settings/settings.ts";
import { encodeBasicAuthorization } from "./network.ts";

export interface Credentials {
  /** The value of the Authorization header. */
  authorization?: string;
  /** Replaces `authorization` for a Kerberos token, which SAP accepts only once. */
  createAuthorization?: () => Promise<string>;
  /** Set when a rejection counts towards locking the user. */
  password?: string;
  /** The cookies of a browser logon. Other processes share it, so it is never logged off. */
  cookies?: string;
  /** Returns credentials with a new access token, after SAP has rejected this one. */
  renew?: () => Promise<Credentials>;
}

/** A vault may prompt its owner at each run, so a command that prints a rejected password is not rerun at once. */
const COMMAND_COOLDOWN_MS = 30_000;

type RejectionPredicate = (password: string) => boolean;

export class CredentialProvider {
  #cooldown: { password: string; expiresAt: number } | undefined;

  constructor(private readonly settings: ConnectionSettings, private readonly directory: string) {}

  /** Reads the password from the credential store or from SAP_PASSWORD_COMMAND. */
  async #readExternalPassword(wasRejected: RejectionPredicate): Promise<string> {
    if (!this.settings.passwordCommand) {
      return (await import("./auth/credential-store.ts")).readStoredPassword(this.settings);
    }
    const cooldown = this.#cooldown;
    if (cooldown && Date.now() < cooldown.expiresAt && wasRejected(cooldown.password)) return cooldown.password;
    const password = await (await import("./auth/password-command.ts")).runPasswordCommand(this.settings);
    if (wasRejected(password)) this.#cooldown = { password, expiresAt: Date.now() + COMMAND_COOLDOWN_MS };
    return password;
  }

  /** Runs at every logon, so that a changed password or a renewed token takes effect. */
  async loadCredentials(wasRejected: RejectionPredicate): Promise<Credentials> {
    const { settings, directory } = this;
    const { user, passwordSource, serviceKeyFile, clientCertFile, origin } = settings;
    if (settings.usesKerberos) {
      const { createNegotiateHeader } = await import("./auth/kerberos/negotiate.ts");
      return { createAuthorization: () => createNegotiateHeader(settings) };
    }
    if (serviceKeyFile && (loadStoredTokens(directory) || !passwordSource)) {
      return (await import("./auth/oauth.ts")).loadBearerCredentials(settings, directory);
    }
    if (user && passwordSource) {
      const password = settings.password ?? await this.#readExternalPassword(wasRejected);
      return { authorization: encodeBasicAuthorization(user, password), password };
    }
    const cookies = loadStoredCookies(directory);
    if (cookies) return { cookies };
    if (clientCertFile && origin.startsWith("https:")) return {};

    const details = settings.hints.length ? { hints: settings.hints } : {};
    if (clientCertFile) {
      throw new Failure("settings", `SAP_CLIENT_CERT cannot log on to ${origin}, which has no TLS`, {
        next: networkMessages.tryHttps,
        details,
      });
    }
    throw new Failure("settings", `${user ? "SAP_PASSWORD" : "SAP_USER"} is not set`, {
      next: connectionMessages.setCredentials(settings.settingsFile),
      details,
    });
  }
}
