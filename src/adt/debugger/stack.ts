// The call stack of a stopped program, and the frames in it that belong to SAP's request handling.
import type { XmlElement } from "../../base/xml.ts";

export interface Frame {
  /** The source, with a fragment. */
  uri: string;
  line: number;
  /** The main program, such as `ZCL_X=====CP`. */
  program: string;
  /** The method, form, function module or event. */
  procedure: string;
  isFramework: boolean;
}

const TEST_RUNNER_PATTERN = /^(CL_AUNIT_|SAPLSAUNIT_)/;
const ADT_PATTERN = /^CL_(OO_)?ADT_/;
const HTTP_PATTERN = /^(CL_REST_|CL_HTTP_SERVER|SAPMHTTP$|SAPLHTTP_RUNTIME$)/;

export const isFrameworkProgram = (name: string): boolean =>
  [TEST_RUNNER_PATTERN, ADT_PATTERN, HTTP_PATTERN].some((pattern) => pattern.test(name));

export const isTestRun = (stack: Frame[]): boolean => stack.some(({ program }) => TEST_RUNNER_PATTERN.test(program));

export const isAdtRequest = (stack: Frame[]): boolean =>
  isTestRun(stack) || stack.some(({ program }) => ADT_PATTERN.test(program));

/** Innermost first. `line` counts within the source, also where the URI names a method. */
export const parseStack = (root: XmlElement): Frame[] =>
  root.getChildren("stackEntry").map((entry) => ({
    uri: entry.getAttribute("uri"),
    line: Number(entry.getAttribute("line")),
    program: entry.getAttribute("programName"),
    procedure: entry.getAttribute("eventName"),
    isFramework: entry.getAttribute("stackType") === "DYNP" || entry.getAttribute("systemProgram") === "true" ||
      isFrameworkProgram(entry.getAttribute("programName")),
  }));
