// abaplint accepts an undefined SAP standard type, but not an undefined superclass or implemented interface.
import type { LintIssue } from "./abaplint.ts";
import { isCustomerName } from "./finding.ts";
import { getLintFileName, type LintFile } from "./lint-files.ts";

const rootException = `CLASS cx_root DEFINITION PUBLIC ABSTRACT.
  PUBLIC SECTION.
    INTERFACES if_message.
    DATA textid TYPE sotr_conc READ-ONLY.
    DATA previous TYPE REF TO cx_root READ-ONLY.
    METHODS constructor IMPORTING textid TYPE any OPTIONAL previous TYPE REF TO cx_root OPTIONAL.
    METHODS get_text RETURNING VALUE(result) TYPE string.
    METHODS get_longtext IMPORTING preserve_newlines TYPE abap_bool OPTIONAL RETURNING VALUE(result) TYPE string.
    METHODS get_source_position EXPORTING program_name TYPE syrepid include_name TYPE syrepid source_line TYPE i.
ENDCLASS.`;

/** Nearly every application inherits from these, so abaplint is given their definitions. */
export const exceptionClasses: LintFile[] = ["cx_root", "cx_static_check", "cx_dynamic_check", "cx_no_check"].map(
  (name) => {
    const subclass = `CLASS ${name} DEFINITION PUBLIC INHERITING FROM cx_root ABSTRACT. ENDCLASS.`;
    const text = `${name === "cx_root" ? rootException : subclass}\nCLASS ${name} IMPLEMENTATION. ENDCLASS.`;
    return { name: `${name}.clas.abap`, text };
  },
);

const MESSAGE_METHODS = `METHODS new_message IMPORTING id TYPE any number TYPE any severity TYPE any
    v1 TYPE any OPTIONAL v2 TYPE any OPTIONAL v3 TYPE any OPTIONAL v4 TYPE any OPTIONAL
    RETURNING VALUE(obj) TYPE REF TO if_abap_behv_message.
  METHODS new_message_with_text IMPORTING severity TYPE any OPTIONAL text TYPE any OPTIONAL
    RETURNING VALUE(obj) TYPE REF TO if_abap_behv_message.
  CONSTANTS ms TYPE if_abap_behv_message=>t_severities VALUE IS INITIAL.`;
const SAVER_PARAMETERS = "create update delete failed mapped reported".split(" ").map((name) =>
  `${name} TYPE abp_derived OPTIONAL`
);
const SAVER_METHODS =
  "finalize check_before_save adjust_numbers save save_modified map_messages cleanup cleanup_finalize"
    .split(" ").map((name) => `METHODS ${name} CHANGING ${SAVER_PARAMETERS.join(" ")}.`).join("\n");

/** The superclasses of RAP handlers and savers. `abp_derived` stands for the types that SAP derives from the behavior. */
export const behaviorClasses: LintFile[] = Object.entries({
  cl_abap_behavior_handler: "",
  cl_abap_behavior_event_handler: "",
  cl_abap_behavior_saver: SAVER_METHODS,
  cl_abap_behavior_saver_failed: SAVER_METHODS,
}).map(([name, methods]) => ({
  name: `${name}.clas.abap`,
  text:
    `CLASS ${name} DEFINITION PUBLIC ABSTRACT. PUBLIC SECTION. ${MESSAGE_METHODS} PROTECTED SECTION. ${methods} ENDCLASS.
CLASS ${name} IMPLEMENTATION. ENDCLASS.`,
}));

/** The classes in `files` that inherit from an SAP standard class absent from `files`, by upper-case name. */
export function findClassesWithUnknownAncestor(files: LintFile[]): Map<string, LintFile> {
  const classes = new Map<string, { file: LintFile; parent?: string }>();
  for (const file of files) {
    const definitions = file.text.toUpperCase().matchAll(/^\s*CLASS\s+(\S+)\s+DEFINITION\b([^.]*)/gm);
    for (const [, name = "", additions = ""] of definitions) {
      const parent = /INHERITING\s+FROM\s+(\S+)/.exec(additions)?.[1];
      if (parent || !classes.has(name)) classes.set(name, { file, parent });
    }
  }
  const hasUnknownAncestor = (name: string | undefined, depth = 0): boolean => {
    if (!name || depth > classes.size) return false;
    return classes.has(name) ? hasUnknownAncestor(classes.get(name)?.parent, depth + 1) : !isCustomerName(name);
  };
  return new Map([...classes].filter(([name]) => hasUnknownAncestor(name)).map(([name, { file }]) => [name, file]));
}

/** The interface of the component that `message` names by an alias. */
function findAliasedInterface(message: string, files: LintFile[]): string | undefined {
  const alias = /"(\w+)"/.exec(message)?.[1];
  const declaration = new RegExp(`\\b${alias}\\s+FOR\\s+([\\w/]+)~`, "i");
  return alias && files.map(({ text }) => declaration.exec(text)?.[1]).find(Boolean);
}

/** Whether the issue is about an SAP standard interface absent from `files`, or its components or parameters. */
export function concernsUnknownInterface({ message, file, start }: LintIssue, files: LintFile[]): boolean {
  if (!/not found|use REDEFINITION/.test(message)) return false;
  const precedingText = files.find(({ name }) => name === file)?.text.split("\n", start.line).join("\n") ?? "";
  const method = [...precedingText.matchAll(/(?:^|\.)\s*METHOD\s+(\S+?)\s*\./gim)].at(-1)?.[1] ?? "";
  const names = [
    /^(.+)~/.exec(method)?.[1],
    /"((?:\/\w+\/)?IF_\w+)/i.exec(message)?.[1],
    findAliasedInterface(message, files),
  ];
  const isKnown = (name: string) => files.some((other) => other.name === getLintFileName(name, "intf.abap"));
  return names.some((name) => name && /^(IF_|\/)/i.test(name) && !isKnown(name));
}
