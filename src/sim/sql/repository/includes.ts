// The programs and includes in which SAP keeps the source of an object.
import { parseOutline } from "../../abap/outline.ts";
import { getGroupProgramName } from "../../abap/skeletons.ts";
import type { RepositoryObject, Revision } from "../../state/objects.ts";
import type { System } from "../../state/system.ts";
import { getAttributesByPrefix, getObjectsByKind } from "./values.ts";

export interface Include {
  name: string;
  /** TRDIR-SUBC. */
  type: string;
  object: RepositoryObject;
  revision: Revision;
  text: string;
}

const localSuffixes = { definitions: "CCDEF", implementations: "CCIMP", macros: "CCMAC", testclasses: "CCAU" };
const mainTypes: Record<string, string> = { PROG: "1", FUGR: "F", CLAS: "K", INTF: "J" };
const programTypes: Record<string, string> = { modulePool: "M", subroutinePool: "S" };

function getPoolIncludeName(object: RepositoryObject, suffix: string): string {
  return object.name.padEnd(30, "=") + suffix;
}

/** The name under which TRDIR lists the object's main source. */
export function getProgramName(object: RepositoryObject): string {
  const { kind, name, group, attributes } = object;
  if (kind.code === "FUGR") return getGroupProgramName(name, "SAPL");
  if (kind.code === "FUNC") return getGroupProgramName(group?.name ?? "", "L", `U${attributes.includeNumber}`);
  return kind.nameScope === "CLAS" ? getPoolIncludeName(object, kind.code === "CLAS" ? "CP" : "IP") : name;
}

/** Returns [include suffix, source] pairs. The whole class definition is treated as the public section. */
function splitPoolSections({ kind }: RepositoryObject, text: string): [string, string][] {
  if (kind.code === "INTF") return [["IU", text]];
  const [outline] = parseOutline(text);
  const blocks = outline?.components.flatMap(({ implementation }) => implementation?.block ?? []) ?? [];
  const methods = blocks.map(({ start, end }, index): [string, string] => [
    `CM${(index + 1).toString(36).toUpperCase().padStart(3, "0")}`,
    text.slice(start, end + 1),
  ]);
  return [["CU", text.slice(0, outline?.implementation?.block.start)], ["CO", ""], ["CI", ""], ...methods];
}

function getObjectIncludes(object: RepositoryObject, state: Revision["state"]): Include[] {
  const localIncludes = Object.entries(localSuffixes).flatMap(([part, suffix]) => {
    const revision = object.parts.get(part)?.[state];
    return revision
      ? { name: getPoolIncludeName(object, suffix), type: "I", object, revision, text: revision.text }
      : [];
  });
  const revision = object.parts.get("main")?.[state];
  if (!revision) return localIncludes;
  const type = programTypes[object.attributes["program:programType"] ?? ""] ?? mainTypes[object.kind.code] ?? "I";
  const main = { name: getProgramName(object), type, object, revision, text: revision.text };
  if (object.kind.nameScope !== "CLAS") return [main];
  const sections = splitPoolSections(object, revision.text)
    .map(([suffix, text]) => ({ ...main, name: getPoolIncludeName(object, suffix), type: "I", text }));
  return [{ ...main, text: "" }, ...sections, ...localIncludes];
}

export function getAllIncludes(system: System, state: Revision["state"]): Include[] {
  const objects = getObjectsByKind(system, "PROG", "INCL", "FUGR", "FINC", "FUNC", "CLAS", "INTF");
  return objects.flatMap((object) => getObjectIncludes(object, state));
}

/** The attribute `screen.0100` holds the title and, from its second line, the flow logic. */
export function getScreens(object: RepositoryObject): { number: string; title: string; flowLogic: string }[] {
  return getAttributesByPrefix(object, "screen").map(([number, value]) => {
    const [title = "", ...lines] = value.split("\n");
    return { number, title, flowLogic: lines.join("\n") };
  });
}
