// What identifies a call and decides how its repeat is treated.
import { createHash } from "node:crypto";
import { isRecord } from "../base/collections.ts";
import { getSystemKey } from "../sap/system-directory.ts";
import { isFailure } from "../base/failure.ts";
import type { Settings } from "../settings/settings.ts";
import { parseArguments } from "../tools/arguments.ts";
import { getCatalog } from "../tools/catalog.ts";
import type { Tool } from "../tools/tool.ts";
import { type EditSignature, getEditSignature, haveCompatibleTypes } from "./edit-signature.ts";

interface EditIdentity {
  signature: EditSignature;
  /** Equal for the same edits of objects with the same names on the same system. */
  editsKey: string;
  /** Equal for the same tool and arguments apart from `objectUri`. */
  optionsKey: string;
}

export interface CallDescriptor {
  tool: string;
  /** Empty if the settings name no system. */
  systemId: string;
  /** Equal for calls with the same system, tool and converted arguments. It is computed on first use. */
  getKey(): string;
  /** For a change with fragment edits: its keys without the identifiers of its objects. It is computed on first use. */
  getEditIdentity(): EditIdentity | undefined;
  isReadTool: boolean;
  /** False for a dry run; true for tests that may change data. */
  isChange: boolean;
  /** The object that the arguments name. */
  target?: string;
  /** Fragment edits are not idempotent: a second run can insert the same text again. */
  hasEdits: boolean;
  /** The arguments name files, whose content can differ in an identical call. */
  readsFiles: boolean;
  /** `latest` selects its change from the client's history, so its meaning shifts with each change. */
  undoes?: "byId" | "latest";
}

function parseValidArguments(tool: Tool | undefined, input: unknown): Record<string, unknown> | undefined {
  try {
    return tool && parseArguments(tool, input).args;
  } catch {
    // The dispatcher reports invalid arguments.
    return undefined;
  }
}

function sortKeys(_key: string, value: unknown): unknown {
  return isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => a < b ? -1 : 1)) : value;
}

const computeKey = (value: unknown, omittedName?: string): string =>
  createHash("sha256").update(
    JSON.stringify(value, (key, each) => key === omittedName ? undefined : sortKeys(key, each)),
  ).digest("hex");

const containsEdits = (value: unknown): boolean =>
  Object(value) === value && ("oldString" in (value as object) || Object.values(value as object).some(containsEdits));

/** SAP's names are case-insensitive, and a flag that has its default value may be omitted. */
function normalizeArguments(args: Record<string, unknown>): Record<string, unknown> {
  const normalized = { ...args };
  for (const name of ["objectUri", "name", "package", "transport"]) {
    if (typeof args[name] === "string") normalized[name] = args[name].trim().toUpperCase();
  }
  for (const name of ["dryRun", "list", "confirm", "skipSyntaxCheck"]) normalized[name] ||= undefined;
  if (args.activate === true) normalized.activate = undefined;
  return normalized;
}

export function describeCall(name: string, input: unknown, settings: Settings): CallDescriptor {
  const tool = getCatalog(settings).find((each) => each.name === name);
  const validArguments = parseValidArguments(tool, input);
  const args = normalizeArguments(validArguments ?? {});
  const systemId = isFailure(settings.connection) ? "" : getSystemKey(settings.connection);
  const runsRiskyTests = args.riskLevel !== undefined && args.riskLevel !== "harmless";
  const target = args.objectUri ?? args.name;
  const isChange = validArguments !== undefined && (tool?.effect !== "read" || runsRiskyTests) && !args.dryRun &&
    !args.list;
  let key: string | undefined;
  let editIdentity: EditIdentity | undefined;
  const computeEditIdentity = (): EditIdentity | undefined => {
    const signature = isChange ? getEditSignature(validArguments) : undefined;
    return signature &&
      {
        signature,
        editsKey: computeKey([systemId, signature.edits]),
        optionsKey: computeKey([name, args], "objectUri"),
      };
  };
  return {
    tool: name,
    systemId,
    getKey: () => key ??= computeKey([systemId, name, validArguments && args]),
    getEditIdentity: () => editIdentity ??= computeEditIdentity(),
    isReadTool: tool?.effect === "read",
    isChange,
    target: typeof target === "string" ? target.slice(0, 200) : undefined,
    hasEdits: containsEdits(args),
    readsFiles: [args, args.changes].flat().some((each) => Object(each).directory || Object(each).sourceFile),
    undoes: name !== "adt_undo" ? undefined : args.changeId ? "byId" : "latest",
  };
}

export const isIdenticalCall = (first: CallDescriptor, second: CallDescriptor): boolean =>
  first.tool === second.tool && first.getKey() === second.getKey();

/** Whether both calls apply the same edits to the same parts, whatever their tools and options. */
export function haveSameEdits(first: CallDescriptor, second: CallDescriptor): boolean {
  if (!first.hasEdits || !second.hasEdits) return false;
  const [a, b] = [first.getEditIdentity(), second.getEditIdentity()];
  return a !== undefined && a.editsKey === b?.editsKey && haveCompatibleTypes(a.signature, b.signature);
}
