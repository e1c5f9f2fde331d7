import * as z from "zod";
import { Failure } from "../../base/failure.ts";
import { networkMessages } from "../../messages/network.ts";
import { readTextFile } from "../../settings/sources.ts";

/** HTTPS or loopback only, so that the client secret is never sent unencrypted over a network. */
const secureUrlSchema = z.url().regex(/^https:|^http:\/\/(?:127\.0\.0\.1|localhost)(?::\d+)?(?:\/|$)/);

const logonServiceSchema = z.object({
  url: secureUrlSchema.transform((url) => url.replace(/\/$/, "")),
  clientid: z.string().min(1),
  clientsecret: z.string().min(1),
});

export type LogonService = z.output<typeof logonServiceSchema>;

export function readLogonService(path: string): LogonService {
  const createKeyFailure = (reason: string) =>
    new Failure("settings", `Cannot use SAP_SERVICE_KEY=${path}: ${reason}`, {
      next: networkMessages.downloadServiceKey,
    });
  let key;
  try {
    key = JSON.parse(readTextFile(path));
  } catch {
    // A JSON error quotes the text around it, which may be the client secret.
    throw createKeyFailure("it is not a readable JSON file");
  }
  // The cf command line wraps the key in "credentials".
  const { data, error } = logonServiceSchema.safeParse((key?.credentials ?? key)?.uaa);
  if (error) throw createKeyFailure(`it has no valid "${["uaa", ...error.issues[0]?.path ?? []].join(".")}"`);
  return data;
}
