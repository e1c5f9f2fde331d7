import type { z } from "zod";
import type { ChangeEnv } from "../change/env.ts";
import type { Toolset } from "../settings/settings.ts";
import type { SapSystem } from "../system/sap-system.ts";
import type { Truncation } from "./budget.ts";
import type { ToolConditions } from "./visibility.ts";

export interface Env extends ChangeEnv {
  readonly system: SapSystem;
  /** All systems of the server, the main one first. `getSystem` throws for an unknown or misconfigured one. */
  systems: { names: string[]; getSystem(name: string): Promise<NamedSystem> };
  /** Absent if the client is not an MCP host. */
  promptUser?(prompt: UserPrompt): Promise<UserResponse>;
}

/** Read access to a system other than the call's own. */
export type NamedSystem = Pick<ChangeEnv, "settings" | "adt">;

export interface UserPrompt {
  message: string;
  /** The label of the checkbox that gives consent. */
  label: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

export type UserResponse = "accepted" | "declined" | "timedOut" | "unavailable";

/** A result that is mostly text, such as source code: one line of JSON, then the unescaped text. */
export class TextResult {
  constructor(readonly header: object, readonly text: string) {}
}

export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> extends ToolConditions {
  name: string;
  toolset: Toolset;
  /** `create` only adds. Anything but `read` is audited, and hidden from a read-only server. */
  effect: "read" | "create" | "write";
  /** Runs ABAP whose effects are unknown. Even with effect `read`, the tool is not annotated as read-only. */
  executesCode?: boolean;
  /** Changes files in the workspace, and so is not annotated as read-only either. */
  writesFiles?: true;
  description: string;
  input: Shape;
  /** Unlisted spellings of parameters: the declared name by alias. */
  parameterAliases?: Record<string, string>;
  /** Tells the model how to get the rest of a result that was truncated to the output limit. */
  truncationHint?: string;
  /** Corrects the fields of `result` that truncation has invalidated, such as row counts. */
  updateAfterTruncation?(result: Record<string, unknown>, truncations: Truncation[]): void;
  /** Overrides `effect` for a tool whose arguments decide whether a call can change SAP. */
  isAudited?(args: z.output<z.ZodObject<Shape>>): boolean;
  /** The tool updates the client's change history itself, so that its calls do not count as changes to undo. */
  managesHistory?: true;
  /** Returns the result, or the `ChangeOutcome` of the write pipeline. */
  run(args: z.output<z.ZodObject<Shape>>, env: Env): Promise<object>;
}

export function defineTool<Shape extends z.ZodRawShape>(tool: Tool<Shape>): Tool {
  return tool;
}
