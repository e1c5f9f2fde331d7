// The texts that the model changes. Every change adds a marker of its own, so a lost change is a missing marker.
import { createDomainSpec } from "../../src/sim/seed/dictionary.ts";
import { getClassUri, getProgramUri } from "../support/objects.ts";

/** A target in source form: `header`, a line for each marker, and the line `anchor` before which edits insert. */
function defineSourceTarget({ header, formatMarker, anchor = "* end", footer = [], ...target }) {
  const render = (markers) => [...header, ...markers.map(formatMarker), anchor, ...footer].join("\n");
  return { part: "main", anchor, formatMarker, render, renderStored: render, isSource: true, ...target };
}

const defineProgram = (name) =>
  defineSourceTarget({
    name,
    type: "PROG",
    uri: getProgramUri(name),
    header: [`REPORT ${name.toLowerCase()}.`],
    formatMarker: (marker) => `WRITE '${marker}'.`,
    invalidLine: "IF 1 = 1.",
  });

const CLASS = { name: "ZCL_MODEL", type: "CLAS", invalidLine: "IF 1 = 1." };
const formatFixedValue = (marker) => `{"low": "${marker}", "text": "Value"}`;

export const TARGETS = {
  program: defineProgram("ZMODEL_A"),
  otherProgram: defineProgram("ZMODEL_B"),
  classMain: defineSourceTarget({
    ...CLASS,
    uri: getClassUri(CLASS.name),
    header: ["CLASS zcl_model DEFINITION PUBLIC.", "  PUBLIC SECTION."],
    formatMarker: (marker) => `    DATA ${marker} TYPE i.`,
    footer: ["ENDCLASS.", "CLASS zcl_model IMPLEMENTATION.", "ENDCLASS."],
  }),
  classInclude: defineSourceTarget({
    ...CLASS,
    part: "definitions",
    uri: `${getClassUri(CLASS.name)}/includes/definitions`,
    header: [],
    formatMarker: (marker) => `TYPES ${marker} TYPE i.`,
  }),
  structure: defineSourceTarget({
    name: "ZMODEL_S",
    type: "STRU",
    uri: "/sap/bc/adt/ddic/structures/zmodel_s",
    header: ["@EndUserText.label : 'Model'", "define structure zmodel_s {", ""],
    formatMarker: (marker) => `  ${marker.padEnd(10)} : abap.int4;`,
    anchor: "  last_field : abap.int4;",
    footer: ["", "}"],
  }),
  domain: {
    name: "ZMODEL_D",
    type: "DOMA",
    part: "main",
    uri: "/sap/bc/adt/ddic/domains/zmodel_d",
    anchor: formatFixedValue("last"),
    formatMarker: (marker) => `${formatFixedValue(marker)},`,
    render: (markers) =>
      `{ "dataType": "CHAR", "length": 10, "fixedValues": [${[...markers, "last"].map(formatFixedValue)}] }`,
    renderStored: (markers) =>
      createDomainSpec(
        "ZMODEL_D",
        "Model",
        "CHAR 10",
        Object.fromEntries([...markers, "last"].map((low) => [low, "Value"])),
      )
        .source,
  },
};

/** Three targets at a time, so that calls collide often. */
export const TARGET_SETS = [
  ["program", "otherProgram", "structure"],
  ["classMain", "classInclude", "program"],
  ["domain", "structure", "otherProgram"],
  ["classMain", "classInclude", "domain"],
];

export const TARGET_IDS = Object.keys(TARGETS);

/** The targets that belong to the same object as `id`, the main source first. */
export const listObjectTargets = (id) => TARGET_IDS.filter((other) => TARGETS[other].name === TARGETS[id].name);
