// Validates a pasted URL and derives the connection address from it.
import * as z from "zod";
import { nameSchema, textSchema } from "./values.ts";

/** Defaults to HTTPS, so that the password is not sent unencrypted. */
function addDefaultScheme(value: string): string {
  return /^https?:|:\/\//i.test(value) ? value : `https://${value}`;
}

export const urlSchema = nameSchema.transform((raw, context) => {
  const value = raw.replace(/^<(.*)>$/, "$1");
  const url = URL.parse(addDefaultScheme(value));
  // A password with `#` or `/` moves its `@` past the part that is parsed as the host.
  const afterHost = url ? url.pathname + url.search + url.hash : "";
  const hasMisparsedCredentials = afterHost.includes("@") && !/^[^@]*\/sap[/(]/i.test(afterHost);
  if (url && /^https?:$/.test(url.protocol) && !hasMisparsedCredentials && !/^\/|^https?\/|^[^?#]*\s/i.test(value)) {
    return url;
  }
  context.addIssue(
    /\/H\//i.test(value)
      ? "the system's HTTP address: SAProuter strings and SNC apply to SAP GUI only"
      : "an address such as https://host:44300, with no user or password in it",
  );
  return z.NEVER;
});

/** An absolute address, or a path on the host of SAP_URL. */
export const serviceUrlSchema = z.union([textSchema.regex(/^\/[\w/.-]+$/), urlSchema], {
  error: "an address such as https://host:44300/sap/bc/ZMP_ICF",
});

/** An address for display: without logon data, query or SAProuter password. */
export function redactUrl(address: string): string {
  const normalized = address.normalize("NFKC");
  const end = normalized.search(/[?#]|\/[WP]\//);
  // An `@` after `end` may terminate a password or be part of one, so neither side is safe to show.
  const visible = end < 0 ? normalized : normalized.includes("@", end) ? "***" : `${normalized.slice(0, end)}…`;
  return visible.replace(/^(\w+:\/\/)?.*@/s, "$1***@");
}

export function trimTrailingSlashes(path: string): string {
  return path.replace(/(?<!\/)\/+$/, "");
}

export interface Address {
  origin: string;
  pathPrefix: string;
  icfUrl?: string;
  notices: string[];
}

const SAP_PATH_PATTERN = /\/sap(?:[/(]|$)|\/(?:ui|irj|nwbc)(?:\/|$)|\/[^/]*\.html?$/i;
const ICF_NODE_PATTERN = /^(.*\/sap\/bc\/[zy]\w*_icf)(?:\/\w+)?$/i;

export function parseAddress(url: URL, key: string): Address {
  const { origin } = url;
  const path = trimTrailingSlashes(url.pathname);
  const start = path.search(SAP_PATH_PATTERN);
  const pathPrefix = start < 0 ? path : path.slice(0, start);
  const node = ICF_NODE_PATTERN.exec(path)?.[1];
  const notices = [];
  if (start >= 0 && !node) notices.push(`The path of ${key} was dropped; the address used is ${origin}${pathPrefix}.`);
  if (pathPrefix) {
    notices.push(`${pathPrefix} in ${key} is treated as a reverse proxy's prefix and inserted before /sap/.`);
  }
  if (url.username || url.password) {
    notices.push(`The logon data inside ${key} is not used; set SAP_USER and SAP_PASSWORD instead.`);
  }
  if (/^(?:32|33|36|48)\d\d$/.test(url.port)) {
    notices.push(
      `Port ${url.port} looks like an SAP GUI or RFC port; ADT needs the HTTP(S) port, often 44300 or 8000.`,
    );
  }
  if (url.protocol === "https:" && /^80\d\d$/.test(url.port)) {
    notices.push(`Port ${url.port} usually serves plain HTTP; if it does, start ${key} with http://.`);
  }
  return { origin, pathPrefix, icfUrl: node && origin + node, notices };
}
