// Types and program components that can be read as definitions, but changed only in SAP's own tools.
import { Failure } from "../../../base/failure.ts";
import { connectionMessages } from "../../../messages/connection.ts";
import { readAuthorizationField } from "../../definitions/authorization-fields.ts";
import { readSearchHelp, readView } from "../../definitions/dictionary.ts";
import { readScreens, readStatuses, readVariants } from "../../definitions/program-components.ts";
import { readTransactionDefinition } from "../../definitions/transactions.ts";
import { listUi5EntryUris, readUi5Entry } from "../../definitions/ui5-files.ts";
import { parseSapName } from "../object.ts";
import type { DefinitionKind, ObjectType } from "../type-definition.ts";

const createNameFailure = (input: string, expected: string) =>
  new Failure("input", `${JSON.stringify(input.slice(0, 130))} is not ${expected}`, {
    next: connectionMessages.correctArguments,
  });

/** Codes such as `F.01` and `S+01` have characters that no other name has. */
function parseTransactionCode(input: string): string {
  const code = input.trim().toUpperCase();
  if (/^(?!\.+$)[\w/.+$&=<>-]{1,20}$/.test(code)) return code;
  throw createNameFailure(input, "a transaction code");
}

/** The path after the application's name is case-sensitive. */
function parseUi5Path(input: string): string {
  const [, application = "", path = ""] = /^((?:\/\w+\/)?[^/]*)(.*?)\/?$/s.exec(input.trim())!;
  if (/\/\.{0,2}(\/|$)|\p{Cc}/u.test(path)) throw createNameFailure(input, "a path within a UI5 application");
  return parseSapName(application) + path;
}

const readOnlyFields = { collection: "", parts: {}, hasNoCode: true } as const;

export const transaction: ObjectType = {
  ...readOnlyFields,
  id: "TRAN/T",
  aliases: ["TRAN", "TRANSACTION", "TCODE"],
  label: "transaction",
  evidence: { read: "severalClients", note: "Read by SQL." },
  startsProgram: true,
  parseName: parseTransactionCode,
  definitions: { main: { editor: "SE93", read: readTransactionDefinition } },
};

export const readOnlyTypes: ObjectType[] = [transaction, {
  ...readOnlyFields,
  id: "SHLP/DH",
  aliases: ["SHLP"],
  label: "search help",
  evidence: { read: "oneClient", note: "Read by SQL." },
  transportSubtypes: { whole: ["SHLD"] },
  definitions: { main: { editor: "SE11", read: readSearchHelp } },
}, {
  ...readOnlyFields,
  id: "VIEW/DV",
  aliases: ["VIEW"],
  label: "classic view",
  evidence: { read: "oneClient", note: "Read by SQL; the table of its conditions is unverified." },
  transportSubtypes: { whole: ["VIED"], partial: ["VIET"] },
  sqlSource: "dictionaryView",
  definitions: { main: { editor: "SE11", read: readView } },
}, {
  ...readOnlyFields,
  id: "AUTH",
  aliases: ["AUTH"],
  label: "authorization field",
  evidence: { firstRelease: "7.58", read: "recorded" },
  readOnlyCollection: "aps/iam/auth",
  definitions: { main: { editor: "SU20", read: readAuthorizationField } },
}, {
  ...readOnlyFields,
  id: "WAPA/WO",
  aliases: ["WAPA", "UI5"],
  label: "UI5 resource",
  evidence: { firstRelease: "7.40", read: "severalClients" },
  readOnlyCollection: "filestore/ui5-bsp/objects",
  parseName: parseUi5Path,
  definitions: { main: { editor: "SE80", read: readUi5Entry, listChildAddresses: listUi5EntryUris } },
}];

/** `getProgramName` maps the object's name to the program that owns the components. */
export function createComponentDefinitions(getProgramName = (name: string) => name): Record<string, DefinitionKind> {
  const createDefinition = (editor: string, read: typeof readScreens): DefinitionKind => ({
    editor,
    read: (adt, object) => read(adt, object, getProgramName(object.name)),
  });
  return {
    screens: createDefinition("SE51", readScreens),
    statuses: createDefinition("SE41", readStatuses),
    variants: { ...createDefinition("SE38", readVariants), isClientData: true },
  };
}
