// Selects what adt_debug runs, and reports its outcome.
import { runUnitTests } from "../../adt/checks/unit-tests.ts";
import type { Trigger } from "../../adt/debugger/debug-run.ts";
import { isTestRun } from "../../adt/debugger/stack.ts";
import { createMissingServiceError, hasService } from "../../adt/discovery.ts";
import { getSapErrorInfo } from "../../adt/errors.ts";
import { getObjectLabel, getPart, type SapObject } from "../../adt/objects/object.ts";
import { readContent } from "../../adt/source/content.ts";
import { copyWithDetails, Failure, isFailure } from "../../base/failure.ts";
import { checkMessages } from "../../messages/checks.ts";
import { CLASS_RUN_FEATURE, CLASS_RUN_SERVICE, isClass, runAndReadOutput } from "../inspect/run-class.ts";
import { buildTestResult, readTestScope } from "../inspect/test-result.ts";
import { selectTests } from "../inspect/test-selection.ts";
import type { Env } from "../tool.ts";
import type { DebugArguments } from "./input.ts";

/** Its output builds the result with the settings of the call that receives it. */
export type PlannedTrigger = Trigger<(env: Env) => Promise<object>>;

const CLASS_RUNNER = "CL_OO_ADT_RES_CLASSRUN";
const FIXTURE_METHODS = ["SETUP", "TEARDOWN", "CLASS_SETUP", "CLASS_TEARDOWN"];

/** For `.catch`: the page of a runtime error can quote variable values. */
export function createErrorTextFilter({ settings }: Env): (error: unknown) => never {
  return (error) => {
    const status = getSapErrorInfo(error)?.status;
    if (settings.allowData || !isFailure(error) || status !== 500) throw error;
    throw copyWithDetails(error, {}, {
      message: `The run failed (HTTP ${status}). Its text needs ABAP_MCP_ALLOW_DATA`,
    });
  };
}

const createClassTrigger = (env: Env, object: SapObject): PlannedTrigger => ({
  matchesStack: (stack) => stack.some(({ program }) => program.startsWith(CLASS_RUNNER)),
  async run(adt) {
    const output = await runAndReadOutput(adt, object).catch(createErrorTextFilter(env));
    return ({ settings }) => Promise.resolve(settings.allowData ? { output } : {});
  },
});

async function declaresClassRun({ adt }: Env, object: SapObject): Promise<boolean> {
  const { text } = await readContent(adt, getPart(object), "active");
  return /^\s*METHOD\s+if_oo_adt_classrun~main\b/im.test(text);
}

export async function planTrigger(
  env: Env,
  programs: SapObject[],
  { test, riskLevel = "harmless" }: DebugArguments,
): Promise<PlannedTrigger> {
  const [program] = programs as [SapObject];
  const mayRunClass = !test && isClass(program);
  const [fullScope, isRunnable] = await Promise.all([
    readTestScope(env.adt, { objects: programs }),
    mayRunClass && declaresClassRun(env, program),
  ]);
  const selection = test ? selectTests(fullScope, test) : undefined;
  const scope = selection?.scope ?? fullScope;
  const hasNoTests = scope.declaredClasses.length === 0 && scope.incompleteReasons.length === 0;
  // A class can inherit its main method.
  if (isRunnable || mayRunClass && hasNoTests) {
    // Checked before the breakpoints are set, which replaces those of Eclipse.
    if (!await hasService(env.adt, CLASS_RUN_SERVICE)) throw createMissingServiceError(CLASS_RUN_FEATURE);
    return createClassTrigger(env, program);
  }
  if (hasNoTests) {
    throw new Failure("input", `The ${getObjectLabel(program)} has no tests to run`, {
      next: checkMessages.selectTest,
    });
  }
  const methods = [...FIXTURE_METHODS, ...scope.declaredClasses.flatMap(({ testMethods }) => testMethods)];
  return {
    matchesStack: (stack) => isTestRun(stack) || stack.some(({ procedure }) => methods.includes(procedure)),
    async run(adt) {
      const run = await runUnitTests(adt, selection?.references ?? programs, { riskLevel })
        .catch(createErrorTextFilter(env));
      return async (env) => {
        // The text of an alert quotes the values that an assertion has compared.
        const alerts = env.settings.allowData
          ? run.alerts
          : run.alerts.map((each) => ({ ...each, title: "", details: [] }));
        return { testResult: await buildTestResult(env, { ...run, alerts }, scope, riskLevel) };
      };
    },
  };
}
