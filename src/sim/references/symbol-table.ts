// Resolves names to declarations by ABAP's rules for inheritance, interfaces and aliases.
import { getCompilationUnitFiles, type LintFile } from "../check/lint-files.ts";
import type { RepositoryObject, View } from "../state/objects.ts";
import { getMainPrograms } from "../state/programs.ts";
import type { System } from "../state/system.ts";
import { type Declaration, type QualifiedName, SourceScan } from "./declarations.ts";

/** Ends the resolution of a cyclic hierarchy. */
const MAX_RESOLUTION_DEPTH = 30;

/** The declarations that `view` shows. Valid for one request, since it does not observe changes. */
export class SymbolTable {
  readonly #scans = new Map<string, SourceScan>();
  readonly #unitFiles = new Map<RepositoryObject, LintFile[]>();

  constructor(readonly system: System, readonly view: View) {}

  getScan(object: RepositoryObject, part = "main"): SourceScan {
    const key = `${object.kind.code} ${object.name} ${part}`;
    const scan = this.#scans.get(key) ?? new SourceScan({ object, part, text: this.view(object, part)?.text ?? "" });
    this.#scans.set(key, scan);
    return scan;
  }

  /** The objects that are compiled with `object` as one of their sources. */
  listUnits(object: RepositoryObject): RepositoryObject[] {
    const mainPrograms = object.kind.code === "INCL" ? getMainPrograms(this.system.repository, object) : [];
    return mainPrograms.length ? mainPrograms : [object.group ?? object];
  }

  listUnitFiles(unit: RepositoryObject): LintFile[] {
    const files = this.#unitFiles.get(unit) ??
      getCompilationUnitFiles({ system: this.system, object: unit, view: this.view });
    this.#unitFiles.set(unit, files);
    return files;
  }

  listUnitScans(unit: RepositoryObject): SourceScan[] {
    return this.listUnitFiles(unit).flatMap(({ origin }) => origin ? this.getScan(origin.object, origin.part) : []);
  }

  #findInUnit(unit: RepositoryObject, name: string, isForm: boolean): Declaration | undefined {
    return this.listUnitScans(unit).flatMap(({ declarations }) => declarations).find((declaration) =>
      declaration.name === name && (declaration.kind === "form") === isForm
    );
  }

  /** A local class or interface of `unit` hides a global one. */
  findType(unit: RepositoryObject, name: string | undefined): Declaration | undefined {
    if (!name) return undefined;
    const globalType = this.system.repository.get("CLAS", name) ?? this.system.repository.get("INTF", name);
    return this.#findInUnit(unit, name, false) ??
      (globalType && this.getScan(globalType).declarations.find((declaration) => declaration.name === name));
  }

  /** The original declaration of the member `name` of `type`: never an alias or a redefinition. */
  findMember(unit: RepositoryObject, type: Declaration | undefined, name: string, depth = 0): Declaration | undefined {
    if (!type || depth > MAX_RESOLUTION_DEPTH) return undefined;
    const [memberName = "", interfaceName] = name.split("~").reverse();
    if (interfaceName) return this.findMember(unit, this.findType(unit, interfaceName), memberName, depth + 1);
    const member = type.members.find((each) => each.name === name && !each.isRedefinition);
    if (member?.aliasTarget) return this.findMember(unit, type, member.aliasTarget, depth + 1);
    return member ?? this.findMember(unit, this.findType(unit, type.superclass), name, depth + 1);
  }

  resolveName(unit: RepositoryObject, { name, typeName, programName }: QualifiedName): Declaration | undefined {
    if (typeName) return this.findMember(unit, this.findType(unit, typeName), name);
    const { repository } = this.system;
    const program = programName
      ? repository.get("PROG", programName) ?? repository.get("FUGR", programName.replace("SAPL", ""))
      : unit;
    return program && this.#findInUnit(program, name, true);
  }

  listSupertypes(unit: RepositoryObject, { superclass, interfaces }: Declaration): Declaration[] {
    return [superclass, ...interfaces].flatMap((name) => this.findType(unit, name) ?? []);
  }
}
