// A message of a syntax check or an activation, with its source location.
import { getPartAddress } from "../objects/object.ts";
import { parseSourcePosition, tryParsePartUri } from "../objects/uri.ts";

export interface Finding {
  severity: "error" | "warning" | "info";
  text: string;
  /** The object, or the class include, that the line is in. */
  objectUri?: string;
  line?: number;
  column?: number;
}

const SEVERITY_BY_TYPE: Record<string, Finding["severity"]> = { W: "warning", I: "info", S: "info" };

/** An unknown message type counts as an error. */
export function createFinding(type: string, text: string, uri: string): Finding {
  const part = tryParsePartUri(uri);
  return {
    severity: SEVERITY_BY_TYPE[type] ?? "error",
    text,
    objectUri: part ? getPartAddress(part) : uri.split("#")[0] || undefined,
    ...parseSourcePosition(uri),
  };
}

export const filterErrors = (findings: Finding[]): Finding[] => findings.filter(({ severity }) => severity === "error");

export const filterWarnings = (findings: Finding[]): Finding[] =>
  findings.filter(({ severity }) => severity === "warning");

/** The finding as a result shows it. `objectUri` is omitted if it equals `ownAddress`. */
export function formatFinding({ severity, text, objectUri, line, column }: Finding, ownAddress?: string) {
  return { severity, text, objectUri: objectUri === ownAddress ? undefined : objectUri, line, column };
}
