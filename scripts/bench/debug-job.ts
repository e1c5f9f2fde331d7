// A variable at one line of a failing test.
import type { Job } from "./jobs.ts";
import { createCall } from "./server.ts";

const STATEMENT_LINE = 73;
const CLASS_REFERENCE = { type: "CLAS", name: "ZCL_INVOICE" };
const TRANSPORT = "SIMK900001";
const METHOD = "get_net_amount";

/** The peer has no debugger. It reports the value in a temporary assertion, and then restores the method. */
function listPeerCalls(source: string) {
  const body = new RegExp(`METHOD ${METHOD}\\.\\s*?\\n(.*?)\\s*ENDMETHOD`, "s").exec(source)![1]!;
  const assertion = "cl_abap_unit_assert=>fail( msg = |UNIT_PRICE { ls_item-unit_price }| ).";
  const createEditCalls = (text: string) => [
    createCall("SAPWrite", {
      action: "edit_method",
      ...CLASS_REFERENCE,
      method: METHOD,
      source: text,
      transport: TRANSPORT,
    }),
    createCall("SAPActivate", CLASS_REFERENCE),
  ];
  return [
    ...createEditCalls(body.replace("ENDLOOP", `${assertion}\nENDLOOP`)),
    createCall("SAPDiagnose", { action: "unittest", ...CLASS_REFERENCE }),
    ...createEditCalls(body),
  ];
}

export const debugJob: Job = {
  id: "debug",
  title: "See a variable at a line of a failing test",
  slow: true,
  settings: { ABAP_MCP_TOOLSETS: "core,workflow,debug", ABAP_MCP_ALLOW_DATA: "true" },
  arrange(sap) {
    sap.saveAs("DEVELOPER", "ZCL_INVOICE", sap.getSource("ZCL_INVOICE").replace("* ls_item-", "+ ls_item-"));
  },
  calls: {
    ours: () => [{
      name: "adt_debug",
      arguments: { objectUri: "CLAS ZCL_INVOICE", test: "sums_the_items", breakpoints: [{ line: STATEMENT_LINE }] },
    }],
    peer: (_, sap) => listPeerCalls(sap.getSource(CLASS_REFERENCE.name)),
  },
  isDone: (_, responses, __, serverId) =>
    serverId === "peer"
      ? responses.includes("UNIT_PRICE 4.50")
      : responses.includes('"UNIT_PRICE":"4.50"') && responses.includes('"failed":1'),
};
