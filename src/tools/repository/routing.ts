import type { Method } from "../../icf/methods.ts";
import type { ConnectionSettings } from "../../settings/settings.ts";

/** `icfFirst` falls back to ADT if the service does not seem to have the method. */
export type Route = "icf" | "icfFirst" | "adt";

export function getRoute({ origin, backend }: Method, { icfUrl, icfOnly }: ConnectionSettings): Route {
  if (origin === "added") return "icf";
  if (!icfUrl) return "adt";
  if (backend) return backend;
  if (origin === "documented") return "icf";
  return icfOnly ? "icfFirst" : "adt";
}
