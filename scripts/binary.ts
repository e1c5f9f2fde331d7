import { fileURLToPath } from "node:url";
import { getExecutableName, hostPlatform } from "../src/build/platforms.ts";

/** Path of the executable that `deno task build` creates. */
export const BINARY = fileURLToPath(new URL(`../dist/${getExecutableName(hostPlatform)}`, import.meta.url));
