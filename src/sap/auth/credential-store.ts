// SAP_CREDENTIAL_STORE: the secrets that `init` keeps in the operating system's credential store.
import { hash } from "node:crypto";
import { getSecretsApi } from "../../base/bun-runtime.ts";
import { Failure, getErrorMessage } from "../../base/failure.ts";
import { logonMessages } from "../../messages/logon.ts";
import type { ConnectionSettings } from "../../settings/settings.ts";

const SERVICE = "abap-adt-mcp";

/** The name includes the address, so that an edited SAP_URL never gets the password of another system. */
export const getPasswordEntryName = ({ user = "", origin, pathPrefix, client }: ConnectionSettings): string =>
  `${user.toUpperCase()} at ${origin}${pathPrefix}, client ${client ?? "default"}`;

/** Named by content, so that the entry survives a move of the key file. */
export const getPassphraseEntryName = (keyFileContent: Uint8Array): string =>
  `private key ${hash("sha256", keyFileContent).slice(0, 16)}`;

export async function readSecret(name: string): Promise<string | undefined> {
  try {
    return await getSecretsApi().get({ service: SERVICE, name }) || undefined;
  } catch (error) {
    throw new Failure("settings", `Cannot open the credential store of this computer: ${getErrorMessage(error)}`, {
      next: logonMessages.enterSecretAgain,
    });
  }
}

/** Returns false if this computer has no usable store, or if the secret cannot be read back. */
export async function storeSecret(name: string, value: string): Promise<boolean> {
  try {
    await getSecretsApi().set({ service: SERVICE, name, value });
    return await readSecret(name) === value;
  } catch {
    return false;
  }
}

export async function readStoredPassword(settings: ConnectionSettings): Promise<string> {
  const name = getPasswordEntryName(settings);
  const password = await readSecret(name);
  if (password) return password;
  throw new Failure("settings", `The credential store of this computer has no password for ${name}`, {
    next: logonMessages.enterSecretAgain,
  });
}
