import { editableKinds } from "./state/kinds.ts";

export type ReleaseName = "740" | "750" | "758" | "btp";

export interface Release {
  name: ReleaseName;
  /** The version of SAP_BASIS. */
  basis: number;
  /** Before 7.51: older media types and document shapes, and no stateful header. */
  isLegacy: boolean;
  isCloud: boolean;
  /** The package for objects that need no transport. */
  localPackage: string;
  /** Paths under /sap/bc/adt/ that do not exist, with everything below them. */
  absentPaths: string[];
}

const absentOn750 = [
  "ddic/domains",
  "ddic/tables",
  "ddic/db/settings",
  "ddic/tabletypes",
  "ddic/ddlx",
  "ddic/srvd",
  "bo/behaviordefinitions",
  "businessservices",
  "textelements",
  "deletion",
  "apireleases",
  "aps/iam/auth",
  "oo/classrun",
  "atc/variants",
  "runtime/dump",
  "cts/transportrequests/searchconfiguration",
];

const absentOn740 = [
  ...absentOn750,
  "core",
  "system/components",
  "ddic/dataelements",
  "ddic/structures",
  "acm/dcl",
  "ddic/ddl/dependencies",
  "datapreview",
  "debugger/stack",
  "repository/informationsystem/usageReferences",
  "repository/informationsystem/usageSnippets",
  "atc/worklists",
  "cts",
];

export const releases: Record<ReleaseName, Release> = {
  "740": { name: "740", basis: 740, isLegacy: true, isCloud: false, localPackage: "$TMP", absentPaths: absentOn740 },
  "750": { name: "750", basis: 750, isLegacy: true, isCloud: false, localPackage: "$TMP", absentPaths: absentOn750 },
  "758": { name: "758", basis: 758, isLegacy: false, isCloud: false, localPackage: "$TMP", absentPaths: [] },
  btp: { name: "btp", basis: 816, isLegacy: false, isCloud: true, localPackage: "ZLOCAL_DEV", absentPaths: ["gw"] },
};

export const SYSTEM_ID = "SIM";
export const ADT = "/sap/bc/adt/";

export function isPathAvailable(release: Release, path: string): boolean {
  if (path.startsWith("/sap/bc/cts/")) return release.name === "740";
  const laterKinds = editableKinds.filter(({ minBasis = 0 }) => minBasis > release.basis);
  return ![...release.absentPaths, ...laterKinds.map(({ collection }) => collection)].some((service) =>
    `${path}/`.startsWith(`${ADT}${service}/`)
  );
}
