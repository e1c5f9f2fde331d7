import { matchPath } from "../path-pattern.ts";
import { SapError } from "../sap-error.ts";
import { ADT, isPathAvailable } from "../releases.ts";
import type { System } from "../state/system.ts";
import { createTextResponse, type RouteCall, type SimRequest, type SimResponse } from "./exchange.ts";

interface RoutePattern {
  method: "GET" | "HEAD" | "POST" | "PUT" | "DELETE";
  /** Under /sap/bc/adt/ unless it starts with a slash. `:name` stands for one segment. */
  path: string;
}

export interface Route extends RoutePattern {
  /** Lists the path in the discovery document. */
  discovery?: { title: string; accept?: (system: System) => string[]; templates?: string[] };
  /** Accepts a POST without a CSRF token, as ICF nodes outside ADT do. */
  withoutCsrf?: true;
  handle(call: RouteCall): SimResponse | Promise<SimResponse>;
}

/** A route that needs no logon. */
export interface PublicRoute extends RoutePattern {
  handle(system: System, request: SimRequest): SimResponse | Promise<SimResponse>;
}

export function findRoute<R extends RoutePattern>(routes: R[], { method, path }: SimRequest): R | undefined {
  return routes.find((route) => route.method === method && matchPath(route.path, path));
}

export function dispatchRequest(routes: Route[], route: Route | undefined, call: Omit<RouteCall, "params">) {
  const { method, path } = call.request;
  if (!call.system.switches.adtAllowed && path.startsWith(ADT)) {
    return createTextResponse("No authorization", "text/plain", 403);
  }
  if (!isPathAvailable(call.system.release, path)) {
    throw new SapError(404, "ExceptionResourceNotFound", `Resource  ${path} does not exist.`);
  }
  const isInPath = (name: string) => path.toUpperCase().split("/").includes(encodeURIComponent(name));
  const unreadableName = method === "GET" && call.system.switches.unreadableObjects.find(isInPath);
  if (unreadableName) {
    throw new SapError(403, "ExceptionResourceNoAuthorization", `No authorization to display ${unreadableName}`);
  }
  if (route) return route.handle({ ...call, params: matchPath(route.path, path) ?? {} });
  if (routes.some((other) => matchPath(other.path, path))) throw createMethodNotSupportedError(method);
  return createTextResponse("No suitable resource found", "text/plain", 404);
}

function createMethodNotSupportedError(method: string): SapError {
  return new SapError(405, "ExceptionMethodNotSupported", `Resource controller does not support method ${method}`, {
    t100: ["SADT_RESOURCE", "010", method],
  });
}
