// Checks a source plug-in inside its host, and a BAdI implementation against its BAdI.
import { getDocument } from "../state/documents.ts";
import {
  findHost,
  listBadiDefinitions,
  listImplementationNodes,
  listOptions,
  listPluginBlocks,
} from "../state/enhancements.ts";
import type { View } from "../state/objects.ts";
import { findElements, getElementName } from "../xml.ts";
import { checkAbap } from "./abap.ts";
import { type CheckContext, createErrorFinding, type Finding } from "./finding.ts";

export async function checkPlugin({ system, object, view }: CheckContext): Promise<Finding[]> {
  const host = findHost(system.repository, object);
  const blocks = listPluginBlocks(object, view(object));
  if (!host || blocks.length === 0) return [createErrorFinding(object, 'The statement "ENHANCEMENT" is missing.')];
  const options = listOptions(system.repository, host);
  const findings: Finding[] = [];
  for (const { id, option: fullName, text, firstLine } of blocks) {
    const option = options.find((each) => each.fullName === fullName.replace(/\\EN:.*/, "\\EI"));
    if (!option) return [createErrorFinding(object, `Enhancement ${id} has no enhancement option`, firstLine)];
    const { source, offset } = option;
    const codeLines = text.split("\n").slice(1, -1);
    const prefix = `${source.text.slice(0, offset)}\n`;
    const enhancedText = `${prefix}${codeLines.join("\n")}\n${source.text.slice(offset)}`;
    const enhancedView: View = (each, part = "main") => {
      const revision = view(each, part);
      return revision && each === source.object && part === source.part
        ? { ...revision, text: enhancedText }
        : revision;
    };
    const linesBeforeCode = prefix.split("\n").length - 1;
    const mainProgram = source.object.kind.code === "INCL" ? host : undefined;
    for (const finding of await checkAbap({ system, object: source.object, view: enhancedView, mainProgram })) {
      const codeLine = (finding.start?.line ?? 0) - linesBeforeCode;
      const isInPlugin = finding.object === source.object && codeLine >= 1 && codeLine <= codeLines.length;
      const start = { line: firstLine + (isInPlugin ? codeLine : 0), column: 0 };
      if (isInPlugin || finding.type === "E") {
        findings.push({ ...finding, object, part: "main", start, end: undefined });
      }
    }
  }
  return findings;
}

/** Saving checks nothing, so these are reported by the activation. */
export function checkBadiImplementation({ system: { repository }, object, view }: CheckContext): Finding[] {
  return listImplementationNodes(getDocument(view(object))).flatMap((node) => {
    const [badiName, className] = [
      getElementName(node, "enho:badiDefinition"),
      getElementName(node, "enho:implementingClass"),
    ];
    const badi = listBadiDefinitions(repository).find(({ name }) => name === badiName);
    if (!badi || badi.spot.name !== getElementName(node, "enho:enhancementSpot")) {
      return createErrorFinding(object, `BAdI definition ${badiName} does not exist`);
    }
    const implementingClass = repository.get("CLAS", className);
    const classText = implementingClass && view(implementingClass)?.text;
    if (!classText) return createErrorFinding(object, `Class ${className} does not exist`);
    if (!new RegExp(`\\bINTERFACES\\b[^.]*\\b${badi.interfaceName}\\b`, "i").test(classText)) {
      return createErrorFinding(object, `Class ${className} does not implement interface ${badi.interfaceName}`);
    }
    return findElements(node, "enho:filterTree", "enho:filterProperty").filter(({ attributes }) =>
      !badi.filters.some((filter) =>
        filter["enhs:filterName"] === attributes["enho:filterName"] &&
        filter["enhs:filterType"] === attributes["enho:filterType"]
      )
    ).map(({ attributes }) => createErrorFinding(object, `Filter ${attributes["enho:filterName"]} is not defined`));
  });
}
