// An interface, two implementing classes and a caller, with a method rename that is valid only if applied to all four.
import { buildEdit } from "./objects.ts";

const buildImplementingClass = (name) =>
  `CLASS ${name} DEFINITION PUBLIC.\n  PUBLIC SECTION.\n    INTERFACES zif_shape.\nENDCLASS.\n` +
  `CLASS ${name} IMPLEMENTATION.\n  METHOD zif_shape~size.\n    result = 1.\n  ENDMETHOD.\nENDCLASS.`;

export const SHAPE_OBJECTS = [
  {
    type: "INTF",
    name: "ZIF_SHAPE",
    source: "INTERFACE zif_shape PUBLIC.\n  METHODS size RETURNING VALUE(result) TYPE i.\nENDINTERFACE.",
  },
  { type: "CLAS", name: "ZCL_CIRCLE", source: buildImplementingClass("zcl_circle") },
  { type: "CLAS", name: "ZCL_SQUARE", source: buildImplementingClass("zcl_square") },
  {
    type: "PROG",
    name: "ZSHAPES",
    source: "REPORT zshapes.\nDATA shape TYPE REF TO zif_shape.\nDATA(total) = shape->size( ).",
  },
];

export const addShapes = (sap, overrides = {}) => SHAPE_OBJECTS.forEach((shape) => sap.add({ ...shape, ...overrides }));

export const RENAME_METHOD_EDITS = SHAPE_OBJECTS.map(({ type, name }) => buildEdit(`${type} ${name}`, "size", "area"));

/** Returns the active and the latest source of each object. */
export const getShapeSources = (sap) =>
  SHAPE_OBJECTS.map(({ name }) => [sap.getSource(name, { version: "active" }), sap.getSource(name)]);
