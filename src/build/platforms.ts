import process from "node:process";

/** In Node's spelling, as npm and bundle manifests use it. */
export interface Platform {
  os: string;
  cpu: string;
}

export const hostPlatform: Platform = { os: process.platform, cpu: process.arch };

export const releasePlatforms: Platform[] = [
  { os: "win32", cpu: "x64" },
  { os: "linux", cpu: "x64" },
  { os: "linux", cpu: "arm64" },
  { os: "darwin", cpu: "x64" },
  { os: "darwin", cpu: "arm64" },
];

export function getPlatformName({ os, cpu }: Platform): string {
  return `${{ win32: "windows", darwin: "macos" }[os] ?? os}-${cpu}`;
}

export function getBunTarget({ os, cpu }: Platform): string {
  return `bun-${os === "win32" ? "windows" : os}-${cpu === "arm64" ? "aarch64" : cpu}`;
}

export function getExecutableName({ os }: Platform, name = "abap-adt-mcp"): string {
  return os === "win32" ? `${name}.exe` : name;
}
