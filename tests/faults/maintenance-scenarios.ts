// Scenarios for the upkeep of transport requests and of the attributes of objects.
import { addProgram } from "../support/objects.ts";

const transport = "SIMK900001";

export const requestMaintenanceScenarios = {
  "delete": { confirms: true, arrange: () => ({ action: "delete", transport }) },
  "add a task": { arrange: () => ({ action: "add_task", transport, user: "COLLEAGUE" }) },
  "change the owner": { confirms: true, arrange: () => ({ action: "change_owner", transport, user: "COLLEAGUE" }) },
  "remove an object": {
    confirms: true,
    arrange(sap) {
      const { number } = sap.addTransport({ owner: "DEVELOPER", text: "Work", objects: ["ZCL_INVOICE"] });
      return { action: "remove_object", transport: number, objectUri: "ZCL_INVOICE" };
    },
  },
};

export const attributeScenarios = {
  "a description": { arrange: (sap) => ({ objectUri: addProgram(sap, "ZJOB"), description: "Changed" }) },
  "a move out of $TMP": { arrange: (sap) => ({ objectUri: addProgram(sap, "ZJOB"), package: "ZDEMO", transport }) },
};

const createAttributeUndo = (attributes) => async (sap, server) => {
  const args = { objectUri: addProgram(sap, "ZJOB"), ...attributes };
  const { changeId } = await server.expectSuccess("adt_set_attributes", args);
  // The sweep also undoes the undo, and a move back to a transportable package needs the request.
  return { changeId, transport: attributes.transport };
};

export const attributeUndoScenarios = {
  "of a description": { allOrNothing: true, arrange: createAttributeUndo({ description: "Changed" }) },
  "of a move out of $TMP": { confirms: true, arrange: createAttributeUndo({ package: "ZDEMO", transport }) },
};
