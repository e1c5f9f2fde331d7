// Identifies the files of a pull or push, so that a confirmation does not cover later changes to them.
import type { AdtClient } from "../../adt/client.ts";
import type { FileDifference } from "../../adt/git/abapgit-staging.ts";
import { readMetadata } from "../../adt/objects/metadata.ts";
import { tryParsePartUri } from "../../adt/objects/uri.ts";
import { ignoreFailureKinds } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";

/** abapGit's comparison has no file hashes, so the object's timestamps and ETags identify its local content. */
async function readLocalVersion(adt: AdtClient, uri: string): Promise<string[] | undefined> {
  const object = tryParsePartUri(uri)?.object;
  const metadata = object && await readMetadata(adt, object).catch(ignoreFailureKinds("notFound", "unsupported"));
  return metadata && [
    metadata.changedAt,
    ...metadata.document.getChildren("include").map((include) => include.getAttribute("changedAt")),
    ...metadata.document.findAll("link").map((link) => link.getAttribute("etag")),
  ].filter(Boolean);
}

export async function fingerprintDifferences(adt: AdtClient, differences: FileDifference[]): Promise<string[]> {
  const fingerprints = await awaitAllResults(differences.map(async ({ type, name, uri, files }) => {
    const fileStates = files.map((file) => `${file.path}${file.name} ${file.localState}/${file.remoteState}`);
    return JSON.stringify([type, name, fileStates.sort(), await readLocalVersion(adt, uri)]);
  }));
  return fingerprints.sort();
}
