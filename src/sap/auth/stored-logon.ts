// The tokens or cookies that `login` stores in the system's state directory for later processes.
import { join } from "node:path";
import { readJsonFile, writePrivateFile } from "../../base/private-files.ts";

const FORMAT = 1;

export interface Tokens {
  /** The URL and client ID of the issuer. The refresh token must not be sent to any other service. */
  issuedBy: string;
  access: string;
  refresh?: string;
  expiresAt?: number;
}

interface StoredLogon {
  tokens?: Tokens;
  cookies?: string;
}

const getLogonPath = (directory: string) => join(directory, "browser-logon.json");

function loadStoredLogon(directory: string): StoredLogon {
  const logon = readJsonFile<StoredLogon & { format: number }>(getLogonPath(directory));
  return logon?.format === FORMAT ? logon : {};
}

export const loadStoredTokens = (directory: string): Tokens | undefined => loadStoredLogon(directory).tokens;
export const loadStoredCookies = (directory: string): string | undefined => loadStoredLogon(directory).cookies;

export function storeLogon(directory: string, logon: StoredLogon): void {
  writePrivateFile(getLogonPath(directory), JSON.stringify({ format: FORMAT, ...logon }));
}
