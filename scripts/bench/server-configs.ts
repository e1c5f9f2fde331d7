// The command and environment of each benchmarked server.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY } from "../binary.ts";
import type { PeerInstallation } from "./peer.ts";

export type ServerId = "ours" | "peer";
export const SERVER_NAMES: Record<ServerId, string> = { ours: "abap-adt-mcp", peer: "ARC-1" };

export interface ServerConfig {
  serverId: ServerId;
  prepareCommand(home: string): string[];
  env: Record<string, string>;
}

export const createOwnConfig = (env: Record<string, string> = {}): ServerConfig => ({
  serverId: "ours",
  prepareCommand(home) {
    // Without this, a settings file beside the executable would be read.
    const settings = join(home, "MCP.env");
    writeFileSync(settings, "");
    return [BINARY, "--env-file", settings];
  },
  env,
});

export const createPeerConfig = ({ node, entry }: PeerInstallation): ServerConfig => ({
  serverId: "peer",
  prepareCommand: () => [node, entry],
  env: { SAP_ALLOW_WRITES: "true", SAP_ALLOWED_PACKAGES: "*" },
});
