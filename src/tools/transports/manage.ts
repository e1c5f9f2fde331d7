import { z } from "zod";
import { parseSapName } from "../../adt/objects/object.ts";
import { resolveObject } from "../../adt/objects/resolve.ts";
import { parseRequestDescription } from "../../adt/transport/create.ts";
import { parseTransportNumber } from "../../adt/transport/request.ts";
import { Failure } from "../../base/failure.ts";
import { runChange } from "../../change/pipeline.ts";
import { CreateRequestStep } from "../../change/steps/create-request.ts";
import {
  createAddTaskStep,
  createOwnerChangeStep,
  createRequestDeletionStep,
  type RequestStep,
} from "../../change/steps/maintain-request.ts";
import { ReleaseRequestStep } from "../../change/steps/release-request.ts";
import { createEntryRemovalStep } from "../../change/steps/remove-entries.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { assertUnused, confirm, packageName, text, transport } from "../parameters.ts";
import { defineTool, type Env } from "../tool.ts";

const createMissingInputFailure = (action: string, parameterNames: string) =>
  new Failure("input", `Cannot ${action} a transport request: give ${parameterNames}`, {
    next: connectionMessages.correctArguments,
  });

async function createRequest(env: Env, args: { objectUri?: string; package?: string; description?: string }) {
  if (!args.objectUri && !args.package) throw createMissingInputFailure("create", "objectUri or package");
  const description = parseRequestDescription(args.description);
  const step = new CreateRequestStep(description, {
    package: args.package && parseSapName(args.package),
    object: args.objectUri ? await resolveObject(env.adt, args.objectUri) : undefined,
  });
  const targetLabel = `request for ${step.target.package ?? step.target.object?.name}`;
  return runChange(env, { steps: [step], targetLabel }, () => ({
    success: true,
    transport: step.number,
    description,
    package: step.packageName,
    note: step.isNewPackage ? `The package ${step.packageName} does not exist yet.` : undefined,
  }));
}

async function releaseRequest(env: Env, args: { transport?: string; confirm?: boolean }) {
  if (!args.transport) throw createMissingInputFailure("release", "transport");
  const step = new ReleaseRequestStep(parseTransportNumber(args.transport));
  return await runChange(env, { steps: [step], targetLabel: step.inputNumber, confirm: args.confirm }, () => ({
    success: true,
    transport: step.request.number,
    target: step.request.target || undefined,
    ...step.getResultFields(),
  }));
}

/** The parameters of each action, besides `confirm`. */
const PARAMETERS_BY_ACTION = {
  create: ["objectUri", "package", "description"],
  release: ["transport"],
  delete: ["transport"],
  add_task: ["transport", "user"],
  change_owner: ["transport", "user"],
  remove_object: ["transport", "objectUri"],
} as const;

type Action = keyof typeof PARAMETERS_BY_ACTION;

function parseUserName(input: string): string {
  const user = input.trim().toUpperCase();
  if (/^[^\s*\p{Cc}]{1,12}$/u.test(user)) return user;
  throw new Failure("input", `${JSON.stringify(input.slice(0, 40))} is not a user name of up to 12 characters`, {
    next: connectionMessages.correctArguments,
  });
}

function createMaintenanceStep(
  number: string,
  args: { action: Action; user?: string; objectUri?: string },
): RequestStep {
  const user = args.user ? parseUserName(args.user) : undefined;
  if (args.action === "delete") return createRequestDeletionStep(number);
  if (args.action === "add_task") return createAddTaskStep(number, user);
  if (args.action === "change_owner") {
    if (!user) throw createMissingInputFailure("change the owner of", "user");
    return createOwnerChangeStep(number, user);
  }
  if (!args.objectUri) throw createMissingInputFailure("remove an object from", "objectUri");
  return createEntryRemovalStep(number, args.objectUri);
}

export const manageTransportTool = defineTool({
  name: "adt_manage_transport",
  toolset: "core",
  effect: "write",
  description: "Only when the user asks: create a transport request (description, and objectUri or package), " +
    "or change their own (transport). release includes its tasks.",
  input: {
    action: z.enum(Object.keys(PARAMETERS_BY_ACTION) as Action[]),
    objectUri: text.optional(),
    package: packageName,
    description: text.optional(),
    transport,
    user: text.optional(),
    confirm,
  },
  run(args, env) {
    const usedNames: readonly string[] = PARAMETERS_BY_ACTION[args.action];
    const allNames = new Set(Object.values(PARAMETERS_BY_ACTION).flat());
    assertUnused(args, [...allNames].filter((name) => !usedNames.includes(name)), `with action ${args.action}`);
    if (args.action === "create") return createRequest(env, args);
    if (args.action === "release") return releaseRequest(env, args);
    if (!args.transport) throw createMissingInputFailure("change", "transport");
    const number = parseTransportNumber(args.transport);
    const step = createMaintenanceStep(number, args);
    const change = { steps: [step], targetLabel: number, confirm: args.confirm };
    return runChange(env, change, () => ({ success: true, ...step.getResultFields() }));
  },
});
