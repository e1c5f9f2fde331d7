// Compiles src/main.ts into one executable with Bun. Tests and releases get the same flags.
import { execFileSync } from "node:child_process";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
} from "node:fs";
import { join, resolve } from "node:path";
import process from "node:process";
import { getBunTarget, getExecutableName, hostPlatform, type Platform } from "./platforms.ts";

const stubs = {
  "axios": ["./src/build/axios-stub.ts"],
  "ajv": ["./src/build/ajv-stub.ts"],
  "ajv-formats": ["./src/build/ajv-stub.ts"],
};

const flags = [
  "--compile",
  "--minify",
  "--keep-names", // abaplint distinguishes its syntax nodes by class name.
  "--bytecode",
  // Deeper functions are compiled on first use. Their bytecode would add 9 MB, and exceed the size limit on Windows.
  "--bytecode-depth=1",
  "--format=esm",
  "--splitting",
  // Not --trim-locales: with it, the first use of Intl or localeCompare ends the process on a non-English Windows.
  "--trim",
  // A repository's .env or bunfig.toml in the working directory must have no effect.
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
  `--tsconfig-raw=${JSON.stringify({ compilerOptions: { paths: stubs } })}`,
];

interface Metafile {
  outputs: Record<string, { inputs: Record<string, { bytesInOutput: number }> }>;
}

/** Returns the source files that ended up in the executable. */
export function compileExecutable(platform: Platform, directory: string, orderFile?: string): string[] {
  mkdirSync(directory, { recursive: true });
  const temporaryDirectory = mkdtempSync(join(directory, ".build-"));
  try {
    const temporaryExecutable = join(temporaryDirectory, getExecutableName(platform));
    const metafile = join(temporaryDirectory, "meta.json");
    const crossCompileFlags = getBunTarget(platform) === getBunTarget(hostPlatform) ? [] : [
      `--target=${getBunTarget(platform)}`,
      `--compile-executable-path=${installRuntime(platform, temporaryDirectory)}`,
    ];
    const orderFlags = orderFile ? [`--bytecode-order=${orderFile}`] : [];
    execFileSync(
      getRuntimePath(".", hostPlatform),
      [
        "build",
        ...flags,
        ...crossCompileFlags,
        ...orderFlags,
        "src/main.ts",
        `--metafile=${metafile}`,
        `--outfile=${temporaryExecutable}`,
      ],
      { stdio: ["ignore", "ignore", "inherit"] },
    );
    // An atomic rename, so that a partially written executable cannot be started.
    renameSync(temporaryExecutable, join(directory, getExecutableName(platform)));
    const { outputs }: Metafile = JSON.parse(readFileSync(metafile, "utf8"));
    return Object.values(outputs).flatMap(({ inputs }) =>
      Object.keys(inputs).filter((path) => inputs[path]?.bytesInOutput)
    );
  } finally {
    rmSync(temporaryDirectory, { recursive: true, force: true });
  }
}

/** Bun's runtimes are optional dependencies of the `bun` package, usable without its install script. */
function getRuntimePath(projectDirectory: string, platform: Platform): string {
  const bunPackage = realpathSync(join(projectDirectory, "node_modules", "bun"));
  return resolve(bunPackage, "..", "@oven", getBunTarget(platform), "bin", getExecutableName(platform, "bun"));
}

/** Deno installs it, so the registry mirror and the checksums in deno.lock apply. */
function installRuntime(platform: Platform, directory: string): string {
  for (const name of ["deno.json", "deno.lock"]) copyFileSync(name, join(directory, name));
  if (existsSync(".npmrc")) copyFileSync(".npmrc", join(directory, ".npmrc"));
  execFileSync(process.execPath, ["install", "--quiet", "--frozen", "--os", platform.os, "--arch", platform.cpu], {
    cwd: directory,
    stdio: "inherit",
  });
  return getRuntimePath(directory, platform);
}
