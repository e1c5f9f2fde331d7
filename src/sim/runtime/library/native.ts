import type { Failure, Frame } from "../api.ts";
import type { Value } from "../child/values.ts";

/** The state of a run that the standard library uses. */
export interface RunContext {
  abap: Value;
  tracer: { getFrames(): Frame<number>[] };
  /** The lines that a class run has written. */
  output: string[];
  /** Failed assertions that did not end the test method. */
  failures: Failure<number>[];
  /** RTTI objects by type, because programs compare them by reference. */
  typeDescriptors: Map<unknown, Value>;
}

/** `input` holds the supplied parameters by lower-case name. `self` is the instance, or the class of a static method. */
export type NativeMethod = (input: Record<string, Value>, context: RunContext, self: Value) => Value;

/** Methods by class, then by their name in generated code. */
export type NativeClasses = Record<string, Record<string, NativeMethod>>;
