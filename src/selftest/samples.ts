// The sources of the throwaway objects. They use no other customer object, and are valid in ABAP for Cloud.
import type { SapObject } from "../adt/objects/object.ts";
import type { Sample } from "./lifecycle.ts";
import type { Release } from "./probes/definitions.ts";

const FIRST_RELEASE_WITH_VIEW_ENTITIES = 755;
const LITERAL_EDIT: [string, string] = ["'first'", "'second'"];
const LENGTH_EDIT: [string, string] = ["char(10)", "char(20)"];

/** `buildSource` gets the object's name in lower case. */
const defineSample =
  <Args extends unknown[]>(edit: Sample["edit"], buildSource: (name: string, ...args: Args) => string) =>
  (object: SapObject, ...args: Args): Sample & { source: string } => ({
    object,
    edit,
    source: buildSource(object.name.toLowerCase(), ...args),
  });

export const buildInterface = defineSample(LITERAL_EDIT, (name) =>
  `INTERFACE ${name} PUBLIC.
  CONSTANTS label TYPE string VALUE 'first'.
ENDINTERFACE.`);

/** The methods are not in alphabetical order. */
export const buildClass = defineSample(
  LITERAL_EDIT,
  (name, interfaceName: string) =>
    `CLASS ${name} DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS get_text RETURNING VALUE(result) TYPE string.
    CLASS-METHODS get_label RETURNING VALUE(result) TYPE string.
ENDCLASS.

CLASS ${name} IMPLEMENTATION.
  METHOD get_text.
    result = 'first'.
  ENDMETHOD.

  METHOD get_label.
    result = ${interfaceName.toLowerCase()}=>label.
  ENDMETHOD.
ENDCLASS.`,
);

/** One test passes, and one fails. */
export const buildTestClass = (className: string): string =>
  `CLASS ltc_sample DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS passes FOR TESTING.
    METHODS fails FOR TESTING.
ENDCLASS.

CLASS ltc_sample IMPLEMENTATION.
  METHOD passes.
    cl_abap_unit_assert=>assert_not_initial( ${className.toLowerCase()}=>get_text( ) ).
  ENDMETHOD.

  METHOD fails.
    cl_abap_unit_assert=>fail( 'Intended failure' ).
  ENDMETHOD.
ENDCLASS.`;

export const buildProgram = defineSample(LITERAL_EDIT, (name) => `REPORT ${name}.\nWRITE 'first'.`);

export const buildInclude = defineSample(undefined, () => "CONSTANTS label TYPE string VALUE 'first'.");

export const buildFunctionModule = defineSample(LITERAL_EDIT, (name) =>
  `FUNCTION ${name}
  EXPORTING
    VALUE(result) TYPE string.
  result = 'first'.
ENDFUNCTION.`);

export const buildDomain = defineSample(
  ['"length": 4', '"length": 7'],
  () => JSON.stringify({ dataType: "CHAR", length: 4 }),
);

export const buildDataElement = defineSample(
  ["First", "Second"],
  () => JSON.stringify({ dataType: "CHAR", length: 4, shortLabel: "First" }),
);

export const buildMessageClass = defineSample(
  ["First", "Second"],
  () => JSON.stringify({ messages: [{ number: 1, text: "First" }] }),
);

export const buildTableType = defineSample(
  ['"accessType": "standard"', '"accessType": "sorted"'],
  (_, rowType: string) => JSON.stringify({ typeName: rowType }),
);

export const buildStructure = defineSample(
  LENGTH_EDIT,
  (name, description: string) =>
    `@EndUserText.label : '${description}'
@AbapCatalog.enhancement.category : #NOT_EXTENSIBLE
define structure ${name} {
  note : abap.char(10);
}`,
);

export const buildTable = defineSample(
  LENGTH_EDIT,
  (name, description: string) =>
    `@EndUserText.label : '${description}'
@AbapCatalog.enhancement.category : #NOT_EXTENSIBLE
@AbapCatalog.tableCategory : #TRANSPARENT
@AbapCatalog.deliveryClass : #A
@AbapCatalog.dataMaintenance : #RESTRICTED
define table ${name} {
  key mandt : abap.clnt not null;
  key id : abap.int4 not null;
  note : abap.char(10);
}`,
);

/** Without `table`, it selects from the table of clients. The SQL view's name ends in 0, like no object's. */
export const buildView = defineSample(
  ["as FirstText", "as SecondText"],
  (name, description: string, release: Release, table: SapObject | undefined) => {
    const isEntity = release.basis >= FIRST_RELEASE_WITH_VIEW_ENTITIES;
    const sqlViewAnnotation = isEntity ? "" : `@AbapCatalog.sqlViewName: '${name.slice(0, -1).toUpperCase()}0'\n`;
    return `${sqlViewAnnotation}@AccessControl.authorizationCheck: #CHECK
@EndUserText.label: '${description}'
define view ${isEntity ? "entity " : ""}${name} as select from ${table?.name.toLowerCase() ?? "t000"} {
  key ${table ? "id" : "mandt"},
  ${table ? "note" : "cccategory"} as Note,
  ${table ? "note" : "cccategory"} as FirstText
}`;
  },
);

export const buildAccessControl = defineSample(
  ["'A'", "'B'"],
  (name, description: string, viewName: string) =>
    `@EndUserText.label: '${description}'
@MappingRole: true
define role ${name} {
  grant select on ${viewName.toLowerCase()} where Note = 'A';
}`,
);

export const buildServiceDefinition = defineSample(
  ["as FirstSet", "as SecondSet"],
  (name, description: string, viewName: string) =>
    `@EndUserText.label: '${description}'
define service ${name} {
  expose ${viewName.toLowerCase()} as FirstSet;
}`,
);
