// The client of the ICF repository service. It uses the connection's logon where possible.
import { Buffer } from "node:buffer";
import { loadStoredCookies } from "../sap/auth/stored-logon.ts";
import { Failure } from "../base/failure.ts";
import { connectionMessages } from "../messages/connection.ts";
import { repositoryMessages } from "../messages/repository.ts";
import type { Logon } from "../sap/logon.ts";
import { isHtmlPage, requiresLogon, summarizeErrorPage } from "../sap/pages.ts";
import type { HttpResponse } from "../sap/http-client.ts";
import type { Method } from "./methods.ts";
import { detectDialect, type Dialect, parseResponse, type Structure } from "./response.ts";

export type RequestValues = Record<string, string | number>;

export interface ServiceResponse {
  /** Absent for an empty body. */
  data?: Structure;
  rawBytes: number;
}

/** The response suggests that the service lacks the method, or has another name for it. */
export class UnexpectedResponseFailure extends Failure {}

const createUnreadableFailure = ({ remoteName }: Method, reason: string) =>
  new UnexpectedResponseFailure("unreadable", `Cannot call ${remoteName}: the service's response is ${reason}`, {
    next: repositoryMessages.checkService,
  });

const KNOWN_NODES: Record<string, Dialect> = { ZAA_ICF: "asxml", ZMP_ICF: "json" };

export const inferNodeDialect = (url: string): Dialect | undefined => KNOWN_NODES[url.split("/").at(-1)!.toUpperCase()];

export class IcfClient {
  readonly #logon: Logon;
  readonly #hasDedicatedLogon: boolean;
  readonly #node: string;
  /** The dialect of the last valid response; initially inferred from the node name. */
  #dialect: Dialect | undefined;

  /** A service outside the base URL of SAP_URL gets a dedicated logon, so that cookies are not shared. */
  constructor(sharedLogon: Logon, readonly url: string) {
    const { settings, directory, httpClient } = sharedLogon;
    const { origin, pathname } = new URL(url);
    const ownBase = origin + pathname.slice(0, Math.max(0, pathname.indexOf("/sap/")));
    const base = url.startsWith(`${httpClient.baseUrl}/`) ? httpClient.baseUrl : ownBase;
    const { user, passwordSource, serviceKeyFile, usesKerberos } = settings;
    const usesToken = () => usesKerberos || serviceKeyFile || !(user && passwordSource) && loadStoredCookies(directory);
    if (origin !== settings.origin && usesToken()) {
      throw new Failure("settings", `Cannot log on to ${origin}: only a password or a certificate is sent there`, {
        next: connectionMessages.setCredentials(settings.settingsFile),
      });
    }
    this.#logon = base === httpClient.baseUrl ? sharedLogon : sharedLogon.createSeparateLogon(base);
    this.#hasDedicatedLogon = this.#logon !== sharedLogon;
    this.#node = url.slice(base.length);
    this.#dialect = inferNodeDialect(url);
  }

  async call(method: Method, values: RequestValues): Promise<ServiceResponse> {
    const knownDialect = this.#dialect;
    let requestDialect = knownDialect ?? "json";
    let response = await this.#callInDialect(method, values, requestDialect);
    // The service ignores parameters in the other dialect's format, so the request must be repeated.
    if ((response.dialect ?? knownDialect) !== requestDialect) {
      requestDialect = requestDialect === "json" ? "asxml" : "json";
      response = await this.#callInDialect(method, values, requestDialect);
    }
    if ((response.dialect ?? requestDialect) !== requestDialect) {
      throw createUnreadableFailure(method, "not in the dialect of the request");
    }
    this.#dialect = response.dialect ?? this.#dialect;
    return response;
  }

  /** `dialect` is set only if the response has a complete envelope. */
  async #callInDialect(
    method: Method,
    values: RequestValues,
    requestDialect: Dialect,
  ): Promise<ServiceResponse & { dialect?: Dialect }> {
    const response = await this.#post(method, values, requestDialect);
    const rawBytes = Buffer.byteLength(response.body);
    if (!/\S/.test(response.body)) return { rawBytes };
    const data = await parseResponse(response.body, method.tables);
    if (!data) {
      throw createUnreadableFailure(method, `neither its JSON nor its asXML: ${this.#summarizeResponse(response)}`);
    }
    return { data, rawBytes, dialect: detectDialect(response.body) };
  }

  async #post({ remoteName }: Method, values: RequestValues, dialect: Dialect): Promise<HttpResponse> {
    const response = await this.#logon.send({
      method: "POST",
      path: `${this.#node}/${remoteName}`,
      headers: { "content-type": "application/json" },
      body: JSON.stringify(dialect === "json" ? values : { INPUT: values }),
      needsToken: false,
      tokenPath: this.#node || "/",
      idempotent: true,
    });
    const { status } = response;
    if (status < 300 && !isHtmlPage(response)) return response;
    const message = `Cannot call ${remoteName} at ${this.url}: ${
      this.#summarizeResponse(response) || "no reason given"
    } (HTTP ${status})`;
    if (requiresLogon(response) || status === 403) {
      throw new Failure(status === 403 ? "sap" : "logon", message, {
        next: repositoryMessages.checkServiceAuthorization,
      });
    }
    if (status === 503) throw new Failure("sap", message, { next: connectionMessages.waitForSap });
    const FailureClass = status < 300 || status === 404 || status === 500 ? UnexpectedResponseFailure : Failure;
    throw new FailureClass(status < 400 ? "unreadable" : "sap", message, { next: repositoryMessages.checkService });
  }

  #summarizeResponse(response: HttpResponse): string {
    return this.#logon.redact(summarizeErrorPage(response)).slice(0, 200);
  }

  /** The shared logon is left to its owner. */
  async logOff(): Promise<void> {
    if (this.#hasDedicatedLogon) await this.#logon.logOff();
  }
}
