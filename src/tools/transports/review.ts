import { reviewRequest } from "../../adt/review/review.ts";
import { listRequestObjects } from "../../adt/transport/objects.ts";
import { isOpen, readWholeRequest } from "../../adt/transport/request.ts";
import { reportProgress } from "../../base/call-context.ts";
import { omitIfEmpty } from "../../base/collections.ts";
import { assertNotProduction } from "../../change/policy/policy.ts";
import { resolveTransportTarget } from "../inspect/transport-target.ts";
import { runVerifiers, verify } from "../inspect/verify.ts";
import { text } from "../parameters.ts";
import { getOutputBudget } from "../source/read.ts";
import { defineTool, TextResult } from "../tool.ts";
import { diffObject, fitDiffs } from "./review-diffs.ts";

const MAX_DIFF_CHARS = 50_000;

export const reviewTransportTool = defineTool({
  name: "adt_review_transport",
  toolset: "workflow",
  effect: "read",
  executesCode: true,
  description: "A request's diffs against the last released versions, and what would break on import.",
  input: { transport: text, verify: verify.describe("Also run these") },
  truncationHint: "adt_get_transports lists the objects, and adt_get_versions gives the diff of each.",
  async run({ transport, verify: kinds = [] }, env) {
    const { adt } = env;
    const request = await readWholeRequest(adt, transport);
    // The risk level of a test is only its author's declaration.
    if (kinds.includes("unit")) await assertNotProduction(env, "run unit tests");
    reportProgress(`Reviewing ${request.number}`);
    const resolveTarget = async () => resolveTransportTarget(adt, await listRequestObjects(adt, request));
    const [{ objects, risks, notChecked }, verification] = await Promise.all([
      reviewRequest(adt, request),
      kinds.length ? runVerifiers(env, kinds, resolveTarget) : undefined,
    ]);
    const verified = verification && Object.values(verification).every(({ passed }) => passed);
    const header = {
      transport: request.number,
      description: request.description,
      owner: request.owner,
      target: request.target || undefined,
      released: !isOpen(request) || undefined,
      note: isOpen(request)
        ? undefined
        : "The diffs are of the released versions. Risks and verify refer to the system as it is now.",
      clean: risks.length === 0 && notChecked.length === 0 && verified !== false,
      verified,
      risks,
      notChecked: omitIfEmpty(notChecked),
      ...verification,
    };
    const maxChars = getOutputBudget(env) - JSON.stringify(header).length;
    const diffs = fitDiffs(await Promise.all(objects.map(diffObject)), maxChars, MAX_DIFF_CHARS);
    return new TextResult({ ...header, objects: diffs.objects }, diffs.text);
  },
});
