// Plug-ins, BAdIs and customer exits. Classic BAdIs and exits have no editor, so they are attributes of their objects.
import { getDocument } from "../../state/documents.ts";
import { findHost, listImplementationNodes, listPluginBlocks } from "../../state/enhancements.ts";
import { getActiveRevision, type Row } from "../../state/objects.ts";
import type { System } from "../../state/system.ts";
import { getElementName } from "../../xml.ts";
import { defineTable, type SqlTable } from "../table.ts";
import { getProgramName } from "./includes.ts";
import { getObjectsByKind, toSapFlag } from "./values.ts";

function getPluginRows(system: System): Row[] {
  return getObjectsByKind(system, "ENHO").flatMap((plugin) => {
    const host = findHost(system.repository, plugin);
    return listPluginBlocks(plugin, host && getActiveRevision(plugin)).map(({ option }) => ({
      PROGRAMNAME: getProgramName(host!),
      FULL_NAME: option,
      ENHMODE: plugin.attributes.mode ?? "D",
      ENHINCLUDE: `${plugin.name.padEnd(30, "=")}E`,
    }));
  });
}

function getBadiImplementationRows(system: System): Row[] {
  return getObjectsByKind(system, "ENHB", "ENHX").flatMap((object) =>
    listImplementationNodes(getDocument(getActiveRevision(object))).map((node) => ({
      BADI_NAME: getElementName(node, "enho:badiDefinition"),
      BADI_IMPL: node.attributes["enho:name"] ?? "",
      ENHNAME: object.name,
      SPOTNAME: getElementName(node, "enho:enhancementSpot"),
      ACTIVE: toSapFlag((node.attributes["enho:active"] ?? node.attributes["enho:isActive"]) === "true"),
    }))
  );
}

/** An interface with the attribute `classicBadi` defines that BAdI. */
const getClassicBadiRows = (system: System): Row[] =>
  getObjectsByKind(system, "INTF").flatMap(({ name, attributes: { classicBadi } }) =>
    classicBadi ? { EXIT_NAME: classicBadi, INTER_NAME: name } : []
  );

/** A class with the attributes `classicBadi`, `implementation`, `filterValues` and `inactive` implements one. */
const getClassicImplementationRows = (system: System): Row[] =>
  getObjectsByKind(system, "CLAS").flatMap((
    { name, attributes: { classicBadi, implementation = name, inactive, filterValues = "" } },
  ) =>
    classicBadi
      ? {
        EXIT_NAME: classicBadi,
        IMP_NAME: implementation,
        IMP_CLASS: name,
        ACTIVE: toSapFlag(!inactive),
        FLT_VAL: filterValues,
      }
      : []
  );

/** A function module with the attribute `exitEnhancement` is a customer exit; `exitProject` and `inactive` assign it. */
const getExitModules = (system: System) =>
  getObjectsByKind(system, "FUNC").filter(({ attributes }) => attributes.exitEnhancement);

const getProjectRows = (system: System): Row[] =>
  getExitModules(system).flatMap(({ attributes: { exitEnhancement = "", exitProject, inactive } }) =>
    exitProject ? { NAME: exitProject, MEMBER: exitEnhancement, STATUS: inactive ? "" : "A" } : []
  );

export const enhancementTables: SqlTable[] = [
  defineTable("ENHINCINX", "*PROGRAMNAME:C40 *FULL_NAME:C255 ENHMODE:C1 *ENHINCLUDE:C40", getPluginRows),
  defineTable(
    "BADIIMPL_ENH",
    "*BADI_NAME:C30 *BADI_IMPL:C30 *ENHNAME:C30 SPOTNAME:C30 ACTIVE:C1",
    getBadiImplementationRows,
  ),
  defineTable("SXS_ATTR", "*EXIT_NAME:C20 INTERNAL:C1", getClassicBadiRows),
  defineTable("SXS_INTER", "*EXIT_NAME:C20 *INTER_NAME:C30", getClassicBadiRows),
  defineTable("SXC_ATTR", "*IMP_NAME:C20 ACTIVE:C1", getClassicImplementationRows),
  defineTable("SXC_CLASS", "*IMP_NAME:C20 IMP_CLASS:C30", getClassicImplementationRows),
  defineTable(
    "SXC_EXIT",
    "*IMP_NAME:C20 *EXIT_NAME:C20 *FLT_VAL:C200",
    (system) =>
      getClassicImplementationRows(system).flatMap((row) =>
        String(row.FLT_VAL).split(" ").map((FLT_VAL) => ({ ...row, FLT_VAL }))
      ),
  ),
  defineTable(
    "MODSAP",
    "*NAME:C8 *MEMBER:C100",
    (system) =>
      getExitModules(system).map(({ name, attributes }) => ({ NAME: attributes.exitEnhancement!, MEMBER: name })),
  ),
  defineTable("MODACT", "*NAME:C8 *MEMBER:C100", getProjectRows),
  defineTable("MODATTR", "*NAME:C8 STATUS:C1", getProjectRows),
];
