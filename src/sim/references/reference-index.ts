// The reference index: from a position to the symbol there, and from a symbol to all its occurrences.
import type { Position } from "../abap/statements.ts";
import { getActiveRevision, type RepositoryObject, type View } from "../state/objects.ts";
import type { System } from "../state/system.ts";
import type { Declaration, NameRange, Role } from "./declarations.ts";
import type { ScopeReference } from "./scope-reference.ts";
import { listScopeReferences } from "./scopes.ts";
import { SymbolTable } from "./symbol-table.ts";
import { listUnitDependencies } from "./unit-dependencies.ts";

export interface Occurrence extends NameRange {
  role: Role;
  /** The range holds an alias of the symbol, or the class name in the call of a constructor. */
  viaAlias?: boolean;
}

export interface AbapSymbol {
  /** In upper case. */
  name: string;
  /** `variable`: a data object, a parameter or a type that is no member of a class or an interface. */
  kind: Declaration["kind"] | "variable";
  owner?: string;
  declaration: Occurrence;
  /** Absent for a `variable`. */
  definition?: Declaration;
}

export interface SourcePosition extends Position {
  object: RepositoryObject;
  part: string;
}

interface Link {
  occurrence: Occurrence;
  symbol: AbapSymbol;
}

const getPositionKey = ({ object, part, line, column }: SourcePosition) =>
  `${object.kind.code} ${object.name} ${part} ${line} ${column}`;

function toSymbol(definition: Declaration): AbapSymbol {
  const { name, kind, owner, range } = definition;
  return { name, kind, owner: owner?.name, declaration: { ...range, role: "declaration" }, definition };
}

const getLastSegment = (token: string) => token.replace(/^(.*~|!)/, "");

/** The links of one compilation unit. For one range, the first link counts. */
class UnitLinks {
  readonly #links = new Map<string, Link>();
  readonly #sourceLines = new Map<string, string[]>();

  constructor(readonly table: SymbolTable, readonly unit: RepositoryObject) {}

  /** `name` is the name of interest, which selects the SAP standard classes to resolve. */
  async list(name: string): Promise<Link[]> {
    const { table, unit } = this;
    const scans = table.listUnitScans(unit);
    for (const declaration of scans.flatMap(({ declarations }) => declarations)) {
      this.#add(declaration.range, "declaration", declaration);
      for (const member of declaration.members) {
        const role = member.isRedefinition ? "implementation" : member.aliasTarget ? "use" : "declaration";
        this.#add(member.range, role, table.findMember(unit, declaration, member.name), declaration.name);
      }
    }
    for (const qualifiedName of scans.flatMap(({ qualifiedNames }) => qualifiedNames)) {
      this.#add(
        qualifiedName.range,
        qualifiedName.role,
        table.resolveName(unit, qualifiedName),
        qualifiedName.typeName,
      );
    }
    const dependencies = listUnitDependencies(table, unit, name);
    for (const reference of await listScopeReferences(table.system, table.listUnitFiles(unit), dependencies)) {
      this.#addScopeReference(reference);
    }
    return [...this.#links.values()];
  }

  #getLine({ object, part, line }: SourcePosition): string {
    const key = `${object.kind.code} ${object.name} ${part}`;
    const lines = this.#sourceLines.get(key) ?? this.table.getScan(object, part).source.text.split("\n");
    this.#sourceLines.set(key, lines);
    return lines[line - 1] ?? "";
  }

  /** Without `interface~`, an interface's member is only reached through the interface itself or through an alias. */
  #isAlias(range: NameRange, { name, owner }: Declaration, receiverType: string | undefined): boolean {
    if (range.text.toUpperCase() !== name) return true;
    if (owner?.kind !== "interface" || receiverType === owner.name) return false;
    const prefix = this.#getLine(range).slice(0, range.column).toUpperCase();
    if (prefix.endsWith("~")) return !prefix.endsWith(`${owner.name}~`);
    if (receiverType) return true;
    const enclosingType = this.table.getScan(range.object, range.part).findTypeName(range.line);
    return !prefix.endsWith("->") && enclosingType !== owner.name;
  }

  #add(range: NameRange, role: Role, definition: Declaration | undefined, receiverType?: string): void {
    if (!definition) return;
    const viaAlias = this.#isAlias(range, definition, receiverType) || undefined;
    this.#addLink({ occurrence: { ...range, role, viaAlias }, symbol: toSymbol(definition) });
  }

  #addLink(link: Link): void {
    const key = `${getPositionKey(link.occurrence)} ${link.symbol.name === "CONSTRUCTOR"}`;
    if (!this.#links.has(key)) this.#links.set(key, link);
  }

  /** Returns `undefined` if the source does not hold `name` there, as for the expansion of a macro. */
  #findRange(token: ScopeReference["target"], name: string, offset = token.text.length - name.length) {
    const { repository } = this.table.system;
    const [objectName = "", code = ""] = token.file.replaceAll("#", "/").toUpperCase().split(".");
    const dependency = code === "CLAS" || code === "INTF" ? repository.get(code, objectName) : undefined;
    const origin = this.table.listUnitFiles(this.unit).find((file) => file.name === token.file)?.origin ??
      (dependency && { object: dependency, part: "main" });
    if (!origin) return undefined;
    const range: NameRange = { ...origin, line: token.line, column: token.column + offset, text: name };
    return this.#getLine(range).startsWith(name, range.column) ? range : undefined;
  }

  #addScopeReference(reference: ScopeReference): void {
    const { table, unit } = this;
    const { kind, text, target, receiverType } = reference;
    const range = kind === "member"
      ? this.#findRange(reference, getLastSegment(text))
      : this.#findRange(reference, text.replace(/~.*/, ""), 0);
    const targetRange = this.#findRange(target, getLastSegment(target.text));
    if (!range || !targetRange) return;
    const definition = table.getScan(targetRange.object, targetRange.part).findDeclaration(targetRange);
    if (kind === "constructor") return this.#add(range, "use", table.findMember(unit, definition, "CONSTRUCTOR"));
    if (definition?.owner) {
      return this.#add(range, "use", table.findMember(unit, definition.owner, definition.name), receiverType);
    }
    // `me`, `super` and `#` resolve to declarations that have another name.
    if (range.text.toUpperCase() !== targetRange.text.toUpperCase()) return;
    if (definition) return this.#add(range, "use", definition);
    const declaration = { ...targetRange, role: "declaration" as const };
    const symbol = { name: range.text.toUpperCase(), kind: "variable" as const, declaration };
    this.#addLink({ occurrence: declaration, symbol });
    this.#addLink({ occurrence: { ...range, role: "use" }, symbol });
  }
}

/** The symbol whose name contains `position`. `view` selects the sources. */
export async function findSymbolAt(
  system: System,
  position: SourcePosition,
  view: View = getActiveRevision,
): Promise<AbapSymbol | undefined> {
  const { object, part, line, column } = position;
  if (object.kind.format !== "abap") return undefined;
  const table = new SymbolTable(system, view);
  const lineText = view(object, part)?.text.split("\n")[line - 1] ?? "";
  const name = [...lineText.matchAll(/[\w/]+/g)].findLast(({ index }) => index <= column)?.[0] ?? "";
  const links = await new UnitLinks(table, table.listUnits(object)[0] ?? object).list(name.toUpperCase());
  return links.find(({ occurrence }) =>
    occurrence.object === object && occurrence.part === part && occurrence.line === line &&
    occurrence.column <= column && column <= occurrence.column + occurrence.text.length
  )?.symbol;
}

/** The compilation units whose text can refer to `symbol`. */
function listCandidateUnits(table: SymbolTable, { name, owner }: AbapSymbol): RepositoryObject[] {
  const objects = table.system.repository.getAll().filter((object) => object.kind.format === "abap");
  const names = new Set([name]);
  const units = new Set<RepositoryObject>();
  if (name === "CONSTRUCTOR" && owner) names.add("NEW").add("CREATE").add("RAISE").add("THROW");
  for (const candidateName of names) {
    const pattern = new RegExp(`(?<![\\w/])${candidateName}(?![\\w/])`, "i");
    for (const object of objects) {
      for (const part of object.parts.keys()) {
        if (!pattern.test(table.view(object, part)?.text ?? "")) continue;
        for (const unit of table.listUnits(object)) units.add(unit);
        for (const member of table.getScan(object, part).declarations.flatMap(({ members }) => members)) {
          if (member.aliasTarget?.endsWith(`~${candidateName}`)) names.add(member.name);
        }
      }
    }
  }
  return [...units];
}

/** The occurrences of `symbol` in the active sources, in source order for each part. */
export async function listOccurrences(system: System, symbol: AbapSymbol): Promise<Occurrence[]> {
  const table = new SymbolTable(system, getActiveRevision);
  const declarationKey = getPositionKey(symbol.declaration);
  const occurrences = new Map<string, Occurrence>();
  for (const unit of listCandidateUnits(table, symbol)) {
    const links = await new UnitLinks(table, unit).list(symbol.name);
    const matches = links.filter((link) => getPositionKey(link.symbol.declaration) === declarationKey)
      .map(({ occurrence }) => occurrence).sort((a, b) => a.line - b.line || a.column - b.column);
    for (const occurrence of matches) occurrences.set(getPositionKey(occurrence), occurrence);
  }
  return [...occurrences.values()];
}

/** The position in a fragment `#start=line,column`. */
export function parseUriPosition(uri: string): Position | undefined {
  const [, line, column] = /#start=(\d+),(\d+)/.exec(uri) ?? [];
  return line ? { line: Number(line), column: Number(column) } : undefined;
}
