// The types through which routes execute ABAP. `S` identifies a source: an object's part for routes, an index on the
// channel to the child process.
import type { RepositoryObject } from "../state/objects.ts";

export interface SourcePart {
  object: RepositoryObject;
  part: string;
}

export interface Location<S = SourcePart> {
  source: S;
  /** The 1-based line on which the statement starts. */
  line: number;
}

export interface Procedure {
  eventType: "METHOD" | "FORM" | "FUNCTION" | "EVENT";
  /** Upper case, such as GET_TOTAL or IF_OO_ADT_CLASSRUN~MAIN. */
  eventName: string;
  /** The global or local class of a method. */
  className?: string;
}

/** Frames of the simulator's standard library are omitted. */
export type Frame<S = SourcePart> = Location<S> & Procedure;

export interface Variable {
  /** A path that `readVariables` accepts: LV, LS-F, LT[3], LT[3]-F, ME->A, REF->*, <FS>, ZCL_X=>ATTR, SY-SUBRC. */
  id: string;
  name: string;
  kind: "simple" | "string" | "structure" | "table" | "objectref" | "dataref" | "unassigned";
  /** The RTTI type kind: C, N, D, T, X, I, 8, P, F, e (decfloat34), g (string), y (xstring), u, h, r, l. */
  typeKind: string;
  /** Upper case. The declared type if it has a name, else the built-in one. */
  typeName: string;
  /** In characters for C, N, D, T and strings, else in bytes. */
  length: number;
  decimals: number;
  /** Numbers have a leading sign, C keeps its padding, X is hexadecimal, a reference is {O:3*\CLASS=ZCL_X} or {O:INITIAL}. */
  value: string;
  /** For a table. */
  rowCount?: number;
}

/** `ignore` resumes as if the breakpoint had not been reached, so that a step in progress continues. */
export type StepAction = "into" | "over" | "return" | "continue" | "ignore" | "terminate";

/** A paused run. Valid until `onStop` resolves. `frameIndex` is an index into `stack`, 0 by default. */
export interface Stop {
  /** Innermost first. The statement of `stack[0]` has not been executed yet. */
  stack: Frame[];
  /** The elements of `getBreakpoints()` at this statement. Empty if only a step ended here. */
  breakpoints: Location[];
  /** Whether a step ends here, regardless of breakpoints. */
  isStepEnd: boolean;
  /** Unknown ids and rows out of range are omitted. */
  readVariables(ids: string[], frameIndex?: number): Promise<Variable[]>;
  /**
   * The components of a structure, the attributes of an object, the target of a data reference; none for a table.
   * Also accepts @PARAMETERS, @LOCALS and @GLOBALS. ME is an ordinary id.
   */
  readChildren(id: string, frameIndex?: number): Promise<Variable[]>;
}

export interface DebugHook {
  /** Called at the start and at each resumption. A line matches each statement that spans it. */
  getBreakpoints(): Location[];
  /** The run is paused, and its time limit suspended, until the promise resolves. */
  onStop(stop: Stop): Promise<StepAction>;
  /** Called once, when the run has ended for any reason. */
  onEnd?(): void;
}

export interface Statement<S = SourcePart> extends Frame<S> {
  /** Columns are 0-based. */
  column: number;
  endLine: number;
  endColumn: number;
  hitCount: number;
  /** For IF and ELSEIF: how often the condition was true. */
  trueCount?: number;
  /** The statement that opens the procedure. Its `hitCount` is the number of calls. */
  isHeader?: boolean;
}

/** Calls of one procedure from one call site. Times are in microseconds. */
export interface CallProfile<S = SourcePart> {
  /** The location is the procedure's first line. */
  callee: Frame<S>;
  /** Undefined for the entry point. */
  caller?: Frame<S>;
  hitCount: number;
  grossTime: number;
  /** Without called procedures and table accesses. */
  netTime: number;
}

export interface TableAccessProfile<S = SourcePart> {
  table: string;
  operation: "select" | "select single" | "insert" | "update" | "modify" | "delete";
  caller: Frame<S>;
  hitCount: number;
  /** In microseconds. */
  time: number;
}

export interface Measurement<S = SourcePart> {
  /** Every executable statement of the loaded sources, executed or not. */
  statements: Statement<S>[];
  calls: CallProfile<S>[];
  tableAccesses: TableAccessProfile<S>[];
}

export type Failure<S = SourcePart> =
  & { text: string; stack: Frame<S>[] }
  & (
    | { kind: "assertion"; severity: "fatal" | "critical" | "tolerable"; details: string[] }
    /** A test called `cl_abap_unit_assert=>abort`, `skip` or a failing `assume_…`. */
    | { kind: "skipped" }
    /** `error` is the name of the runtime error; `exception` is the class of an uncaught exception. */
    | { kind: "runtimeError"; error: string; exception?: string }
    /** The simulator cannot execute the code. Says nothing about its correctness. */
    | { kind: "unsupported" }
    | { kind: "terminated" }
  );

export interface TestSelection {
  className: string;
  methods: string[];
}

export interface TestClassResult<S = SourcePart> {
  className: string;
  /** From `class_setup` and `class_teardown`. */
  failures: Failure<S>[];
  methods: { name: string; seconds: number; failures: Failure<S>[] }[];
}

export type EntryPoint = { kind: "classRun" } | { kind: "unitTests"; classes: TestSelection[] };

export interface Limits {
  /** Execution time of one run, without compilation and pauses. */
  timeMs: number;
  /** Resident memory of the child process. */
  memoryBytes: number;
}

export interface RunRequest {
  /** A class, or the main program of the tests. */
  program: RepositoryObject;
  entryPoint: EntryPoint;
  user: string;
  client: string;
  /** Collects a `Measurement`, for coverage and the profiler. */
  measure?: boolean;
}

export interface RunResult<S = SourcePart> {
  /** The console output of a class run. */
  output: string;
  testClasses: TestClassResult<S>[];
  /** What ended the whole run. */
  failure?: Failure<S>;
  measurement?: Measurement<S>;
  /** Whether the run has changed the database. */
  hasCommitted?: boolean;
}
