// The messages between the simulator and its child process, one JSON document per line. A source is an index here.
import type { Column } from "../sql/table.ts";
import type { Parameter } from "../abap/signature.ts";
import type { Row } from "../state/objects.ts";
import type { EntryPoint, Frame, Limits, Location, RunResult, StepAction, Variable } from "./api.ts";

/** The hidden command of the executable that serves this protocol. */
export const CHILD_COMMAND = "sim-execute";
/** Written to stderr before the child kills itself. */
export const MEMORY_LIMIT_MARKER = "ABAP_MEMORY_LIMIT_EXCEEDED";

export interface ProgramFile {
  /** An abapGit file name. */
  name: string;
  text: string;
  /** Absent for generated files, which get no statement hooks. */
  source?: number;
  /** The text symbols of the file's object, by key. */
  textSymbols?: Record<string, string>;
  /** Set if the file holds a function module that was converted to a FORM. */
  module?: FunctionModule;
  /** The active source code plug-ins, each with the line of its enhancement option. */
  plugins?: { name: string; line: number }[];
}

export interface FunctionModule {
  name: string;
  mainProgram: string;
  parameters: Parameter[];
  /** The line on which the FUNCTION statement ends. */
  headerEndLine: number;
}

export interface TableData {
  name: string;
  columns: Column[];
  clientColumn?: string;
  rows: Row[];
  isWritable: boolean;
  /** For a view, the SQLite query that defines it. */
  query?: string;
}

export interface TableChange {
  name: string;
  /** An updated row is in both lists. */
  removed: Row[];
  added: Row[];
}

export interface RunMessage {
  type: "run";
  files: ProgramFile[];
  tables: TableData[];
  /** Message texts by class and number. */
  messages: Record<string, Record<string, string>>;
  /** Classes and function modules that exist in the system. Those missing from `files` cannot be executed. */
  existingNames: string[];
  /** A global class's name, or the prefix of local class names, such as `PROG-ZREPORT-`. */
  target: string;
  entryPoint: EntryPoint;
  systemFields: Record<string, string>;
  limits: Limits;
  measure: boolean;
  breakpoints: Location<number>[];
}

export type ParentMessage =
  | RunMessage
  | { type: "resume"; action: StepAction; breakpoints: Location<number>[] }
  | { type: "readVariables"; ids: string[]; frameIndex: number }
  | { type: "readChildren"; id: string; frameIndex: number };

export type ChildMessage =
  | { type: "compiled" }
  | { type: "committed"; changes: TableChange[] }
  | { type: "stopped"; stack: Frame<number>[]; breakpointIndexes: number[]; isStepEnd: boolean }
  | { type: "variables"; variables: Variable[] }
  | { type: "finished"; result: RunResult<number>; isReusable: boolean };

/** `readline` also splits at U+2028 and U+2029, which JSON leaves unescaped. */
export function serializeMessage(message: ParentMessage | ChildMessage): string {
  return `${JSON.stringify(message).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029")}\n`;
}

/** The child's end of the connection. */
export interface Channel {
  /** Resolves when the message is written, so that it survives a kill. */
  send(message: ChildMessage): Promise<void>;
  receive(): Promise<ParentMessage>;
}
