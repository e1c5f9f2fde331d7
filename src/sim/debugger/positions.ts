// Source positions as the debugger reports them: program, include and line within the include, and the stack.
import { createPositionLookup, scanStatements } from "../abap/statements.ts";
import { ADT } from "../releases.ts";
import type { Frame, Location } from "../runtime/api.ts";
import { getProgramName } from "../sql/repository/includes.ts";
import { getActiveRevision, type RepositoryObject } from "../state/objects.ts";
import { getMainPrograms } from "../state/programs.ts";
import type { System } from "../state/system.ts";
import { getPartUri } from "../state/uris.ts";
import { declareNamespaces, renderXml } from "../xml.ts";
import type { Debuggee } from "./state.ts";

const DECLARATION_PATTERN =
  /^(CLASS(-\w+)?|ENDCLASS|DATA|TYPES|CONSTANTS|STATICS|FIELD-SYMBOLS|METHODS|INTERFACES?|ENDINTERFACE|ALIASES|EVENTS|PUBLIC|PROTECTED|PRIVATE|REPORT|PROGRAM|FUNCTION-POOL|INCLUDE|TABLES|PARAMETERS|SELECT-OPTIONS)$/;
const LOCAL_SUFFIXES: Record<string, string> = {
  definitions: "CCDEF",
  implementations: "CCIMP",
  macros: "CCMAC",
  testclasses: "CCAU",
};

/** Class, method and line, innermost first. */
type FrameworkFrame = [string, string, number];

const HTTP_FRAMES: FrameworkFrame[] = [
  ["CL_ADT_REST_RESOURCE", "IF_REST_HANDLER~HANDLE", 24],
  ["CL_REST_ROUTER", "IF_REST_HANDLER~HANDLE", 60],
  ["CL_REST_HTTP_HANDLER", "IF_HTTP_EXTENSION~HANDLE_REQUEST", 99],
  ["CL_ADT_WB_RES_APP", "IF_HTTP_EXTENSION~HANDLE_REQUEST", 23],
  ["CL_HTTP_SERVER", "EXECUTE_REQUEST", 814],
];
const FRAMEWORK_FRAMES: Record<string, FrameworkFrame[]> = {
  classRun: [["CL_OO_ADT_RES_CLASSRUN", "EXECUTE_CLAS", 105], ["CL_OO_ADT_RES_CLASSRUN", "POST", 29], ...HTTP_FRAMES],
  // No stack of a test run is recorded.
  unitTests: [["CL_AUNIT_TEST_CLASS", "INVOKE_TEST_METHOD", 21]],
};

function listStatements({ source: { object, part } }: Location) {
  const text = getActiveRevision(object, part)?.text ?? "";
  const getPosition = createPositionLookup(text);
  return [...scanStatements(text)].map(({ words, start, end }) => ({
    keyword: words[0]?.text ?? "",
    isAssignment: words[1]?.text === "=",
    line: getPosition(start).line,
    endLine: getPosition(end).line,
  }));
}

export const isExecutableLine = (location: Location): boolean =>
  listStatements(location).some(({ keyword, isAssignment, line, endLine }) =>
    line <= location.line && location.line <= endLine && (isAssignment || !DECLARATION_PATTERN.test(keyword))
  );

export function getMainProgramName({ repository }: System, object: RepositoryObject): string {
  return getProgramName(
    object.group ?? (object.kind.code === "INCL" ? getMainPrograms(repository, object)[0] : undefined) ?? object,
  );
}

/** A method of a global class is an include of its own. */
export function getIncludePosition(location: Location): { include: string; line: number } {
  const { source: { object, part }, line } = location;
  if (object.kind.code !== "CLAS") return { include: getProgramName(object), line };
  const prefix = object.name.padEnd(30, "=");
  if (part !== "main") return { include: prefix + LOCAL_SUFFIXES[part], line };
  const methods = listStatements(location).filter((each) => each.keyword === "METHOD" && each.line <= line);
  const suffix = `CM${methods.length.toString(36).toUpperCase().padStart(3, "0")}`;
  return { include: prefix + suffix, line: line - (methods.at(-1)?.line ?? 1) + 1 };
}

export const getLocationUri = ({ release }: System, { source: { object, part }, line }: Location): string =>
  `${getPartUri(release, object, part)}#start=${line}`;

function listFrameAttributes(system: System, frames: Frame[], entryPoint: string) {
  return [
    ...frames.map((frame, index) => ({
      programName: getMainProgramName(system, frame.source.object),
      includeName: getIncludePosition(frame).include,
      line: frame.line,
      eventType: frame.eventType,
      eventName: frame.eventName,
      systemProgram: false,
      "adtcore:uri": getLocationUri(system, frame) + (index === 0 ? ",0" : ""),
    })),
    ...(FRAMEWORK_FRAMES[entryPoint] ?? []).map(([name, eventName, line]) => ({
      programName: `${name.padEnd(30, "=")}CP`,
      includeName: `${name.padEnd(30, "=")}CM001`,
      line,
      eventType: "METHOD",
      eventName,
      systemProgram: name === "CL_HTTP_SERVER",
      "adtcore:uri":
        `${ADT}oo/classes/${name.toLowerCase()}/source/main#type=CLAS%2FOM;name=${eventName};start=${line}`,
    })),
  ];
}

export const countFrameworkFrames = ({ request }: Debuggee): number =>
  FRAMEWORK_FRAMES[request.entryPoint.kind]?.length ?? 0;

export function renderStack(system: System, { request: { entryPoint } }: Debuggee, frames: Frame[]): string {
  const renderEntry = (stackType: string, stackPosition: number, attributes: object) =>
    renderXml("stackEntry", {
      stackPosition,
      stackType,
      stackUri: `${ADT}debugger/stack/type/${stackType}/position/${stackPosition}`,
      ...attributes,
      ...declareNamespaces("adtcore"),
    });
  const screen = { programName: "SAPMHTTP", includeName: "0010", line: 2, eventName: "0010", systemProgram: false };
  return renderXml(
    "dbg:stack",
    { isRfc: false, debugCursorStackIndex: 0, isSameSystem: true, ...declareNamespaces("dbg") },
    listFrameAttributes(system, frames, entryPoint.kind)
      .map((attributes, index, all) => renderEntry("ABAP", all.length - index, attributes)),
    entryPoint.kind === "classRun" && renderEntry("DYNP", 2, screen),
  );
}
