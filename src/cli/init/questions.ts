// The prompts of `init`. Each input is validated with the schema of its setting.
import { statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import type { LocalizedText } from "../../messages/localized-text.ts";
import { logonMessages } from "../../messages/logon.ts";
import { setupMessages } from "../../messages/setup.ts";
import { systemMessages } from "../../messages/systems.ts";
import { needsPassphrase } from "../../sap/auth/client-identity.ts";
import { getSettingDefinition, type SettingKey } from "../../settings/table.ts";
import { flagSchema, pathSchema, roleSchema } from "../../settings/values.ts";
import type { Dialog } from "./dialog.ts";

/** `undefined` removes the setting. */
export type Answers = Partial<Record<SettingKey, string | undefined>>;

const logonMethods = {
  password: setupMessages.passwordLogonLabel,
  browser: setupMessages.browserLogonLabel,
  serviceKey: setupMessages.serviceKeyLogonLabel,
  certificate: setupMessages.certificateLogonLabel,
  kerberos: logonMessages.kerberosLogonLabel,
};
export type LogonMethod = keyof typeof logonMethods;

/** Cleared first, because values from a previous logon method would conflict with the new one. */
const clearedLogonSettings: Answers = {
  SAP_URL: undefined,
  SAP_CLIENT: undefined,
  SAP_USER: undefined,
  SAP_PASSWORD: undefined,
  SAP_PASSWORD_COMMAND: undefined,
  SAP_SERVICE_KEY: undefined,
  SAP_AUTH: undefined,
};

export async function promptSetting(
  dialog: Dialog,
  key: SettingKey,
  question: LocalizedText,
  previous?: string,
  optional = false,
): Promise<string | undefined> {
  const { schema } = getSettingDefinition(key);
  // Input paths are relative to the working directory but saved paths to the settings file, so make them absolute.
  const resolveInputPath = (answer: string) =>
    resolve(pathSchema.parse(answer).replace(/^'(.*)'$/, "$1").replace(/^~(?=[\\/])/, homedir));
  const answer = await dialog.promptText(question, previous, (answer) => {
    if (!answer) return optional ? undefined : setupMessages.valueRequired;
    const validationError = schema.safeParse(answer).error?.issues[0]?.message;
    if (validationError) return setupMessages.describeExpectedValue(validationError);
    if (schema === pathSchema && !statSync(resolveInputPath(answer), { throwIfNoEntry: false })?.isFile()) {
      return setupMessages.fileNotFound;
    }
  });
  return !answer ? undefined : schema === pathSchema ? resolveInputPath(answer) : answer;
}

export async function promptConnection(
  dialog: Dialog,
  previous: Answers,
  previousMethod?: LogonMethod,
): Promise<{ method: LogonMethod; answers: Answers }> {
  const answers = { ...clearedLogonSettings };
  const promptAndStore = async (
    key: SettingKey,
    question: LocalizedText,
    { optional = false, suggestion = previous[key] } = {},
  ) => {
    answers[key] = await promptSetting(dialog, key, question, suggestion, optional);
  };
  const method = await dialog.promptChoice(setupMessages.askLogonMethod, logonMethods, previousMethod);
  if (method === "serviceKey") await promptAndStore("SAP_SERVICE_KEY", setupMessages.askServiceKey);
  else {
    await promptAndStore("SAP_URL", setupMessages.askUrl);
    const urlClient = /[?&]sap-client=(\d{3})/.exec(answers.SAP_URL ?? "")?.[1];
    await promptAndStore("SAP_CLIENT", setupMessages.askClient, {
      optional: true,
      suggestion: urlClient ?? previous.SAP_CLIENT,
    });
  }
  if (method === "password") {
    await promptAndStore("SAP_USER", setupMessages.askUser);
    answers.SAP_PASSWORD = await dialog.promptPassword(setupMessages.askPassword);
  }
  if (method === "certificate") {
    await promptAndStore("SAP_CLIENT_CERT", setupMessages.askCertificate);
    await promptAndStore("SAP_CLIENT_KEY", setupMessages.askPrivateKey, { optional: true });
    answers.SAP_CLIENT_KEY_PASSWORD = await needsPassphrase(answers.SAP_CLIENT_CERT!, answers.SAP_CLIENT_KEY)
      ? await dialog.promptPassword(logonMessages.askPassphrase)
      : undefined;
  }
  if (method === "kerberos") answers.SAP_AUTH = "kerberos";
  await promptAndStore("SAP_LANGUAGE", setupMessages.askLanguage, {
    optional: true,
    suggestion: previous.SAP_LANGUAGE ?? dialog.language.toUpperCase(),
  });
  return { method, answers };
}

/** A role can permit writing, so there is no default role. */
export async function promptRole(dialog: Dialog, previous: Answers, isAddedSystem: boolean): Promise<Answers> {
  const roles = {
    unknown: isAddedSystem ? systemMessages.roleUnknown : setupMessages.roleUnknown,
    dev: setupMessages.roleDev,
    qa: setupMessages.roleQa,
    prod: setupMessages.roleProd,
  };
  const { ABAP_MCP_SYSTEM_ROLE: previousRole, ABAP_MCP_READONLY: readOnly } = previous;
  // An invalid role disables writing, so it defaults to `prod` to keep writing disabled.
  const selectedRole = await dialog.promptChoice(
    setupMessages.askRole,
    roles,
    previousRole ? roleSchema.safeParse(previousRole).data ?? "prod" : undefined,
  );
  // The `qa` option is described as read-only, which ABAP_MCP_READONLY=false would override.
  const makesQaWritable = selectedRole === "qa" && flagSchema.safeParse(readOnly).data === false;
  return {
    ABAP_MCP_SYSTEM_ROLE: selectedRole === "unknown" ? undefined : selectedRole,
    ...makesQaWritable && { ABAP_MCP_READONLY: undefined },
  };
}
