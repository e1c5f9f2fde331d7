// Shared by the steps that change an object's attributes: comparison, journalling and read-back.
import type { Metadata } from "../../adt/objects/metadata.ts";
import { getObjectLabel, type SapObject } from "../../adt/objects/object.ts";
import { getProcessingType } from "../../adt/objects/processing-types.ts";
import { Failure } from "../../base/failure.ts";
import { attributeMessages } from "../../messages/attributes.ts";
import type { ChangeContext } from "../change.ts";
import type { AttributeChange, Attributes } from "../journal/entries.ts";
import { executeWrite, requireEffect, throwIfLockRemains } from "./execute-write.ts";

export const getAttributes = ({ description, package: packageName, document }: Metadata): Required<Attributes> => ({
  description,
  package: packageName,
  processingType: getProcessingType(document),
});

/**
 * The attributes in which `metadata` differs from `values`, or `undefined` if there are none.
 * An undo passes the `expected` current values, so that it does not overwrite a later change.
 */
export function findAttributeChange(
  object: SapObject,
  metadata: Metadata,
  values: Attributes,
  expected?: Attributes,
): AttributeChange | undefined {
  const current = getAttributes(metadata);
  const names = (Object.keys(values) as (keyof Attributes)[])
    .filter((name) => values[name] !== undefined && values[name] !== current[name]);
  const conflict = expected && names.find((name) => expected[name] !== current[name]);
  if (conflict) {
    const message = `Someone has changed ${getObjectLabel(object)} since: its ${conflict} is "${current[conflict]}"`;
    throw new Failure("conflict", message, { next: attributeMessages.setAttributesAgain });
  }
  const pickValues = (source: Attributes) => Object.fromEntries(names.map((name) => [name, source[name]]));
  return names.length ? { before: pickValues(current), after: pickValues(values) } : undefined;
}

/** `sendRequest` must call `recordIntent` directly before its write. If it never does, nothing had to change. */
export async function writeAttributes(
  { journal, objectStates, progress }: ChangeContext,
  object: SapObject,
  { description, isUnderLock }: { description: string; isUnderLock: boolean },
  sendRequest: (recordIntent: (change: AttributeChange) => void) => Promise<void>,
): Promise<void> {
  const { uri } = object;
  let submitted: AttributeChange | undefined;
  const voidIntent = () => submitted && journal.appendEntry({ kind: "void", of: "attributes", uri });
  const result = await executeWrite(progress, {
    kind: "save",
    description,
    sendRequest: () =>
      sendRequest((change) => {
        // The write is repeated after a lost lock.
        voidIntent();
        journal.writeIntentEntry({ kind: "attributes", uri, ...change });
        submitted = change;
      }),
    wasSentUnderLock: isUnderLock ? () => submitted !== undefined : undefined,
    async readEffect() {
      if (!submitted) return "unchanged" as const;
      const metadata = await objectStates.readFreshMetadata(object);
      // SAP may store one attribute and discard another, so any difference from the previous values is an effect.
      return findAttributeChange(object, metadata, submitted.before) && metadata;
    },
  });
  if (result.status === "notApplied") voidIntent();
  const metadata = requireEffect(result);
  if (metadata === "unchanged") return;
  progress.attributeChanges.push({ object, ...submitted! });
  throwIfLockRemains(result);
  const discarded = findAttributeChange(object, metadata, submitted!.after);
  if (!discarded) return;
  throw new Failure("sap", `After the request to ${description}, SAP has ${JSON.stringify(discarded.before)}`, {
    next: attributeMessages.setAttributesAgain,
  });
}
