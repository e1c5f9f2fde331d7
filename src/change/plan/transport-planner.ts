// The transport requests of one change, object by object.
import type { AdtClient } from "../../adt/client.ts";
import { type SapObject, toSapObject } from "../../adt/objects/object.ts";
import { abapPackage } from "../../adt/objects/types/packages.ts";
import type { Lock } from "../../adt/session/lock.ts";
import type { ChangePlan } from "./change-plan.ts";
import {
  createRequestConflictError,
  decideTransport,
  type TransportAssignment,
  type TransportTarget,
} from "./transport.ts";

export class TransportPlanner {
  /** By object URI. */
  readonly #assignments = new Map<string, TransportAssignment>();
  readonly #otherRequests = new Set<string>();

  constructor(
    private readonly adt: AdtClient,
    private readonly plan: ChangePlan,
    private readonly requestedTransport: string | undefined,
  ) {}

  getAssignment(object: SapObject): TransportAssignment {
    return this.#assignments.get(object.uri) ?? {};
  }

  /** Every request that the change uses. */
  listRequests(): string[] {
    const assigned = [...this.#assignments.values()].flatMap(({ request }) => request ?? []);
    return [...new Set([...assigned, ...this.#otherRequests])].sort();
  }

  /** For a request that the change creates, releases or pulls into. */
  addRequest(request: string): void {
    this.#otherRequests.add(request);
  }

  /** For an object that is moved, and whose request depends on its new package. */
  setRequest(object: SapObject, request: string | undefined): void {
    this.#setAssignment(object, { request });
  }

  /** Returns the request, or `undefined` for a local object. */
  async assignRequest(object: SapObject): Promise<string | undefined> {
    const assignment = await decideTransport(this.adt, await this.#getTarget(object), this.requestedTransport);
    return this.#setAssignment(object, assignment);
  }

  /** The lock response is newer than the plan: the object may have been moved or recorded in between. */
  async getRequestUnderLock(lock: Lock): Promise<string | undefined> {
    const { object } = lock.part;
    const planned = this.getAssignment(object).request;
    if (lock.isLocal) return this.#setAssignment(object, {});
    if (planned && planned === (lock.request?.number ?? planned)) return planned;
    const assigned = await this.assignRequest(object);
    if (assigned || !lock.request) return assigned;
    if (this.requestedTransport && this.requestedTransport.toUpperCase() !== lock.request.number) {
      throw createRequestConflictError(object, lock.request);
    }
    return this.#setAssignment(object, { request: lock.request.number, wasAlreadyRecorded: true });
  }

  #setAssignment(object: SapObject, assignment: TransportAssignment): string | undefined {
    this.#assignments.set(object.uri, assignment);
    return assignment.request;
  }

  /** SAP cannot check an object whose group or package does not exist yet, so that container is checked instead. */
  async #getTarget(object: SapObject): Promise<TransportTarget> {
    const { plan } = this;
    // A new package is transported as its parent package is.
    const parent = object.type.isPackage && !object.name.startsWith("$") && plan.creations.get(object.uri)?.package;
    const packageName = parent || await plan.getPackage(object);
    const containers = [object.group, toSapObject(abapPackage, packageName)];
    const container = containers.find((each) => each && each.uri !== object.uri && plan.isAwaitingCreation(each));
    return container ? this.#getTarget(container) : { object, package: packageName, isNew: plan.isNew(object) };
  }
}
