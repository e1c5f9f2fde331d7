// Installs ARC-1 and a Node.js that can run it, in a cache directory outside the repository.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import envPaths from "env-paths";

export const PEER_VERSION = "1.0.0";
const MIN_NODE_VERSION = "v22.19";
const CACHE_DIRECTORY = envPaths("abap-adt-mcp-bench", { suffix: "" }).cache;

export interface PeerInstallation {
  node: string;
  nodeVersion: string;
  entry: string;
}

/** Empty if `program` is missing. Runs in a shell, because Deno substitutes itself for a bare `node`. */
const getVersion = (program: string) =>
  spawnSync("sh", ["-c", '"$0" --version', program], { encoding: "utf8" }).stdout.trim();

function runInstaller(label: string, program: string, args: string[]): void {
  if (!getVersion(program)) {
    throw new Error(`Cannot install ${label} without ${program}. Install either, or pass --without-peer.`);
  }
  console.error(`Installing ${label} in ${CACHE_DIRECTORY}`);
  const { status } = spawnSync(program, args, { stdio: ["ignore", 2, 2] });
  if (status !== 0) throw new Error(`Cannot install ${label}: ${program} exited with ${status}`);
}

function ensureSupportedNode(): string {
  const isSupported = (node: string) => getVersion(node).localeCompare(MIN_NODE_VERSION, "en", { numeric: true }) >= 0;
  const systemNode = spawnSync("sh", ["-c", "command -v node"], { encoding: "utf8" }).stdout.trim();
  if (isSupported(systemNode)) return systemNode;
  const prefix = join(CACHE_DIRECTORY, "node");
  const cached = join(prefix, "bin", "node");
  const args = ["create", "--yes", "--quiet", "--prefix", prefix, "-c", "conda-forge", "nodejs=22"];
  if (!isSupported(cached)) runInstaller(`Node.js ${MIN_NODE_VERSION} or later`, "micromamba", args);
  return cached;
}

export function installPeer(): PeerInstallation {
  const node = ensureSupportedNode();
  const prefix = join(CACHE_DIRECTORY, "arc-1");
  const args = ["install", "--prefix", prefix, "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  // npm writes this file last, so an interrupted installation is repeated.
  if (!existsSync(join(prefix, "package-lock.json"))) runInstaller("ARC-1", "npm", [...args, `arc-1@${PEER_VERSION}`]);
  return { node, nodeVersion: getVersion(node), entry: join(prefix, "node_modules", "arc-1", "bin", "arc1.js") };
}
