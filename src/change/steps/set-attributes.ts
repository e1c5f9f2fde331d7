// Changes the description or processing type in an object's metadata, and activates the draft that this may leave.
import { isSameSource } from "../../abap/text.ts";
import { type AdtClient, parseXmlResponse } from "../../adt/client.ts";
import { listMembers } from "../../adt/objects/members.ts";
import { type Metadata, readMetadata } from "../../adt/objects/metadata.ts";
import { getObjectLabel, getPart, type SapObject } from "../../adt/objects/object.ts";
import { setProcessingType } from "../../adt/objects/processing-types.ts";
import type { Lock } from "../../adt/session/lock.ts";
import { readContent } from "../../adt/source/content.ts";
import { ignoreFailureKinds } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { toXmlDocument } from "../../base/xml.ts";
import { type ChangeContext, prepareWrite, type Step } from "../change.ts";
import type { AttributeChange, Attributes } from "../journal/entries.ts";
import { createActivateStep } from "./activate.ts";
import { findAttributeChange, writeAttributes } from "./attribute-write.ts";

/** SAP accepts the document only in the version that it serves, and without the charset. */
async function readMediaType(adt: AdtClient, object: SapObject): Promise<string> {
  const operation = `read ${getObjectLabel(object)}`;
  const { body, headers } = await adt.send({ operation, path: object.uri, query: { version: "inactive" } });
  await parseXmlResponse(operation, body);
  return headers.get("content-type")?.split(";")[0] || "application/*";
}

/** The cached `document` is shared, so a copy is changed. */
async function buildDocument({ document }: Metadata, { description, processingType }: Attributes): Promise<string> {
  const copy = await parseXmlResponse("copy the metadata", toXmlDocument(document));
  if (description !== undefined) copy.setAttribute("adtcore:description", description);
  if (processingType) setProcessingType(copy, processingType);
  return toXmlDocument(copy);
}

/** Whether activating `object` would make any text active that is not active yet, also of its members. */
async function hasUnfinishedText(adt: AdtClient, object: SapObject, { parts }: Metadata): Promise<boolean> {
  const memberResults = await awaitAllResults((await listMembers(adt, object)).map(async (member) => {
    const metadata = await readMetadata(adt, member).catch(ignoreFailureKinds("notFound"));
    return metadata && hasUnfinishedText(adt, member, metadata);
  }));
  if (memberResults.includes(true)) return true;
  const draftParts = parts.filter(({ hasDraft, name }) => hasDraft && name in object.type.parts);
  const differences = await awaitAllResults(draftParts.map(async ({ name }) => {
    const part = getPart(object, name);
    const [draft, active] = await Promise.all([
      readContent(adt, part, "inactive", "bypass"),
      readContent(adt, part, "active", "bypass").catch(ignoreFailureKinds("notFound")),
    ]);
    return !active || active.version === "inactive" || !isSameSource(draft.text, active.text);
  }));
  return differences.includes(true);
}

/** An object that has an unfinished draft stays inactive. `expected` is set by an undo. */
export function createSetAttributesStep(object: SapObject, values: Attributes, expected?: Attributes): Step {
  const activation = createActivateStep([getPart(object)]);
  let mediaType: string | undefined;
  let mayActivate = false;

  async function saveUnderLock(context: ChangeContext, lock: Lock, recordIntent: (change: AttributeChange) => void) {
    const metadata = await context.objectStates.readFreshMetadata(object);
    await context.authorizer.authorizeObject(object);
    const change = findAttributeChange(object, metadata, values, expected);
    if (!change) return;
    mayActivate = !await hasUnfinishedText(context.env.adt, object, metadata);
    const transport = await context.transports.getRequestUnderLock(lock);
    const document = await buildDocument(metadata, change.after);
    await prepareWrite(context);
    recordIntent(change);
    await lock.save(document, transport);
  }

  return {
    objects: [object],
    async plan(context) {
      const { env: { adt, system }, authorizer, objectStates, transports } = context;
      await authorizer.authorizeObject(object, "none");
      if (!findAttributeChange(object, await objectStates.readMetadata(object), values, expected)) return;
      system.lockManager.prepareSession();
      await awaitAllResults<unknown>([
        readMediaType(adt, object).then((type) => mediaType = type),
        transports.assignRequest(object),
        activation.plan(context),
      ]);
    },
    async apply(context) {
      if (!mediaType) return;
      const part = { ...getPart(object), uri: object.uri, kind: { path: "", mediaType } };
      await writeAttributes(
        context,
        object,
        { description: `change the attributes of ${getObjectLabel(object)}`, isUnderLock: true },
        (recordIntent) =>
          context.env.system.lockManager.runWithLock(part, (lock) => saveUnderLock(context, lock, recordIntent)),
      );
      if (!mayActivate) return;
      const metadata = await context.objectStates.readMetadata(object);
      if (metadata.hasDraft) await activation.apply(context);
      else context.progress.activated = true;
    },
  };
}
