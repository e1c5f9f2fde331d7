import { randomBytes } from "node:crypto";
import { Grants } from "./grants.ts";
import type { Locks } from "./locks.ts";

/** How SAP reports an expired context. `newContext`: it does not, and a write under the lost lock gets 423. */
export const CONTEXT_EXPIRIES = [
  "timedOutText",
  "timedOutHtml",
  "errorIdHeader",
  "icmErrorIdHeader",
  "statusText",
  "sessionNotFound",
  "noLongerExists",
  "serviceUnreachable",
  "newContext",
] as const;
export type ContextExpiry = typeof CONTEXT_EXPIRIES[number];

/**
 * How SAP reports an expired logon. `timedOut`: 400 for every request with its cookie, even with valid credentials.
 * `postsTimedOut`: the same, except that GETs still succeed.
 */
export const LOGON_EXPIRIES = [
  "unauthorized",
  "redirect",
  "logonPage",
  "samlPage",
  "timedOut",
  "postsTimedOut",
] as const;
export type LogonExpiry = typeof LOGON_EXPIRIES[number];

function generateToken(): string {
  return `${randomBytes(16).toString("base64url")}==`;
}

export class Logon {
  readonly id = `${randomBytes(32).toString("base64url")}%3d`;
  csrfToken = generateToken();

  constructor(readonly user: string, readonly client: string, readonly language: string) {}

  rotateCsrfToken(): void {
    this.csrfToken = generateToken();
  }
}

export interface SessionContext {
  id: string;
  logon: Logon;
  user: string;
  /** Settles when all requests queued for this context have run. */
  queueTail: Promise<unknown>;
}

export class Sessions {
  readonly grants = new Grants();
  readonly logons = new Map<string, Logon>();
  /** The open stateful contexts, by id. */
  readonly contexts = new Map<string, SessionContext>();
  /** By the id in the cookie. */
  readonly logonExpiries = new Map<string, LogonExpiry>();
  readonly contextExpiries = new Map<string, ContextExpiry>();

  constructor(private readonly locks: Locks, private readonly onContextEnd: (context: SessionContext) => void) {}

  openLogon(user: string, client: string, language: string): Logon {
    const logon = new Logon(user, client, language);
    this.logons.set(logon.id, logon);
    return logon;
  }

  endLogon(logon: Logon): void {
    this.logons.delete(logon.id);
    for (const context of this.contexts.values()) if (context.logon === logon) this.endContext(context);
  }

  expireLogon(logon: Logon, expiry: LogonExpiry): void {
    this.logonExpiries.set(logon.id, expiry);
    this.endLogon(logon);
    if (expiry === "postsTimedOut") this.logons.set(logon.id, logon);
  }

  expireContext(context: SessionContext, expiry: ContextExpiry): void {
    this.contextExpiries.set(context.id, expiry);
    this.endContext(context);
  }

  /** Creates an unregistered context, which no later request can use. */
  createTransientContext(logon: Logon): SessionContext {
    const id = `SID%3aANON%3a${randomBytes(24).toString("base64url")}-NEW`;
    return { id, logon, user: logon.user, queueTail: Promise.resolve() };
  }

  openContext(logon: Logon): SessionContext {
    const context = this.createTransientContext(logon);
    this.contexts.set(context.id, context);
    return context;
  }

  endContext(context: SessionContext): void {
    this.contexts.delete(context.id);
    this.locks.releaseAll(context);
    this.onContextEnd(context);
  }
}
