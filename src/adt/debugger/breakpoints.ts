// External line breakpoints. The user's set is shared with Eclipse, and no request adds to it without replacing others.
import { createElement, toXmlDocument, type XmlElement } from "../../base/xml.ts";
import { ADT_ROOT, type AdtRequest, CORE_NAMESPACE, parseXmlResponse } from "../client.ts";
import { getPart, type Part, type SapObject } from "../objects/object.ts";
import type { DebuggerIdentity } from "./protocol.ts";

export const BREAKPOINTS_PATH = "debugger/breakpoints";

export interface Breakpoint {
  part: Part;
  line: number;
  condition?: string;
  /** Of a program include. */
  mainProgram?: SapObject;
}

/** Has `id` if SAP accepted the breakpoint, else `refusal`. */
export type BreakpointResult = Breakpoint & { id?: string; refusal?: string };

const PROGRAM_NAME_LENGTH = 40;

function getBreakpointUri({ part, line, mainProgram }: Breakpoint): string {
  if (!mainProgram) return `${part.uri}#start=${line}`;
  const name = [mainProgram, part.object].map((each) => each.name.padEnd(PROGRAM_NAME_LENGTH)).join("");
  return `${ADT_ROOT}/vit/wb/object_type/progi%20%20/object_name/${encodeURIComponent(name)}#start=${line}`;
}

export const listScopeUris = (breakpoints: Breakpoint[]): string[] => [
  ...new Set(breakpoints.map(({ part, mainProgram }) => (mainProgram ? getPart(mainProgram) : part).uri)),
];

/** Replaces the line breakpoints in the main programs of `scopeUris`. Without `partial`, SAP replaces the whole set. */
export function buildBreakpointRequest(
  identity: DebuggerIdentity,
  scopeUris: string[],
  breakpoints: Breakpoint[],
): AdtRequest {
  const namespaces = { "xmlns:dbg": "http://www.sap.com/adt/debugger", "xmlns:adtcore": CORE_NAMESPACE };
  const references = scopeUris.map((uri) => createElement("adtcore:objectReference", { "adtcore:uri": uri }));
  const rows = breakpoints.map((breakpoint, index) =>
    createElement("breakpoint", {
      kind: "line",
      clientId: String(index),
      "adtcore:uri": getBreakpointUri(breakpoint),
      condition: breakpoint.condition,
    })
  );
  return {
    operation: breakpoints.length ? "set the breakpoints" : "delete the breakpoints",
    method: "POST",
    idempotent: true,
    path: BREAKPOINTS_PATH,
    contentType: "application/xml",
    accept: "application/xml",
    body: toXmlDocument(createElement("dbg:breakpoints", { ...namespaces, scope: "external", ...identity }, [
      createElement("syncScope", { mode: "partial" }, references),
      ...rows,
    ])),
  };
}

/** Refused rows come first, so rows are paired by `clientId`, or by URI if they have none. */
export async function parseBreakpointResults(body: string, breakpoints: Breakpoint[]): Promise<BreakpointResult[]> {
  const rows = (await parseXmlResponse("set the breakpoints", body, "breakpoints")).getChildren("breakpoint");
  const isAnonymousRefusal = (row: XmlElement) => !row.getAttribute("id") && !row.getAttribute("clientId");
  return breakpoints.map((breakpoint, index) => {
    const row = rows.find((each) => each.getAttribute("clientId") === String(index)) ??
      rows.find((each) => each.getAttribute("uri") === getBreakpointUri(breakpoint)) ?? rows.find(isAnonymousRefusal);
    const id = row?.getAttribute("id");
    return { ...breakpoint, ...id ? { id } : { refusal: row?.getAttribute("errorMessage") || "SAP gave no reason" } };
  });
}
