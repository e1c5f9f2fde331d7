import { readMetadata } from "../../adt/objects/metadata.ts";
import type { SapObject } from "../../adt/objects/object.ts";
import { runWithResolvedPart } from "../../adt/objects/resolve.ts";
import { getIdentity } from "../../adt/system.ts";
import { checkTransport, type RequestHeader } from "../../adt/transport/check.ts";
import { readImportStatus } from "../../adt/transport/import-status.ts";
import { listOpenRequests } from "../../adt/transport/list.ts";
import { getEntryLabel, isOpen, isReleased, readWholeRequest, type Task } from "../../adt/transport/request.ts";
import { assertUnused, count, text, transport } from "../parameters.ts";
import { defineTool, type Env } from "../tool.ts";

const REQUEST_TYPES: Record<string, string> = { K: "workbench", W: "customizing", T: "transport of copies" };

const formatHeader = ({ number, owner, description }: RequestHeader) => ({ transport: number, owner, description });

function formatStatus(task: Task): string {
  if (isOpen(task)) return "open";
  if (isReleased(task)) return "released";
  return task.status === "O" ? "being released" : task.status;
}

const formatTruncationNotice = ({ length }: unknown[], limit: number, itemName: string) =>
  length > limit ? `Only ${limit} of ${length} ${itemName} are shown. Raise maxResults for more.` : undefined;

async function readRequestDetails({ adt }: Env, number: string, limit: number) {
  const request = await readWholeRequest(adt, number);
  return {
    ...formatHeader(request),
    type: REQUEST_TYPES[request.type] ?? request.type,
    status: formatStatus(request),
    target: request.target || undefined,
    importStatus: isReleased(request) ? await readImportStatus(adt, request.number) : undefined,
    tasks: request.tasks.map((task) => (
      { task: task.number, owner: task.owner, status: formatStatus(task), objects: task.objects.length }
    )),
    objects: request.objects.slice(0, limit).map(getEntryLabel),
    more: formatTruncationNotice(request.objects, limit, "objects"),
  };
}

async function listObjectRequests({ adt }: Env, object: SapObject, owner: string | undefined, limit: number) {
  const metadata = await readMetadata(adt, object);
  const packageName = object.type.isPackage ? object.name : metadata.package;
  const objectFields = { objectUri: object.uri, package: packageName };
  const [check, { user }] = await Promise.all([
    packageName.startsWith("$") ? undefined : checkTransport(adt, object, packageName, false),
    getIdentity(adt),
  ]);
  if (!check || check.isLocal) return { ...objectFields, local: true, note: "A local object needs no request." };
  if (check.lockingRequests.length) {
    return {
      ...objectFields,
      heldBy: check.lockingRequests.map(formatHeader),
      note: "Changes go into the request that holds it.",
    };
  }
  const candidates = check.candidates.filter((request) => !owner || owner === "*" || request.owner === owner)
    .sort((a, b) => Number(b.owner === user) - Number(a.owner === user));
  return {
    ...objectFields,
    requests: candidates.slice(0, limit).map(formatHeader),
    more: formatTruncationNotice(candidates, limit, "requests"),
  };
}

async function listUserRequests({ adt }: Env, requestedUser: string | undefined, limit: number) {
  const user = requestedUser ?? (await getIdentity(adt)).user ?? "";
  const { requests, complete } = await listOpenRequests(adt, user);
  return {
    user,
    requests: requests.slice(0, limit).map((request) => ({
      ...formatHeader(request),
      type: REQUEST_TYPES[request.type] ?? request.type,
      target: request.target || undefined,
    })),
    more: formatTruncationNotice(requests, limit, "requests"),
    unconfirmed: complete ? undefined : "There may be open requests that this system does not list over ADT. " +
      "Give objectUri to get those that fit an object, or look in SE09.",
  };
}

export const getTransportsTool = defineTool({
  name: "adt_get_transports",
  toolset: "core",
  effect: "read",
  description: "List open transport requests (yours, or user's). With transport: its tasks, objects and imports. " +
    "With objectUri: the requests that hold or fit it.",
  input: { transport, user: text.optional().describe("* for all"), objectUri: text.optional(), maxResults: count },
  run(args, env) {
    const limit = args.maxResults || env.settings.defaultMaxRows;
    const user = args.user?.trim().toUpperCase();
    if (args.transport) {
      assertUnused(args, ["objectUri", "user"], "with transport, which lists all tasks and objects of that request");
      return readRequestDetails(env, args.transport, limit);
    }
    if (!args.objectUri) return listUserRequests(env, user, limit);
    return runWithResolvedPart(env.adt, args.objectUri, ({ object }) => listObjectRequests(env, object, user, limit));
  },
});
