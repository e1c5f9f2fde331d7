// SAP_AUTH=kerberos. The system's library blocks while it waits for the KDC, so a child process creates each token.
import { Buffer } from "node:buffer";
import { execFile } from "node:child_process";
import process from "node:process";
import { promisify } from "node:util";
import { Failure } from "../../../base/failure.ts";
import { logonMessages } from "../../../messages/logon.ts";
import type { ConnectionSettings } from "../../../settings/settings.ts";
import { getHost } from "../../proxy.ts";
import type { TokenResult } from "./token-result.ts";

const MAX_TIMEOUT_MS = 30_000;

async function runTokenProcess(host: string, timeoutMs: number): Promise<TokenResult> {
  try {
    const options = { timeout: timeoutMs, killSignal: "SIGKILL", windowsHide: true } as const;
    return JSON.parse((await promisify(execFile)(process.execPath, ["kerberos-token", "--", host], options)).stdout);
  } catch (error) {
    // The error's message is not used: it can quote the output, which holds the token.
    const { killed, code, signal } = error as { killed?: boolean; code?: unknown; signal?: unknown };
    return killed
      ? { cause: "noKdc", detail: `no response within ${timeoutMs / 1000} s` }
      : { cause: "other", detail: `the token process ended with ${code ?? signal ?? "invalid output"}` };
  }
}

/** Returns the Authorization header for `host`. An NTLM token is never sent: SAP does not accept it. */
export function formatNegotiateHeader(result: TokenResult, host: string): string {
  if ("token" in result && !Buffer.from(result.token, "base64").includes("NTLMSSP")) return `Negotiate ${result.token}`;
  const { cause, detail } = "token" in result ? { cause: "ntlmFallback" as const, detail: undefined } : result;
  const service = `HTTP/${host}`;
  const [reason, next] = ({
    noTicket: ["this user has no valid Kerberos ticket", logonMessages.obtainTicket],
    unknownService: [`the KDC does not know the service name ${service}`, logonMessages.registerServiceName(service)],
    ntlmFallback: [
      `the system fell back to NTLM, as it got no ticket for ${service}`,
      logonMessages.avoidNtlm(service),
    ],
    noKdc: ["the KDC cannot be reached", logonMessages.checkKdc],
    noLibrary: ["the GSSAPI library is not installed", logonMessages.installGssapi],
    other: [`no token for ${service} could be created`, logonMessages.obtainTicket],
  } as const)[cause];
  throw new Failure("logon", `Cannot log on with Kerberos: ${reason}${detail ? ` (${detail})` : ""}`, { next });
}

/** The token names the host of SAP_URL, and is valid for one request. */
export async function createNegotiateHeader({ origin, timeoutMs }: ConnectionSettings): Promise<string> {
  const host = getHost(new URL(origin));
  return formatNegotiateHeader(await runTokenProcess(host, Math.min(timeoutMs, MAX_TIMEOUT_MS)), host);
}
