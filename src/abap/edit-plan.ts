// Applies an edit request to one source, and distributes a request over the sources of one program.
import { copyWithDetails, Failure, isFailure } from "../base/failure.ts";
import { sourceMessages } from "../messages/source.ts";
import { applyEdits, containsFragment, type Edit } from "./edits.ts";
import { JoinedSources, type NamedSource } from "./joined-sources.ts";
import { findMatchingRoutines } from "./outline.ts";
import { findImplementingClass, parseRoutineKeyword, setRoutineSource } from "./routine-source.ts";
import type { StructureParser } from "./structure.ts";

export interface EditRequest {
  /** Limited to `method`, unless `methodSource` is set. */
  edits: Edit[];
  method?: string;
  methodSource?: string;
  /** `method` is declared in another source. */
  isDeclared?: boolean;
  /** Shared with the checks that precede the edit. */
  parseStructure?: StructureParser;
}

export function applyEditRequest(source: string, request: EditRequest): string {
  const { edits, method, methodSource, isDeclared, parseStructure } = request;
  if (methodSource === undefined) return applyEdits(source, edits, method, { parseStructure });
  return setRoutineSource(applyEdits(source, edits), method!, methodSource, isDeclared, parseStructure);
}

/** The number of leading `edits` whose `oldString` occurs in `text`. An ambiguous one ends the search with all. */
function countMatchingEdits(text: string, edits: Edit[]): number {
  for (const [index, edit] of edits.entries()) {
    if (!containsFragment(text, edit.oldString)) return index;
    try {
      text = applyEdits(text, [edit]);
    } catch (error) {
      if (!isFailure(error)) throw error;
      break;
    }
  }
  return edits.length;
}

export const matchesAllEdits = (text: string, edits: Edit[]): boolean =>
  countMatchingEdits(text, edits) === edits.length;

/** The source in which a mismatch is explained best: one that differs only in case and whitespace, or `fallback`. */
function findNearestSource<Source extends NamedSource>(texts: Map<Source, string>, edit: Edit, fallback: Source) {
  const normalize = (text: string) => text.replace(/\s+/g, "").toUpperCase();
  return [...texts].find(([, text]) => normalize(text).includes(normalize(edit.oldString)))?.[0] ?? fallback;
}

/** Updates `texts`. The first source takes precedence; otherwise each edit must match in one source only. */
function assignEdits<Source extends NamedSource>(texts: Map<Source, string>, edits: Edit[]): Map<Source, Edit[]> {
  const sources = [...texts.keys()];
  const complete = sources.filter(({ text }) => matchesAllEdits(text, edits));
  const onlySource = complete.length === 1 || complete[0] === sources[0] ? complete[0] : undefined;
  const assigned = new Map<Source, Edit[]>();
  let previous = sources[0]!;
  for (const [index, edit] of edits.entries()) {
    const label = `edit ${index + 1} of ${edits.length}`;
    const matching = onlySource
      ? [onlySource]
      : sources.filter((source) => containsFragment(texts.get(source)!, edit.oldString));
    if (matching.length > 1) {
      throw new Failure("input", `Cannot apply ${label}: oldString occurs in ${matching.length} includes`, {
        next: sourceMessages.selectInclude,
        details: { edit: index + 1, foundIn: matching.map(({ address }) => address) },
      });
    }
    const source = previous = matching[0] ?? findNearestSource(texts, edit, previous);
    try {
      texts.set(
        source,
        applyEdits(texts.get(source)!, [edit], undefined, { position: { index, count: edits.length } }),
      );
    } catch (error) {
      throw isFailure(error) ? copyWithDetails(error, { objectUri: source.address }) : error;
    }
    assigned.set(source, [...assigned.get(source) ?? [], edit]);
  }
  return assigned;
}

type RoutineRequest = Omit<EditRequest, "edits">;

/** The requests that replace, add or remove `method`, by source. */
function assignMethodSource<Source extends NamedSource>(
  joined: JoinedSources<Source>,
  method: string,
  methodSource: string,
): [Source, RoutineRequest][] {
  const { structure, sources } = joined;
  const getSource = (line: number) => joined.locateLine(line).source;
  const keyword = parseRoutineKeyword(methodSource);
  const isNew = findMatchingRoutines(structure, method).length === 0 && methodSource.trim() !== "" &&
    (keyword !== undefined || method.includes("~"));
  const routine = isNew ? undefined : joined.findRoutine(method);
  if (routine && (routine.hasBody || !methodSource.trim())) {
    const requests: [Source, RoutineRequest][] = [
      [getSource(routine.from), { method: joined.getLocalName(routine), methodSource }],
    ];
    const definition = structure.classes.get(routine.owner!)?.methods.get(routine.name)?.definition;
    if (!methodSource.trim() && definition && getSource(definition.from) !== getSource(routine.from)) {
      requests.push([getSource(definition.from), { method: routine.qualifiedName, methodSource }]);
    }
    return requests;
  }
  if (keyword && keyword !== "METHOD") {
    const sameKind = structure.routines.filter(({ kind }) => kind === keyword.toLowerCase());
    const owners = sameKind.map(({ range }) => getSource(range.from)).filter(({ isReadOnly }) => !isReadOnly);
    return [[owners.at(-1) ?? sources[0]!, { method, methodSource }]];
  }
  const owner = findImplementingClass(structure, method).name;
  const end = structure.implementationEnds.get(owner);
  const source = end === undefined ? sources[0]! : getSource(structure.getLineNumber(end));
  return [[source, { method: `${owner}=>${method.split(/[=-]>/).at(-1)}`, methodSource, isDeclared: true }]];
}

/** The part of `request` that each affected source gets. The first of `sources` is the main source. */
export function planEditRequest<Source extends NamedSource>(
  sources: Source[],
  request: EditRequest,
): Map<Source, EditRequest> {
  const { edits, method, methodSource } = request;
  if (method && methodSource === undefined) {
    const joined = new JoinedSources(sources);
    const routine = joined.findRoutine(method);
    return new Map([[joined.locateLine(routine.from).source, { edits, method: joined.getLocalName(routine) }]]);
  }
  const texts = new Map(sources.map((source) => [source, source.text]));
  const plan = new Map<Source, EditRequest>();
  for (const [source, assigned] of assignEdits(texts, edits)) plan.set(source, { edits: assigned });
  if (methodSource === undefined) return plan;
  const edited = new JoinedSources(sources.map((source) => ({ ...source, text: texts.get(source)!, source })));
  for (const [{ source }, routineRequest] of assignMethodSource(edited, method!, methodSource)) {
    plan.set(source, { edits: plan.get(source)?.edits ?? [], ...routineRequest });
  }
  return plan;
}
