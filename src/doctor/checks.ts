// The doctor's checks, ordered by network layer from name resolution to write access.
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { connect, isIP } from "node:net";
import { isOldRelease } from "../adt/session/lock-conflict.ts";
import { selectRows } from "../adt/sql/select.ts";
import { fromTable } from "../adt/sql/tables.ts";
import { isSqlRefusal, SQL_DISABLED_REASON } from "../adt/sql/data-preview.ts";
import { getIdentity, getSapRelease } from "../adt/system.ts";
import { Failure, getErrorMessage, isFailure } from "../base/failure.ts";
import { awaitWithTimeout } from "../base/promises.ts";
import { assertWritableSystem } from "../change/policy/policy.ts";
import { readCatalog } from "../icf/catalog-file.ts";
import { builtInMethods } from "../icf/methods.ts";
import { doctorMessages } from "../messages/doctor.ts";
import { PROBE_PATH } from "../sap/logon.ts";
import { createNetworkFailure, loadNetworkOptions, NetworkFailure } from "../sap/network.ts";
import { isHtmlPage } from "../sap/pages.ts";
import { getHost, getPort, getProxy } from "../sap/proxy.ts";
import { HttpClient, type HttpResponse } from "../sap/http-client.ts";
import type { ConnectionSettings, Settings } from "../settings/settings.ts";
import { SapSystem } from "../system/sap-system.ts";
import { explainAdtError, explainRejection } from "./causes.ts";

export const CHECK_STEPS = [
  "settings",
  "name",
  "port",
  "proxy",
  "TLS",
  "logon",
  "ADT",
  "ICF",
  "SQL",
  "writing",
] as const;
export type CheckStep = typeof CHECK_STEPS[number];

const CHECK_METHODS = {
  settings: "checkSettings",
  name: "checkHostName",
  port: "checkPort",
  proxy: "checkProxy",
  TLS: "checkTls",
  logon: "checkLogon",
  ADT: "checkAdt",
  ICF: "checkIcf",
  SQL: "checkSql",
  writing: "checkWriteAccess",
} as const satisfies Record<CheckStep, keyof Checks>;

type CheckResult = { state: "ok" | "note" | "skipped"; text: string };
export type CheckFinding = { step: CheckStep } & (CheckResult | { state: "failed"; failure: Failure });

export interface CheckOptions {
  /** Sends the password even if SAP has rejected it before. */
  freshAttempt?: boolean;
  resolve?: (host: string) => Promise<{ address: string }>;
}

/** Short, as the command is interactive and none of its requests is expensive. */
const CONNECT_TIMEOUT_MS = 10_000;
const RESPONSE_TIMEOUT_MS = 60_000;

const createOkResult = (text: string): CheckResult => ({ state: "ok", text });
const createNoteResult = (text: string): CheckResult => ({ state: "note", text });
const createSkippedResult = (text: string): CheckResult => ({ state: "skipped", text });

/** Yields one finding per step, and stops after the first failed step. */
export async function* runChecks(settings: Settings, options: CheckOptions = {}): AsyncGenerator<CheckFinding> {
  const { connection } = settings;
  if (isFailure(connection)) return yield { step: "settings", state: "failed", failure: connection };
  const checks = new Checks(
    settings,
    { ...connection, timeoutMs: Math.min(connection.timeoutMs, RESPONSE_TIMEOUT_MS) },
    options,
  );
  try {
    for (const step of CHECK_STEPS) {
      try {
        yield { step, ...await checks[CHECK_METHODS[step]]() };
      } catch (failure) {
        if (!isFailure(failure)) throw failure;
        const isOptionalStep = connection.icfOnly && (step === "ADT" || step === "SQL");
        if (!isOptionalStep) return yield { step, state: "failed", failure };
        yield { step, ...createNoteResult(`${failure.message}. The ICF service works without it.`) };
      }
    }
  } finally {
    await checks.close();
  }
}

class Checks {
  readonly #url: URL;
  readonly #system: SapSystem;
  #anonymousResponse: Promise<HttpResponse> | undefined;
  #firstResponse: HttpResponse | undefined;

  constructor(readonly allSettings: Settings, readonly connection: ConnectionSettings, readonly options: CheckOptions) {
    this.#url = new URL(connection.origin);
    this.#system = new SapSystem(connection, allSettings.stateDir);
  }

  get #proxy() {
    return getProxy(this.connection, this.#url);
  }

  /** The proxy if one applies, as the SAP host name then need not resolve locally. */
  get #firstHop(): { host: string; port: number; prefix: string } {
    const url = this.#proxy?.url ?? this.#url;
    return { host: getHost(url), port: getPort(url), prefix: this.#proxy ? "the proxy " : "" };
  }

  /** A request without user and client, which does not count as a logon attempt. */
  #sendAnonymousRequest(): Promise<HttpResponse> {
    // With a client certificate, a request to a protected path would be a logon.
    const path = this.connection.clientCertFile ? "/sap/public/ping" : PROBE_PATH;
    return this.#anonymousResponse ??= new HttpClient({ ...this.connection, client: undefined }).send({ path });
  }

  async #awaitConnection<T>(promise: Promise<T>, timeoutCode: string): Promise<T> {
    try {
      const result = await awaitWithTimeout(Math.min(this.connection.timeoutMs, CONNECT_TIMEOUT_MS), promise);
      if (result === undefined) throw Object.assign(new Error("Timed out"), { code: timeoutCode });
      return result;
    } catch (error) {
      throw createNetworkFailure(this.connection, this.#url, error);
    }
  }

  async checkSettings(): Promise<CheckResult> {
    if (isFailure(this.allSettings.writes.refusal, "settings")) throw this.allSettings.writes.refusal;
    if (this.allSettings.icfCatalogFile) readCatalog(this.allSettings.icfCatalogFile);
    await loadNetworkOptions(this.connection, this.#url);
    return createOkResult(`the address used is ${this.#system.adt.logon.httpClient.baseUrl}`);
  }

  async checkHostName(): Promise<CheckResult> {
    const { host, prefix } = this.#firstHop;
    if (isIP(host)) return createOkResult(`${prefix}${host} is an IP address`);
    const { address } = await this.#awaitConnection((this.options.resolve ?? lookup)(host), "EAI_AGAIN");
    return createOkResult(`${prefix}${host} is ${address}`);
  }

  async checkPort(): Promise<CheckResult> {
    const { host, port, prefix } = this.#firstHop;
    const socket = connect({ host, port });
    await this.#awaitConnection(once(socket, "connect"), "ETIMEDOUT").finally(() => socket.destroy());
    return createOkResult(`port ${port} of ${prefix}${host} is open`);
  }

  async checkProxy(): Promise<CheckResult> {
    const proxy = this.#proxy;
    if (!proxy) return createSkippedResult("none is set for this address");
    await this.#sendAnonymousRequest().catch((error) => {
      if (!(error instanceof NetworkFailure && error.hop === "TLS")) throw error;
    });
    return createOkResult(`${proxy.url.host} (${proxy.key}) forwards requests`);
  }

  async checkTls(): Promise<CheckResult> {
    await this.#sendAnonymousRequest();
    if (this.#url.protocol === "http:") return createNoteResult("plain HTTP: nothing is encrypted");
    return this.connection.rejectUnauthorized
      ? createOkResult("the certificate is trusted")
      : createNoteResult("the certificate is not verified (SAP_SSL_REJECT_UNAUTHORIZED=false); SAP_CA_FILE is safer");
  }

  async checkLogon(): Promise<CheckResult> {
    const { logon } = this.#system.adt;
    if (this.options.freshAttempt) logon.allowFreshAttempt();
    try {
      if (this.connection.icfOnly) await this.#callService().catch(rethrowLogonError);
      else this.#firstResponse = await logon.send({ path: PROBE_PATH, headers: { accept: "*/*" } });
    } catch (error) {
      throw explainRejection(error, this.connection, await this.#sendAnonymousRequest());
    }
    const { client, systemId } = logon;
    this.#assertClient(client);
    const hasSucceeded = this.#firstResponse?.status === 200 && !isHtmlPage(this.#firstResponse);
    if (!systemId && !hasSucceeded) return createNoteResult("not rejected, but SAP did not confirm it");
    return createOkResult(`accepted${systemId ? ` by ${systemId}` : ""}${client ? `, client ${client}` : ""}`);
  }

  #assertClient(actualClient: string | undefined): void {
    const { client } = this.connection;
    if (!client || !actualClient || actualClient === client) return;
    throw new Failure("logon", `SAP logged on to client ${actualClient}, not to ${client}`, {
      next: doctorMessages.checkClientOverride,
    });
  }

  async checkAdt(): Promise<CheckResult> {
    const adt = this.#system.adt;
    const refusal = this.#firstResponse && await explainAdtError(this.#firstResponse, adt.logon);
    if (refusal) throw refusal;
    if (!this.#firstResponse) await adt.send({ operation: "use ADT", path: PROBE_PATH });
    const [systemIdentity, release = "unknown"] = await Promise.all([getIdentity(adt), getSapRelease(adt)]);
    this.#assertClient(systemIdentity.client);
    return createOkResult(
      Object.entries({ ...systemIdentity, release }).flatMap(([key, value]) => value ? `${key} ${value}` : []).join(
        ", ",
      ),
    );
  }

  async #callService(): Promise<void> {
    const method = builtInMethods.find(({ remoteName }) => remoteName === "GET_PACKAGE_LIST")!;
    await this.#system.getIcfClient()?.call(method, { IV_PATTERN: "Z*", IV_MAX_ROWS: 1 });
  }

  async checkIcf(): Promise<CheckResult> {
    if (!this.connection.icfUrl) return createSkippedResult("SAP_ICF_URL is not set, and is optional");
    await this.#callService();
    return createOkResult(`${this.connection.icfUrl} responds`);
  }

  async checkSql(): Promise<CheckResult> {
    if (!this.connection.allowsSql) return createSkippedResult(SQL_DISABLED_REASON);
    try {
      await selectRows(this.#system.adt, { tables: [fromTable("T000", "MANDT")], limit: 1 });
      return createOkResult("the data preview responds");
    } catch (error) {
      if (!isSqlRefusal(error)) throw error;
      if (this.connection.serviceKeyFile) return createNoteResult("BTP allows no SQL on SAP's own tables");
      if (isFailure(error, "notFound", "unsupported") && await isOldRelease(this.#system.adt)) {
        return createNoteResult(
          `this release has no data preview. ${doctorMessages.requestSqlAuthorization[this.allSettings.language]}`,
        );
      }
      throw new Failure("sap", `SAP refuses SQL. ${getErrorMessage(error)}`, {
        next: doctorMessages.requestSqlAuthorization,
      });
    }
  }

  async checkWriteAccess(): Promise<CheckResult> {
    const { writes } = this.allSettings;
    if (this.connection.icfOnly) return createSkippedResult("the ICF service only reads");
    const refusal = await assertWritableSystem({ settings: this.allSettings, adt: this.#system.adt }).then(
      () => this.#system.lockManager.checkLockSupport(),
      (error) => isFailure(error, "refused") ? error : Promise.reject(error),
    );
    if (refusal) {
      return createNoteResult(`${refusal.message.replace(/\.$/, "")}. ${refusal.next[this.allSettings.language]}`);
    }
    return createOkResult(`allowed, for names that start with ${writes.allowedPrefixes.join(" or ")}`);
  }

  close(): Promise<void> {
    return this.#system.close();
  }
}

/** The ICF check reports the service's other errors. */
function rethrowLogonError(error: unknown): void {
  if (!isFailure(error, "sap", "unreadable")) throw error;
}
