// ABAP Unit. SAP reports alerts on the run, a program, a test class and a method, all with HTTP 200.
import { createElement, toXmlDocument, type XmlElement } from "../../base/xml.ts";
import type { AdtClient } from "../client.ts";
import { createMissingServiceHandler } from "../discovery.ts";
import type { SapObject } from "../objects/object.ts";
import { buildObjectSets } from "./object-set.ts";

export const RISK_LEVELS = ["harmless", "dangerous", "critical"] as const;
export type RiskLevel = typeof RISK_LEVELS[number];

export interface Alert {
  /** The names of program, test class and method, as far as the alert belongs to one. */
  test?: string;
  kind: string;
  /** Only `warning` is compatible with a pass. */
  category: "failure" | "skip" | "unknown" | "warning";
  title: string;
  details: string[];
  /** URIs with positions, the innermost first. */
  stack: string[];
}

export interface TestClassResult {
  /** Program and class, separated by a space. */
  name: string;
  methods: { name: string; status: "passed" | "failed" | "skipped" }[];
}

export interface TestRun {
  classes: TestClassResult[];
  alerts: Alert[];
  measurementUri?: string;
}

export interface RunOptions {
  riskLevel: RiskLevel;
  coverage?: boolean;
}

const SERVICE_PATH = "abapunit/testruns";

/** A failed assertion or an exception ends the method whatever its severity. */
const TOLERABLE_CATEGORIES = new Map<string, Alert["category"]>([
  ["warning", "warning"],
  ["noTestClasses", "warning"],
  ["abortion", "skip"],
  ["failedAssertion", "failure"],
  ["exception", "failure"],
  ["runtimeAbortion", "failure"],
]);

/** As a run's reference, this URI selects one test class, or one of its methods. */
export const getTestUri = ({ uri }: SapObject, className: string, method?: string): string =>
  `${uri}#testclass=${encodeURIComponent(className)}${method ? `;testmethod=${encodeURIComponent(method)}` : ""}`;

function buildConfiguration(references: { uri: string }[], { riskLevel, coverage = false }: RunOptions): XmlElement {
  const levels = RISK_LEVELS.map((level, index) => [level, String(index <= RISK_LEVELS.indexOf(riskLevel))]);
  return createElement("aunit:runConfiguration", { "xmlns:aunit": "http://www.sap.com/adt/aunit" }, [
    createElement("external", {}, [createElement("coverage", { active: String(coverage) })]),
    createElement("options", {}, [
      createElement("uriType", { value: "semantic" }),
      createElement("testDeterminationStrategy", { sameProgram: "true", assignedTests: "false" }),
      createElement("testRiskLevels", Object.fromEntries(levels)),
      createElement("testDurations", { short: "true", medium: "true", long: "true" }),
    ]),
    buildObjectSets("adtcore:objectSets", references),
  ]);
}

/** An unknown severity counts as a failure. */
function categorizeAlert(alert: XmlElement): Alert["category"] {
  if (alert.local !== "alert") return "unknown";
  return /^tolera/.test(alert.getAttribute("severity"))
    ? TOLERABLE_CATEGORIES.get(alert.getAttribute("kind")) ?? "unknown"
    : "failure";
}

/** An `alerts` element without any `alert` has its content in an unknown shape, which counts as alerts too. */
function parseAlerts(parent: XmlElement, path: string[] = []): Alert[] {
  const hasUnknownShape = parent.local === "alerts" && !parent.find("alert");
  return parent.children.flatMap((child) => {
    if (child.local !== "alert" && !hasUnknownShape) {
      return parseAlerts(child, child.getAttribute("name") ? [...path, child.getAttribute("name")] : path);
    }
    return {
      test: path.join(" ") || undefined,
      kind: child.getAttribute("kind") || child.local,
      category: categorizeAlert(child),
      title: child.getChildText("title"),
      details: child.findAll("detail").map((detail) => detail.getAttribute("text")).filter(Boolean),
      stack: child.findAll("stackEntry").map((entry) => entry.getAttribute("uri")).filter(Boolean),
    };
  });
}

function parseMethod(method: XmlElement): TestClassResult["methods"][number] {
  const categories = parseAlerts(method).map(({ category }) => category);
  const isSkipped = categories.some((category) => category !== "warning");
  const status = categories.includes("failure") ? "failed" : isSkipped ? "skipped" : "passed";
  return { name: method.getAttribute("name").toUpperCase(), status };
}

/** Runs the tests of the active versions, of any duration. SAP can omit a class above `riskLevel` without an alert. */
export async function runUnitTests(
  adt: AdtClient,
  references: { uri: string }[],
  options: RunOptions,
): Promise<TestRun> {
  if (references.length === 0) return { classes: [], alerts: [] };
  const request = {
    operation: "run the unit tests",
    method: "POST",
    idempotent: options.riskLevel === "harmless",
    path: SERVICE_PATH,
    contentType: "application/xml",
    accept: "application/*",
    body: toXmlDocument(buildConfiguration(references, options)),
  };
  const root = await adt.runGate.runWhenOpen(() => adt.requestXml(request, "runResult"))
    .catch(createMissingServiceHandler(adt, SERVICE_PATH, "unit tests"));
  return {
    classes: root.findAll("program").flatMap((program) =>
      program.findAll("testClass").map((testClass) => ({
        name: `${program.getAttribute("name")} ${testClass.getAttribute("name")}`.toUpperCase(),
        methods: testClass.findAll("testMethod").map(parseMethod),
      }))
    ),
    alerts: parseAlerts(root),
    measurementUri: root.findChild("external", "coverage")?.getAttribute("uri"),
  };
}
