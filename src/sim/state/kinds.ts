// The simulator's object type table: one row per kind of repository object.
import { enhancementKindRows } from "./enhancement-kinds.ts";
import { furtherKindRows } from "./further-kinds.ts";
import type { Kind, KindRow } from "./kind-definition.ts";

export type { Kind, KindRow };

const rows: KindRow[] = [{
  code: "PROG",
  type: "PROG/P",
  label: "Program",
  format: "abap",
  collection: "programs/programs",
  root: "program:abapProgram",
  mediaTypes: ["programs.programs.v3+xml", "programs.programs.v2+xml"],
  validation: "programs/validation",
  maxDescriptionLength: 70,
}, {
  code: "INCL",
  type: "PROG/I",
  label: "Include",
  format: "abap",
  collection: "programs/includes",
  root: "include:abapInclude",
  mediaTypes: ["programs.includes.v2+xml"],
  validation: "includes/validation",
  maxDescriptionLength: 70,
}, {
  code: "CLAS",
  type: "CLAS/OC",
  label: "Class",
  format: "abap",
  collection: "oo/classes",
  root: "class:abapClass",
  mediaTypes: ["oo.classes.v4+xml", "oo.classes.v3+xml", "oo.classes.v2+xml"],
  validation: "oo/validation/objectname",
}, {
  code: "INTF",
  type: "INTF/OI",
  label: "Interface",
  format: "abap",
  collection: "oo/interfaces",
  root: "intf:abapInterface",
  mediaTypes: ["oo.interfaces.v5+xml", "oo.interfaces.v2+xml"],
  validation: "oo/validation/objectname",
  nameScope: "CLAS",
}, {
  code: "FUGR",
  type: "FUGR/F",
  label: "Function Group",
  format: "abap",
  collection: "functions/groups",
  root: "group:abapFunctionGroup",
  mediaTypes: ["functions.groups.v3+xml", "functions.groups.v2+xml"],
  validation: "functions/validation",
  maxNameLength: 26,
  maxDescriptionLength: 40,
}, {
  code: "FUNC",
  type: "FUGR/FF",
  label: "Function Module",
  format: "abap",
  collection: "functions/groups/:group/fmodules",
  root: "fmodule:abapFunctionModule",
  mediaTypes: ["functions.fmodules.v3+xml", "functions.fmodules.v2+xml"],
  validation: "functions/validation",
  nameScope: "FUNC",
  transportEntryPrefix: "LIMU FUNC",
  maxDescriptionLength: 74,
}, {
  code: "FINC",
  type: "FUGR/I",
  label: "Function Group Include",
  format: "abap",
  collection: "functions/groups/:group/includes",
  root: "finclude:abapFunctionGroupInclude",
  mediaTypes: ["functions.fincludes.v2+xml"],
  validation: "functions/validation",
  nameScope: "PROG",
  transportEntryPrefix: "LIMU REPS",
  maxDescriptionLength: 70,
}, {
  code: "DOMA",
  type: "DOMA/DD",
  label: "Domain",
  format: "document",
  collection: "ddic/domains",
  root: "doma:domain",
  mediaTypes: ["domains.v2+xml"],
}, {
  code: "DTEL",
  type: "DTEL/DE",
  label: "Data Element",
  format: "document",
  collection: "ddic/dataelements",
  root: "wbobj:wbobj",
  mediaTypes: ["dataelements.v2+xml", "dataelements.v1+xml"],
  nameScope: "TABL",
}, {
  code: "TABL",
  type: "TABL/DT",
  label: "Database Table",
  format: "table",
  collection: "ddic/tables",
  root: "blue:blueSource",
  mediaTypes: ["tables.v2+xml"],
  maxNameLength: 16,
}, {
  code: "STRU",
  type: "TABL/DS",
  label: "Structure",
  format: "table",
  collection: "ddic/structures",
  root: "blue:blueSource",
  mediaTypes: ["structures.v2+xml"],
}, {
  code: "TTYP",
  type: "TTYP/DA",
  label: "Table Type",
  format: "document",
  collection: "ddic/tabletypes",
  root: "ttyp:tableType",
  mediaTypes: ["tabletype.v1+xml"],
  nameScope: "TABL",
}, {
  code: "MSAG",
  type: "MSAG/N",
  label: "Message Class",
  format: "document",
  collection: "messageclass",
  root: "mc:messageClass",
  mediaTypes: ["mc.messageclass+xml"],
  maxNameLength: 20,
  alwaysActive: true,
}, {
  code: "DEVC",
  type: "DEVC/K",
  label: "Package",
  format: "document",
  collection: "packages",
  root: "pak:package",
  mediaTypes: ["packages.v2+xml", "packages.v1+xml"],
  alwaysActive: true,
}, {
  code: "DDLS",
  type: "DDLS/DF",
  label: "Data Definition",
  format: "cds",
  collection: "ddic/ddl/sources",
  root: "ddl:ddlSource",
  mediaTypes: ["ddlSource+xml"],
  validation: "ddic/ddl/validation",
}, {
  code: "DDLX",
  type: "DDLX/EX",
  label: "Metadata Extension",
  format: "cds",
  collection: "ddic/ddlx/sources",
  root: "ddlx:ddlxSource",
  mediaTypes: ["ddic.ddlx.v1+xml"],
}, {
  code: "DCLS",
  type: "DCLS/DL",
  label: "Access Control",
  format: "cds",
  collection: "acm/dcl/sources",
  root: "dcl:dclSource",
  mediaTypes: ["dclSource+xml"],
  validation: "acm/dcl/validation",
}, {
  code: "BDEF",
  type: "BDEF/BDO",
  label: "Behavior Definition",
  format: "cds",
  collection: "bo/behaviordefinitions",
  root: "blue:blueSource",
  mediaTypes: ["blues.v1+xml"],
}, {
  code: "SRVD",
  type: "SRVD/SRV",
  label: "Service Definition",
  format: "cds",
  collection: "ddic/srvd/sources",
  root: "srvd:srvdSource",
  requiredAttributes: ["srvd:srvdSourceType"],
  mediaTypes: ["ddic.srvd.v1+xml"],
}, {
  code: "SRVB",
  type: "SRVB/SVB",
  label: "Service Binding",
  format: "document",
  collection: "businessservices/bindings",
  root: "srvb:serviceBinding",
  mediaTypes: ["businessservices.servicebinding.v2+xml"],
  maxNameLength: 26,
}, {
  code: "XSLT",
  type: "XSLT/VT",
  label: "Transformation",
  format: "xml",
  collection: "xslt/transformations",
  root: "trans:transformation",
  namespace: "http://www.sap.com/adt/transformation",
  requiredAttributes: ["trans:transformationType"],
  mediaTypes: ["transformations+xml"],
  minBasis: 750,
  maxNameLength: 40,
}, {
  code: "TRAN",
  type: "TRAN/T",
  label: "Transaction",
  format: "none",
}, {
  code: "SHLP",
  type: "SHLP/DH",
  label: "Search Help",
  format: "none",
}, {
  code: "AUTH",
  type: "AUTH",
  label: "Authorization Field",
  format: "none",
}, {
  code: "WAPA",
  type: "WAPA/WO",
  label: "BSP Application",
  format: "none",
}, {
  code: "VIEW",
  type: "VIEW/DV",
  label: "View",
  format: "none",
  nameScope: "TABL",
}];

export const kinds: Kind[] = [...rows, ...furtherKindRows, ...enhancementKindRows].map((row) => ({
  root: "adtcore:mainObject",
  mediaTypes: [],
  nameScope: row.type.slice(0, 4),
  transportEntryPrefix: `R3TR ${row.type.slice(0, 4)}`,
  maxNameLength: 30,
  maxDescriptionLength: 60,
  ...row,
}));

export const editableKinds = kinds.filter((kind): kind is Kind & { collection: string } => !!kind.collection);

/** By code (`CLAS`) or ADT type (`CLAS/OC`). */
export function getKind(name: string): Kind {
  const kind = kinds.find(({ code, type }) => code === name || type === name);
  if (!kind) throw new Error(`Unknown simulator object type '${name}'`);
  return kind;
}

export function isGroupMember(kind: Kind): boolean {
  return kind.collection?.includes(":group") ?? false;
}

export function hasSource(kind: Kind): boolean {
  return kind.format !== "document" && kind.format !== "none";
}

export function getSourceMediaType(kind: Kind): string {
  return kind.format === "json" ? "application/json" : "text/plain";
}
