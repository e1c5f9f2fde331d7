// The texts that SAP generates for a new object.

const RULER = `*&${"-".repeat(69)}*`;

function buildBanner(title: string): string {
  return [RULER, `*& ${title}`, RULER, "*&", RULER].join("\n");
}

/** Returns `prefix + group + suffix`, with `prefix` inserted after the group's namespace, if any. */
export function getGroupProgramName(group: string, prefix: string, suffix = ""): string {
  return group.replace(/^(\/\w+\/)?/, `$1${prefix}`) + suffix;
}

function buildTableAnnotations(description: string): string {
  const label = description.replaceAll("'", "''");
  return `@EndUserText.label : '${label}'\n@AbapCatalog.enhancement.category : #NOT_EXTENSIBLE`;
}

/** By the code of the kind; the name is in lower case. */
export const skeletons: Record<string, (name: string, description: string) => string> = {
  PROG: (name) => `${buildBanner(`Report ${name}`)}\nREPORT ${name}.`,
  INCL: (name) => buildBanner(`Include ${name}`),
  CLAS: (name) =>
    `CLASS ${name} DEFINITION
  PUBLIC
  FINAL
  CREATE PUBLIC .

  PUBLIC SECTION.
  PROTECTED SECTION.
  PRIVATE SECTION.
ENDCLASS.



CLASS ${name} IMPLEMENTATION.
ENDCLASS.`,
  INTF: (name) => `INTERFACE ${name}\n  PUBLIC .\n\nENDINTERFACE.`,
  FUGR: (name) =>
    `*   System-defined Include-files.
  INCLUDE ${getGroupProgramName(name, "l", "top").toUpperCase()}.  " Global Declarations
  INCLUDE ${getGroupProgramName(name, "l", "uxx").toUpperCase()}.  " Function Modules

*   User-defined Include-files (if necessary).
* INCLUDE ${getGroupProgramName(name, "l", "f...").toUpperCase()}  " Subroutines`,
  FUNC: (name) =>
    `FUNCTION ${name.toUpperCase()}
 " You can use the template 'functionModuleParameter' to add here the signature!
.


ENDFUNCTION.`,
  FINC: (name) => buildBanner(`Include ${name}`),
  TABL: (name, description) =>
    `${buildTableAnnotations(description)}
@AbapCatalog.tableCategory : #TRANSPARENT
@AbapCatalog.deliveryClass : #A
@AbapCatalog.dataMaintenance : #RESTRICTED
define table ${name} { key client : abap.clnt not null; }`,
  STRU: (name, description) =>
    `${buildTableAnnotations(description)}\ndefine structure ${name} { component_to_be_changed : abap.string(0); }`,
};

export const classIncludeSkeletons: Record<string, string> = {
  definitions: '*"* use this source file for any type of declarations (class\n' +
    '*"* definitions, interfaces or type declarations) you need for\n*"* components in the private section',
  implementations: '*"* use this source file for the definition and implementation of\n' +
    '*"* local helper classes, interface definitions and type\n*"* declarations',
  macros: '*"* use this source file for any macro definitions you need\n*"* in the implementation part of the class',
};

export const TEST_INCLUDE_SKELETON = '*"* use this source file for your ABAP unit test classes';
