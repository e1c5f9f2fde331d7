import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { buildProgramFiles, writeFiles } from "../files/sample.ts";
import { addProgram } from "../support/objects.ts";

export const fileScenarios = [{
  name: "adt_import_package, an update and a creation",
  tool: "adt_import_package",
  allOrNothing: true,
  async arrange(sap, server, workspace) {
    sap.add({ type: "DEVC", name: "$LIB", package: "$TMP" });
    addProgram(sap, "ZJOB", { package: "$LIB", description: "Job" });
    const args = { directory: mkdtempSync(join(workspace, "repository-")), package: "$LIB" };
    await server.expectSuccess("adt_export_package", args);
    writeFiles(args.directory, { ...buildProgramFiles("ZJOB", "second"), ...buildProgramFiles("ZNEW") });
    return args;
  },
}];
