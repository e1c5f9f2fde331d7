import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { dist, extractArchive } from "./dist.ts";

const architectureChecks = {
  "windows-x64": (file) => file.readUInt16LE(file.readUInt32LE(0x3c) + 4) === 0x8664,
  "linux-x64": (file) => file.toString("latin1", 1, 4) === "ELF" && file.readUInt16LE(18) === 0x3e,
  "linux-arm64": (file) => file.toString("latin1", 1, 4) === "ELF" && file.readUInt16LE(18) === 0xb7,
  "macos-x64": (file) => file.toString("hex", 0, 8) === "cffaedfe07000001",
  "macos-arm64": (file) => file.toString("hex", 0, 8) === "cffaedfe0c000001",
};

for (const [platform, matchesArchitecture] of Object.entries(architectureChecks)) {
  const name = platform.startsWith("windows") ? "abap-adt-mcp.exe" : "abap-adt-mcp";

  Deno.test(`the ${platform} zip contains that platform's executable (at most 120 MB), licenses and documentation`, () => {
    using directory = extractArchive(platform, "zip");
    const expected = ["LICENSE", "MCP.env.example", "THIRD-PARTY-LICENSES.txt", name, "guide.md"];
    assert.deepEqual(readdirSync(directory.path).sort(), expected);
    const executable = readFileSync(join(directory.path, name));
    assert(matchesArchitecture(executable) && executable.length <= 120e6, `${executable.length} bytes`);
    assert(executable.equals(readFileSync(join(dist, platform, name))));
    assert.equal(statSync(join(directory.path, name)).mode & 0o777, 0o755);

    const licenses = readFileSync(join(directory.path, "THIRD-PARTY-LICENSES.txt"), "utf8");
    assert.match(licenses, /^commander \d/m);
    assert.doesNotMatch(licenses, /^(?:axios|fast-check|fflate) \d/m);
  });

  Deno.test(`the ${platform} bundle passes the official validation`, () => {
    using directory = extractArchive(platform, "mcpb");
    const validator = ["run", "-A", "--no-config", "npm:@anthropic-ai/mcpb@2.1.2", "validate", "manifest.json"];
    assert.match(
      execFileSync(Deno.execPath(), validator, { cwd: directory.path, encoding: "utf8" }),
      /validation passes/,
    );
  });
}

Deno.test("the checksums cover every executable and archive", () => {
  const report = execFileSync("sha256sum", ["--check", "--strict", "SHA256SUMS"], { cwd: dist, encoding: "utf8" });
  assert.equal(report.match(/: OK$/gm).length, 15);
});
