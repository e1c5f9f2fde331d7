import type { Simulator } from "../../src/sim/mod.ts";
import type { InputGenerator } from "./inputs.ts";

export type Arguments = Record<string, unknown>;

/** One tool call and its completion check. */
export interface ScenarioCall {
  args: Arguments;
  /** A substring that the response must contain, or a predicate. */
  expected: string | (() => boolean);
  /** The response must be an error. */
  expectsError?: boolean;
  /** A call that another process makes first, or the same one if the scenario has `needsSession`. */
  setupCall?: [tool: string, args: Arguments];
  /** Additional arguments, derived from the result of `setupCall`. */
  getDependentArgs?(earlierResult: Arguments): Arguments;
}

export interface ScenarioContext {
  sap: Simulator;
  inputs: InputGenerator;
  /** An empty directory, which is ABAP_MCP_WORKSPACE. */
  workspace: string;
  size: number;
}

export interface Scenario {
  tool: string;
  /** What the size counts. */
  unit: string;
  /** The typical size. Omitted if the cost of the call does not depend on a size. */
  size?: number;
  /** Sends repository tools to the ICF service. */
  overIcf?: boolean;
  /** The call depends on state in the server's memory, which the call command does not keep. */
  needsSession?: boolean;
  /** Adds a second system. `arrange` gives it the same objects, which this function then changes. */
  alterOtherSystem?(other: Simulator): void;
  /** Adds the objects to the simulator. If the call is not repeatable, returns a factory for each iteration. */
  arrange(context: ScenarioContext): ScenarioCall | ((iteration: number) => ScenarioCall);
}

export const defineScenario = (
  tool: string,
  size: number | undefined,
  unit: string,
  arrange: Scenario["arrange"],
): Scenario => ({ tool, size, unit, arrange });
