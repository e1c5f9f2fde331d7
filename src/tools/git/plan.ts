// Plans an abapGit pull or push, and verifies its outcome.
import {
  buildCommitDocument,
  type FileDifference,
  type GitIdentity,
  readStaging,
  type Staging,
} from "../../adt/git/abapgit-staging.ts";
import {
  type GitLogon,
  type GitOutcome,
  pullRepository,
  pushRepository,
  type Repository,
  rethrowAsUnknownOutcome,
} from "../../adt/git/abapgit.ts";
import { getObjectLabel, type SapObject } from "../../adt/objects/object.ts";
import { Failure } from "../../base/failure.ts";
import type { ChangeContext } from "../../change/change.ts";
import { assertPermittedPackage } from "../../change/policy/policy.ts";
import { workflowMessages } from "../../messages/workflow.ts";
import type { WriteSettings } from "../../settings/settings.ts";
import { createInputFailure } from "../parameters.ts";
import { fingerprintDifferences } from "./fingerprint.ts";
import { authorizePull, isPermittedObject } from "./pull-guard.ts";
import { findRepository, getDifferenceLabel } from "./repository.ts";

interface SyncRequest extends GitLogon {
  action: "pull" | "push";
  message?: string;
  objects?: string[];
  author?: string;
}

const MAX_LISTED_OBJECTS = 50;
export const AUTHOR_PATTERN = /^([^<>]+)<([^<>\s]+)>$/;

const formatRemote = ({ url, branch }: Repository) => `${url} (${branch})`;

function formatDifferences(differences: FileDifference[]): string {
  const overflowSuffix = differences.length > MAX_LISTED_OBJECTS
    ? ` (+${differences.length - MAX_LISTED_OBJECTS})`
    : "";
  return (differences.slice(0, MAX_LISTED_OBJECTS).map(getDifferenceLabel).join(", ") || "-") + overflowSuffix;
}

/** Omits files that changed only in the remote: staging them would revert the remote change. */
function selectStagedDifferences(differences: FileDifference[], names: string[] | undefined): FileDifference[] {
  const localChanges = differences.map((difference) => ({
    ...difference,
    files: difference.files.filter((file) => file.localState),
  }))
    .filter(({ files }) => files.length);
  const selected = names?.flatMap((input) => {
    const name = input.trim().toUpperCase();
    const matches = localChanges.filter((difference) =>
      [difference.name, getDifferenceLabel(difference)].some((alias) => alias.toUpperCase() === name)
    );
    if (matches.length) return matches;
    throw createInputFailure(`Cannot push ${name.slice(0, 60)}: it has no local change`, {
      changed: localChanges.map(getDifferenceLabel),
    });
  }) ?? localChanges;
  if (selected.length === 0) throw createInputFailure("Cannot push: nothing has changed locally");
  const conflicts = selected.filter(({ files }) => files.some((file) => file.remoteState));
  if (conflicts.length === 0) return [...new Set(selected)];
  throw new Failure("conflict", `Cannot push ${formatDifferences(conflicts)}: changed in the remote too`, {
    next: workflowMessages.pullInAbapGit,
  });
}

function parseAuthor(input: string | undefined, defaultAuthor: GitIdentity): GitIdentity {
  const [, name = defaultAuthor.name, email = defaultAuthor.email] = AUTHOR_PATTERN.exec(input ?? "") ?? [];
  if (name && email) return { name: name.trim(), email };
  throw createInputFailure(
    'Cannot push: abapGit knows no name and e-mail address for you. Give author as "Name <address>"',
  );
}

/** SAP's outcome, with `failureReason` set if the pull or push did not succeed as planned. */
export interface SyncOutcome extends GitOutcome {
  failureReason?: string;
  pushed?: string[];
}

const findLogError = (log: GitOutcome["log"]) => log.find(({ type }) => /^[EAX]$/.test(type));

function getPullFailureReason(
  { repository: { status, statusText }, log, isCurrent }: GitOutcome,
  writes: WriteSettings,
): string | undefined {
  if (!isCurrent) return "the response is empty, and the repository's status has not changed";
  const unauthorizedEntries = log.filter(({ objectType: type, name }) =>
    name && !isPermittedObject(writes, { type, name })
  );
  if (unauthorizedEntries.length) {
    const names = unauthorizedEntries.map(({ objectType, name }) => `${objectType} ${name}`).join(", ");
    return `it brought in ${names}, which abapGit had not listed and which may not be changed here`;
  }
  if (status === "R") return "it is still running";
  const error = findLogError(log);
  if (error) return `${error.name}: ${error.text}`;
  return /^[SW]$/.test(status) || !status && log.length ? undefined : statusText || "abapGit reports no outcome";
}

async function planPull(
  context: ChangeContext,
  rootPackage: SapObject,
  repository: Repository,
  { differences }: Staging,
  request: SyncRequest,
) {
  const { adt, settings } = context.env;
  const transportNumber = await authorizePull(context, rootPackage, differences);
  context.confirmations.addConsequence({
    kind: "git",
    subject: `pull ${formatRemote(repository)}`,
    content: [transportNumber, await fingerprintDifferences(adt, differences)],
    text: workflowMessages.describePull(
      formatRemote(repository),
      rootPackage.name + (transportNumber ? ` (${transportNumber})` : ""),
      formatDifferences(differences),
    ),
  });
  return async (): Promise<SyncOutcome> => {
    const outcome = await pullRepository(adt, repository, transportNumber, request);
    return {
      ...outcome,
      log: outcome.isCurrent ? outcome.log : [],
      failureReason: getPullFailureReason(outcome, settings.writes),
    };
  };
}

async function planPush(context: ChangeContext, repository: Repository, staging: Staging, request: SyncRequest) {
  const { adt } = context.env;
  const staged = selectStagedDifferences(staging.differences, request.objects);
  const author = parseAuthor(request.author, staging.author);
  const commit = buildCommitDocument(staged, request.message!, author);
  context.confirmations.addConsequence({
    kind: "git",
    subject: `push ${formatRemote(repository)}`,
    content: [author.name, author.email, await fingerprintDifferences(adt, staged)],
    text: workflowMessages.describePush(
      formatRemote(repository),
      formatDifferences(staged),
      `${author.name} <${author.email}>`,
    ),
  });
  return async (): Promise<SyncOutcome> => {
    const outcome = await pushRepository(adt, repository, commit, request);
    // The response is empty, and the status may be that of an earlier pull, so only a new comparison verifies the push.
    const { differences } = await readStaging(adt, repository, request).catch(rethrowAsUnknownOutcome);
    const pushed = staged.map(getDifferenceLabel);
    const remainingDifferences = differences.filter((difference) => pushed.includes(getDifferenceLabel(difference)));
    if (remainingDifferences.length === 0) return { ...outcome, log: [], pushed };
    return {
      ...outcome,
      failureReason: findLogError(outcome.log)?.text ??
        `${formatDifferences(remainingDifferences)} still differs from the remote`,
    };
  };
}

/** Returns the function that executes the pull or push. */
export async function planSync(
  context: ChangeContext,
  rootPackage: SapObject,
  request: SyncRequest,
): Promise<() => Promise<SyncOutcome>> {
  const { adt, settings } = context.env;
  assertPermittedPackage(settings.writes, getObjectLabel(rootPackage), rootPackage.name);
  const repository = await findRepository(adt, rootPackage.name);
  if (repository.status === "R") {
    throw new Failure("locked", `abapGit is still working on ${rootPackage.name}`, {
      next: workflowMessages.checkRepositoryBeforeRetry,
    });
  }
  const staging = await readStaging(adt, repository, request);
  return request.action === "pull"
    ? planPull(context, rootPackage, repository, staging, request)
    : planPush(context, repository, staging, request);
}
