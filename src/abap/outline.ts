import { Failure } from "../base/failure.ts";
import { sourceMessages } from "../messages/source.ts";
import { findSimilarNames } from "./similarity.ts";
import type { LineRange, MethodOutline, Outline } from "./outline-types.ts";
import { type ScannedClass, type SourceSpan, SourceStructure } from "./structure.ts";

function toLineRange({ from, to }: SourceSpan): LineRange {
  return [from, to];
}

export function createOutline(source: string): Outline {
  const { classes, routines } = new SourceStructure(source);
  return {
    classes: [...classes.values()].map(({ methods, aliases: _, ...rest }) => ({
      ...rest,
      methods: [...methods.values()].map(({ definition, implementation, ...method }) => ({
        ...method,
        ...(definition && { definition: toLineRange(definition) }),
        ...(implementation && { implementation: toLineRange(implementation) }),
      })),
    })),
    routines: routines.map(({ name, kind, range }) => ({ name, kind, lines: toLineRange(range) })),
  };
}

export interface Routine extends SourceSpan {
  name: string;
  /** `CLASS=>METHOD`, or the keyword and name of a FORM or module. */
  qualifiedName: string;
  /** The class or interface of a method. */
  owner?: string;
  /** False if the span is that of a declaration. */
  hasBody: boolean;
  definition?: LineRange;
}

interface Candidate {
  name: string;
  /** An unambiguous name for this routine. */
  label: string;
  owner?: string;
  range: SourceSpan;
  definition?: SourceSpan;
  /** Match quality for the requested name, lower is better; absent if it does not match. */
  rank?: number;
}

const MAX_CANDIDATES = 20;

function rankMethod(owner: ScannedClass, method: MethodOutline<SourceSpan>, requestedName: string): number | undefined {
  const { name, implementation } = method;
  if (owner.kind === "interface") {
    return requestedName === name || requestedName === `${owner.name}~${name}` ? 4 : undefined;
  }
  if (name === (owner.aliases.get(requestedName) ?? requestedName)) return implementation ? 0 : 1;
  if (name.endsWith(`~${requestedName}`)) return implementation ? 2 : 3;
  return undefined;
}

function* listCandidates({ classes, routines }: SourceStructure, requestedName: string): Generator<Candidate> {
  const [member = "", qualifier] = requestedName.split(/[=-]>/).reverse();
  for (const owner of classes.values()) {
    for (const method of owner.methods.values()) {
      const { name } = method;
      const range = method.implementation ?? method.definition;
      if (!range) continue;
      const [interfaceName = "", methodName = ""] = method.definition ? [] : name.split("~");
      yield {
        name,
        label: classes.size + routines.length > 1 ? `${owner.name}=>${name}` : name,
        owner: owner.name,
        range,
        definition: method.definition ?? classes.get(interfaceName)?.methods.get(methodName)?.definition,
        rank: (qualifier ?? owner.name) === owner.name ? rankMethod(owner, method, member) : undefined,
      };
    }
  }
  for (const { name, kind, event, range } of routines) {
    const qualifiedName = event ? `${name} ${event}` : name;
    const keyword = kind.toUpperCase();
    const isMatch = [name, qualifiedName, `${keyword} ${name}`, `${keyword} ${qualifiedName}`].includes(requestedName);
    yield { name, label: `${keyword} ${qualifiedName}`, range, rank: isMatch ? 0 : undefined };
  }
}

const normalizeRoutineName = (name: string) => name.trim().toUpperCase().replace(/\s+/g, " ");

function listBestCandidates(structure: SourceStructure, requestedName: string): Candidate[] {
  let best: Candidate[] = [];
  for (const candidate of listCandidates(structure, requestedName)) {
    const bestRank = best[0]?.rank ?? Infinity;
    if (candidate.rank === bestRank) best.push(candidate);
    else if ((candidate.rank ?? Infinity) < bestRank) best = [candidate];
  }
  return best;
}

const toRoutine = ({ name, label, owner, range, definition }: Candidate): Routine => ({
  name,
  qualifiedName: owner === undefined ? label : `${owner}=>${name}`,
  owner,
  hasBody: range !== definition,
  ...range,
  ...definition && { definition: toLineRange(definition) },
});

/** The routines that match `name` best. More than one means that the name is ambiguous. */
export const findMatchingRoutines = (structure: SourceStructure, name: string): Routine[] =>
  listBestCandidates(structure, normalizeRoutineName(name)).map(toRoutine);

/** Finds a method, FORM or module. A method that has no body in this source is found at its definition. */
export function findRoutineInStructure(structure: SourceStructure, name: string): Routine {
  const requestedName = normalizeRoutineName(name);
  const best = listBestCandidates(structure, requestedName);
  const [found] = best;
  if (found && best.length === 1) return toRoutine(found);
  const labels = (found ? best : [...listCandidates(structure, requestedName)]).map(({ label }) => label);
  const reason = found ? `${best.length} routines have that name` : "the source has no such method, FORM or module";
  throw new Failure("input", `Cannot find ${requestedName}: ${reason}`, {
    next: labels.length > 0 ? sourceMessages.selectRoutine : sourceMessages.noRoutines,
    details: {
      candidates: findSimilarNames(labels, requestedName, MAX_CANDIDATES),
      ...(labels.length > MAX_CANDIDATES && { totalCandidates: labels.length }),
    },
  });
}
