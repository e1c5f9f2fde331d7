// Tests and checks after a change, in the change's own result.
import { z } from "zod";
import type { SapObject } from "../../adt/objects/object.ts";
import { getErrorMessage } from "../../base/failure.ts";
import { workflowMessages } from "../../messages/workflow.ts";
import type { Env } from "../tool.ts";
import { checkWithAtc, MAX_BLOCKING_PRIORITY } from "./atc.ts";
import { type CheckTarget, resolveMainPrograms } from "./check-target.ts";
import { runHarmlessTests } from "./unit-tests.ts";

export const verify = z.array(z.enum(["unit", "atc"])).optional().describe("Run after activation");

export type Verification = z.output<typeof verify>;

const verifiers = { unit: runHarmlessTests, atc: checkWithAtc };

interface VerificationResult {
  passed: boolean;
  notRun?: string;
  findings?: { severity?: string; priority?: number }[];
}

const hasBlockingFinding = ({ findings = [] }: VerificationResult) =>
  findings.some(({ severity, priority }) => priority ? priority <= MAX_BLOCKING_PRIORITY : severity === "error");

/** The result of each of `kinds`. An error, also one of `resolveTarget`, is reported as `notRun`. */
export async function runVerifiers(
  env: Env,
  kinds: NonNullable<Verification>,
  resolveTarget: () => Promise<CheckTarget>,
): Promise<Record<string, VerificationResult>> {
  const pendingTarget = resolveTarget();
  const runVerifier = (kind: keyof typeof verifiers) =>
    pendingTarget.then<VerificationResult>((target) => verifiers[kind](env, target))
      .catch((error) => ({ passed: false, notRun: getErrorMessage(error) }));
  return Object.fromEntries(
    await Promise.all([...new Set(kinds)].map(async (kind) => [kind, await runVerifier(kind)])),
  );
}

/** Never throws: the change is already made, and the result must say so. `success` requires that every kind passes. */
export async function addVerification(
  env: Env,
  objects: SapObject[],
  kinds: Verification,
  result: { activated?: boolean | "unknown" },
): Promise<object> {
  if (!kinds?.length) return result;
  const results = await runVerifiers(env, kinds, async () => {
    if (result.activated !== true) throw new Error("The change is not activated");
    return { objects: await resolveMainPrograms(env.adt, objects) };
  });
  const failures = Object.values(results).filter(({ passed }) => !passed);
  const advice = failures.some(hasBlockingFinding)
    ? workflowMessages.fixVerificationFindings
    : workflowMessages.verifyLater;
  return {
    ...result,
    success: failures.length === 0,
    verified: failures.length === 0,
    ...results,
    next: failures.length ? advice[env.settings.language] : undefined,
  };
}
