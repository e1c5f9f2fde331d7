import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import importRules from "../../src/build/import-rules.ts";

const SOURCE_DIRECTORY = new URL("../../src/", import.meta.url);
/** Matches static, type-only, side-effect and dynamic imports, and re-exports. */
const RELATIVE_IMPORT = /\b(?:from|import)\s*\(?\s*"(\.[^"]+\.ts)"/g;

/** `sources` maps a path to its text. Returns each cycle as `a.ts -> b.ts -> a.ts`. */
function findImportCycles(sources) {
  const cycles = [];
  const visited = new Set();
  function visitFile(file, ancestors) {
    if (ancestors.includes(file)) cycles.push([...ancestors.slice(ancestors.indexOf(file)), file].join(" -> "));
    if (visited.has(file)) return;
    visited.add(file);
    for (const [, specifier] of sources[file]?.matchAll(RELATIVE_IMPORT) ?? []) {
      visitFile(posix.join(posix.dirname(file), specifier), [...ancestors, file]);
    }
  }
  for (const file of Object.keys(sources)) visitFile(file, []);
  return cycles;
}

Deno.test("src/ has no import cycle", () => {
  const files = readdirSync(SOURCE_DIRECTORY, { recursive: true })
    .map((file) => file.replaceAll("\\", "/"))
    .filter((file) => file.endsWith(".ts"));
  assert.ok(files.includes("system/sap-system.ts"));
  const sources = files.map((file) => [file, readFileSync(new URL(file, SOURCE_DIRECTORY), "utf8")]);
  assert.deepEqual(findImportCycles(Object.fromEntries(sources)), []);
});

Deno.test("a cycle is detected through every form of import", () => {
  const statements = [
    'import { a } from "../a.ts";',
    'import type {\n  A,\n} from "../a.ts";',
    'import "../a.ts";',
    'export * from "../a.ts";',
    'await import("../a.ts");',
  ];
  for (const statement of statements) {
    const cycles = findImportCycles({ "a.ts": 'import { b } from "./x/b.ts";', "x/b.ts": statement });
    assert.deepEqual(cycles, ["a.ts -> x/b.ts -> a.ts"], statement);
  }
});

const listViolations = (file, source) => Deno.lint.runPlugin(importRules, file, source).map(({ message }) => message);

const ADAPTER = "adt/session/library.ts";
/** The importing file, the specifier, and the expected violation. */
const ruleCases = [
  ["src/app/app.ts", "../system/sap-system.ts"],
  ["src/doctor/checks.ts", "../system/sap-system.ts"],
  ["src/tools/tool.ts", "../system/sap-system.ts"],
  ["src/system/sap-system.ts", "../change/env.ts"],
  ["src/system/sap-system.ts", "../icf/client.ts"],
  ["src/system/sap-system.ts", "../tools/tool.ts", "system may not import tools"],
  ["src/change/env.ts", "../system/sap-system.ts", "change may not import system"],
  ["src/icf/client.ts", "../system/sap-system.ts", "icf may not import system"],
  ["src/change/env.ts", "../icf/client.ts", "change may not import icf"],
  ["src/adt/source/content.ts", "../client.ts"],
  ["src/adt/source/content.ts", "../../change/env.ts", "adt may not import change"],
  ["src/unlisted/file.ts", "../base/failure.ts", "unlisted may not import base"],
  ["src/app/app.ts", "../unlisted/file.ts", "app may not import unlisted"],
  ["src/cli/sim.ts", "../sim/server.ts"],
  ["src/app/app.ts", "../sim/server.ts", "app may not import sim"],
  ["src/sim/server.ts", "../base/xml.ts", "sim may not import base"],
  ["src/mcp/server.ts", "../../deno.json"],
  ["src/build/listing.ts", "../tools/catalog.ts"],
  ["tests/example.test.ts", "abap-adt-api"],
  ["src/abap/text.ts", "node:crypto"],
  ["src/abap/text.ts", "node:fs", "abap/ does no I/O"],
  ["src/mcp/server.ts", "@modelcontextprotocol/sdk/types.js"],
  ["src/app/app.ts", "@modelcontextprotocol/sdk", "only mcp may import @modelcontextprotocol/sdk"],
  ["src/base/xml.ts", "htmlparser2"],
  ["src/sim/server.ts", "htmlparser2", "only base may import htmlparser2"],
  ["src/sim/server.ts", "fast-xml-parser"],
  ["src/base/xml.ts", "fast-xml-parser", "only sim may import fast-xml-parser"],
  [`src/${ADAPTER}`, "abap-adt-api/build/api"],
  ["src/adt/session/lock.ts", "abap-adt-api", `only ${ADAPTER} may import abap-adt-api`],
  ["src/tools/tool.ts", "abap-adt-api/build/api", `only ${ADAPTER} may import abap-adt-api/build/api`],
  ["src/tools/tool.ts", "zod"],
];

Deno.test("the import rules enforce layers and restricted packages for every form of import", () => {
  for (const [file, specifier, violation] of ruleCases) {
    const statements = [
      `import { a } from "${specifier}";`,
      `import type { A } from "${specifier}";`,
      `export { a } from "${specifier}";`,
      `export * from "${specifier}";`,
      `await import("${specifier}");`,
    ];
    for (const statement of statements) {
      assert.deepEqual(listViolations(file, statement), violation ? [violation] : [], `${file}: ${statement}`);
    }
  }
});
