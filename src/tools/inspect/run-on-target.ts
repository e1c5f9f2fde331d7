// Resolves the arguments of a test or check run to its target.
import type { AdtClient } from "../../adt/client.ts";
import { readMetadata } from "../../adt/objects/metadata.ts";
import { type SapObject, toSapObject } from "../../adt/objects/object.ts";
import { runWithResolvedPart } from "../../adt/objects/resolve.ts";
import { abapPackage } from "../../adt/objects/types/packages.ts";
import { listRequestObjects } from "../../adt/transport/objects.ts";
import { parseTransportNumber, readRequest } from "../../adt/transport/request.ts";
import { Failure } from "../../base/failure.ts";
import { awaitAllResults, suppressUnhandledRejection } from "../../base/promises.ts";
import { ChangeOutcome } from "../../change/outcome.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { packageName, text, transport } from "../parameters.ts";
import { type CheckTarget, resolveMainPrograms, resolvePackageTree } from "./check-target.ts";
import { resolveTransportTarget } from "./transport-target.ts";

export const targetInput = { objectUri: text.optional(), package: packageName, transport };

/** A task's number selects the objects of that task only. */
async function resolveRequestOrTask(adt: AdtClient, input: string): Promise<CheckTarget> {
  const request = await readRequest(adt, input);
  const { objects } = request.tasks.find(({ number }) => number === parseTransportNumber(input)) ?? request;
  return resolveTransportTarget(adt, await listRequestObjects(adt, { ...request, objects }));
}

/**
 * Starts `run` in parallel with the request that confirms the object's existence.
 * `run` must await `confirmed` before any request that can change SAP.
 */
export function runOnTarget(
  adt: AdtClient,
  args: { objectUri?: string; package?: string; transport?: string },
  run: (target: CheckTarget, confirmed?: Promise<void>) => Promise<object>,
): Promise<object> {
  if ([args.objectUri, args.package, args.transport].filter(Boolean).length !== 1) {
    throw new Failure("input", "Give exactly one of objectUri, package and transport", {
      next: connectionMessages.correctArguments,
    });
  }
  async function runOnObject(object: SapObject, nameConfirmed?: Promise<void>): Promise<object> {
    if (object.type.isPackage) return run(await resolvePackageTree(adt, object), nameConfirmed);
    // The run alone does not distinguish a missing object from one without tests or findings.
    const draftName = readMetadata(adt, object).then(({ hasDraft }) => hasDraft ? object.name : undefined);
    const confirmed = suppressUnhandledRejection(draftName.then(() => nameConfirmed));
    const result = resolveMainPrograms(adt, [object]).then((objects) => run({ objects, draftName }, confirmed));
    await awaitAllResults<unknown>([draftName, result]);
    const note = await draftName && `${object.name} has an inactive draft; the result is of the active version`;
    const addNote = (value: object) => ({ ...value, note });
    const outcome = await result;
    return outcome instanceof ChangeOutcome ? outcome.mapResult(addNote) : addNote(outcome);
  }
  if (args.transport) return resolveRequestOrTask(adt, args.transport).then((target) => run(target));
  return args.package
    ? runOnObject(toSapObject(abapPackage, args.package))
    : runWithResolvedPart(adt, args.objectUri!, ({ object }, confirmed) => runOnObject(object, confirmed));
}
