import { z } from "zod";
import { RISK_LEVELS, type RunOptions, runUnitTests, type TestRun } from "../../adt/checks/unit-tests.ts";
import { deduplicateObjects, getObjectLabel } from "../../adt/objects/object.ts";
import { reportProgress } from "../../base/call-context.ts";
import { awaitAllResults, suppressUnhandledRejection } from "../../base/promises.ts";
import { getTypeName } from "../../adt/objects/object-types.ts";
import { runChange } from "../../change/pipeline.ts";
import { assertNotProduction, assertPermittedPackage } from "../../change/policy/policy.ts";
import { createExecuteStep } from "../../change/steps/execute.ts";
import { flag, text } from "../parameters.ts";
import { defineTool, type Env } from "../tool.ts";
import type { CheckTarget } from "./check-target.ts";
import { buildCoverageResult } from "./coverage.ts";
import { runOnTarget, targetInput } from "./run-on-target.ts";
import { buildTestResult, readTestScope, type TestScope } from "./test-result.ts";
import { selectTests, type TestSelection } from "./test-selection.ts";

interface TestPlan extends RunOptions {
  target: CheckTarget;
  /** Absent if all tests of `target` run. */
  selection?: TestSelection;
}

/** A transport also holds Dictionary objects, which ABAP Unit does not need. */
const filterTestable = ({ objects, contents }: CheckTarget) =>
  objects.filter((object) => !contents || object.type.isPackage || contents.includes(object));

const readPlannedScope = (env: Env, { target, selection }: TestPlan) =>
  selection ? Promise.resolve(selection.scope) : readTestScope(env.adt, target);

async function buildPlanResult(env: Env, plan: TestPlan, run: TestRun, scope: TestScope) {
  const { target, selection, riskLevel } = plan;
  const [result, coverage] = await Promise.all([
    buildTestResult(env, run, scope, riskLevel),
    plan.coverage ? buildCoverageResult(env, run.measurementUri, filterTestable(target)) : undefined,
  ]);
  return { ...result, selected: selection?.names, coverage };
}

async function executeHarmlessPlan(env: Env, plan: TestPlan) {
  reportProgress("Running the unit tests");
  const [run, scope] = await Promise.all([
    runUnitTests(env.adt, plan.selection?.references ?? filterTestable(plan.target), plan),
    readPlannedScope(env, plan),
  ]);
  return buildPlanResult(env, plan, run, scope);
}

export const runHarmlessTests = (env: Env, target: CheckTarget) =>
  executeHarmlessPlan(env, { target, riskLevel: "harmless" });

/** Tests above `harmless` use the write pipeline. A package is sent as its programs, so that each name is authorized. */
function executeRiskyPlan(env: Env, plan: TestPlan) {
  const { target: { objects, contents = objects }, selection, riskLevel } = plan;
  const packages = objects.filter(({ type }) => type.isPackage);
  const programs = selection
    ? deduplicateObjects(selection.scope.declaredClasses.map(({ program }) => program))
    : contents;
  const scope = suppressUnhandledRejection(readPlannedScope(env, plan));
  const step = createExecuteStep(
    [...packages, ...programs],
    async ({ authorizer }) => {
      for (const each of packages) assertPermittedPackage(env.settings.writes, getObjectLabel(each), each.name);
      if (!packages.length) await awaitAllResults(programs.map((each) => authorizer.authorizeObject(each, "none")));
    },
    () => runUnitTests(env.adt, selection?.references ?? programs, plan),
  );
  const change = { steps: [step], targetLabel: packages[0] && `${getTypeName(packages[0].type)} ${packages[0].name}` };
  return runChange(env, change, async () => ({
    ...await buildPlanResult(env, plan, step.getOutcome(), await scope),
    riskLevel,
  }));
}

export const unitTestsTool = defineTool({
  name: "adt_run_unit_tests",
  toolset: "workflow",
  effect: "read",
  executesCode: true,
  description: "Run ABAP Unit tests on the active version of an object, package tree or transport.",
  input: {
    ...targetInput,
    test: text.trim().max(200).optional().describe("Only this test class or method"),
    coverage: flag,
    riskLevel: z.enum(RISK_LEVELS).optional().describe("Above harmless only if the user asked"),
  },
  truncationHint: "Test one object at a time.",
  isAudited: ({ riskLevel = "harmless" }) => riskLevel !== "harmless",
  run({ riskLevel = "harmless", test, coverage, ...args }, env) {
    // The risk level is only the author's declaration: SAP does not prevent a harmless test from changing data.
    const authorized = suppressUnhandledRejection(assertNotProduction(env, "run unit tests"));
    return runOnTarget(env.adt, args, async (target, confirmed) => {
      await authorized;
      const selection = test ? selectTests(await readTestScope(env.adt, target), test) : undefined;
      const plan = { target, selection, riskLevel, coverage };
      if (riskLevel === "harmless") return { ...await executeHarmlessPlan(env, plan), riskLevel };
      await confirmed;
      return await executeRiskyPlan(env, plan);
    });
  },
});
