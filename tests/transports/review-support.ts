// Builders for transport requests and the objects in them.
import { createTableSpec } from "../../src/sim/mod.ts";

export const REVIEW = "adt_review_transport";

export const createClassSource = (name, declarations = "", body = "") =>
  `CLASS ${name.toLowerCase()} DEFINITION PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS run.
    ${declarations}
ENDCLASS.
CLASS ${name.toLowerCase()} IMPLEMENTATION.
  METHOD run.
    ${body}
  ENDMETHOD.
ENDCLASS.`;

export const createClassSpec = (name, declarations = "", body = "") => (
  { type: "CLAS", name, source: createClassSource(name, declarations, body) }
);

export const createProgramSpec = (name, body = "") => ({ type: "PROG", name, source: `REPORT ${name}.\n${body}` });

export const createTableSource = (name, fields) => createTableSpec(name, "Table", fields).source;

/** Adds `specs` to the package ZDEMO, and records them in a new request. */
export function addRequest(sap, specs, owner = "DEVELOPER") {
  for (const spec of specs) sap.add({ package: "ZDEMO", ...spec });
  return sap.addTransport({ owner, text: "Review", objects: specs.map(({ name }) => name) });
}

export const addReleasedObjects = (sap, specs) => {
  const { number } = addRequest(sap, specs);
  sap.releaseTransport(number);
  return number;
};

/** Saves and activates each source of `sourcesByName`, and records the objects in a new request. */
export function changeObjects(sap, sourcesByName, owner = "DEVELOPER", type = "K") {
  for (const [name, source] of Object.entries(sourcesByName)) sap.saveAs(owner, name, source);
  return sap.addTransport({ owner, text: "Review", type, objects: Object.keys(sourcesByName) });
}

export function addEntries(sap, entries, owner = "DEVELOPER") {
  const request = sap.addTransport({ owner, text: "Review" });
  sap.system.transports.find(request.task).task.entries.push(...entries);
  return request;
}
