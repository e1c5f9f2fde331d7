// Moves an object to another package. The write policy applies to both packages, and to every member.
import { readMetadata } from "../../adt/objects/metadata.ts";
import { describeMove, executeMove, previewMove } from "../../adt/objects/move.ts";
import { getObjectLabel, type SapObject, toSapObject } from "../../adt/objects/object.ts";
import { abapPackage } from "../../adt/objects/types/packages.ts";
import { checkTransport } from "../../adt/transport/check.ts";
import { copyWithDetails, Failure, isFailure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { attributeMessages } from "../../messages/attributes.ts";
import { type ChangeContext, prepareWrite, type Step } from "../change.ts";
import type { AttributeChange } from "../journal/entries.ts";
import { decideMoveTransport } from "../plan/transport.ts";
import { assertPermittedPackage } from "../policy/policy.ts";
import { findAttributeChange, writeAttributes } from "./attribute-write.ts";
import type { RequestStep } from "./maintain-request.ts";
import { createEntryRemovalStep } from "./remove-entries.ts";

async function authorizeMove({ env, authorizer, objectStates }: ChangeContext, object: SapObject, newPackage: string) {
  const label = getObjectLabel(object);
  if (object.group || object.type.isPackage) {
    const reason = object.group ? "it is in the package of its group" : "ADT is not known to change a superpackage";
    throw new Failure("unsupported", `Cannot move ${label}: ${reason}`, {
      next: object.group ? attributeMessages.moveGroup : attributeMessages.moveInSapGui,
    });
  }
  assertPermittedPackage(env.settings.writes, `the package of ${label}`, newPackage);
  await authorizer.authorizeObject(object, "none");
  const members = await objectStates.listMembers(object);
  await awaitAllResults(members.map((member) => authorizer.authorizeObject(member, "none")));
}

async function sendMove(context: ChangeContext, object: SapObject, change: AttributeChange): Promise<void> {
  const { env: { adt }, transports } = context;
  const move = {
    object,
    oldPackage: change.before.package!,
    newPackage: change.after.package!,
    transport: change.request,
  };
  const preview = await previewMove(adt, move);
  await prepareWrite(context);
  transports.setRequest(object, change.request);
  const options = { description: describeMove(move), isUnderLock: false };
  await writeAttributes(context, object, options, (recordIntent) => {
    recordIntent(change);
    return executeMove(adt, move, preview);
  });
}

/** `reverted` is the move that an undo reverts. The entry that it added to a request is removed first. */
export function createMoveStep(object: SapObject, newPackage: string, reverted?: AttributeChange): Step {
  const values = { package: newPackage };
  let planned: { change: AttributeChange; removal?: RequestStep } | undefined;
  return {
    objects: [object],
    async plan(context) {
      const { env: { adt }, objectStates } = context;
      const target = toSapObject(abapPackage, newPackage);
      await awaitAllResults<unknown>([authorizeMove(context, object, newPackage), readMetadata(adt, target)]);
      const metadata = await objectStates.readMetadata(object);
      const change = findAttributeChange(object, metadata, values, reverted?.after);
      if (!change) return;
      const check = metadata.package.startsWith("$")
        ? undefined
        : await checkTransport(adt, object, metadata.package, false);
      const blocker = check?.lockingRequests.find(({ number }) => number !== reverted?.request);
      if (blocker) {
        const reason = `it is locked in request ${blocker.number} of ${blocker.owner}`;
        throw new Failure("transport", `Cannot move ${getObjectLabel(object)}: ${reason}`, {
          next: attributeMessages.freeTransportLock(blocker.number),
        });
      }
      const holder = check?.lockingRequests[0]?.number;
      const request = await decideMoveTransport(adt, object, target, context.change.transport ?? holder);
      const removal = holder ? createEntryRemovalStep(holder, object.uri) : undefined;
      await removal?.plan(context);
      planned = { change: { ...change, request }, removal };
    },
    async apply(context) {
      if (!planned) return;
      const { change, removal } = planned;
      await removal?.apply(context);
      await sendMove(context, object, change).catch((error) => {
        // No rollback adds the entry again.
        throw removal && isFailure(error)
          ? copyWithDetails(error, { removedFromRequest: removal.getResultFields() })
          : error;
      });
    },
  };
}
