// Minimal ADT client: handles cookies and the CSRF token, with no retries or error handling that could mask a defect.
import { Buffer } from "node:buffer";
import { startSimulator } from "../../src/sim/mod.ts";

export const ADT = "/sap/bc/adt/";
export const CORE = 'xmlns:adtcore="http://www.sap.com/adt/core"';
export const ASX = "application/vnd.sap.as+xml";

export function buildAsXml(fields) {
  const data = Object.entries(fields).map(([name, value]) => `<${name}>${value}</${name}>`).join("");
  return `<asx:abap xmlns:asx="http://www.sap.com/abapxml"><asx:values><DATA>${data}</DATA></asx:values></asx:abap>`;
}

/** Returns the values of all attributes and the texts of all elements with the local name `name`. */
export function getXmlValues(xml, name) {
  const pattern = new RegExp(`[ :]${name}="([^"]*)"|<(?:\\w+:)?${name}(?:/>|>([^<]*))`, "g");
  return [...xml.matchAll(pattern)].map(([, attribute, text]) => attribute ?? text ?? "");
}

/** Formats a response as "status exceptionType T100Key", omitting absent parts. */
export function summarizeError({ status, body }) {
  const key = ["ID", "NO"].map((part) => new RegExp(`T100KEY-${part}">([^<]*)`).exec(body)?.[1]).filter(Boolean);
  return [status, /<type id="(?:Exception)?(\w+)"/.exec(body)?.[1], key.join("/")].filter(Boolean).join(" ");
}

export class RawClient {
  cookies = new Map();
  token;

  constructor(sap, { user = "DEVELOPER", password = "demo", stateful = false, language = "EN" } = {}) {
    Object.assign(this, { sap, stateful, language, basic: `Basic ${btoa(`${user}:${password}`)}` });
  }

  async send(method, path, body?, headers = {}, signal?) {
    if (method !== "GET" && !this.token) await this.get("compatibility/graph");
    const response = await fetch(this.sap.url + (path.startsWith("/") ? path : ADT + path), {
      method,
      body,
      signal,
      headers: {
        authorization: this.basic,
        cookie: [...this.cookies].map((pair) => pair.join("=")).join("; "),
        "sap-language": this.language,
        "x-csrf-token": this.token ?? "fetch",
        "x-sap-adt-sessiontype": this.stateful ? "stateful" : "stateless",
        "content-type": "application/*",
        // Deno sends a request again when a reused connection drops.
        connection: "close",
        ...headers,
      },
    });
    for (const cookie of response.headers.getSetCookie()) {
      this.cookies.set(...cookie.match(/^([^=]+)=([^;]*)/).slice(1));
    }
    this.token ??= response.headers.get("x-csrf-token") ?? undefined;
    return { status: response.status, headers: response.headers, body: await response.text() };
  }

  get(path, headers?) {
    return this.send("GET", path, undefined, headers);
  }

  post(path, body?, headers?) {
    return this.send("POST", path, body, headers);
  }

  tryLock(uri) {
    return this.post(`${uri}?_action=LOCK&accessMode=MODIFY`);
  }

  async lock(uri) {
    return encodeURIComponent(getXmlValues((await this.tryLock(uri)).body, "LOCK_HANDLE")[0]);
  }

  unlock(uri, handle) {
    return this.post(`${uri}?_action=UNLOCK&lockHandle=${handle}`);
  }

  /** Writes `text` under a lock and returns the PUT response. */
  async write(uri, text, { part = "/source/main", corrNr = "", type = "text/plain" } = {}) {
    const handle = await this.lock(uri);
    const query = `?lockHandle=${handle}${corrNr && `&corrNr=${corrNr}`}`;
    const response = await this.send("PUT", uri + part + query, text, { "content-type": type });
    await this.unlock(uri, handle);
    return response;
  }

  /** Reads the object's XML document, applies `transform` and writes the result. */
  async rewrite(uri, transform, options = {}) {
    return this.write(uri, transform((await this.get(uri)).body), { part: "", type: "application/*", ...options });
  }

  /** `root` is the root element and its namespace path, such as `class:abapClass adt/oo/classes`. */
  create(
    collection,
    root,
    name,
    { packageName = this.sap.localPackage, group, content = "", attributes = "", query = "" } = {},
  ) {
    const [element, namespace] = root.split(" ");
    const parentReference = group ? `containerRef adtcore:name="${group}"` : `packageRef adtcore:name="${packageName}"`;
    const head = `xmlns:${element.split(":")[0]}="http://www.sap.com/${namespace}" ${CORE} ${attributes}`;
    const body =
      `<${element} ${head} adtcore:name="${name}" adtcore:description="New"><adtcore:${parentReference}/>${content}`;
    return this.post(collection + query, `${body}</${element}>`);
  }

  activate(uris, preaudit = true) {
    const references = [uris].flat().map((uri) =>
      `<adtcore:objectReference adtcore:uri="${uri.startsWith("/") ? uri : ADT + uri}"/>`
    );
    const body = `<adtcore:objectReferences ${CORE}>${references.join("")}</adtcore:objectReferences>`;
    return this.post(`activation?method=activate&preauditRequested=${preaudit}`, body);
  }

  check(uri, text?, { version = "active", part = "/source/main" } = {}) {
    const artifacts = text === undefined ? "" : `<c:artifacts><c:artifact c:uri="${ADT + uri.split("?")[0] + part}">` +
      `<c:content>${Buffer.from(text).toString("base64")}</c:content></c:artifact></c:artifacts>`;
    const object = `<c:checkObject adtcore:uri="${ADT + uri}" c:version="${version}">${artifacts}</c:checkObject>`;
    const list = `<c:checkObjectList xmlns:c="http://www.sap.com/adt/checkrun" ${CORE}>${object}</c:checkObjectList>`;
    return this.post("checkruns?reporters=abapCheckRun", list);
  }

  sql(statement, rows = 100) {
    return this.post(`datapreview/freestyle?rowNumber=${rows}`, statement, { "content-type": "text/plain" });
  }
}

/** Registers a test that gets a new simulator and a stateful client. */
export function testWithSimulator(name, body, options = {}) {
  Deno.test(name, async () => {
    await using sap = await startSimulator(options);
    await body(sap, new RawClient(sap, { stateful: true }));
  });
}
