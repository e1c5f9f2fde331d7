import { z } from "zod";
import { getTopInclude } from "../../adt/objects/members.ts";
import {
  type Creation,
  deduplicateObjects,
  getObjectLabel,
  getPart,
  type SapObject,
} from "../../adt/objects/object.ts";
import { resolvePart } from "../../adt/objects/resolve.ts";
import { assertNotSubobject } from "../../adt/objects/uri.ts";
import { Failure } from "../../base/failure.ts";
import { limits } from "../../base/limits.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { applyChangeSet } from "../../change/commands/change-set.ts";
import { applyFormatOption } from "../../change/commands/format.ts";
import { createInitialWrites } from "../../change/commands/initial-content.ts";
import { type RequestedWrite, runWithLocatedEdits } from "../../change/commands/located-edits.ts";
import { createInitialRewrite, createReplaceRewrite } from "../../change/commands/rewrite.ts";
import { requirePackage } from "../../change/commands/single.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { createProcessingTypeWrites } from "../functions/processing-type.ts";
import { addVerification, verify } from "../inspect/verify.ts";
import { activate, confirm, edits, flag, format, mainProgram, text, transport } from "../parameters.ts";
import { ENHANCEMENT_FIELDS, enhancementInputs, resolveCreation } from "../source/create.ts";
import { parseEditRequest } from "../source/edit-request.ts";
import { defineTool, type Env } from "../tool.ts";

const optionalText = text.optional();

const changeSchema = z.object({
  action: z.enum(["create", "write", "edit"]).optional(),
  objectUri: optionalText,
  source: optionalText,
  edits: edits.optional(),
  method: optionalText,
  methodSource: optionalText,
  expectedRevision: optionalText,
  objectType: optionalText,
  name: optionalText,
  description: optionalText,
  package: optionalText,
  functionGroup: optionalText,
  processingType: optionalText,
  ...enhancementInputs,
});
type ChangeInput = z.output<typeof changeSchema>;

function getAction({ action, edits, method, methodSource, objectUri }: ChangeInput) {
  if (action) return action;
  if (edits || methodSource || method && methodSource === "") return "edit";
  return objectUri ? "write" : "create";
}

const FIELDS_BY_ACTION = {
  create: {
    required: ["objectType", "name", "description"],
    optional: ["package", "functionGroup", "processingType", "source", ...ENHANCEMENT_FIELDS],
  },
  write: { required: ["objectUri", "source"], optional: ["expectedRevision"] },
  edit: { required: ["objectUri"], optional: ["edits", "method", "methodSource", "expectedRevision"] },
} as const;

/** Rejects fields that the action does not use: ignoring one would apply a different change than the caller intended. */
function assertValidFields(change: ChangeInput, index: number): void {
  const action = getAction(change);
  const { required, optional } = FIELDS_BY_ACTION[action];
  const allowedFields: string[] = ["action", ...required, ...optional];
  const missingFields: string[] = required.filter((field) => change[field] === undefined);
  if (action === "edit" && !change.edits && change.methodSource === undefined) missingFields.push("edits");
  const unexpectedFields = Object.entries(change).flatMap(([field, value]) =>
    value && !allowedFields.includes(field) ? [field] : []
  );
  const errorMessage = missingFields.length
    ? `${action} needs ${missingFields.join(" and ")}`
    : unexpectedFields.length > 0 &&
      `${action} takes no ${unexpectedFields.join(" or ")}, only ${allowedFields.slice(1).join(", ")}`;
  if (errorMessage) {
    throw new Failure("input", `changes.${index}: ${errorMessage}`, { next: connectionMessages.correctArguments });
  }
}

async function parseCreation(env: Env, change: ChangeInput): Promise<[SapObject, Creation]> {
  const { objectType = "", name = "", description = "" } = change;
  const [object, creation] = await resolveCreation(env.adt, { ...change, objectType, name, description });
  return [object, requirePackage(env, object, creation)];
}

async function resolveWrite(env: Env, change: ChangeInput, created: SapObject[]): Promise<RequestedWrite> {
  if (getAction(change) === "write") assertNotSubobject(change.objectUri!);
  // A search cannot find an object that this change set has not created yet.
  const [createdMatch, ...otherMatches] = created.filter(({ name }) => name === change.objectUri!.trim().toUpperCase());
  const part = createdMatch && otherMatches.length === 0
    ? getPart(createdMatch)
    : await resolvePart(env.adt, change.objectUri!);
  if (getAction(change) === "edit") {
    return {
      part,
      request: parseEditRequest({ ...change, objectUri: change.objectUri! }),
      expectedRevision: change.expectedRevision,
    };
  }
  const isNew = created.some(({ uri }) => uri === part.object.uri);
  const rewrite = isNew
    ? createInitialRewrite(part, change.source!)
    : createReplaceRewrite(env, part, change.source!, change.expectedRevision);
  return { part, rewrite, text: change.source };
}

export const applyChangesTool = defineTool({
  name: "adt_apply_changes",
  toolset: "workflow",
  effect: "write",
  description:
    `Up to ${limits.objectsPerCall} changes as a change set: saved as drafts, checked and activated together; any failure rolls all back. ` +
    "A change has objectUri with edits or source, or objectType, name, description and package to create. dryRun gives the diffs only.",
  input: {
    changes: z.array(changeSchema).min(1).max(limits.objectsPerCall),
    transport,
    activate,
    dryRun: flag,
    format,
    confirm,
    verify,
    mainProgram,
  },
  async run({ changes, ...options }, env) {
    changes.forEach(assertValidFields);
    const creationChanges = changes.filter((change) => getAction(change) === "create");
    const creations = await awaitAllResults(creationChanges.map((change) => parseCreation(env, change)));
    const created = creations.map(([object]) => object);
    const duplicate = created.find((object, index) => created.findIndex(({ uri }) => uri === object.uri) < index);
    if (duplicate) {
      throw new Failure("input", `The ${getObjectLabel(duplicate)} is created twice`, {
        next: connectionMessages.correctArguments,
      });
    }
    const initialWrites = creations.flatMap(([object, creation], index) => [
      ...createInitialWrites(object, creation).map(([part, rewrite]) => ({ part, rewrite, text: creation.text })),
      ...createProcessingTypeWrites(object, creationChanges[index]!).map(([part, rewrite]) => ({ part, rewrite })),
    ]);
    const topIncludes = created.filter(({ type }) => type.hasMembers).map(getTopInclude)
      .filter((topInclude) => !created.some(({ uri }) => uri === topInclude.uri));
    const writes = await awaitAllResults(
      changes.filter((change) => getAction(change) !== "create").map((change) =>
        resolveWrite(env, change, [...created, ...topIncludes])
      ),
    );
    for (const topInclude of topIncludes.filter(({ uri }) => writes.some(({ part }) => part.object.uri === uri))) {
      creations.push([topInclude, { description: "" }]);
    }
    return runWithLocatedEdits(env, [...initialWrites, ...writes], async (located, foundProgram) => {
      const outcome = await applyChangeSet(env, {
        ...options,
        mainProgram: options.mainProgram ?? (changes.length === 1 ? foundProgram : undefined),
        creations,
        writes: applyFormatOption(env, located, options.format),
      });
      const changedParts = [...writes.map(({ part }) => part), ...located.map(([part]) => part)];
      const objects = deduplicateObjects([...created, ...changedParts.map(({ object }) => object)]);
      return outcome.mapResult((result) =>
        "activated" in result ? addVerification(env, objects, options.verify, result) : result
      );
    });
  },
});
