// Creates a transport request. Its number is stated by SAP's response, or read back from the user's open requests.
import { type SapObject, toSapObject } from "../../adt/objects/object.ts";
import { abapPackage } from "../../adt/objects/types/packages.ts";
import { assertPackageExists } from "../../adt/search/package-tree.ts";
import { getIdentity } from "../../adt/system.ts";
import { tolerateFailure } from "../../adt/tolerated-failures.ts";
import { checkTransport } from "../../adt/transport/check.ts";
import { createRequest } from "../../adt/transport/create.ts";
import { listOpenRequests } from "../../adt/transport/list.ts";
import { reportProgress } from "../../base/call-context.ts";
import { copyWithDetails, Failure, isFailure } from "../../base/failure.ts";
import { transportMessages } from "../../messages/transports.ts";
import { type ChangeContext, prepareWrite, type Step } from "../change.ts";
import { assertPermittedName, assertPermittedPackage } from "../policy/policy.ts";
import { executeWrite, requireEffect } from "./execute-write.ts";

/** Creates a workbench request for an object, or for a package, which may be one that is about to be created. */
export class CreateRequestStep implements Step {
  readonly objects: SapObject[];
  number = "";
  packageName = "";
  isNewPackage = false;
  #reference!: SapObject;
  #previousMatches: string[] | undefined;

  constructor(readonly description: string, readonly target: { object?: SapObject; package?: string }) {
    this.objects = target.object ? [target.object] : [];
  }

  async plan(context: ChangeContext): Promise<void> {
    const { adt, settings: { writes } } = context.env;
    const { object, package: inputPackage } = this.target;
    const packageName = inputPackage ??
      (object!.type.isPackage ? object!.name : await context.plan.getPackage(object!));
    assertPermittedPackage(writes, "a transport request", packageName);
    const packageObject = toSapObject(abapPackage, packageName);
    this.packageName = packageObject.name;
    this.#reference = object ?? packageObject;
    const [packageError, { local, matches }] = await Promise.all([
      inputPackage && assertPackageExists(adt, packageObject.name).catch(tolerateFailure),
      this.#queryTransports(context),
    ]);
    if (isFailure(packageError)) {
      if (packageError.kind !== "notFound") throw packageError;
      assertPermittedName(writes, packageObject);
      this.isNewPackage = true;
      this.#reference = packageObject;
    }
    if (packageObject.name.startsWith("$") || local && !this.isNewPackage) {
      throw new Failure("input", `The package ${packageObject.name} is local, so its objects go into no request`, {
        next: transportMessages.writeWithoutRequest,
      });
    }
    this.#previousMatches = matches;
  }

  /** `matches` are the numbers of the user's open requests with this description, if SAP lists them. */
  async #queryTransports({ env: { adt } }: ChangeContext): Promise<{ local: boolean; matches?: string[] }> {
    const [check, list, { user }] = await Promise.all([
      checkTransport(adt, this.#reference, this.packageName, false).catch(tolerateFailure),
      getIdentity(adt).then(({ user }) => listOpenRequests(adt, user ?? "")).catch(tolerateFailure),
      getIdentity(adt),
    ]);
    const checked = isFailure(check) ? undefined : check;
    const listed = isFailure(list) ? undefined : list;
    const isComplete = listed?.complete || checked?.lockingRequests.length === 0;
    const matches = [...checked?.candidates ?? [], ...listed?.requests ?? []]
      .filter(({ owner, description }) => owner === user && description === this.description);
    return {
      local: Boolean(checked?.isLocal),
      matches: isComplete ? [...new Set(matches.map(({ number }) => number))] : undefined,
    };
  }

  async apply(context: ChangeContext): Promise<void> {
    reportProgress("Creating a transport request");
    await prepareWrite(context);
    const request = { description: this.description, package: this.packageName, reference: this.#reference.uri };
    const result = await executeWrite(context.progress, {
      kind: "creation",
      description: "create a transport request",
      sendRequest: () => createRequest(context.env.adt, request),
      readEffect: async (number) => number ?? await this.#findCreatedRequest(context),
    });
    const isUncertain = result.status === "unknown" || result.status === "pending";
    if (isUncertain && isFailure(result.error)) {
      throw copyWithDetails(result.error, {}, { next: transportMessages.checkRequestBeforeRetry });
    }
    this.number = requireEffect(result);
    context.transports.addRequest(this.number);
  }

  /** Returns `undefined` if there is certainly no new request, and throws if that cannot be determined. */
  async #findCreatedRequest(context: ChangeContext): Promise<string | undefined> {
    const previousMatches = this.#previousMatches;
    const matches = previousMatches && (await this.#queryTransports(context)).matches;
    const newNumbers = matches?.filter((number) => !previousMatches?.includes(number));
    if (newNumbers && newNumbers.length <= 1) return newNumbers[0];
    const reason = newNumbers
      ? `${newNumbers.join(" and ")} have its description`
      : "SAP does not list all open requests";
    throw new Failure("unreadable", reason, { next: transportMessages.checkRequestBeforeRetry });
  }
}
