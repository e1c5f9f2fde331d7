import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { collectResults, groups } from "./calls.ts";
import { assertOnlyIntendedDifferences } from "./differences.ts";
import { findIncompatibilities, readSnapshot } from "./snapshots.ts";

const MESSAGE_FIELDS = "message next hint note more doing notChecked notSet withheld reason notice checked".split(" ");
const MESSAGE_PATHS = new RegExp(
  `\\.(${MESSAGE_FIELDS.join("|")})$|\\.(options|missingFields)\\.\\d+\\.(label|description)$`,
);

/** At any depth of a JSON schema. */
function findNewlyRequired(released, current, path) {
  if (!released || !current) return [];
  const added = (current.required ?? []).filter((name) => !released.required?.includes(name));
  return [
    ...added.map((name) => ({ path: `${path}.required.${name}`, released: false, current: true })),
    ...findNewlyRequired(released.items, current.items, `${path}.items`),
    ...Object.entries(released.properties ?? {}).flatMap(([name, schema]) =>
      findNewlyRequired(schema, current.properties?.[name], `${path}.properties.${name}`)
    ),
  ];
}

function findSchemaIncompatibilities(releasedTools, currentTools) {
  const omitNonBinding = (key, value) =>
    key === "required" && Array.isArray(value) || key === "description" && typeof value === "string"
      ? undefined
      : value;
  return [
    ...findIncompatibilities(JSON.parse(JSON.stringify(releasedTools), omitNonBinding), currentTools),
    ...Object.entries(releasedTools).flatMap(([name, { inputSchema }]) =>
      findNewlyRequired(inputSchema, currentTools[name]?.inputSchema, `${name}.inputSchema`)
    ),
  ];
}

Deno.test("the comparison accepts additions and new message texts, and reports anything else", () => {
  const findPaths = (released, current) =>
    findIncompatibilities({ json: released }, { json: current }, MESSAGE_PATHS).map(({ path }) => path).join();
  const cases = [
    [{ line: 1 }, { line: 1, column: 2 }, ""],
    [{ message: "a" }, { message: "b" }, ""],
    [{ rows: [{ id: 1 }, { id: 2 }] }, { rows: [{ id: 2 }, { id: 3 }, { id: 1, name: "a" }] }, ""],
    [{ line: 1 }, { lineNumber: 1 }, "json.line"],
    [{ line: 1 }, { line: "1" }, "json.line"],
    [{ transport: null }, {}, "json.transport"],
    [{ message: "a" }, {}, "json.message"],
    [{ rows: [{ id: 1 }] }, { rows: [{ id: 2 }] }, "json.rows.0.id"],
    [{ rows: [1, 1] }, { rows: [1] }, "json.rows.1"],
  ];
  for (const [released, current, expected] of cases) assert.equal(findPaths(released, current), expected);

  const createTools = (required, values) => ({
    tool: { inputSchema: { properties: { a: { enum: values } }, required } },
  });
  const countErrors = (...current) =>
    findSchemaIncompatibilities(createTools(["a"], [1]), createTools(...current)).length;
  assert.deepEqual([countErrors([], [2, 1]), countErrors(["a", "b"], [1]), countErrors(["a"], [2])], [0, 1, 1]);
});

Deno.test("every released tool and parameter is listed, and no parameter has become required", async () => {
  await using fixture = await startFixture({ settings: { ABAP_MCP_TOOLSETS: "all" } });
  const listTools = async ({ client }) => (await client.listTools()).tools;
  const current = Object.fromEntries((await listTools(fixture)).map((tool) => [tool.name, tool]));
  assertOnlyIntendedDifferences("tools", findSchemaIncompatibilities(readSnapshot("tools"), current));
  const coreTools = (await listTools(await fixture.startAnotherServer({ ABAP_MCP_TOOLSETS: "core" }))).map(({ name }) =>
    name
  );
  assertOnlyIntendedDifferences("core-tools", findIncompatibilities(readSnapshot("core-tools"), coreTools));
});

Deno.test("every released tool has a successful result in the snapshots", () => {
  const results = Object.keys(groups).flatMap((name) => Object.entries(readSnapshot(`results/${name}`)));
  const successes = results.filter(([, { isError, json }]) => !isError && !json.needsClarification);
  const toolNames = new Set(successes.map(([name]) => name.split(",")[0]));
  assert.deepEqual([...toolNames].sort(), Object.keys(readSnapshot("tools")).sort());
});

for (const [name, group] of Object.entries(groups)) {
  Deno.test(`results keep every released field and value: ${name}`, async () => {
    const released = readSnapshot(`results/${name}`);
    assertOnlyIntendedDifferences(name, findIncompatibilities(released, await collectResults(group), MESSAGE_PATHS));
  });
}
