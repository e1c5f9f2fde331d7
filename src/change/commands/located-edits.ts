// Directs each edit of an object to the include that holds its target.
import { applyEditRequest, type EditRequest, matchesAllEdits, planEditRequest } from "../../abap/edit-plan.ts";
import { applyEdits } from "../../abap/edits.ts";
import { dependsOnOtherSources } from "../../abap/routine-source.ts";
import { createStructureParser } from "../../abap/structure.ts";
import { normalizeSource } from "../../abap/text.ts";
import { type Part, type SapObject } from "../../adt/objects/object.ts";
import { readContent } from "../../adt/source/content.ts";
import { canHaveIncludes } from "../../adt/source/program-sources.ts";
import { hasOtherSources, isRoutineInMainSource, runWithAllSources } from "../../adt/source/routine-location.ts";
import { Failure, isFailure } from "../../base/failure.ts";
import { suppressUnhandledRejection } from "../../base/promises.ts";
import { sourceMessages } from "../../messages/source.ts";
import type { ChangeEnv } from "../env.ts";
import { ChangeOutcome, toCompletion } from "../outcome.ts";
import { assertPermittedName } from "../policy/policy.ts";
import { guardRoutine } from "../policy/routine-guard.ts";
import { assertPlainSource } from "../policy/truncation.ts";
import { createEditRewrite, type Rewrite } from "./rewrite.ts";

export type RequestedWrite = { part: Part; request: EditRequest; expectedRevision?: string } | {
  part: Part;
  rewrite: Rewrite;
  text?: string;
};

/** `mainProgram` is the program through which includes were found. */
type Executor<Result extends object> = (
  writes: [Part, Rewrite][],
  mainProgram?: string,
) => Promise<ChangeOutcome<Result>>;

const isWholeObjectEdit = (write: RequestedWrite) => "request" in write && hasOtherSources(write.part);

/** Whether `request` belongs to the main source `text`, whatever the other sources hold. */
function isInMainSource(part: Part, text: string, request: EditRequest): boolean {
  const { edits, method, methodSource, parseStructure = createStructureParser() } = request;
  if (methodSource === undefined) {
    return method ? isRoutineInMainSource(part, parseStructure(text), method) : matchesAllEdits(text, edits);
  }
  return matchesAllEdits(text, edits) &&
    !dependsOnOtherSources(parseStructure(applyEdits(text, edits)), method!, methodSource);
}

function createGuardedRewrite(env: ChangeEnv, part: Part, request: EditRequest, expectedRevision?: string): Rewrite {
  const rewrite = createEditRewrite(part, request);
  return request.methodSource === undefined ? rewrite : guardRoutine(
    env,
    part,
    { method: request.method!, expectedRevision, parseStructure: request.parseStructure },
    rewrite,
  );
}

function isReadOnly({ settings }: ChangeEnv, object: SapObject): boolean {
  try {
    assertPermittedName(settings.writes, object);
    return false;
  } catch (error) {
    if (!isFailure(error, "refused")) throw error;
    return true;
  }
}

/** Each edit is located in the texts that the writes before it produce. Undefined if all stay in their main source. */
async function locateWrites(env: ChangeEnv, requested: RequestedWrite[]) {
  const texts = new Map<string, Promise<string>>();
  const readText = (part: Part) => {
    if (!texts.has(part.uri)) texts.set(part.uri, readContent(env.adt, part, "inactive").then(({ text }) => text));
    return texts.get(part.uri)!;
  };
  for (const { part } of requested.filter(isWholeObjectEdit)) suppressUnhandledRejection(readText(part));
  const writes: [Part, Rewrite][] = [];
  const programs = new Set<SapObject>();
  for (const write of requested) {
    const { part } = write;
    if ("rewrite" in write) {
      if (write.text !== undefined) texts.set(part.uri, Promise.resolve(normalizeSource(write.text)));
      writes.push([part, write.rewrite]);
      continue;
    }
    let plan: [Part, EditRequest][] = [[part, write.request]];
    if (hasOtherSources(part) && !isInMainSource(part, await readText(part), write.request)) {
      const { methodSource = "" } = write.request;
      assertPlainSource(part, "methodSource", normalizeSource(methodSource), "");
      plan = await runWithAllSources(env.adt, part, { version: "inactive", readText }, (sources) => {
        const markedSources = sources.map((source) => ({ ...source, isReadOnly: isReadOnly(env, source.part.object) }));
        return [...planEditRequest(markedSources, write.request)].map(([source, request]) => [source.part, request]);
      });
      programs.add(part.object);
    }
    for (const [target, request] of plan) {
      writes.push([target, createGuardedRewrite(env, target, request, write.expectedRevision)]);
      if (target.kind.language !== "abap") continue;
      const pendingText = readText(target);
      // An edit that does not apply is reported by the pipeline, after the guards.
      const editedText = pendingText.then((text) => applyEditRequest(text, request)).catch(() => pendingText);
      texts.set(target.uri, suppressUnhandledRejection(editedText));
    }
  }
  if (programs.size === 0) return undefined;
  const [program] = programs;
  const isMainProgram = program!.type.isProgram && !program!.type.needsMainProgram && !program!.group;
  return {
    writes,
    mainProgram: isMainProgram && [...programs].every(({ uri }) => uri === program!.uri) ? program!.uri : undefined,
  };
}

/**
 * Runs `execute` with every edit on the part that it names, which costs no request if the targets are there.
 * If that attempt ends in its plan, before anything is locked, the other sources are read and `execute` runs again.
 */
export async function runWithLocatedEdits<Result extends object>(
  env: ChangeEnv,
  requested: RequestedWrite[],
  execute: Executor<Result>,
): Promise<ChangeOutcome<Result>> {
  const unlocated = new Set(requested.filter(isWholeObjectEdit));
  const outcome = await execute(requested.map((write): [Part, Rewrite] => {
    const { part } = write;
    if ("rewrite" in write) return [part, write.rewrite];
    const request = { ...write.request, parseStructure: createStructureParser() };
    const rewrite = createGuardedRewrite(env, part, request, write.expectedRevision);
    if (!unlocated.has(write)) return [part, rewrite];
    return [part, {
      async apply(current) {
        if (!isInMainSource(part, current.text, request)) {
          unlocated.add(write);
          throw new Failure("input", "The main source no longer holds the target of the edit", {
            next: sourceMessages.copyOldString,
          });
        }
        unlocated.delete(write);
        return await rewrite.apply(current);
      },
    }];
  }));
  const { completion } = outcome;
  // Only a change that has passed its plan has a `state`.
  if (completion.status !== "failed" || completion.state) return outcome;
  const isRefused = completion.error.kind === "refused";
  // The includes of a class are authorized with it, those of a program by their own names.
  const mayApplyElsewhere = isRefused
    ? [...unlocated].some(({ part }) => canHaveIncludes(part.object))
    : unlocated.size > 0 && isFailure(completion.error, "input", "conflict", "transport", "locked");
  if (!mayApplyElsewhere) return outcome;
  try {
    const located = await locateWrites(env, requested);
    return located ? await execute(located.writes, located.mainProgram) : outcome;
  } catch (error) {
    return isRefused ? outcome : new ChangeOutcome(toCompletion(error, env.tool), outcome.auditFields);
  }
}
