// The two single-object changes: new content for one part, and one new object.
import { type Creation, getPart, parseSapName, type Part, type SapObject } from "../../adt/objects/object.ts";
import { isFailure } from "../../base/failure.ts";
import { type ChangeOptions, pickChangeOptions, type Step } from "../change.ts";
import type { ChangeEnv } from "../env.ts";
import { runChange } from "../pipeline.ts";
import { createPackageClarification } from "../plan/clarification.ts";
import { assertPermittedName, isPermittedPackage } from "../policy/policy.ts";
import { buildChangeResult } from "../result.ts";
import { createActivateStep } from "../steps/activate.ts";
import { createCreationStep } from "../steps/create.ts";
import { createWriteStep } from "../steps/write.ts";
import { applyFormatOption } from "./format.ts";
import { createInitialWrites } from "./initial-content.ts";
import type { Rewrite } from "./rewrite.ts";

export interface SaveOptions extends ChangeOptions {
  /** Defaults to true. */
  activate?: boolean;
  /** Saves an inactive draft, regardless of `activate`. */
  skipSyntaxCheck?: boolean;
  /** Runs SAP's pretty printer. */
  format?: boolean;
  precondition?: Promise<void>;
}

const createActivationSteps = (parts: Part[], { activate = true, skipSyntaxCheck }: SaveOptions): Step[] =>
  activate && !skipSyntaxCheck ? [createActivateStep(parts)] : [];

const createWriteSteps = (env: ChangeEnv, writes: [Part, Rewrite][], { format, skipSyntaxCheck }: SaveOptions) =>
  applyFormatOption(env, writes, format)
    .map(([part, rewrite]) => createWriteStep(part, rewrite, { checkSyntax: !skipSyntaxCheck }));

export function changePart(env: ChangeEnv, part: Part, rewrite: Rewrite, options: SaveOptions) {
  const steps = [
    ...createWriteSteps(env, [[part, rewrite]], options),
    ...createActivationSteps([part], options),
  ];
  const change = { ...pickChangeOptions(options), precondition: options.precondition, steps, onlyPart: part };
  return runChange(env, change, (context) => buildChangeResult(context, part));
}

/** Normalizes `creation.package`. Throws a clarification request if `object` needs a package and has none. */
export function requirePackage(env: ChangeEnv, object: SapObject, creation: Creation): Creation {
  assertPermittedName(env.settings.writes, object, { isNew: true });
  if (creation.package) return { ...creation, package: parseSapName(creation.package) };
  if (object.group) return creation;
  const { writes, connection } = env.settings;
  const isBtp = !isFailure(connection) && connection.serviceKeyFile !== undefined;
  throw createPackageClarification(object.name, isPermittedPackage(writes, "$TMP") && !isBtp);
}

/** Saves `input.text` in the main part, then runs `extraWrites`. On failure, the new object is deleted again. */
export async function createObject(
  env: ChangeEnv,
  object: SapObject,
  input: Creation,
  options: SaveOptions,
  extraWrites: [Part, Rewrite][] = [],
) {
  const creation = requirePackage(env, object, input);
  const main = getPart(object);
  const writes = [...createInitialWrites(object, creation), ...extraWrites];
  const steps = [
    createCreationStep(object, creation, { checkExistsFirst: false }),
    ...createWriteSteps(env, writes, options),
    ...createActivationSteps([main, ...extraWrites.map(([part]) => part)], options),
  ];
  const change = { ...pickChangeOptions(options), steps, allOrNothing: true };
  return await runChange(env, change, (context) => buildChangeResult(context, main));
}
