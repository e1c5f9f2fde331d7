// A plug-in is written like any source, and a BAdI implementation like any document. Only their creation differs.
import { addCheckClass, buildBadiCreation, buildPluginCreation } from "../enhancements/support.ts";

const scenarioFields = { tool: "adt_create_object", confirms: true, allOrNothing: true };

export const enhancementScenarios = [{
  ...scenarioFields,
  name: "adt_create_object, a source plug-in",
  arrange: () => buildPluginCreation("ZPLUGIN"),
}, {
  ...scenarioFields,
  name: "adt_create_object, a BAdI implementation",
  arrange(sap) {
    addCheckClass(sap);
    return buildBadiCreation("ZIMPL", { filter: "CURRENCY = 'EUR'" });
  },
}];
