// Deletes one of the user's own requests, adds a task to it, or changes its owner. Each effect is read back.
import type { AdtClient } from "../../adt/client.ts";
import { getIdentity } from "../../adt/system.ts";
import { listOpenRequests } from "../../adt/transport/list.ts";
import { requestDeletion, requestNewTask, requestOwnerChange } from "../../adt/transport/maintenance.ts";
import {
  getEntryLabel,
  isOpen,
  readRequest,
  readWholeRequest,
  type Task,
  type TransportRequest,
} from "../../adt/transport/request.ts";
import { Failure, ignoreFailureKinds } from "../../base/failure.ts";
import { maintenanceMessages } from "../../messages/request-maintenance.ts";
import { transportMessages } from "../../messages/transports.ts";
import { type ChangeContext, prepareWrite, type Step } from "../change.ts";
import { executeWrite, requireEffect, type WriteOperation } from "./execute-write.ts";

export interface RequestStep extends Step {
  /** Valid after the step has been applied. */
  getResultFields(): object;
}

interface OwnRequest {
  request: TransportRequest;
  /** The request, or the task that the caller named. */
  target: Task;
  user: string;
}

/** Throws unless the logon user owns the request and `number` is modifiable. `operation` completes "Cannot …". */
export async function readOwnRequest(
  { env: { adt }, transports }: ChangeContext,
  number: string,
  operation: string,
): Promise<OwnRequest> {
  const [request, { user }] = await Promise.all([readWholeRequest(adt, number), getIdentity(adt)]);
  transports.addRequest(request.number);
  if (request.owner !== user) {
    const reason = `${request.number} belongs to ${request.owner}, not to ${user ?? "a known logon user"}`;
    throw new Failure("refused", `Cannot ${operation}: ${reason}`, {
      next: maintenanceMessages.askOwner(request.owner),
    });
  }
  const target = request.tasks.find((task) => task.number === number) ?? request;
  if (isOpen(request) && isOpen(target)) return { request, target, user };
  throw new Failure("transport", `Cannot ${operation}: ${number} is no longer modifiable`, {
    next: transportMessages.checkRequestState,
  });
}

export async function writeRequest<Effect>(
  context: ChangeContext,
  operation: WriteOperation<unknown, Effect>,
): Promise<Effect> {
  await prepareWrite(context);
  return requireEffect(await executeWrite(context.progress, { kind: "save", ...operation }));
}

function describeTarget({ request, target }: OwnRequest): string {
  if (target !== request) return `${target.number} (${target.owner}, ${request.number})`;
  const tasks = request.tasks.map(({ number, owner }) => `${number} ${owner}`).join(", ");
  return `${request.number} "${request.description}"${tasks && ` (${tasks})`}`;
}

/** SAP reports an unknown number with the same exception as its other refusals, so the user's list must lack it too. */
async function isRequestDeleted(adt: AdtClient, number: string): Promise<boolean> {
  if (await readRequest(adt, number).catch(ignoreFailureKinds("transport"))) return false;
  const { requests } = await listOpenRequests(adt, (await getIdentity(adt)).user ?? "");
  return !requests.some((request) => [request, ...request.tasks].some((each) => each.number === number));
}

/** A task number deletes only that task. */
export function createRequestDeletionStep(number: string): RequestStep {
  const description = `delete ${number}`;
  return {
    objects: [],
    async plan(context) {
      const own = await readOwnRequest(context, number, description);
      const objects = own.target.objects.map(getEntryLabel);
      if (objects.length) {
        throw new Failure("transport", `Cannot ${description}: it holds ${objects.length} object(s)`, {
          next: maintenanceMessages.removeObjectsFirst,
          details: { objects },
        });
      }
      const content = describeTarget(own);
      const text = maintenanceMessages.warnDeletion(content);
      context.confirmations.addConsequence({ kind: "request", subject: description, content, text });
    },
    async apply(context) {
      const { adt } = context.env;
      await writeRequest(context, {
        description,
        sendRequest: () => requestDeletion(adt, number),
        readEffect: async () => await isRequestDeleted(adt, number) || undefined,
      });
    },
    getResultFields: () => ({ transport: number, deleted: true }),
  };
}

/** An open task of the user is reused, so that a repeated call adds no second one. */
export function createAddTaskStep(number: string, requestedUser: string | undefined): RequestStep {
  let request: TransportRequest;
  let owner: string;
  let addedTask: Task | undefined;
  const findTask = ({ tasks }: TransportRequest) => tasks.find((task) => task.owner === owner && isOpen(task));
  return {
    objects: [],
    async plan(context) {
      const own = await readOwnRequest(context, number, `add a task to ${number}`);
      request = own.request;
      owner = requestedUser ?? own.user;
    },
    async apply(context) {
      if (findTask(request)) return;
      const { adt } = context.env;
      addedTask = await writeRequest(context, {
        description: `add a task for ${owner} to ${request.number}`,
        sendRequest: () => requestNewTask(adt, request.number, owner),
        readEffect: async () => findTask(await readRequest(adt, request.number)),
      });
    },
    getResultFields: () => ({
      transport: request.number,
      task: (addedTask ?? findTask(request))!.number,
      owner,
      unchanged: !addedTask || undefined,
    }),
  };
}

/** A task number changes the owner of only that task. */
export function createOwnerChangeStep(number: string, owner: string): RequestStep {
  const description = `make ${owner} the owner of ${number}`;
  let isUnchanged = false;
  return {
    objects: [],
    async plan(context) {
      const own = await readOwnRequest(context, number, description);
      isUnchanged = own.target.owner === owner;
      if (isUnchanged) return;
      const text = maintenanceMessages.warnOwnerChange(describeTarget(own), owner);
      const content = [own.target.owner, own.target.objects.map(getEntryLabel).sort()];
      context.confirmations.addConsequence({ kind: "request", subject: description, content, text });
    },
    async apply(context) {
      if (isUnchanged) return;
      const { adt } = context.env;
      await writeRequest(context, {
        description,
        sendRequest: () => requestOwnerChange(adt, number, owner),
        async readEffect() {
          const request = await readRequest(adt, number);
          return [request, ...request.tasks].find((each) => each.number === number && each.owner === owner);
        },
      });
    },
    getResultFields: () => ({ transport: number, owner, unchanged: isUnchanged || undefined }),
  };
}
