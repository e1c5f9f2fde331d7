// Types that this server cannot read or write, but that the write policy checks in requests, pulls and queries.
import type { DirectoryType } from "../type-definition.ts";

export const directoryOnlyTypes: DirectoryType[] = [
  { id: "STOB/DO", sqlSource: "cdsEntity" },
  // Table and view contents, parameters, documentation and ICF nodes.
  ...["TABU", "TDAT", "VDAT", "CDAT", "PARA", "DOCT", "DOCV", "SICF"]
    .map((id): DirectoryType => ({ id, hasNoCode: true })),
];
