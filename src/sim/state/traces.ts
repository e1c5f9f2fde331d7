// The profiler's parameter sets and trace files.
import { hash } from "node:crypto";
import type { Measurement } from "../runtime/api.ts";

export interface TraceParameters {
  description: string;
  isAggregated: boolean;
  tracesProcedures: boolean;
  tracesDatabase: boolean;
}

export interface TraceSpec extends TraceParameters {
  user: string;
  client: string;
  /** A program, or the path of an HTTP request. */
  objectName: string;
  measurement?: Measurement;
}

export interface Trace extends TraceSpec {
  /** Decoded. An id of the older form contains a comma. */
  id: string;
  at: Date;
  /** R is finished. */
  state: string;
}

export class Traces {
  /** By the URI in the `Location` header. */
  readonly parameterSets = new Map<string, TraceParameters>();
  /** Includes the files that are not listed yet. */
  readonly files = new Set<Trace>();
  /** The time between the end of a run and the appearance of its trace. */
  delayMs = 100;
  #idCount = 0;

  /** 32 hex digits. The sequence is fixed, so that equal runs have equal requests. */
  createId(): string {
    return hash("md5", String(++this.#idCount)).toUpperCase();
  }

  add(spec: TraceSpec & Partial<Trace>): Trace {
    const trace = { id: this.createId(), at: new Date(Date.now() + this.delayMs), state: "R", ...spec };
    this.files.add(trace);
    return trace;
  }

  listVisible(): Trace[] {
    return [...this.files].filter(({ at }) => at.getTime() <= Date.now());
  }
}
