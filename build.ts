// Builds dist/abap-adt-mcp for this machine, and with --all the release for every platform.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { compileExecutable } from "./src/build/compile.ts";
import { createListingJson, LISTING_FILE } from "./src/build/listing.ts";
import { getExecutableName, hostPlatform } from "./src/build/platforms.ts";
import { recordStartupOrder } from "./src/build/startup-order.ts";

const { values } = parseArgs({ options: { all: { type: "boolean" } } });

writeFileSync(LISTING_FILE, createListingJson());
mkdirSync("dist", { recursive: true });
const temporaryDirectory = mkdtempSync(resolve("dist", ".start-up-"));
try {
  const orderFile = recordStartupOrder(temporaryDirectory);
  compileExecutable(hostPlatform, "dist", orderFile);
  console.log(`Built dist/${getExecutableName(hostPlatform)}`);
  if (values.all) (await import("./src/build/release.ts")).buildRelease("dist", orderFile);
} finally {
  rmSync(temporaryDirectory, { recursive: true, force: true });
}
