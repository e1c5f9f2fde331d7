// Simulates an SAP system over HTTP. It shares no code with the client: see docs/simulator.md.
export type { SimRequest } from "./http/exchange.ts";
export type { Fault, RequestMatcher } from "./http/faults.ts";
export type { SimulatorOptions } from "./options.ts";
export type { ReleaseName } from "./releases.ts";
export type { ObjectSpec } from "./seed/add-object.ts";
export * from "./seed/dictionary.ts";
export { type Simulator, startSimulator } from "./simulator.ts";
export { CONTEXT_EXPIRIES, LOGON_EXPIRIES } from "./state/sessions.ts";
export * from "./state/timestamps.ts";
