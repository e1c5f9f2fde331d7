// Authorizes the objects that a pull would change, and determines its single transport request.
import type { FileDifference } from "../../adt/git/abapgit-staging.ts";
import {
  findTypesByDirectoryType,
  findTypesByName,
  getDirectoryType,
  isPackageType,
  listNamePrefixes,
} from "../../adt/objects/object-types.ts";
import { getObjectLabel, type SapObject, toSapObject } from "../../adt/objects/object.ts";
import { findObjectsByName } from "../../adt/objects/resolve.ts";
import { abapPackage } from "../../adt/objects/types/packages.ts";
import { listPackageContents } from "../../adt/search/package-tree.ts";
import { Failure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import type { ChangeContext } from "../../change/change.ts";
import { decideTransport, type TransportTarget } from "../../change/plan/transport.ts";
import { assertPermittedName, assertPermittedPackage, isPermittedName } from "../../change/policy/policy.ts";
import { changeMessages } from "../../messages/changes.ts";
import { workflowMessages } from "../../messages/workflow.ts";
import type { WriteSettings } from "../../settings/settings.ts";

interface ObjectKey {
  /** As in the object directory: `CLAS`. */
  type: string;
  name: string;
}

/** abapGit maps `zcl_x.clas.abap` to class ZCL_X, and ignores file names of any other form. */
const OBJECT_FILE = /^([^.]+)\.([a-z0-9]{4})\.[^.]/i;

function createUnknownScopeFailure(reason: string): Failure {
  return new Failure("refused", `Cannot tell what the pull would change: ${reason}`, {
    next: workflowMessages.pullInAbapGit,
  });
}

function parseObjectKeys({ type, name, files }: FileDifference): ObjectKey[] {
  if (type && name) return [{ type: getDirectoryType(type), name: name.toUpperCase() }];
  if (files.length === 0) throw createUnknownScopeFailure("abapGit lists a difference without a name");
  return files.flatMap((file) => {
    const [, stem, extension] = OBJECT_FILE.exec(file.name.toUpperCase()) ?? [];
    if (!stem || !extension) return [];
    if (isPackageType(extension)) {
      throw createUnknownScopeFailure(`${file.path}${file.name} does not name its package`);
    }
    return { type: extension, name: stem.replace(/[#()]/g, "/") };
  });
}

export function isPermittedObject(writes: WriteSettings, { type, name }: ObjectKey): boolean {
  return isPermittedName(writes, name, listNamePrefixes(type));
}

function assertPermittedObject(writes: WriteSettings, { type, name }: ObjectKey): void {
  if (isPermittedObject(writes, { type, name })) return;
  const allowedPrefixes = writes.allowedPrefixes.join(" or ");
  throw new Failure(
    "refused",
    `Cannot pull ${type} ${name}: only names that start with ${allowedPrefixes} may be changed`,
    {
      next: changeMessages.usePermittedName,
    },
  );
}

/** An object of that name can exist in any package, and the pull would overwrite it there. */
async function resolveTransportTargets(
  context: ChangeContext,
  { type, name }: ObjectKey,
  rootPackage: string,
): Promise<TransportTarget[]> {
  const { adt, settings } = context.env;
  const [existing] = await findObjectsByName(adt, name, findTypesByDirectoryType(type).length > 1 ? undefined : type)
    .then((objects) => objects.filter((object) => object.type.id.startsWith(type)));
  const objectType = findTypesByName(type)[0];
  if (!existing) {
    return objectType ? [{ object: toSapObject(objectType, name), package: rootPackage, isNew: true }] : [];
  }
  const packageName = await context.plan.getPackage(existing);
  assertPermittedPackage(settings.writes, getObjectLabel(existing), packageName);
  return [{ object: existing, package: packageName, isNew: false }];
}

/** Returns the transport request number, or `undefined` for a local package. */
export async function authorizePull(
  context: ChangeContext,
  rootPackage: SapObject,
  differences: FileDifference[],
): Promise<string | undefined> {
  const { adt, settings: { writes } } = context.env;
  // The comparison can omit remote-only changes, so every object of the package tree is authorized too.
  const tree = await listPackageContents(adt, rootPackage.name, { recursive: true });
  const changedKeys = differences.flatMap(parseObjectKeys);
  const packages = [...tree.packages, ...changedKeys.filter(({ type }) => isPackageType(type)).map(({ name }) => name)];
  for (const name of packages) {
    assertPermittedName(writes, toSapObject(abapPackage, name));
    assertPermittedPackage(writes, `package ${name}`, name);
  }
  // Skips types outside the type table: they include generated objects with SAP names, which no repository contains.
  const editable = tree.objects.filter(({ type }) => findTypesByName(type).some((objectType) => !objectType.inGroup));
  for (const { type, name } of [...changedKeys, ...editable]) {
    assertPermittedObject(writes, { type: getDirectoryType(type), name });
  }

  const changedTargets =
    (await awaitAllResults(changedKeys.map((key) => resolveTransportTargets(context, key, rootPackage.name)))).flat();
  const targets = changedTargets.length
    ? changedTargets
    : [{ object: rootPackage, package: rootPackage.name, isNew: false }];
  const assignments = await awaitAllResults(
    targets.map((target) => decideTransport(adt, target, context.change.transport)),
  );
  const requests = [...new Set(assignments.flatMap(({ request }) => request ?? []))];
  if (requests.length === 1) context.transports.addRequest(requests[0]!);
  if (requests.length <= 1) return requests[0];
  throw new Failure("transport", `Cannot pull into one request: the objects are in ${requests.join(" and ")}`, {
    next: workflowMessages.pullInAbapGit,
  });
}
