// Reads the differences between a package and its remote, and builds the commit document.
import { createElement, toXmlDocument, type XmlElement } from "../../base/xml.ts";
import { buildLogonHeaders, getLinkPath, type GitLogon, type Repository, STAGE_MEDIA_TYPE } from "./abapgit.ts";
import { type AdtClient, CORE_NAMESPACE } from "../client.ts";
import { createUnreadableError } from "../errors.ts";

export interface GitFile {
  name: string;
  path: string;
  /** `A` added, `M` modified, `D` deleted, "" unchanged. */
  localState: string;
  remoteState: string;
}

/** The changed files of one object, or files such as a README that belong to no object. */
export interface FileDifference {
  name: string;
  type: string;
  uri: string;
  wbkey: string;
  files: GitFile[];
}

export interface GitIdentity {
  name: string;
  email: string;
}

export interface Staging {
  differences: FileDifference[];
  /** abapGit's default author. */
  author: GitIdentity;
}

const XML_PREFIX = "abapgitstaging";

function parseDifference(object: XmlElement): FileDifference {
  const files = object.getChildren("abapgitfile").map((file) => ({
    name: file.getAttribute("name"),
    path: file.getAttribute("path"),
    localState: file.getAttribute("localState").trim(),
    remoteState: file.getAttribute("remoteState").trim(),
  }));
  return {
    name: object.getAttribute("name"),
    type: object.getAttribute("type"),
    uri: object.getAttribute("uri"),
    wbkey: object.getAttribute("wbkey"),
    files,
  };
}

export async function readStaging(adt: AdtClient, repository: Repository, logon: GitLogon): Promise<Staging> {
  const operation = `compare ${repository.package} with its remote`;
  const request = {
    operation,
    path: getLinkPath(repository, "stage"),
    contentType: STAGE_MEDIA_TYPE,
    headers: buildLogonHeaders(logon),
  };
  // SAP logs on to the git host, which may lock the account if a wrong password is sent twice.
  const root = await adt.requestXml({ ...request, idempotent: false }, XML_PREFIX);
  if (!root.findChild("unstaged_objects")) throw createUnreadableError(operation, "without a list of objects");
  const author = root.find("author");
  return {
    differences: ["unstaged_objects", "staged_objects"].flatMap((list) =>
      root.findChild(list)?.getChildren("abapgitobject") ?? []
    )
      .map(parseDifference),
    author: { name: author?.getAttribute("name") ?? "", email: author?.getAttribute("email") ?? "" },
  };
}

const qualifyAttributes = (values: object) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [`${XML_PREFIX}:${name}`, value]));

export function buildCommitDocument(staged: FileDifference[], comment: string, author: GitIdentity): string {
  const objects = staged.map(({ name, type, uri, wbkey, files }) =>
    createElement(
      `${XML_PREFIX}:abapgitobject`,
      { "adtcore:uri": uri, "adtcore:type": type, "adtcore:name": name, ...qualifyAttributes({ wbkey }) },
      files.map((file) => createElement(`${XML_PREFIX}:abapgitfile`, qualifyAttributes(file))),
    )
  );
  const namespaces = {
    [`xmlns:${XML_PREFIX}`]: "http://www.sap.com/adt/abapgit/staging",
    "xmlns:adtcore": CORE_NAMESPACE,
  };
  return toXmlDocument(createElement(`${XML_PREFIX}:${XML_PREFIX}`, namespaces, [
    createElement(`${XML_PREFIX}:unstaged_objects`),
    createElement(`${XML_PREFIX}:staged_objects`, {}, objects),
    createElement(`${XML_PREFIX}:ignored_objects`),
    createElement(`${XML_PREFIX}:abapgit_comment`, qualifyAttributes({ comment }), [
      createElement(`${XML_PREFIX}:author`, qualifyAttributes(author)),
      createElement(`${XML_PREFIX}:committer`, qualifyAttributes(author)),
    ]),
  ]));
}
