import { Buffer } from "node:buffer";
import { runCheck } from "../check/check.ts";
import {
  createXmlResponse,
  EMPTY_RESPONSE,
  negotiateMediaType,
  requireContentType,
  type RouteCall,
  type SimResponse,
} from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { SapError } from "../sap-error.ts";
import { ADT } from "../releases.ts";
import { type PullJob, pullRepository } from "../state/git-pull.ts";
import { type Credentials, getLocalChanges, getOwningObject, type GitRepository } from "../state/git.ts";
import { formatTimestamp } from "../state/objects.ts";
import { isLocalPackage } from "../state/packages.ts";
import { getObjectUri } from "../state/uris.ts";
import {
  addPrefix,
  declareNamespaces,
  findElement,
  findElements,
  getElementText,
  parseXml,
  renderLink,
  renderTextElements,
  renderXml,
} from "../xml.ts";

const STAGE_MEDIA_TYPE = "application/abapgit.adt.repo.stage.v1+xml";

function createGitError(text: string): SapError {
  return new SapError(500, "ExceptionAbapGit", text, { namespace: "org.abapgit.adt" });
}

function listLinkedRepositories({ system, request }: RouteCall): GitRepository[] {
  const { git } = system;
  if (!git.installed) throw new SapError(404, "ExceptionResourceNotFound", `Resource  ${request.path} does not exist.`);
  return git.repositories;
}

function requireRepository(call: RouteCall): GitRepository {
  const repo = listLinkedRepositories(call).find(({ key }) => key === call.params.key);
  if (!repo) throw new SapError(404, "ExceptionResourceNotFound", `Repository ${call.params.key} does not exist`);
  return repo;
}

function requireAccess({ credentials }: GitRepository, { user, password }: Credentials): void {
  if (!credentials || (credentials.user === user && credentials.password === password)) return;
  throw createGitError("Unauthorized access to resource (HTTP 401). Check your credentials");
}

/** For the services that read the Git credentials from request headers. */
function requireAuthorizedRepository(call: RouteCall): GitRepository {
  const repo = requireRepository(call);
  const { username: user = "", password = "" } = call.request.headers;
  requireAccess(repo, { user, password: Buffer.from(password, "base64").toString() });
  return repo;
}

function renderRepository({ key, package: packageName, url, branch, linkedAt, lastPull }: GitRepository): string {
  const [status, statusText] = !lastPull
    ? ["S", "Linked"]
    : lastPull.failed
    ? ["E", "Pulled with errors"]
    : ["S", "Pulled successfully"];
  const fields = {
    key,
    package: packageName,
    url,
    branchName: branch,
    createdBy: "DEVELOPER",
    createdAt: formatTimestamp(linkedAt),
    deserializedBy: lastPull?.user,
    deserializedAt: lastPull && formatTimestamp(lastPull.at),
    status,
    statusText,
  };
  const links = Object.entries({ pull: "pull", stage: "stage", push: "push", check: "checks" }).map(([action, path]) =>
    renderLink({
      href: `${ADT}abapgit/repos/${key}/${path}`,
      rel: `http://www.sap.com/adt/abapgit/relations/${action}`,
      type: `${action}_link`,
    })
  );
  return renderXml("abapgitrepo:repository", {}, renderTextElements(addPrefix("abapgitrepo", fields)), links);
}

function listRepositories(call: RouteCall): SimResponse {
  const root = renderXml(
    "abapgitrepo:repositories",
    declareNamespaces("abapgitrepo"),
    listLinkedRepositories(call).map(renderRepository),
  );
  return createXmlResponse(root, negotiateMediaType(call, "application/abapgit.adt.repos.v2+xml"));
}

function readStagingArea(call: RouteCall): SimResponse {
  const { system, user } = call;
  const changes = getLocalChanges(system, requireAuthorizedRepository(call)).map((change) => ({
    ...change,
    owner: getOwningObject(change.file),
  }));
  const objects = [...Map.groupBy(changes, ({ owner }) => getObjectUri(system.release, owner))].map(([uri, files]) => {
    const owner = files[0]?.owner;
    const attributes = addPrefix("adtcore", { uri, type: owner?.kind.type, name: owner?.name });
    return renderXml(
      "abapgitstaging:abapgitobject",
      { ...attributes, "abapgitstaging:wbkey": owner?.kind.type },
      files.map(({ fileName: name, state: localState }) =>
        renderXml("abapgitstaging:abapgitfile", addPrefix("abapgitstaging", { name, path: "/src/", localState }))
      ),
    );
  });
  const person = addPrefix("abapgitstaging", { name: user, email: `${user.toLowerCase()}@example.com` });
  const root = renderXml(
    "abapgitstaging:abapgitstaging",
    declareNamespaces("abapgitstaging", "adtcore"),
    renderXml("abapgitstaging:unstaged_objects", {}, objects),
    renderXml("abapgitstaging:staged_objects"),
    renderXml("abapgitstaging:ignored_objects"),
    renderXml(
      "abapgitstaging:abapgit_comment",
      { "abapgitstaging:comment": "" },
      ["author", "committer"].map((role) => renderXml(`abapgitstaging:${role}`, person)),
    ),
  );
  return createXmlResponse(root, negotiateMediaType(call, STAGE_MEDIA_TYPE));
}

function pushStagedFiles(call: RouteCall): SimResponse {
  const repo = requireAuthorizedRepository(call);
  requireContentType(call, STAGE_MEDIA_TYPE);
  const root = parseXml(call.request.body, "abapgitstaging:abapgitstaging");
  const comment = findElement(root, "abapgitstaging:abapgit_comment");
  const message = comment?.attributes["abapgitstaging:comment"];
  const [author, email] = ["name", "email"].map((field) =>
    findElement(comment, "abapgitstaging:author")?.attributes[`abapgitstaging:${field}`]
  );
  if (!message || !author || !email) {
    throw createGitError("A commit needs a message and the name and e-mail address of its author");
  }
  const stagedFiles = findElements(
    root,
    "abapgitstaging:staged_objects",
    "abapgitstaging:abapgitobject",
    "abapgitstaging:abapgitfile",
  );
  const staged = new Set(stagedFiles.map(({ attributes }) => attributes["abapgitstaging:name"]));
  const changes = getLocalChanges(call.system, repo).filter(({ fileName }) => staged.has(fileName));
  if (!changes.length) throw createGitError("No changed files are staged");
  for (const { fileName, file, state } of changes) {
    for (const files of [repo.remote, repo.synchronized]) {
      if (state === "D") files.delete(fileName);
      else files.set(fileName, file);
    }
  }
  repo.commits.push({
    message,
    author,
    email,
    objects: [...new Set(changes.map(({ file }) => getOwningObject(file).name))],
  });
  return EMPTY_RESPONSE;
}

async function pullRemote(call: RouteCall): Promise<SimResponse> {
  const { system, user } = call;
  const repo = requireRepository(call);
  requireContentType(call, "application/abapgit.adt.repo.v3+xml");
  const root = parseXml(call.request.body, "abapgitrepo:repository");
  const getField = (name: string) => getElementText(root, `abapgitrepo:${name}`);
  requireAccess(repo, { user: getField("remoteUser"), password: getField("remotePassword") });
  const [branch, corrNr] = [getField("branchName"), getField("transportRequest")];
  if (branch && branch !== repo.branch) throw createGitError(`Branch ${branch} not found`);
  if (!corrNr && !isLocalPackage(system.repository.get("DEVC", repo.package))) {
    throw createGitError(`A transport request is required for package ${repo.package}`);
  }
  const findSyntaxError: PullJob["findSyntaxError"] = async (object, view) =>
    (await runCheck({ system, object, view })).find(({ type }) => type === "E")?.text;
  const results = await pullRepository({ system, repo, user, corrNr, findSyntaxError });
  const objects = results.map(({ kind, name, package: packageName, error }) => {
    const status = error ? "E" : "S";
    const statusFields = { status, msgType: status, msgText: error ?? `Object ${name} imported` };
    return renderXml(
      "object",
      {},
      renderTextElements({ type: kind.type.slice(0, 4), name, package: packageName, ...statusFields }),
    );
  });
  return createXmlResponse(renderXml("objects", {}, objects));
}

export const gitRoutes: Route[] = [
  { method: "GET", path: "abapgit/repos", discovery: { title: "abapGit Repositories" }, handle: listRepositories },
  { method: "GET", path: "abapgit/repos/:key/stage", handle: readStagingArea },
  { method: "POST", path: "abapgit/repos/:key/push", handle: pushStagedFiles },
  { method: "POST", path: "abapgit/repos/:key/pull", handle: pullRemote },
  {
    method: "POST",
    path: "abapgit/repos/:key/checks",
    handle: (call) => requireAuthorizedRepository(call) && EMPTY_RESPONSE,
  },
];
