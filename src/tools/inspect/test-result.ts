// Compares a test run with the tests that the sources declare, because SAP omits tests without an alert.
import { parseTestClasses, type TestClass } from "../../abap/test-classes.ts";
import { type Alert, RISK_LEVELS, type RiskLevel, type TestRun } from "../../adt/checks/unit-tests.ts";
import type { AdtClient } from "../../adt/client.ts";
import { getPart, type Part, type SapObject } from "../../adt/objects/object.ts";
import { createLocationResolver } from "../../adt/source/source-location.ts";
import { omitIfEmpty } from "../../base/collections.ts";
import { awaitAllResults } from "../../base/promises.ts";
import type { Env } from "../tool.ts";
import { type CheckTarget, hasAbapSource } from "./check-target.ts";
import { checkForDrafts, convertToReason, createReason, joinReasons } from "./incomplete-reasons.ts";
import { normalizeProgramName } from "./program-name.ts";
import { readProgramSources } from "../../adt/source/program-sources.ts";

export type DeclaredClass = TestClass & { program: SapObject };

export interface TestScope {
  declaredClasses: DeclaredClass[];
  incompleteReasons: string[];
}

const MAX_STACK_DEPTH = 5;

const canDeclareTests = ({ kind }: Part) => !kind.excludesTestClasses;

async function readDeclaredClasses(adt: AdtClient, program: SapObject): Promise<DeclaredClass[]> {
  const { sources } = await readProgramSources(adt, program, { version: "active", isRelevant: canDeclareTests });
  return parseTestClasses(sources.map(({ text }) => text)).map((each) => ({ ...each, program }));
}

export async function readTestScope(adt: AdtClient, target: CheckTarget): Promise<TestScope> {
  const programs = (target.contents ?? target.objects).filter((each) =>
    hasAbapSource(each) && canDeclareTests(getPart(each))
  );
  const scopes = await awaitAllResults<TestScope>([
    checkForDrafts(adt, target).then((incompleteReasons) => ({ declaredClasses: [], incompleteReasons })),
    ...programs.map((program) =>
      readDeclaredClasses(adt, program).then(
        (declaredClasses) => ({ declaredClasses, incompleteReasons: [] }),
        (error) => ({ declaredClasses: [], incompleteReasons: convertToReason(error) }),
      )
    ),
  ]);
  return {
    declaredClasses: scopes.flatMap(({ declaredClasses }) => declaredClasses),
    incompleteReasons: [target, ...scopes].flatMap(({ incompleteReasons = [] }) => incompleteReasons),
  };
}

function findOmittedTests({ classes }: TestRun, { declaredClasses }: TestScope, maxRiskLevel: RiskLevel) {
  const allowedLevels: string[] = RISK_LEVELS.slice(0, RISK_LEVELS.indexOf(maxRiskLevel) + 1);
  const reportedMethods = new Map(classes.map(({ name, methods }) => [normalizeProgramName(name), methods]));
  const skippedClasses = new Set(
    classes.filter(({ methods }) => !methods.length).map(({ name }) => normalizeProgramName(name)),
  );
  const tooRisky = new Map<string, string>();
  const omittedMethods: string[] = [];
  for (const { program, name, riskLevel, testMethods, hasExternalSuperclass } of declaredClasses) {
    const qualifiedName = normalizeProgramName(`${program.name} ${name}`);
    const reported = reportedMethods.get(qualifiedName)?.map((method) => method.name) ?? [];
    const isTooRisky = !allowedLevels.includes(riskLevel ?? "critical");
    if (reported.length) {
      const omitted = testMethods.filter((method) => !reported.includes(method));
      omittedMethods.push(...omitted.map((method) => `${qualifiedName} ${method}`));
    } else if (testMethods.length || hasExternalSuperclass && riskLevel && isTooRisky) {
      skippedClasses.add(qualifiedName);
      if (isTooRisky) tooRisky.set(qualifiedName, `${qualifiedName} (${riskLevel ?? "critical"})`);
    }
  }
  return {
    skippedClasses: [...skippedClasses],
    reasons: [
      ...createReason(`Test classes above riskLevel ${maxRiskLevel}`, [...tooRisky.values()]),
      ...createReason("Test classes that SAP did not run", [...skippedClasses].filter((name) => !tooRisky.has(name))),
      ...createReason("Test methods that SAP did not report", omittedMethods),
    ],
  };
}

function formatAlerts(adt: AdtClient, alerts: Alert[]) {
  const findLocation = createLocationResolver(adt);
  return awaitAllResults(alerts.map(async (alert) => {
    const [location, ...callers] = await awaitAllResults(alert.stack.slice(0, MAX_STACK_DEPTH).map(findLocation));
    return {
      severity: alert.category === "failure" ? "error" : "warning",
      test: alert.test,
      text: [alert.title || alert.kind, ...alert.details].join("\n"),
      objectUri: location?.objectUri,
      line: location?.line,
      calledFrom: omitIfEmpty(callers)?.map(({ objectUri, line }) => ({ objectUri, line })),
    };
  }));
}

export async function buildTestResult({ adt, settings }: Env, run: TestRun, scope: TestScope, riskLevel: RiskLevel) {
  const statuses = run.classes.flatMap(({ methods }) => methods.map(({ status }) => status));
  const countMethods = (status: string) => statuses.filter((each) => each === status).length;
  const { failure = [], skip = [], unknown = [], warning = [] } = Object.groupBy(
    run.alerts.filter(({ kind }) => kind !== "noTestClasses"),
    ({ category }) => category,
  );
  const { skippedClasses, reasons } = findOmittedTests(run, scope, riskLevel);
  const notChecked = joinReasons([
    ...scope.incompleteReasons,
    ...reasons,
    ...createReason("Skipped", skip.map(({ test, title }) => `${test ?? "the run"} (${title})`)),
    ...createReason("Alerts of an unknown kind", unknown.map(({ test, kind }) => `${test ?? "the run"} (${kind})`)),
  ]);
  const executedCount = statuses.length - countMethods("skipped");
  const alerts = [...failure, ...unknown, ...skip, ...warning];
  const findings = await formatAlerts(adt, alerts.slice(0, settings.defaultMaxRows));
  return {
    passed: executedCount > 0 && failure.length === 0 && !notChecked,
    tests: executedCount,
    failed: countMethods("failed"),
    skipped: countMethods("skipped") || undefined,
    notRun: executedCount === 0 ? "No test ran, which is not a pass" : undefined,
    notChecked,
    skippedClasses: omitIfEmpty(skippedClasses),
    findings: omitIfEmpty(findings),
    moreFindings: alerts.length - findings.length || undefined,
  };
}
