// Follows callers upwards, level by level, to the entry points.
import { getGroupProgramName } from "../../abap/include-names.ts";
import { uniqueBy } from "../../base/collections.ts";
import { isFailure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { readMetadata } from "../objects/metadata.ts";
import { REMOTE_ENABLED } from "../objects/processing-types.ts";
import { matchAnyValue } from "../sql/conditions.ts";
import { selectRows } from "../sql/select.ts";
import { fromTable } from "../sql/tables.ts";
import { tolerateFailure } from "../tolerated-failures.ts";
import { findMemberLocation } from "./member-location.ts";
import { searchUsages } from "./member-usages.ts";
import type { SourceReader } from "./source-reader.ts";
import type { SourceUsage, UsageSearch } from "./source-usage.ts";

export interface CallEdge {
  depth: number;
  caller: string;
  callee: string;
  usage: SourceUsage;
}

/** Each costs one where-used query, which can take SAP several seconds. */
export const MAX_FOLLOWED_CALLERS = 40;
const MAX_TRANSACTIONS = 50;

/** The name of the routine or the program that contains `usage`. Absent for a usage in a declaration. */
export function getCallerName({ part, routine, isImplementation, isInDeclaration }: SourceUsage): string | undefined {
  const { name, type } = part.object;
  if (isImplementation || isInDeclaration) return undefined;
  if (!routine) return type.isProgram ? name : undefined;
  if (routine.kind === "function") return name;
  if (routine.kind !== "method") return `${name} ${routine.kind.toUpperCase()} ${routine.name}`;
  return `${routine.className === name ? "" : `${name} `}${routine.className}=>${routine.name}`;
}

export class CallHierarchy {
  readonly edges: CallEdge[] = [];
  readonly testMethods: string[] = [];
  /** Programs, transactions and RFC modules. */
  readonly entryPoints = new Set<string>();
  /** The callers whose own callers are unknown or incomplete, by reason. */
  readonly incomplete = new Map<string, string[]>();
  readonly textSearches: string[] = [];
  readonly #programNames = new Set<string>();
  #queryCount = 0;

  constructor(readonly reader: SourceReader, readonly maxObjects: number) {}

  /** `usages` are the usages of `rootName`, which form depth 1. */
  async build(rootName: string, usages: SourceUsage[], maxDepth: number): Promise<void> {
    const visitedNames = new Set([rootName]);
    let level = this.#addEdges(rootName, usages, 1);
    for (let depth = 2; level.length; depth++) {
      const newCallers = level.filter(({ caller }) => !visitedNames.has(caller) && visitedNames.add(caller));
      const results = await awaitAllResults(
        newCallers.map((edge) =>
          this.#findCallerUsages(edge, depth <= maxDepth).catch((error) => {
            this.#markIncomplete(edge.caller, tolerateFailure(error).message);
            return [];
          })
        ),
      );
      level = newCallers.flatMap(({ caller }, index) => this.#addEdges(caller, results[index]!, depth));
    }
    await this.#addTransactions();
  }

  /** Each cycle as a path from a routine through its callees back to itself. */
  listCycles(): string[][] {
    const edgesByCallee = Map.groupBy(this.edges, ({ callee }) => callee);
    const cycles: string[][] = [];
    const visitedNames = new Set<string>();
    const visit = (name: string, calleePath: string[]) => {
      if (calleePath.includes(name)) cycles.push([name, ...calleePath.slice(0, calleePath.indexOf(name) + 1)]);
      if (visitedNames.has(name)) return;
      visitedNames.add(name);
      for (const { caller } of edgesByCallee.get(name) ?? []) visit(caller, [name, ...calleePath]);
    };
    for (const callee of edgesByCallee.keys()) visit(callee, []);
    return cycles;
  }

  #markIncomplete(name: string, reason: string): void {
    this.incomplete.set(reason, [...this.incomplete.get(reason) ?? [], name]);
  }

  #addEdges(callee: string, usages: SourceUsage[], depth: number): CallEdge[] {
    const allEdges = usages.flatMap((usage) => {
      const caller = getCallerName(usage);
      // A redefinition shares its usages with the original, but its call of the original is no recursion.
      const isSuperCall = caller === callee && /\bsuper->/i.test(usage.text ?? "");
      return caller && !isSuperCall ? [{ depth, caller, callee, usage }] : [];
    });
    const edges = uniqueBy(allEdges, ({ caller }) => caller);
    this.edges.push(...edges);
    return edges;
  }

  /** Records `caller` if it is an entry point, and returns its usages if it can have any. */
  async #findCallerUsages({ caller, usage }: CallEdge, isWithinDepth: boolean): Promise<SourceUsage[]> {
    const { reader, maxObjects } = this;
    const { part, routine, isInTestMethod } = usage;
    const { object } = part;
    if (isInTestMethod) {
      this.testMethods.push(caller);
      return [];
    }
    if (!routine || routine.kind === "module") {
      for (const program of await reader.listMainObjects(object)) {
        this.#programNames.add(program.type.hasMembers ? getGroupProgramName(program.name) : program.name);
        this.entryPoints.add(`${program.type.label} ${program.name}`);
      }
      return [];
    }
    const isFollowed = isWithinDepth && this.#queryCount++ < MAX_FOLLOWED_CALLERS;
    const isModule = routine.kind === "function";
    if (
      isModule && (await readMetadata(reader.adt, object)).document.getAttribute("processingType") === REMOTE_ENABLED
    ) {
      this.entryPoints.add(`RFC module ${caller}`);
    }
    if (!isFollowed) {
      this.#markIncomplete(
        caller,
        isWithinDepth ? `limit of ${MAX_FOLLOWED_CALLERS} callers reached` : "depth reached",
      );
      return [];
    }
    const memberName = routine.kind === "form" ? `FORM ${routine.name}` : `${routine.className}=>${routine.name}`;
    const member = isModule ? undefined : await findMemberLocation(reader, part, memberName);
    return this.#recordSearch(caller, await searchUsages(reader, member?.part.object ?? object, member, maxObjects));
  }

  #recordSearch(name: string, search: UsageSearch): SourceUsage[] {
    if (search.method === "text") this.textSearches.push(name);
    if (search.omittedObjectCount) this.#markIncomplete(name, "more users than maxResults");
    for (const user of search.objectsWithoutLines) this.#markIncomplete(name, `no line is known in ${user}`);
    for (const error of new Set(search.errors)) this.#markIncomplete(name, error);
    return search.usages;
  }

  async #addTransactions(): Promise<void> {
    const programNames = [...this.#programNames];
    if (programNames.length === 0) return;
    const tables = [fromTable("TSTC", "TCODE PGMNA", matchAnyValue("PGMNA", programNames))];
    const result = await selectRows(this.reader.adt, { tables, limit: MAX_TRANSACTIONS }).catch(tolerateFailure);
    const reason = isFailure(result) ? result.message : result.rows.length >= MAX_TRANSACTIONS && "too many to list";
    for (const name of reason ? programNames : []) this.#markIncomplete(name, `transactions unknown: ${reason}`);
    for (const { TCODE, PGMNA } of isFailure(result) ? [] : result.rows) {
      this.entryPoints.add(`transaction ${TCODE} (${PGMNA})`);
    }
  }
}
