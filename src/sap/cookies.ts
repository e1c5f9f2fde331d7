const CONTEXT_COOKIE = "sap-contextid";

interface Cookie {
  name: string;
  /** Empty if the server deletes the cookie. */
  value: string;
}

function parsePair(pair: string): Cookie {
  const [name = "", ...value] = pair.trim().split("=");
  return { name, value: value.join("=") };
}

/** SAP deletes a cookie by an expiry date in the past, with a placeholder value. */
function parseSetCookies(headers: Headers): Cookie[] {
  const serverTime = Date.parse(headers.get("date") ?? "") || Date.now();
  return headers.getSetCookie().map((line) => {
    const [cookie, ...attributes] = line.split(";").map(parsePair) as [Cookie, ...Cookie[]];
    const getAttribute = (key: string) => attributes.find(({ name }) => name.toLowerCase() === key)?.value;
    const maxAge = getAttribute("max-age");
    const isExpired = maxAge ? Number(maxAge) <= 0 : Date.parse(getAttribute("expires") ?? "") <= serverTime;
    return isExpired ? { ...cookie, value: "" } : cookie;
  });
}

const isContextCookie = ({ name }: Cookie) => name.toLowerCase() === CONTEXT_COOKIE;

/** Selects a stateful context. It belongs to one stateful session, never to the shared logon. */
export class ContextCookie {
  /** `header` is empty until SAP opens a context. */
  constructor(public header = "") {}

  /** Ignores a deletion: with the old id SAP reports the lost context, where it would otherwise open a new one. */
  updateFromHeaders(headers: Headers): void {
    for (const { name, value } of parseSetCookies(headers).filter(isContextCookie)) {
      if (value && value !== "0") this.header = `${name}=${value}`;
    }
  }
}

/** The cookies of a logon. */
export class CookieJar {
  readonly #cookies = new Map<string, string>();

  constructor(header = "") {
    for (const pair of header.split(";")) this.#setCookie(parsePair(pair));
  }

  updateFromHeaders(headers: Headers): void {
    for (const cookie of parseSetCookies(headers)) if (!isContextCookie(cookie)) this.#setCookie(cookie);
  }

  #setCookie({ name, value }: Cookie): void {
    if (value) this.#cookies.set(name, value);
    else this.#cookies.delete(name);
  }

  get header(): string {
    return Array.from(this.#cookies, ([name, value]) => `${name}=${value}`).join("; ");
  }

  get values(): string[] {
    return [...this.#cookies.values()];
  }

  /** Whether a cookie authenticates requests without the password. */
  get hasLogonCookie(): boolean {
    return [...this.#cookies.keys()].some((name) => /^(SAP_SESSIONID_|MYSAPSSO2)/i.test(name));
  }

  get systemId(): string | undefined {
    return /SAP_SESSIONID_(\w{3})_/.exec(this.header)?.[1];
  }

  get client(): string | undefined {
    return /sap-client=(\d{3})/.exec(this.#cookies.get("sap-usercontext") ?? "")?.[1];
  }
}
