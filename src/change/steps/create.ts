import { getCreationMediaType } from "../../adt/discovery.ts";
import { getSapErrorInfo } from "../../adt/errors.ts";
import { assertCreatable, createEmptyObject } from "../../adt/objects/create.ts";
import { isTopInclude } from "../../adt/objects/members.ts";
import { type Metadata, readMetadata } from "../../adt/objects/metadata.ts";
import { type Creation, getObjectLabel, getPart, type SapObject } from "../../adt/objects/object.ts";
import { getIdentity, isCloud } from "../../adt/system.ts";
import { getContentRevision } from "../../adt/source/source-store.ts";
import { reportProgress } from "../../base/call-context.ts";
import { Failure, ignoreFailureKinds, isFailure } from "../../base/failure.ts";
import { awaitAllResults, suppressUnhandledRejection } from "../../base/promises.ts";
import { changeMessages } from "../../messages/changes.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { objectMessages } from "../../messages/objects.ts";
import { type ChangeContext, prepareWrite, type Step } from "../change.ts";
import { checkHosts } from "../policy/hosts.ts";
import { executeWrite } from "./execute-write.ts";
import { readStateWithRetry } from "./read-back.ts";

/** `checkExistsFirst` spends a round trip to detect an existing object while planning, before any object is changed. */
export function createCreationStep(
  object: SapObject,
  creation: Creation,
  options: { checkExistsFirst: boolean },
): Step {
  const findObject = (context: ChangeContext) =>
    readMetadata(context.env.adt, object).catch(ignoreFailureKinds("notFound"));
  const createAlreadyExistsError = () =>
    new Failure("conflict", `The ${getObjectLabel(object)} exists already`, { next: objectMessages.chooseOtherName });

  /** A member of a function group is in the package of its group. */
  async function assertInRequestedPackage(context: ChangeContext): Promise<void> {
    const actual = object.group && await context.plan.getPackage(object.group);
    if (!actual || !creation.package || creation.package === actual) return;
    throw new Failure(
      "input",
      `Cannot create ${getObjectLabel(object)} in ${creation.package}: its group is in ${actual}`,
      {
        next: connectionMessages.correctArguments,
      },
    );
  }
  /** The object that had this name before. If the response is lost, only this tells the new object from an older one. */
  let previousObject: Promise<Metadata | undefined>;

  /** The lookup races with the creation, so a new draft of this user may be the created object itself. */
  async function isNameTaken({ env }: ChangeContext): Promise<boolean> {
    const [found, { user }] = await Promise.all([previousObject.catch(() => undefined), getIdentity(env.adt)]);
    return found !== undefined &&
      (!found.hasDraft && !object.type.alwaysActive || ![user, ""].includes(found.changedBy));
  }

  /** SAP can store the empty object and then fail in a later step of the same request. */
  async function isLeftByRefusal(context: ChangeContext, error: unknown): Promise<boolean> {
    if (!getSapErrorInfo(error)?.type || !isFailure(error, "sap")) return false;
    const [found, { user }] = await Promise.all([
      findObject(context).catch(() => undefined),
      getIdentity(context.env.adt),
    ]);
    return found !== undefined && found.changedBy === user;
  }

  async function sendCreation(context: ChangeContext): Promise<void> {
    const { env: { adt }, journal, plan, progress, transports } = context;
    const wasAbsent = () => previousObject.then((found) => !found, () => undefined);
    let mayBeOlderObject = false;
    const result = await executeWrite(progress, {
      kind: "creation",
      description: `create ${getObjectLabel(object)}`,
      async sendRequest() {
        await createEmptyObject(adt, object, creation, transports.getAssignment(object).request);
        if (await isNameTaken(context)) throw createAlreadyExistsError();
        return "acknowledged";
      },
      async readEffect(response) {
        // The save that follows is read back, which proves the creation without a round trip of its own.
        if (response && plan.finalSaves.has(getPart(object).uri)) return true;
        if (!await findObject(context)) return undefined;
        mayBeOlderObject = !response && !await wasAbsent();
        if (!mayBeOlderObject) return true;
        throw new Failure("unreadable", "it exists, but may have existed before", {
          next: changeMessages.readStateBeforeRetry,
        });
      },
    });
    if (result.status === "applied") return;
    if (result.status === "notApplied" && await wasAbsent() && await isLeftByRefusal(context, result.error)) {
      progress.recordCreation(object);
      throw result.error;
    }
    // An object that may be another user's is never deleted by a rollback.
    if (result.status === "notApplied" || mayBeOlderObject || !await wasAbsent() && result.status === "unknown") {
      journal.appendEntry({ kind: "void", of: "create", uri: object.uri });
    }
    const isDuplicate = result.status === "notApplied" && isFailure(result.error, "sap", "conflict");
    throw isDuplicate && await wasAbsent() === false ? createAlreadyExistsError() : result.error;
  }

  const isCreatedWithGroup = (context: ChangeContext) => isTopInclude(object) && context.plan.isNew(object.group!);

  return {
    objects: [object],
    plan(context) {
      if (!isCreatedWithGroup(context)) assertCreatable(object, creation);
      context.plan.creations.set(object.uri, creation);
      if (isCreatedWithGroup(context)) return context.transports.assignRequest(object);
      // The create request needs this value, so it is prefetched concurrently with the plan.
      suppressUnhandledRejection(isCloud(context.env.adt));
      const pendingLookup = options.checkExistsFirst ? findObject(context) : Promise.resolve(undefined);
      previousObject = options.checkExistsFirst
        ? Promise.resolve(undefined)
        : suppressUnhandledRejection(readStateWithRetry(() => findObject(context)));
      const authorization = context.authorizer.authorizeObject(object).then(() => assertInRequestedPackage(context));
      return awaitAllResults<unknown>([
        authorization,
        checkHosts(context, object, creation.text ?? ""),
        getCreationMediaType(context.env.adt, object.type),
        pendingLookup.then((found) => found && Promise.reject(createAlreadyExistsError())),
        authorization.then(() => context.transports.assignRequest(object)),
      ]);
    },
    async apply(context) {
      if (isCreatedWithGroup(context)) return;
      reportProgress(`Creating ${getObjectLabel(object)}`);
      await prepareWrite(context);
      context.journal.writeIntentEntry({
        kind: "create",
        uri: object.uri,
        description: creation.description,
        package: object.group ? undefined : creation.package,
      });
      await sendCreation(context);
      context.progress.recordCreation(object);
      const main = getPart(object);
      if (context.plan.finalSaves.has(main.uri) || !object.type.parts.main) return;
      // The generated content holds no user's work, so the client may replace it without reading it.
      const generatedContent = await context.objectStates.readFreshContent(main);
      context.journal.appendEntry({ kind: "stored", uri: main.uri, revision: getContentRevision(generatedContent) });
      context.env.readTracker.recordWrite(main, generatedContent);
    },
  };
}
