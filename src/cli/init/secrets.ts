// The part of `init` that keeps the password and the key passphrase in the operating system's credential store.
import { readFileSync } from "node:fs";
import { isFailure } from "../../base/failure.ts";
import { logonMessages } from "../../messages/logon.ts";
import { setupMessages } from "../../messages/setup.ts";
import { needsPassphrase } from "../../sap/auth/client-identity.ts";
import {
  getPassphraseEntryName,
  getPasswordEntryName,
  readSecret,
  storeSecret,
} from "../../sap/auth/credential-store.ts";
import type { ConnectionSettings } from "../../settings/settings.ts";
import type { Dialog } from "./dialog.ts";
import type { Answers } from "./questions.ts";
import type { SettingsFile } from "./settings-file.ts";

type SecretKey = "SAP_PASSWORD" | "SAP_CLIENT_KEY_PASSWORD";

const questions = { SAP_PASSWORD: setupMessages.askPassword, SAP_CLIENT_KEY_PASSWORD: logonMessages.askPassphrase };

/** The secrets that `connection` needs, each with the name of its entry in the store. */
async function listEntries(connection: ConnectionSettings): Promise<[SecretKey, string][]> {
  const { passwordSource, passwordCommand, clientCertFile, clientKeyFile } = connection;
  const entries: [SecretKey, string][] = [];
  if (passwordSource && !passwordCommand) entries.push(["SAP_PASSWORD", getPasswordEntryName(connection)]);
  if (clientCertFile && await needsPassphrase(clientCertFile, clientKeyFile)) {
    entries.push(["SAP_CLIENT_KEY_PASSWORD", getPassphraseEntryName(readFileSync(clientKeyFile ?? clientCertFile))]);
  }
  return entries;
}

/** Returns `answers` without the secrets that the store has accepted. */
export async function moveSecretsToStore(dialog: Dialog, file: SettingsFile, answers: Answers): Promise<Answers> {
  const { connection } = file.previewSettings(answers);
  if (isFailure(connection)) return answers;
  const remaining = { ...answers };
  for (const [key, name] of await listEntries(connection)) {
    const secret = answers[key];
    if (!secret) continue;
    if (await storeSecret(name, secret)) {
      Object.assign(remaining, { [key]: undefined, SAP_CREDENTIAL_STORE: "true" });
      dialog.printMessage("success", logonMessages.reportStoredSecret);
    } else dialog.printMessage("warn", logonMessages.warnNoCredentialStore);
  }
  return remaining;
}

/** Prompts for each secret that the store lacks, as on another workstation, and offers to replace the others. */
export async function promptStoredSecrets(dialog: Dialog, file: SettingsFile): Promise<Answers> {
  const { connection } = file.previewSettings({});
  const answers: Answers = {};
  if (isFailure(connection) || !connection.usesCredentialStore) return answers;
  for (const [key, name] of await listEntries(connection)) {
    if (key === "SAP_PASSWORD" ? connection.password : connection.clientKeyPassphrase) continue;
    const isStored = await readSecret(name).catch(() => undefined);
    if (!isStored) dialog.printMessage("warn", logonMessages.reportMissingSecret(name));
    else if (!await dialog.promptConfirmation(logonMessages.askToReplaceSecret(name), false)) continue;
    answers[key] = await dialog.promptPassword(questions[key]);
  }
  return answers;
}
