// A small application in which several different symbols are named AREA.

/** `methods` are the bodies by method name. */
export const buildClass = (name, additions, declarations, methods = {}) =>
  [
    `CLASS ${name} DEFINITION ${additions}.`,
    "  PUBLIC SECTION.",
    ...declarations.map((declaration) => `    ${declaration}`),
    "ENDCLASS.",
    `CLASS ${name} IMPLEMENTATION.`,
    ...Object.entries(methods).flatMap(([method, body]) => [
      `  METHOD ${method}.`,
      ...body.map((line) => `    ${line}`),
      "  ENDMETHOD.",
    ]),
    "ENDCLASS.",
  ].join("\n");

const SHAPE_INTERFACE = `INTERFACE zif_shape PUBLIC.
  TYPES: BEGIN OF ty_point,
           x TYPE i,
         END OF ty_point.
  CONSTANTS unit TYPE string VALUE 'cm'.
  EVENTS resized.
  "! <p class="shorttext synchronized">Surface in square units</p>
  "! Never negative.
  METHODS area IMPORTING scale TYPE i OPTIONAL RETURNING VALUE(result) TYPE i.
ENDINTERFACE.`;

export function addShapes(sap) {
  const add = (type, name, source, rest = {}) => sap.add({ type, name, source, package: "ZSHAPES", ...rest });
  const addClass = (name, additions, declarations, methods, rest) =>
    add("CLAS", name, buildClass(name, `PUBLIC ${additions}`, declarations, methods), rest);
  add("INTF", "zif_shape", SHAPE_INTERFACE);
  addClass("zcl_square", "", [
    "INTERFACES zif_shape.",
    "ALIASES surface FOR zif_shape~area.",
    "DATA side TYPE i.",
    "METHODS constructor.",
  ], {
    constructor: ["side = 1."],
    "zif_shape~area": ["result = side * side.", "RAISE EVENT zif_shape~resized."],
  });
  addClass("zcl_cube", "INHERITING FROM zcl_square", ["METHODS zif_shape~area REDEFINITION."], {
    "zif_shape~area": ["result = 6 * super->zif_shape~area( )."],
  });
  addClass("zcl_region", "", ["METHODS area RETURNING VALUE(result) TYPE i."], { area: ["DATA side TYPE i."] });
  const testclasses = [
    buildClass("ltd_shape", "FOR TESTING", ["INTERFACES zif_shape."], { "zif_shape~area": [] }),
    buildClass("ltc_plan", "FOR TESTING", ["METHODS sums FOR TESTING."], { sums: ["zcl_plan=>sum( )."] }),
  ].join("\n");
  addClass("zcl_plan", "", [
    "CLASS-METHODS sum RETURNING VALUE(result) TYPE i.",
    "CLASS-METHODS retry.",
    "METHODS on_resized FOR EVENT resized OF zif_shape.",
  ], {
    sum: [
      "DATA shape TYPE REF TO zif_shape.",
      "DATA point TYPE zif_shape=>ty_point.",
      'DATA(area) = NEW zcl_region( )->area( ). " shape->area( )',
      "result = shape->area( ) + area.",
      "result = NEW zcl_square( )->surface( ).",
      "DATA(label) = |area { shape->area( ) } { zif_shape=>unit }|.",
      "retry( ).",
    ],
    retry: ["sum( )."],
    on_resized: [],
  }, { includes: { testclasses } });
  add("INCL", "zplan_forms", "FORM print.\n  zcl_plan=>sum( ).\n  MESSAGE i001.\nENDFORM.");
  add("PROG", "zplan", "REPORT zplan MESSAGE-ID zshapes.\nINCLUDE zplan_forms.\nSTART-OF-SELECTION.\n  PERFORM print.");
  add(
    "PROG",
    "zother",
    "REPORT zother MESSAGE-ID 00.\nPERFORM print.\nMESSAGE i001.\nMESSAGE i002(zshapes).\nFORM print.\nENDFORM.",
  );
  add("FUNC", "z_plan", "FUNCTION z_plan.\n  PERFORM print IN PROGRAM zplan.\n  MESSAGE e001(zshapes).\nENDFUNCTION.", {
    group: "ZPLAN_API",
    attributes: { "fmodule:processingType": "rfc" },
  });
  add("TRAN", "zplan1", undefined, { attributes: { program: "ZPLAN" } });
}
