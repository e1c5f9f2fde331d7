import type { Position } from "../abap/statements.ts";

export interface FilePosition extends Position {
  file: string;
}

export interface ScopeReference extends FilePosition {
  /** The token, which may have the form `interface~member`. */
  text: string;
  kind: "type" | "member" | "constructor";
  target: FilePosition & { text: string };
  /** The static type before `->`, in upper case. */
  receiverType?: string;
}
