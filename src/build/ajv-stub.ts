// Stub for ajv and ajv-formats. The MCP SDK loads them at start-up for a validator that our server replaces.
export default function throwUnavailable(): never {
  throw new Error("ajv is not part of this executable");
}
