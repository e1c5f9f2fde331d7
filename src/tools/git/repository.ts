// Shared by the git tools: repository lookup and redaction of `gitPassword`.
import { Buffer } from "node:buffer";
import type { AdtClient } from "../../adt/client.ts";
import type { FileDifference } from "../../adt/git/abapgit-staging.ts";
import { type GitLogon, listRepositories, removeUserInfo, type Repository } from "../../adt/git/abapgit.ts";
import { getDirectoryType } from "../../adt/objects/object-types.ts";
import { copyWithDetails, Failure, getErrorMessage, isFailure } from "../../base/failure.ts";
import { createElement } from "../../base/xml.ts";
import { ClarificationRequest } from "../../change/plan/clarification.ts";
import { workflowMessages } from "../../messages/workflow.ts";
import { text } from "../parameters.ts";

export const gitLogonParameters = {
  gitUser: text.regex(/^[!-~]+$/, "must be ASCII without spaces").optional().describe("For a private remote"),
  gitPassword: text.regex(/^\P{Cc}+$/u, "must not contain control characters").optional().describe("Or token"),
};

export async function findRepository(adt: AdtClient, packageName: string): Promise<Repository> {
  const repositories = await listRepositories(adt);
  const requestedPackage = packageName.trim().toUpperCase();
  const repository = repositories.find((candidate) => candidate.package.toUpperCase() === requestedPackage);
  if (repository) return repository;
  throw new Failure("notFound", `No abapGit repository is linked to package ${requestedPackage.slice(0, 40)}`, {
    next: workflowMessages.selectRepository,
    details: { packages: repositories.map((candidate) => candidate.package) },
  });
}

export const getDifferenceLabel = ({ type, name, files }: FileDifference): string =>
  type && name ? `${getDirectoryType(type)} ${name}` : files.map((file) => file.name).join(", ");

/** SAP's messages can quote the request, or a remote's URL with its token. */
export async function runWithRedaction(
  { gitPassword }: GitLogon,
  operation: (redact: (text: string) => string) => Promise<object>,
): Promise<object> {
  const passwordEncodings = gitPassword
    ? [
      gitPassword,
      Buffer.from(gitPassword).toString("base64"),
      encodeURIComponent(gitPassword.toWellFormed()),
      String(createElement("p", {}, gitPassword)).slice("<p>".length, -"</p>".length),
    ]
    : [];
  const redact = (input: string) =>
    removeUserInfo(passwordEncodings.reduce((redacted, candidate) => redacted.replaceAll(candidate, "***"), input));
  return await redactErrors(redact, () => operation(redact));
}

export async function redactErrors<T>(redact: (text: string) => string, operation: () => Promise<T>): Promise<T> {
  try {
    return await operation();
  } catch (error) {
    if (isFailure(error)) throw copyWithDetails(error, {}, { message: redact(error.message) });
    throw error instanceof ClarificationRequest ? error : new Error(redact(getErrorMessage(error)));
  }
}
