import type { RepositoryObject } from "./objects.ts";

export interface AlertKind {
  kind?: "failedAssertion" | "exception" | "warning" | "abortion" | "runtimeAbortion";
  severity?: "fatal" | "critical" | "tolerable";
}

/** An alert that a test method raises regardless of its source. */
export interface MarkedFailure extends AlertKind {
  program: RepositoryObject;
  method: string;
  text: string;
}
