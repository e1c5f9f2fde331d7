// The definitions that abaplint needs to resolve the references of a compilation unit.
import { exceptionClasses } from "../check/inheritance.ts";
import { createDependencyFile, getDependencyFiles, getLintFileName, type LintFile } from "../check/lint-files.ts";
import type { RepositoryObject } from "../state/objects.ts";
import type { SymbolTable } from "./symbol-table.ts";

/** abaplint skips a class whose superclass or interface is undefined, so each gets an empty definition. */
function createSupertypeStubs(files: LintFile[]): LintFile[] {
  const code = files.map(({ text }) => text).join("\n").toUpperCase();
  const matchNames = (pattern: RegExp) => new Set([...code.matchAll(pattern)].map(([, name = ""]) => name));
  const definedNames = matchNames(/^\s*(?:CLASS|INTERFACE)\s+([\w/]+)/gm);
  const listUndefined = (pattern: RegExp) => [...matchNames(pattern)].filter((name) => !definedNames.has(name));
  return [
    ...listUndefined(/\bINHERITING\s+FROM\s+([\w/]+)/g).map((name) => ({
      name: getLintFileName(name, "clas.abap"),
      text: `CLASS ${name} DEFINITION PUBLIC. ENDCLASS. CLASS ${name} IMPLEMENTATION. ENDCLASS.`,
    })),
    ...listUndefined(/^\s*(?:INTERFACES\b:?|METHOD(?=\s+[\w/]+~))\s*([\w/]+)/gm).map((name) => ({
      name: getLintFileName(name, "intf.abap"),
      text: `INTERFACE ${name} PUBLIC. ENDINTERFACE.`,
    })),
  ];
}

/**
 * The simulator's SAP standard classes are incomplete, and an unknown member hides the rest of its statement. So only
 * those that mention `name` are defined.
 */
export function listUnitDependencies(table: SymbolTable, unit: RepositoryObject, name: string): LintFile[] {
  const check = { system: table.system, view: table.view, object: unit };
  const files = table.listUnitFiles(unit);
  const code = files.map(({ text }) => text).join("\n").toUpperCase();
  const standardFiles = table.system.repository.getAll("CLAS").filter((object) =>
    object !== unit && /^C[LX]_/.test(object.name) && code.includes(object.name) &&
    table.view(object)?.text.toUpperCase().includes(name)
  ).flatMap((object) => createDependencyFile(check, object) ?? []);
  const dependencies = [...standardFiles, ...getDependencyFiles(check, [...files, ...standardFiles])];
  const isDefined = ({ name }: LintFile) => [...files, ...dependencies].some((file) => file.name === name);
  dependencies.push(...exceptionClasses.filter((file) => !isDefined(file)));
  return [...dependencies, ...createSupertypeStubs([...files, ...dependencies])];
}
