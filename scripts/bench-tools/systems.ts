// The tools that need a second system. Trips and requests are counted on the main one.
import { addObjects, appendIndex } from "./inputs.ts";
import type { Scenario } from "./scenario.ts";

export const systemScenarios: Scenario[] = [{
  tool: "adt_compare",
  size: 30,
  unit: "classes",
  arrange({ sap, inputs, size }) {
    addObjects(sap, size, "ZCL_BOTH", (name) => inputs.createClass(name, 10));
    return { args: { package: "ZMANY" }, expected: `"equalCount":${size - 1},"different":["CLAS ZCL_BOTH` };
  },
  alterOtherSystem(other) {
    const name = appendIndex("ZCL_BOTH", 0);
    other.saveAs("COLLEAGUE", name, `${other.getSource(name)}\n* Not transported`);
  },
}];
