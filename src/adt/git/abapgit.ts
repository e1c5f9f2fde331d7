// The abapGit back end for ADT: repository list, pull and push.
import { Buffer } from "node:buffer";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { Failure } from "../../base/failure.ts";
import { awaitUnlessCancelled, reportProgress } from "../../base/call-context.ts";
import { createElement, parseXml, toXmlDocument, type XmlElement } from "../../base/xml.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { ADT_ROOT, type AdtClient, type AdtRequest } from "../client.ts";
import { createMissingServiceHandler } from "../discovery.ts";
import { createUnreadableError } from "../errors.ts";

export interface GitLogon {
  gitUser?: string;
  gitPassword?: string;
}

export interface Repository {
  key: string;
  package: string;
  /** Without user name and token. */
  url: string;
  branch: string;
  /** `R` running, `S` success, `W` warnings, `E` errors. */
  status: string;
  statusText: string;
  /** The time of the last pull, in the back end's own format. Empty if it is not reported. */
  pulledAt: string;
  /** Paths, by the link's type. */
  links: Record<string, string>;
}

export interface LogEntry {
  objectType: string;
  name: string;
  /** SAP's message type, such as `E`. */
  type: string;
  text: string;
}

export interface GitOutcome {
  /** The state after the request. */
  repository: Repository;
  log: LogEntry[];
  /** False if the status and the log may be those of an earlier request. */
  isCurrent: boolean;
}

const REPOSITORIES_PATH = "abapgit/repos";
export const STAGE_MEDIA_TYPE = "application/abapgit.adt.repo.stage.v1+xml";
const POLL_INTERVALS_MS = [200, 500, 1000, 2000];

/** Versions of the back end spell a field in camel case or with underscores, as an element or as an attribute. */
function getField(parent: XmlElement, ...spellings: string[]): string {
  return spellings.map((name) => parent.getChildText(name).trim() || parent.getAttribute(name)).find(Boolean) ?? "";
}

export const removeUserInfo = (text: string): string => text.replace(/(?<=:\/\/)[^\s/]*@/g, "");

export async function listRepositories(adt: AdtClient): Promise<Repository[]> {
  const request = {
    operation: "list the abapGit repositories",
    path: REPOSITORIES_PATH,
    accept: "application/abapgit.adt.repos.v2+xml",
  };
  const root = await adt.requestXml(request, "repositories").catch(
    createMissingServiceHandler(adt, REPOSITORIES_PATH, "abapGit"),
  );
  return root.getChildren("repository").map((repository) => ({
    key: getField(repository, "key"),
    package: getField(repository, "package"),
    url: removeUserInfo(getField(repository, "url")),
    branch: getField(repository, "branchName", "branch_name"),
    status: getField(repository, "status"),
    statusText: removeUserInfo(getField(repository, "statusText", "status_text")),
    pulledAt: getField(repository, "deserializedAt", "deserialized_at"),
    links: Object.fromEntries(
      repository.getChildren("link").map((link) => [link.getAttribute("type"), link.getAttribute("href")]),
    ),
  }));
}

/** The request carries the git password, so only a path within the abapGit service is accepted. */
export function getLinkPath(repository: Repository, action: "stage" | "push" | "log"): string {
  const path = URL.parse(repository.links[`${action}_link`] ?? "", "http://sap.invalid")?.pathname;
  if (path?.startsWith(`${ADT_ROOT}/${REPOSITORIES_PATH}/`)) return path;
  throw new Failure("unsupported", `abapGit offers no ${action} for the repository of ${repository.package}`, {
    next: connectionMessages.useSapGui,
  });
}

export const buildLogonHeaders = ({ gitUser, gitPassword }: GitLogon): Record<string, string> => ({
  ...gitUser && { username: gitUser },
  ...gitPassword && { password: Buffer.from(gitPassword).toString("base64") },
});

function parseLog(root: XmlElement | undefined): LogEntry[] {
  return [...root?.findAll("object") ?? [], ...root?.findAll("abapObject") ?? []].map((entry) => ({
    objectType: getField(entry, "type", "obj_type"),
    name: getField(entry, "name", "obj_name"),
    type: getField(entry, "msgType", "msg_type") || getField(entry, "status", "obj_status"),
    text: getField(entry, "msgText", "msg_text"),
  }));
}

/** The back end may work in a background job, and then reports through the repository's status and log. */
async function pollOutcome(
  adt: AdtClient,
  previous: Repository,
  operation: string,
  responseBody: string,
): Promise<GitOutcome> {
  const root = await parseXml(responseBody);
  if (responseBody.trim() && !root) throw createUnreadableError(operation, "not XML");
  const deadline = Date.now() + adt.logon.settings.timeoutMs;
  for (let pollCount = 0;; pollCount++) {
    const repository = (await listRepositories(adt)).find((each) => each.key === previous.key);
    if (!repository) throw createUnreadableError(operation, "without the repository");
    if (repository.status !== "R" || Date.now() > deadline) {
      const needsLogRequest = !root && repository.links.log_link;
      const log = needsLogRequest
        ? await adt.requestXml({ operation: "read abapGit's log", path: getLinkPath(repository, "log") })
        : root;
      return {
        repository,
        log: parseLog(log),
        isCurrent: Boolean(root) || pollCount > 0 || !isDeepStrictEqual(repository, previous),
      };
    }
    reportProgress(`abapGit is working on ${repository.package}`);
    await awaitUnlessCancelled(sleep(POLL_INTERVALS_MS[pollCount] ?? POLL_INTERVALS_MS.at(-1)));
  }
}

/** For `.catch` on a request after a pull or push: SAP accepted the write, so its failure leaves the outcome unknown. */
export function rethrowAsUnknownOutcome(cause: unknown): never {
  throw cause instanceof Failure ? new Failure("unreadable", cause.message, { next: cause.next, cause }) : cause;
}

async function sendAndPoll(adt: AdtClient, repository: Repository, request: AdtRequest): Promise<GitOutcome> {
  const { body } = await adt.send({ ...request, method: "POST" });
  return pollOutcome(adt, repository, request.operation, body).catch(rethrowAsUnknownOutcome);
}

export function pullRepository(
  adt: AdtClient,
  repository: Repository,
  transport: string | undefined,
  logon: GitLogon,
): Promise<GitOutcome> {
  const fields = {
    branchName: repository.branch,
    transportRequest: transport,
    remoteUser: logon.gitUser,
    remotePassword: logon.gitPassword,
  };
  const children = Object.entries(fields).map(([name, value]) =>
    value ? createElement(`abapgitrepo:${name}`, {}, value) : false
  );
  const namespace = { "xmlns:abapgitrepo": "http://www.sap.com/adt/abapgit/repositories" };
  return sendAndPoll(adt, repository, {
    operation: `pull into ${repository.package}`,
    path: `${REPOSITORIES_PATH}/${encodeURIComponent(repository.key)}/pull`,
    contentType: "application/abapgit.adt.repo.v3+xml",
    body: toXmlDocument(createElement("abapgitrepo:repository", namespace, children)),
  });
}

export function pushRepository(
  adt: AdtClient,
  repository: Repository,
  staging: string,
  logon: GitLogon,
): Promise<GitOutcome> {
  return sendAndPoll(adt, repository, {
    operation: `push ${repository.package}`,
    path: getLinkPath(repository, "push"),
    accept: STAGE_MEDIA_TYPE,
    contentType: STAGE_MEDIA_TYPE,
    headers: buildLogonHeaders(logon),
    body: staging,
  });
}
