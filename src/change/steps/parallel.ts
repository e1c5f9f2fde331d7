import { MAX_STATEFUL_SESSIONS } from "../../adt/session/lock-manager.ts";
import { awaitAllResults } from "../../base/promises.ts";
import type { Step } from "../change.ts";
import { getQueueKey } from "../object-queue.ts";
import { planSteps } from "../plan/planning.ts";

/** Steps on different objects run in parallel; those on one object keep their order. After a failure, no further step starts. */
export function createParallelStep(steps: Step[]): Step {
  return {
    objects: steps.flatMap((step) => step.objects),
    plan: (context) => planSteps(steps, context),
    async apply(context) {
      let hasFailed = false;
      const stepGroups = Map.groupBy(steps, (step) => step.objects.map(getQueueKey).join()).values();
      const runWorker = async () => {
        // The workers share one iterator.
        for (const stepGroup of stepGroups) {
          for (const step of stepGroup) {
            if (hasFailed) return;
            await step.apply(context).catch((error) => {
              hasFailed = true;
              throw error;
            });
          }
        }
      };
      await awaitAllResults(Array.from({ length: MAX_STATEFUL_SESSIONS }, runWorker));
    },
  };
}
