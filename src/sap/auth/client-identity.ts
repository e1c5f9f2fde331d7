// The client certificate and its private key, from PEM or PFX files. A decrypted key exists in memory only.
import { Buffer } from "node:buffer";
import { createPrivateKey, type KeyObject, type X509Certificate } from "node:crypto";
import { createSecureContext } from "node:tls";
import { Failure, getErrorMessage, isFailure } from "../../base/failure.ts";
import { logonMessages } from "../../messages/logon.ts";
import type { ConnectionSettings } from "../../settings/settings.ts";
import { extractPemBlocks, parseCertificateFile, parseCertificates } from "../certificate-files.ts";
import { getPassphraseEntryName, readSecret } from "./credential-store.ts";

type KeySettings = Pick<ConnectionSettings, "clientKeyFile" | "clientKeyPassphrase" | "usesCredentialStore">;

/** A PKCS #12 file is an ASN.1 sequence that starts with the integer 3. */
const isPfx = (bytes: Uint8Array) =>
  /^30(80|82.{4}|83.{6})020103/.test(Buffer.from(bytes.subarray(0, 8)).toString("hex"));

/** `fetch` silently ignores a `pfx` option, so the file is converted by an undocumented function of the runtime. */
function parsePfx(bytes: Uint8Array, passphrase: string): { key: string; cert: string; ca?: string } {
  return createSecureContext().context.constructor.parsePkcs12(bytes, passphrase);
}

/** Calls `decrypt` with the configured passphrase, or else with an empty one and then with the stored one. */
async function decryptFile<T>(
  bytes: Uint8Array,
  settings: KeySettings,
  decrypt: (passphrase: string) => T,
): Promise<T> {
  const { clientKeyPassphrase: passphrase, usesCredentialStore } = settings;
  try {
    return decrypt(passphrase ?? "");
  } catch (error) {
    if (isPfx(bytes) && !/passphrase/.test(getErrorMessage(error))) throw error;
  }
  const stored = !passphrase && usesCredentialStore && await readSecret(getPassphraseEntryName(bytes));
  if (stored) return decryptFile(bytes, { ...settings, clientKeyPassphrase: stored }, decrypt);
  const reason = passphrase ? "the passphrase is wrong, or the file is damaged" : "it is protected by a passphrase";
  throw new Failure("settings", reason, { next: logonMessages.setKeyPassphrase });
}

function createIdentity(chain: X509Certificate[], key: KeyObject): { cert: string; key: string } {
  const leaf = chain.find((certificate) => certificate.checkPrivateKey(key));
  if (!leaf) throw new Error("the private key does not belong to the client certificate");
  if (Date.parse(leaf.validTo) < Date.now()) throw new Error(`the client certificate expired on ${leaf.validTo}`);
  return { cert: [...new Set([leaf, ...chain])].join("\n"), key: String(key.export({ type: "pkcs8", format: "pem" })) };
}

async function parsePemKey(bytes: Uint8Array, settings: KeySettings): Promise<KeyObject> {
  const [key] = extractPemBlocks(bytes, "PRIVATE KEY");
  if (!key) throw new Error("it contains no private key in PEM form");
  if (!/ENCRYPTED[ \n]/.test(key)) return createPrivateKey(key);
  return await decryptFile(bytes, settings, (passphrase) => createPrivateKey({ key, passphrase }));
}

export async function loadClientIdentity(
  certFile: string,
  settings: KeySettings,
): Promise<{ cert: string; key: string }> {
  const { clientKeyFile } = settings;
  const next = logonMessages.exportClientCertificate;
  const { chain, pfxKey } = await parseCertificateFile("SAP_CLIENT_CERT", certFile, next, async (bytes) => {
    if (!isPfx(bytes)) return { chain: parseCertificates(bytes) };
    const { key, cert, ca = "" } = await decryptFile(bytes, settings, (passphrase) => parsePfx(bytes, passphrase));
    return { chain: parseCertificates(Buffer.from(cert + ca)), pfxKey: createPrivateKey(key) };
  });
  const [setting, path] = clientKeyFile && !pfxKey ? ["SAP_CLIENT_KEY", clientKeyFile] : ["SAP_CLIENT_CERT", certFile];
  return parseCertificateFile(
    setting,
    path,
    next,
    async (bytes) => createIdentity(chain, pfxKey ?? await parsePemKey(bytes, settings)),
  );
}

export const needsPassphrase = (certFile: string, clientKeyFile: string | undefined): Promise<boolean> =>
  loadClientIdentity(certFile, { clientKeyFile, usesCredentialStore: false }).then(
    () => false,
    (error) => isFailure(error) && error.next === logonMessages.setKeyPassphrase,
  );
