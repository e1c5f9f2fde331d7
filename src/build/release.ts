// Builds every platform's executable, zip and Claude Desktop bundle, and their checksums.
import { createHash } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import project from "../../deno.json" with { type: "json" };
import { createBundleManifest } from "./bundle-manifest.ts";
import { compileExecutable } from "./compile.ts";
import { formatThirdPartyLicenses } from "./licenses.ts";
import { getExecutableName, getPlatformName, type Platform, releasePlatforms } from "./platforms.ts";
import { compressFile, createZip } from "./zip.ts";

export function buildRelease(outputDirectory: string, orderFile: string): void {
  const checksumFile = join(outputDirectory, "SHA256SUMS");
  rmSync(checksumFile, { force: true }); // Its presence means that the release is complete.
  const checksumLines: string[] = [];
  for (const platform of releasePlatforms) {
    const target = getPlatformName(platform);
    const sources = compileExecutable(platform, join(outputDirectory, target), orderFile);
    const executable = readFileSync(join(outputDirectory, target, getExecutableName(platform)));
    checksumLines.push(formatChecksumLine(`${target}/${getExecutableName(platform)}`, executable));
    for (const [extension, bytes] of Object.entries(createArchives(platform, executable, sources))) {
      const name = `abap-adt-mcp-${project.version}-${target}.${extension}`;
      writeFileSync(join(outputDirectory, name), bytes);
      checksumLines.push(formatChecksumLine(name, bytes));
    }
  }
  writeFileSync(checksumFile, checksumLines.join(""));
}

/** Members are listed explicitly, with no directory traversal, so a settings file or a log cannot be included. */
export function createArchives(platform: Platform, executable: Uint8Array, sources: string[]) {
  const compressedExecutable = compressFile(executable, 0o755);
  const manifest = createBundleManifest(platform);
  const documents = {
    "guide.md": compressFile(readFileSync("docs/guide.md")),
    "LICENSE": compressFile(readFileSync("LICENSE")),
    "THIRD-PARTY-LICENSES.txt": compressFile(formatThirdPartyLicenses(sources)),
  };
  return {
    zip: createZip({
      [getExecutableName(platform)]: compressedExecutable,
      "MCP.env.example": compressFile(readFileSync("MCP.env.example")),
      ...documents,
    }),
    mcpb: createZip({
      "manifest.json": compressFile(JSON.stringify(manifest, null, 2)),
      [manifest.server.entry_point]: compressedExecutable,
      ...documents,
    }),
  };
}

function formatChecksumLine(name: string, bytes: Uint8Array): string {
  return `${createHash("sha256").update(bytes).digest("hex")}  ${name}\n`;
}
