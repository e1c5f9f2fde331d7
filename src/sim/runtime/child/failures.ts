// Classifies what generated code throws. An error without a known ABAP meaning is a gap of the simulator.
import type { Failure, Frame } from "../api.ts";
import { getClassName, readText, type Value } from "./values.ts";

type WithoutStack<F> = F extends unknown ? Omit<F, "stack"> : never;
export type FailureCause = WithoutStack<Failure<number>>;

/** Ends the current test method or class run. No CATCH statement handles it. */
export class Abort extends Error {
  constructor(readonly failure: FailureCause, readonly endsRun = false) {
    super(failure.text);
  }
}

/** Class, runtime error and text of the system exceptions. */
export const SYSTEM_EXCEPTIONS: Record<string, [error: string, text: string]> = {
  CX_SY_ZERODIVIDE: ["COMPUTE_INT_ZERODIVIDE", "Division by zero"],
  CX_SY_ARITHMETIC_OVERFLOW: ["COMPUTE_ARITHMETIC_OVERFLOW", "Overflow in an arithmetic operation"],
  CX_SY_CONVERSION_NO_NUMBER: ["CONVT_NO_NUMBER", "The argument cannot be interpreted as a number"],
  CX_SY_CONVERSION_OVERFLOW: ["CONVT_OVERFLOW", "Overflow in a conversion"],
  CX_SY_REF_IS_INITIAL: ["OBJECTS_OBJREF_NOT_ASSIGNED", "Access through an initial reference"],
  CX_SY_ITAB_LINE_NOT_FOUND: ["ITAB_LINE_NOT_FOUND", "The table does not contain the specified row"],
  CX_SY_ITAB_DUPLICATE_KEY: ["ITAB_DUPLICATE_KEY", "The table already contains a row with this key"],
  CX_SY_MOVE_CAST_ERROR: ["MOVE_CAST_ERROR", "The reference is not compatible with the target type"],
  CX_SY_RANGE_OUT_OF_BOUNDS: ["STRING_OFFSET_TOO_LARGE", "The offset or length is outside the data object"],
  CX_SY_OPEN_SQL_DB: ["SAPSQL_ARRAY_INSERT_DUPREC", "The database rejected the change"],
  CX_SY_DYN_CALL_ILLEGAL_FUNC: ["CALL_FUNCTION_NOT_FOUND", "The function module does not exist"],
  CX_SY_DYN_CALL_ILLEGAL_CLASS: ["DYN_CALL_METH_CLASS_NOT_FOUND", "The class does not exist"],
  CX_SY_DYN_CALL_ILLEGAL_METHOD: ["DYN_CALL_METH_NOT_FOUND", "The method does not exist"],
  CX_SY_DYN_CALL_PARAM_MISSING: ["CALL_FUNCTION_PARM_MISSING", "A mandatory parameter is missing"],
  CX_SY_DYN_CALL_PARAM_NOT_FOUND: ["CALL_FUNCTION_PARM_UNKNOWN", "The parameter does not exist"],
  CX_SY_CREATE_OBJECT_ERROR: ["CREATE_OBJECT_CLASS_NOT_FOUND", "The object cannot be created"],
};

/** The runtime reports these runtime errors as an `Error` whose message starts with the name. */
const RUNTIME_ERROR =
  /^(?:ASSERTION|ASSIGN|BIT|CONVT|CREATE_DATA|GETWA|IMPORT|ITAB|MESSAGE|OBJECTS|SET|STRG|TABLE)_[A-Z_]+\b/;
const MEMORY_ERROR = /out of memory|invalid (string|array) length|too long/i;

export function throwUnsupported(text: string): never {
  throw new Abort({ kind: "unsupported", text });
}

export function createRuntimeError(error: string, text: string, endsRun = false): Abort {
  return new Abort({ kind: "runtimeError", error, text }, endsRun);
}

export const createMemoryError = (): Abort =>
  createRuntimeError("TSV_TNEW_PAGE_ALLOC_FAILED", "The simulator's memory limit was exceeded", true);

async function classifyError(error: Value): Promise<FailureCause> {
  if (error instanceof Abort) return error.failure;
  if (error?.if_message$get_text) {
    const exception = getClassName(error.constructor);
    const text = await error.if_message$get_text().then(readText, () => exception);
    return { kind: "runtimeError", error: SYSTEM_EXCEPTIONS[exception]?.[0] ?? "UNCAUGHT_EXCEPTION", exception, text };
  }
  if (error?.classic) {
    const text = `Exception condition ${error.classic.toUpperCase()} was raised`;
    return { kind: "runtimeError", error: "RAISE_EXCEPTION", text };
  }
  const text = String(error?.message ?? error);
  if (error instanceof RangeError && /call stack/i.test(text)) {
    return { kind: "runtimeError", error: "SYSTEM_NO_ROLL", text: "The call stack is too deep" };
  }
  if (error instanceof RangeError && MEMORY_ERROR.test(text)) return createMemoryError().failure;
  const name = RUNTIME_ERROR.exec(text)?.[0];
  if (name && !/not supported|not available|cannot be compiled|todo/i.test(text)) {
    return { kind: "runtimeError", error: name, text };
  }
  return { kind: "unsupported", text: describeError(text) };
}

/** Rewords the transpiler's message for a type without a definition. */
export function describeError(message: string): string {
  return message.replace(/^Void type: (.*)/, (_, type) => `${type.toUpperCase()} is not available`);
}

export async function createFailure(error: unknown, stack: Frame<number>[]): Promise<Failure<number>> {
  return { ...await classifyError(error), stack };
}
