// The `init` command, and the menu that is shown when the executable is started in a terminal without a command.
import { once } from "node:events";
import { join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { intro, outro } from "@clack/prompts";
import envPaths from "env-paths";
import manifest from "../../../deno.json" with { type: "json" };
import { type Failure, getErrorMessage, isFailure } from "../../base/failure.ts";
import { createCancellationFailure } from "../../base/call-context.ts";
import { runChecks } from "../../doctor/checks.ts";
import { hosts } from "../../hosts/hosts.ts";
import { networkMessages } from "../../messages/network.ts";
import { createLocalizedText } from "../../messages/localized-text.ts";
import { setupMessages } from "../../messages/setup.ts";
import { systemMessages } from "../../messages/systems.ts";
import { type LoadedSettings, MAIN_SYSTEM_NAME } from "../../settings/settings.ts";
import { getSystemName } from "../../settings/system-selection.ts";
import { runDoctorCommand } from "../doctor.ts";
import { runInstallCommand } from "../install.ts";
import { logInThroughBrowser } from "../login.ts";
import { type GlobalOptions, loadCommandSettings } from "../options.ts";
import { buildSystemList, openSystemFile, promptSystemName } from "./add-system.ts";
import { Dialog } from "./dialog.ts";
import { type Answers, type LogonMethod, promptConnection, promptRole, promptSetting } from "./questions.ts";
import { moveSecretsToStore, promptStoredSecrets } from "./secrets.ts";
import { SettingsFile } from "./settings-file.ts";

export function runInitCommand(systemName: string, options: GlobalOptions): Promise<number> {
  return runDialog(options, (dialog) => runSetup(dialog, options, systemName));
}

export async function showMainMenu(options: GlobalOptions): Promise<number> {
  const { connection, language } = loadCommandSettings(options);
  const exitCode = await runDialog(options, async (dialog) => {
    dialog.printMessage("info", setupMessages.introduction);
    const choices = {
      init: setupMessages.initLabel,
      install: setupMessages.installLabel,
      doctor: setupMessages.doctorLabel,
      quit: setupMessages.quitLabel,
    };
    const choice = await dialog.promptChoice(
      setupMessages.askNextAction,
      choices,
      isFailure(connection) && !options.demo ? "init" : "doctor",
    );
    if (choice === "init") return runSetup(dialog, options);
    if (choice === "install") return offerInstall(dialog, options);
    return choice === "doctor" ? runDoctorCommand("", options) : 0;
  });
  // After a double click, the window closes with the process.
  const reader = createInterface({ input: process.stdin, output: process.stdout });
  reader.question(setupMessages.pressEnter[language], () => reader.close());
  await once(reader, "close");
  return exitCode;
}

async function runDialog(options: GlobalOptions, interact: (dialog: Dialog) => Promise<number>): Promise<number> {
  const { language, report } = loadCommandSettings(options);
  if (!process.stdin.isTTY) {
    console.error(setupMessages.requireTerminal(report.settingsFile)[language]);
    return 1;
  }
  const dialog = new Dialog(language);
  intro(`abap-adt-mcp ${manifest.version}`);
  try {
    return await interact(dialog);
  } catch (error) {
    if (isFailure(error, "cancelled")) dialog.printMessage("warn", setupMessages.stopped);
    else if (isFailure(error)) dialog.printFailure(error);
    else dialog.printMessage("warn", getErrorMessage(error));
    return 1;
  } finally {
    outro(setupMessages.helpHint[language]);
  }
}

async function runSetup(dialog: Dialog, options: GlobalOptions, systemName = ""): Promise<number> {
  if (options.demo) {
    dialog.printMessage("info", setupMessages.demoNeedsNoSettings);
    return offerInstall(dialog, options);
  }
  if (systemName && systemName.toLowerCase() !== MAIN_SYSTEM_NAME) {
    await addSystem(dialog, systemName, options);
    return 0;
  }
  let { envFile } = options;
  let file = new SettingsFile(loadCommandSettings(options).report.settingsFile);
  if (!file.isWritable) {
    envFile = join(envPaths("abap-adt-mcp", { suffix: "" }).config, "user.env");
    dialog.printMessage("warn", setupMessages.reportReadOnlyDirectory(file.path));
    if (!await dialog.promptConfirmation(setupMessages.askToUseOtherFile(envFile), true)) {
      throw createCancellationFailure();
    }
    file = new SettingsFile(envFile);
  }
  warnAboutOverrides(dialog, file, await configureConnection(dialog, file), { envFile });
  const main = loadCommandSettings({ envFile });
  for (const system of main.addedSystems) {
    if (!isFailure(system.connection)) await updateStoredSecrets(dialog, openSystemFile(getSystemName(system), main));
  }
  while (await dialog.promptConfirmation(systemMessages.askToAddSystem, false)) {
    await addSystem(dialog, await promptSystemName(dialog), { envFile });
  }
  return offerInstall(dialog, { envFile });
}

async function addSystem(dialog: Dialog, inputName: string, options: GlobalOptions): Promise<void> {
  const name = inputName.toLowerCase();
  const main = loadCommandSettings(options);
  const mainFile = new SettingsFile(main.report.settingsFile);
  await configureConnection(dialog, openSystemFile(name, main));
  const answers = buildSystemList(name, main);
  saveAnswers(dialog, mainFile, answers);
  warnAboutOverrides(dialog, mainFile, answers, options);
}

/** Returns the saved answers, which are none if the user keeps the existing connection. */
async function configureConnection(dialog: Dialog, file: SettingsFile): Promise<Answers> {
  if (file.existed && !await dialog.promptConfirmation(setupMessages.askToReplaceConnection(file.path), false)) {
    await updateStoredSecrets(dialog, file);
    return {};
  }
  const answers = {
    ...await promptUntilConnected(dialog, file, await promptConnection(dialog, file.values)),
    ...await promptRole(dialog, file.values, file.addedSystem !== undefined),
  };
  saveAnswers(dialog, file, await moveSecretsToStore(dialog, file, answers));
  return answers;
}

async function updateStoredSecrets(dialog: Dialog, file: SettingsFile): Promise<void> {
  const secrets = await promptStoredSecrets(dialog, file);
  if (Object.keys(secrets).length === 0) return;
  const method = secrets.SAP_PASSWORD ? "password" : "certificate";
  const answers = await promptUntilConnected(dialog, file, { method, answers: secrets });
  saveAnswers(dialog, file, await moveSecretsToStore(dialog, file, answers));
}

function saveAnswers(dialog: Dialog, file: SettingsFile, answers: Answers): void {
  file.save(answers);
  dialog.printMessage("success", setupMessages.reportSavedFile(file.path));
  if (!file.restrictToOwner()) dialog.printMessage("warn", setupMessages.restrictFileAccess);
}

function warnAboutOverrides(dialog: Dialog, mainFile: SettingsFile, answers: Answers, options: GlobalOptions): void {
  for (const { key, location } of loadCommandSettings(options).report.values) {
    if (key in answers && !location.startsWith(`${mainFile.path}, line`)) {
      dialog.printMessage("warn", setupMessages.warnOverriddenSetting(key, location));
    }
  }
}

async function promptUntilConnected(
  dialog: Dialog,
  file: SettingsFile,
  { method, answers }: { method: LogonMethod; answers: Answers },
): Promise<Answers> {
  for (;;) {
    const failure = await testConnection(dialog, file.previewSettings(answers), method);
    if (!failure) return answers;
    dialog.printFailure(failure);
    const choice = await dialog.promptChoice(setupMessages.askNextAction, {
      trust: failure.next === networkMessages.trustCertificate ? setupMessages.setCaFileLabel : undefined,
      correct: setupMessages.correctAnswersLabel,
      proxy: isFailure(failure, "network", "timeout") ? setupMessages.setProxyLabel : undefined,
      save: setupMessages.saveAnywayLabel,
      quit: setupMessages.quitLabel,
    });
    const previous: Answers = { ...file.values, ...answers };
    if (choice === "save") return answers;
    if (choice === "quit") throw createCancellationFailure();
    if (choice === "trust") {
      answers.SAP_CA_FILE = await promptSetting(dialog, "SAP_CA_FILE", setupMessages.askCaFile, previous.SAP_CA_FILE);
    }
    if (choice === "proxy") {
      const key = /^http:/i.test(answers.SAP_URL ?? "") ? "HTTP_PROXY" : "HTTPS_PROXY";
      answers[key] = await promptSetting(dialog, key, setupMessages.askProxy, undefined, true);
      answers.NO_PROXY = await promptSetting(dialog, "NO_PROXY", setupMessages.askNoProxy, previous.NO_PROXY, true);
    }
    if (choice === "correct") {
      const corrected = await promptConnection(dialog, previous, method);
      const { SAP_CLIENT_CERT: _certificate, SAP_CLIENT_KEY: _key, SAP_CLIENT_KEY_PASSWORD: _passphrase, ...others } =
        answers;
      method = corrected.method;
      answers = { ...others, ...corrected.answers };
    }
  }
}

/** Runs the checks that precede the SQL check, as the server is usable without SQL access. */
async function testConnection(
  dialog: Dialog,
  settings: LoadedSettings,
  method: LogonMethod,
): Promise<Failure | undefined> {
  for (const notice of settings.report.notices) dialog.printMessage("warn", notice);
  dialog.printMessage("info", setupMessages.testingConnection);
  try {
    // Write restrictions do not affect the logon, and the role is prompted for later.
    for await (const finding of runChecks({ ...settings, writes: { ...settings.writes, refusal: undefined } })) {
      if (finding.state === "failed") return finding.failure;
      if (finding.step === "TLS" && (method === "browser" || method === "serviceKey")) {
        await logInThroughBrowser(settings);
      }
      if (finding.step === "ADT") dialog.printMessage(finding.state === "ok" ? "success" : "warn", finding.text);
      if (finding.step === "ICF") break;
    }
  } catch (error) {
    if (!isFailure(error)) throw error;
    return error;
  }
}

async function offerInstall(dialog: Dialog, options: GlobalOptions): Promise<number> {
  const labels = Object.fromEntries(hosts.map(({ id, label }) => [id, createLocalizedText(() => label)]));
  const host = await dialog.promptChoice<string>(setupMessages.askHost, { ...labels, none: setupMessages.noHostLabel });
  return host === "none" ? 0 : runInstallCommand(host, options);
}
