import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { join } from "node:path";
import { readJsonFile, writePrivateFile } from "../base/private-files.ts";
import { runWithFileLock } from "../base/file-lock.ts";
import type { Settings } from "../settings/settings.ts";

const FORMAT = 1;

/** The configured token, or else a generated and stored one. `location` is the setting or file that contains it. */
export async function loadHttpToken(
  { httpToken: token, stateDir }: Settings,
): Promise<{ token: string; location: string }> {
  if (token) return { token, location: "ABAP_MCP_HTTP_TOKEN" };
  const location = join(stateDir, "http-token.json");
  return await runWithFileLock(`${location}.turn`, 5000, () => {
    const storedToken = readJsonFile<{ token?: string }>(location)?.token;
    const token = storedToken || randomBytes(32).toString("base64url");
    if (!storedToken) writePrivateFile(location, JSON.stringify({ format: FORMAT, token }));
    return Promise.resolve({ token, location });
  });
}

export function hasValidToken(authorization: string | undefined, token: string): boolean {
  const computeDigest = (text: string) => createHash("sha256").update(text).digest();
  return timingSafeEqual(computeDigest(/^Bearer +(.*)$/i.exec(authorization ?? "")?.[1] ?? ""), computeDigest(token));
}
