import assert from "node:assert/strict";
import { Failure } from "../../src/base/failure.ts";
import { type LoadOptions, loadSettings } from "../../src/settings/load.ts";

export const VALID_SETTINGS =
  "SAP_URL=https://sap.example:44300\nSAP_USER=DEVELOPER\nSAP_PASSWORD=s3cret\nSAP_CLIENT=001\n";

/** Creates a temporary directory with `files`; its `load` method treats it as the executable's directory. */
export function createSettingsDirectory(files: Record<string, string | Uint8Array> = {}) {
  const path = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "设置 " }));
  const write = (name: string, content: string | Uint8Array) =>
    Deno.writeFileSync(`${path}/${name}`, typeof content === "string" ? new TextEncoder().encode(content) : content);
  for (const [name, content] of Object.entries(files)) write(name, content);
  return {
    path,
    write,
    load: (options: LoadOptions = {}) => loadSettings({ directory: path, environment: {}, ...options }),
    [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }),
  };
}

export function loadFromContent(file: string | Uint8Array, environment = {}) {
  using directory = createSettingsDirectory({ "MCP.env": file });
  return directory.load({ environment });
}

export function requireConnection({ connection }: ReturnType<typeof loadSettings>) {
  if (connection instanceof Failure) throw connection;
  return connection;
}

export function requireFailure({ connection }: ReturnType<typeof loadSettings>) {
  assert(connection instanceof Failure, "expected `connection` to be a Failure");
  assert.equal(connection.kind, "settings");
  return connection;
}

/** Serializes all settings output that can reach a user or a model. */
export function getVisibleText({ connection, writes, report, signature }: ReturnType<typeof loadSettings>) {
  const messages = connection instanceof Failure
    ? [connection.message, connection.next]
    : [connection.hints, connection.origin];
  return JSON.stringify([messages, writes.refusal?.message, report, signature]);
}
