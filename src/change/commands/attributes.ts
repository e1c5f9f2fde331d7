// Changes an object's description, package or processing type.
import { replaceDefinitionLabel } from "../../abap/ddl-label.ts";
import { getObjectLabel, getPart, type SapObject } from "../../adt/objects/object.ts";
import { Failure } from "../../base/failure.ts";
import { attributeMessages } from "../../messages/attributes.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { type ChangeContext, type ChangeOptions, pickChangeOptions, type Step } from "../change.ts";
import type { ChangeEnv } from "../env.ts";
import type { Attributes } from "../journal/entries.ts";
import { runChange } from "../pipeline.ts";
import { getChangeState, getFindingFields } from "../result.ts";
import { createActivateStep } from "../steps/activate.ts";
import { findAttributeChange, getAttributes } from "../steps/attribute-write.ts";
import { createNoEffectError } from "../steps/execute-write.ts";
import { createMoveStep } from "../steps/move.ts";
import { createSetAttributesStep } from "../steps/set-attributes.ts";
import { createWriteStep } from "../steps/write.ts";
import { createRewrite } from "./rewrite.ts";

function assertValidDescription(object: SapObject, description: string, limit: number | undefined): void {
  const reason = !description
    ? "it is empty"
    : /\p{Cc}/u.test(description)
    ? "it contains a line break or another control character"
    : limit && description.length > limit && `it has ${description.length} characters, and the maximum is ${limit}`;
  if (!reason) return;
  throw new Failure("input", `Cannot set the description of ${getObjectLabel(object)}: ${reason}`, {
    next: connectionMessages.correctArguments,
  });
}

/** The main text with `description`, if that text holds one. SAP derives the description from it on each save. */
function replaceDescription(object: SapObject, text: string, description: string): string | undefined {
  const { codec, language } = getPart(object).kind;
  if (codec) return JSON.stringify({ description });
  if (language === "abap" || language === "xml") return undefined;
  if (language !== "ddl") {
    throw new Failure("unsupported", `The description of ${getObjectLabel(object)} is a part of its source`, {
      next: attributeMessages.editDescriptionInSource,
    });
  }
  return replaceDefinitionLabel(text, description);
}

/** Saves the description where the object stores it: in its main text, in its metadata, or in both. */
function createMetadataStep(object: SapObject, values: Attributes): Step {
  const { description } = values;
  const main = getPart(object);
  let steps: Step[] = [];
  return {
    objects: [object],
    async plan(context) {
      const { authorizer, objectStates } = context;
      await authorizer.authorizeObject(object, "none");
      const metadata = await objectStates.readMetadata(object);
      if (!findAttributeChange(object, metadata, values)) return;
      steps = [createSetAttributesStep(object, values)];
      if (description !== undefined) {
        const limit = Number(metadata.document.getAttribute("descriptionTextLimit"));
        assertValidDescription(object, description, limit || object.type.creation?.maxDescriptionLength);
        const text = main.kind.language === "ddl" ? (await objectStates.readContent(main)).text : "";
        if (replaceDescription(object, text, description) !== undefined) {
          const rewrite = createRewrite(main, (current) => replaceDescription(object, current, description) ?? current);
          steps = [
            createWriteStep(main, rewrite, { checkSyntax: false }),
            ...main.kind.codec ? [] : steps,
            ...metadata.hasDraft ? [] : [createActivateStep([main])],
          ];
        }
      }
      for (const step of steps) await step.plan(context);
    },
    async apply(context) {
      for (const step of steps) await step.apply(context);
      if (context.progress.saves.length === 0) return;
      if (findAttributeChange(object, await context.objectStates.readFreshMetadata(object), values)) {
        throw createNoEffectError(`set the description of ${getObjectLabel(object)}`);
      }
    },
  };
}

async function buildAttributeResult(context: ChangeContext, object: SapObject, values: Attributes) {
  const metadata = await context.objectStates.readMetadata(object);
  const stored = getAttributes(metadata);
  const { written, transport, changeId } = getChangeState(context);
  return {
    success: true,
    objectUri: object.uri,
    ...Object.fromEntries(Object.entries(stored).filter(([name]) => values[name as keyof Attributes] !== undefined)),
    written,
    unchanged: !written || undefined,
    transport,
    changeId,
    note: metadata.hasDraft ? "The object has an inactive draft, which was not activated." : undefined,
    ...getFindingFields(context, object.uri),
  };
}

/** The move comes first: a save would lock the object in a request, and SAP moves no such object. */
export function changeAttributes(env: ChangeEnv, object: SapObject, values: Attributes, options: ChangeOptions) {
  const { package: newPackage, ...metadataValues } = values;
  const steps = [
    ...newPackage ? [createMoveStep(object, newPackage)] : [],
    createMetadataStep(object, metadataValues),
  ];
  // SAP can store a definition without its description, which must not leave a draft. A move is never rolled back.
  const allOrNothing = !newPackage && getPart(object).kind.codec !== undefined;
  const change = { ...pickChangeOptions(options), steps, allOrNothing };
  return runChange(env, change, (context) => buildAttributeResult(context, object, values));
}
