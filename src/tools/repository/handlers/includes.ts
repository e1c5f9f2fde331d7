// Reads a program's source by name alone, and as many of its includes as fit in the output.
import { CLASS_INCLUDE_SUFFIXES, getGroupIncludeName, parseGroupName } from "../../../abap/include-names.ts";
import { parseIncludeNames } from "../../../abap/include-statements.ts";
import type { AdtClient } from "../../../adt/client.ts";
import { readContent } from "../../../adt/source/content.ts";
import { getObjectLabel, getPart, type SapObject } from "../../../adt/objects/object.ts";
import { ignoreFailureKinds } from "../../../base/failure.ts";
import { reportProgress } from "../../../base/call-context.ts";
import { getRequestedLines } from "../envelope.ts";
import { createObjectOfType, type MethodRequest } from "./handler.ts";

export interface Program {
  object: SapObject;
  source: string;
  warnings: string[];
}

const MAX_NAMES_IN_WARNING = 10;
/** The characters of an include in the result, excluding its name and source. */
const INCLUDE_OVERHEAD_CHARS = 70;

const readActiveContent = (adt: AdtClient, object: SapObject, part?: string) =>
  readContent(adt, getPart(object, part), "active").catch(ignoreFailureKinds("notFound"));

const readActiveSource = async (adt: AdtClient, object: SapObject, part?: string) =>
  (await readActiveContent(adt, object, part))?.text;

/** The source of each function group's generated `UXX` include by name, so that one call reads it once. */
type ModuleLists = Map<string, Promise<string | undefined>>;

/** ADT addresses a module's include by the module name, which is in a comment of the group's UXX include. */
async function findModuleByInclude(
  request: MethodRequest,
  name: string,
  group: SapObject,
  lists: ModuleLists,
): Promise<SapObject | undefined> {
  if (!/[UV](?!XX)\w\w$/.test(name)) return undefined;
  const list = getGroupIncludeName(group.name, "UXX");
  if (!lists.has(list)) lists.set(list, readActiveSource(request.adt, createObjectOfType("FUGR/I", list, group)));
  const entries = (await lists.get(list))?.toUpperCase().matchAll(/^ *INCLUDE (\S+)\.\s*"(\S+)/gm);
  const module = entries?.find(([, include]) => include === name)?.[2];
  return module ? createObjectOfType("FUGR/FF", module, group) : undefined;
}

/** The objects that `name` may refer to, most likely first. */
async function listCandidates(
  request: MethodRequest,
  name: string,
  isInclude: boolean,
  lists: ModuleLists,
): Promise<SapObject[]> {
  const programCandidates = [createObjectOfType("PROG/P", name), createObjectOfType("PROG/I", name)];
  if (isInclude) programCandidates.reverse();
  const groupName = parseGroupName(name);
  if (!groupName) return programCandidates;
  const group = createObjectOfType("FUGR/F", groupName);
  if (/^(\/\w+\/)?SAPL/.test(name)) return [group, ...programCandidates];
  return [
    await findModuleByInclude(request, name, group, lists) ?? createObjectOfType("FUGR/I", name, group),
    ...programCandidates,
  ];
}

/** SAP pads a class's name to 30 characters with `=`, and adds a suffix for each section and method. */
async function readClassInclude(adt: AdtClient, name: string): Promise<Program | undefined> {
  const [, paddedName, suffix = ""] = /^(.{30})([CI]\w{1,4})$/.exec(name) ?? [];
  if (!paddedName) return undefined;
  const object = createObjectOfType(suffix.startsWith("C") ? "CLAS/OC" : "INTF/OI", paddedName.replace(/=+$/, ""));
  const part = Object.keys(CLASS_INCLUDE_SUFFIXES).find((partName) => CLASS_INCLUDE_SUFFIXES[partName] === suffix);
  // A missing part reads as empty even if the class does not exist, so the main source is checked too.
  const source = await readActiveSource(adt, object, part);
  if (source === undefined || !source && await readActiveSource(adt, object) === undefined) return undefined;
  const warnings = part || /^[CI]P$/.test(suffix)
    ? []
    : [`ADT cannot read this include separately: the source is the whole ${getObjectLabel(object)}.`];
  return { object, source, warnings };
}

export async function findProgram(
  request: MethodRequest,
  name: string,
  isInclude = false,
  lists: ModuleLists = new Map(),
): Promise<Program | undefined> {
  for (const object of name.includes("=") ? [] : await listCandidates(request, name, isInclude, lists)) {
    const content = await readActiveContent(request.adt, object);
    const warnings = content?.version === "inactive" ? [`${name} has never been activated: this is its draft.`] : [];
    if (content) return { object, source: content.text, warnings };
  }
  return readClassInclude(request.adt, name);
}

/** `indexedNames` comes from D010INC. If empty (never generated, or no SQL), INCLUDE statements are scanned. */
export async function readIncludes(request: MethodRequest, main: Program, indexedNames: string[]) {
  const { adt, args, maxOutputChars } = request;
  const isScanning = indexedNames.length === 0;
  const names = isScanning ? [...new Set(parseIncludeNames(main.source))] : indexedNames;
  const knownNames = new Set([main.object.name, ...names]);
  const skipCount = Math.max(1, Number(args.include_from ?? 1)) - 1;
  const includes: { NAME: string; SOURCE_CODE: string }[] = [];
  const unreadNames: string[] = [];
  const lists: ModuleLists = new Map();
  const readInclude = (name: string) => findProgram(request, name, true, lists).catch(ignoreFailureKinds("input"));
  // A scan must read the skipped includes too, to find their nested includes.
  let nextIndex = isScanning ? 0 : skipCount;
  for (let charCount = 0; nextIndex < names.length && charCount <= maxOutputChars;) {
    reportProgress(`Reading include ${nextIndex + 1} of ${names.length}`);
    const batch = names.slice(nextIndex, nextIndex + adt.logon.settings.concurrency);
    for (const include of await Promise.all(batch.map(readInclude))) {
      const [NAME, SOURCE_CODE] = [names[nextIndex++]!, include?.source ?? ""];
      for (const nested of isScanning ? parseIncludeNames(SOURCE_CODE) : []) {
        if (!knownNames.has(nested)) names.push(nested);
        knownNames.add(nested);
      }
      if (nextIndex <= skipCount) continue;
      if (!include) unreadNames.push(NAME);
      includes.push({ NAME, SOURCE_CODE });
      charCount += INCLUDE_OVERHEAD_CHARS + NAME.length + getRequestedLines(SOURCE_CODE, args).text.length;
    }
  }
  const warnings = [
    unreadNames.length > 0 &&
    `ADT has no source for ${unreadNames.length} of the includes: ${
      unreadNames.slice(0, MAX_NAMES_IN_WARNING).join(", ")
    }.`,
    isScanning && nextIndex < names.length && "INCLUDES_TOTAL counts the includes found so far.",
  ].filter((warning) => warning !== false);
  return { INCLUDES: includes, INCLUDES_TOTAL: names.length, warnings };
}
