import { parseOutline } from "../abap/outline.ts";
import { createPositionLookup } from "../abap/statements.ts";
import { type Release, SYSTEM_ID } from "../releases.ts";
import { formatTimestamp, getActiveRevision, type RepositoryObject } from "./objects.ts";
import { getPartProgramName } from "./program-sources.ts";
import { getPartUri } from "./uris.ts";

export const INSTANCE = `simhost_${SYSTEM_ID}_00`;

const defaults = {
  error: "COMPUTE_INT_ZERODIVIDE",
  user: "DEVELOPER",
  /** The class include in which the program terminated. */
  include: "main",
  line: 1,
  /** Values that appear only in the dump's memory chapters. */
  variables: {} as Record<string, string>,
  systemFields: {} as Record<string, string>,
};

export type DumpSpec = Partial<typeof defaults & Record<"exception" | "shortText" | "analysis", string> & { at: Date }>;

export type Dump = ReturnType<typeof createDump>;

/** Returns the method or FORM that contains `line`. */
function findEnclosingRoutine(text: string, line: number) {
  const getPosition = createPositionLookup(text);
  return parseOutline(text).flatMap((topLevel) => [topLevel, ...topLevel.components]).find(({ kind, implementation }) =>
    kind !== "class" && implementation &&
    getPosition(implementation.block.start).line <= line && line <= getPosition(implementation.block.end).line
  );
}

function createDump(release: Release, object: RepositoryObject, spec: DumpSpec, serial: number) {
  const values = { ...defaults, at: new Date(), ...spec };
  const { at, user, include, line, error } = values;
  const text = getActiveRevision(object, include)?.text ?? "";
  const routine = findEnclosingRoutine(text, line);
  const isModule = object.kind.code === "FUNC";
  const dividesByZero = error === defaults.error;
  return {
    exception: dividesByZero ? "CX_SY_ZERODIVIDE" : "",
    shortText: dividesByZero ? "Division by 0 (type I or INT8)" : `Runtime error ${error}`,
    analysis: "The exception was not caught and therefore caused a runtime error.",
    ...values,
    key: `${formatTimestamp(at)}${INSTANCE.padEnd(32)}${user.padEnd(12)}001${String(serial).padStart(9)}`,
    program: getPartProgramName(object.group ?? object),
    includeName: getPartProgramName(object, include),
    eventType: routine?.kind.toUpperCase() ?? (isModule ? "FUNCTION" : "EVENT"),
    event: routine?.name ?? (isModule ? object.name : "START-OF-SELECTION"),
    uri: `${getPartUri(release, object, include)}#start=${line}`,
    lines: text.split("\n"),
  };
}

/** Returns the URI-encoded dump key. */
export function addDump(
  { dumps, release }: { dumps: Dump[]; release: Release },
  object: RepositoryObject,
  spec: DumpSpec,
): string {
  const dump = createDump(release, object, spec, dumps.length + 1);
  dumps.push(dump);
  return encodeURIComponent(dump.key);
}
