// The tools that exchange a package with the workspace.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { formatObjectXml } from "../../src/adt/objects/types/files/asxml.ts";
import { appendIndex, createArray } from "./inputs.ts";
import { defineScenario } from "./scenario.ts";

const PACKAGE = { type: "DEVC", name: "$FILES", package: "$TMP" };

export const fileScenarios = [
  defineScenario("adt_export_package", 30, "classes", ({ sap, inputs, size }) => {
    sap.add(PACKAGE);
    for (const name of createArray(size, (index) => appendIndex("ZCL_FILE", index))) {
      sap.add({ ...inputs.createClass(name, 10), package: PACKAGE.name });
    }
    return (iteration) => ({
      args: { package: PACKAGE.name, directory: `export${iteration}` },
      expected: `"objects":${size + 1}`,
    });
  }),
  defineScenario("adt_import_package", 30, "classes", ({ sap, inputs, size, workspace }) => {
    sap.add(PACKAGE);
    return (iteration) => {
      const directory = join(workspace, `import${iteration}`);
      const names = createArray(size, (index) => appendIndex(`ZCL_FILE${iteration}_`, index));
      mkdirSync(directory);
      for (const name of names) {
        const values = { VSEOCLASS: { CLSNAME: name, DESCRIPT: inputs.createWords(3), FIXPT: "X" } };
        writeFileSync(join(directory, `${name}.clas.xml`), formatObjectXml(values));
        writeFileSync(join(directory, `${name}.clas.abap`), inputs.createClass(name, 10).source!);
      }
      return {
        args: { package: PACKAGE.name, directory },
        expected: () => names.every((name) => sap.getObject(name).active),
      };
    };
  }),
];
