import assert from "node:assert/strict";
import { runBinary } from "../support/fixture.ts";

async function listTools(env) {
  const { stdout } = await runBinary(["--demo", "tools", "--json"], { env });
  return {
    names: JSON.parse(stdout).map(({ name }) => name),
    byteCount: new TextEncoder().encode(`{"tools":${stdout}}`).length,
  };
}

const readTools =
  "ping search_objects read_source get_object_structure syntax_check list_package where_used get_transports " +
  "read_textelements list_function_modules read_function_module";
const writeTools =
  "write_source edit_source activate_object create_object manage_transport create_package create_domain " +
  "create_dataelement create_table write_textelements create_function_group create_function_module write_function_module_source";
const workflowTools =
  "grep apply_changes undo delete_object run_unit_tests run_atc lint get_versions get_dumps query review_transport rename describe_symbol " +
  "find_enhancements set_attributes get_logs";
const toToolNames = (...lists) => lists.join(" ").split(" ").map((name) => `adt_${name}`).sort();

Deno.test("core is 24 tools in 17,000 bytes, and 11 when read-only", async () => {
  const core = await listTools({ ABAP_MCP_TOOLSETS: "core" });
  assert.deepEqual(core.names.sort(), toToolNames(readTools, writeTools));
  assert(core.byteCount <= 17_000, `${core.byteCount} bytes`);
  assert.deepEqual(
    (await listTools({ ABAP_MCP_TOOLSETS: "core", ABAP_MCP_READONLY: "true" })).names.sort(),
    toToolNames(readTools),
  );
});

Deno.test("the default toolsets are 40 tools in 24,000 bytes", async () => {
  const defaults = await listTools({ ABAP_MCP_TOOLSETS: "core,workflow" });
  assert.deepEqual(defaults.names.sort(), toToolNames(readTools, writeTools, workflowTools));
  assert(defaults.byteCount <= 24_000, `${defaults.byteCount} bytes`);
});

Deno.test("the demo has every toolset", async () => {
  assert.equal((await listTools({})).names.length, 40 + 19 + 6);
});
