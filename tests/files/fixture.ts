import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { startFixture } from "../support/fixture.ts";

/** A fixture with an empty workspace and the empty package `$LIB`. */
export async function startWorkspaceFixture({ sim = {}, settings = {} } = {}) {
  const fixture = await startFixture({ sim, settings: { ABAP_MCP_WORKSPACE: "workspace", ...settings } });
  const workspace = join(fixture.directory, "workspace");
  mkdirSync(workspace);
  fixture.sap.add({ type: "DEVC", name: "$LIB", package: "$TMP", description: "Library" });
  return { ...fixture, workspace };
}
