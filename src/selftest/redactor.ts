// Reduces an exchange or a message to what the allow-lists permit.
import { parseXml, type XmlElement } from "../base/xml.ts";
import type { HttpRequest } from "../sap/http-client.ts";
import * as lists from "./allow-lists.ts";
import type { Exchange } from "./recorder.ts";

const REDACTED = "***";
const MAX_BODY_CHARS = 20_000;

interface RedactedMessage {
  headers: Record<string, string>;
  body?: string;
}

export interface RedactedExchange {
  step: string;
  durationMs?: number;
  request: RedactedMessage & { method: string; path: string; query: Record<string, string> };
  response?: RedactedMessage & { status: number };
  error?: string;
}

const normalizeLine = (line: string) => line.replace(/\s/g, "").toLowerCase();

export class Redactor {
  readonly #ownName: RegExp;
  readonly #ownDescription: RegExp;
  readonly #ownLines: Set<string>;
  readonly #knownSecrets: Set<string>;

  /**
   * `namePrefix` ends with `runId`. The part before it can identify a company, and is replaced by Z.
   * `knownSecrets` are redacted even where an allow-list matches them, as for a password that is a common word.
   */
  constructor(
    private readonly runId: string,
    private readonly namePrefix: string,
    ownTexts: Iterable<string>,
    knownSecrets: (string | undefined)[],
  ) {
    this.#ownName = new RegExp(`^(\\$|SAPL|L)?${RegExp.escape(namePrefix)}(\\w|\\w=*\\w{2,5})?\\*?$`, "i");
    this.#ownDescription = new RegExp(`^Self-test ${runId} \\w{1,2}$`);
    this.#ownLines = new Set([...ownTexts].flatMap((text) => text.split("\n")).map(normalizeLine));
    this.#knownSecrets = new Set(knownSecrets.flatMap((secret) => secret?.toLowerCase() || []));
  }

  /** Whether the request names an object of this run. */
  isOwnRequest({ path, query = {}, body }: HttpRequest): boolean {
    return [path, ...Object.values(query), body].join().toUpperCase().includes(this.namePrefix.replace(/.*\//, ""));
  }

  #maskPrefix(text: string): string {
    return text.replace(new RegExp(RegExp.escape(this.namePrefix), "gi"), `Z${this.runId}`);
  }

  #redactName(name: string): string {
    return this.#ownName.test(name) ? this.#maskPrefix(name) : REDACTED;
  }

  #redactUri(uri: string): string {
    const [, path = "", position = ""] = /^([^?#]*)(?:\?[^#]*)?(#start=\d+(?:,\d+)?)?/.exec(uri)!;
    const redactSegment = (segment: string) =>
      lists.pathSegments.has(segment)
        ? segment
        : this.#redactName(segment.replace(/%2f/gi, "/").replaceAll("%24", "$"));
    return path.split("/").map(redactSegment).join("/") + position;
  }

  #redactValue(value: string, allowedPattern: RegExp | undefined): string {
    if (this.#knownSecrets.has(value.toLowerCase())) return REDACTED;
    if (allowedPattern?.test(value) || lists.NEUTRAL_VALUE.test(value) || this.#ownDescription.test(value)) {
      return value;
    }
    return /^(\/sap\/|\.{0,2}\/?(source|includes)\/)/.test(value) ? this.#redactUri(value) : this.#redactName(value);
  }

  redactMessage(message: string): string {
    const redactToken = (token: string) => {
      const [, opening, word = "", closing] = /^(["'(]*)(.*?)(["').,:;]*)$/s.exec(token)!;
      const isAllowed = lists.ACRONYM.test(word) ||
        lists.messageWords.has(word.replace(/^[A-Z]/, (each) => each.toLowerCase()));
      return opening + (isAllowed && !this.#knownSecrets.has(word.toLowerCase()) ? word : this.#redactName(word)) +
        closing;
    };
    return message.replace(/\S+/g, redactToken);
  }

  #redactElement(element: XmlElement): void {
    const redactField = (local: string, value: string, pattern = lists.allowedFields.get(local)) =>
      lists.messageFields.has(local) ? this.redactMessage(value) : this.#redactValue(value, pattern);
    element.text = redactField(element.local, element.text, lists.allowedProperties.get(element.getAttribute("key")));
    for (const [name, value] of Object.entries(element.attributes)) {
      const pattern = name.startsWith("xmlns") ? lists.NAMESPACE_URI : undefined;
      element.attributes[name] = redactField(name.replace(/.*:/, ""), value, pattern);
    }
    for (const child of element.children) this.#redactElement(child);
  }

  /** SAP's generated comments name the author, so a source keeps only the lines that the self-test wrote. */
  #redactLines(text: string): string {
    return text.replace(/.+/g, (line) => this.#ownLines.has(normalizeLine(line)) ? this.#maskPrefix(line) : REDACTED);
  }

  async #redactBody(body: string | undefined, contentType: string | null | undefined): Promise<string | undefined> {
    if (!body) return undefined;
    if (/html/i.test(contentType ?? "")) return REDACTED;
    const root = await parseXml(body).catch(() => undefined);
    if (root) this.#redactElement(root);
    // The element names of a gateway's document are not known to be a schema's.
    if (root && !Object.values(root.attributes).some((value) => value.startsWith("http://www."))) return REDACTED;
    return (root?.toString() ?? this.#redactLines(body)).slice(0, MAX_BODY_CHARS);
  }

  #redactEntries(entries: [string, unknown][], patterns: Map<string, RegExp>): Record<string, string> {
    return Object.fromEntries(
      entries.filter(([, value]) => value !== undefined)
        .map(([name, value]) => [name, this.#redactValue(String(value), patterns.get(name))]),
    );
  }

  #redactHeaders(headers: [string, string][]): Record<string, string> {
    return this.#redactEntries(headers.filter(([name]) => lists.allowedHeaders.has(name)), lists.allowedHeaders);
  }

  async redactExchange({ label, request, response, error, durationMs }: Exchange): Promise<RedactedExchange> {
    const { method = "GET", path, query = {}, headers = {}, body } = request;
    return {
      step: label,
      durationMs,
      request: {
        method,
        path: this.#redactUri(path),
        query: this.#redactEntries(Object.entries(query), lists.allowedParameters),
        headers: this.#redactHeaders(Object.entries(headers)),
        body: await this.#redactBody(body, headers["content-type"]),
      },
      response: response && {
        status: response.status,
        headers: this.#redactHeaders([...response.headers]),
        body: await this.#redactBody(response.body, response.headers.get("content-type")),
      },
      error,
    };
  }
}
