// The reasons that keep a test or check run from passing although it reports no failure.
import { listInactiveObjects } from "../../adt/checks/activation.ts";
import type { AdtClient } from "../../adt/client.ts";
import { tryParsePartUri } from "../../adt/objects/uri.ts";
import { summarizeNames } from "../../base/collections.ts";
import { isFailure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import type { CheckTarget } from "./check-target.ts";
import { canHaveIncludes, readProgramSources } from "../../adt/source/program-sources.ts";

const MAX_NAMES = 20;

export const formatNames = (names: string[], separator?: string): string => summarizeNames(names, MAX_NAMES, separator);

/** No reason if `names` is empty. */
export const createReason = (description: string, names: string[]): string[] =>
  names.length ? [`${description}: ${formatNames(names)}`] : [];

export const createDraftReason = (names: string[]): string[] =>
  createReason("Inactive drafts, which are covered only after activation", names);

export const joinReasons = (reasons: string[]): string | undefined => formatNames(reasons, "; ") || undefined;

/** For `.catch` on an auxiliary request: its failure prevents a pass, but does not discard the run's findings. */
export function convertToReason(error: unknown): string[] {
  if (!isFailure(error) || error.kind === "cancelled") throw error;
  return [error.message];
}

/** SAP lists the logon user's drafts only. */
export async function listOwnDrafts(adt: AdtClient, { objects, contents = objects }: CheckTarget): Promise<string[]> {
  const drafts = (await listInactiveObjects(adt)).flatMap((entry) => tryParsePartUri(entry.uri, entry)?.object ?? []);
  const programs = drafts.some(({ type }) => type.needsMainProgram) ? contents.filter(canHaveIncludes) : [];
  const includes = await awaitAllResults(programs.map((each) => readProgramSources(adt, each, { version: "active" })));
  const includeUris = includes.flatMap(({ sources }) => sources.map(({ part }) => part.object.uri));
  const scope = new Set([...contents.map(({ uri }) => uri), ...includeUris]);
  return drafts.filter((draft) => scope.has((draft.group ?? draft).uri)).map(({ name }) => name);
}

/** Tests and ATC use the active version, so their result does not apply to a draft. */
export function checkForDrafts(adt: AdtClient, target: CheckTarget): Promise<string[]> {
  return Promise.all([target.draftName, listOwnDrafts(adt, target)]).then(
    ([draftName, ownDrafts]) => createDraftReason([draftName ?? [], ownDrafts].flat()),
    convertToReason,
  );
}
