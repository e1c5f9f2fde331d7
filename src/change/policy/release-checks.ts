// The preconditions of a release, and the consequences that its confirmation covers.
import { computeRevision } from "../../abap/text.ts";
import type { InactiveEntry } from "../../adt/checks/activation.ts";
import { getDirectoryType } from "../../adt/objects/object-types.ts";
import type { Review } from "../../adt/review/review.ts";
import { getEntryLabel, isOpen, isReleased, type Task, type TransportRequest } from "../../adt/transport/request.ts";
import { Failure } from "../../base/failure.ts";
import { transportMessages } from "../../messages/transports.ts";
import type { Consequence } from "./confirmations.ts";

const MAX_OBJECTS_IN_QUESTION = 100;
const MAX_FINDINGS_IN_QUESTION = 30;
const MAX_INACTIVE_IN_MESSAGE = 10;

/** An empty task cannot be released, and does not block its request. */
export const listTasksToRelease = ({ tasks }: TransportRequest): Task[] =>
  tasks.filter((task) => isOpen(task) && task.objects.length);

export const listObjectLabels = ({ objects }: TransportRequest): string[] => objects.map(getEntryLabel).sort();

export function assertReleasable(request: TransportRequest, user: string | undefined): void {
  const prefix = `Cannot release ${request.number}`;
  if (request.owner !== user) {
    const reason = user ? `it belongs to ${request.owner}, not to ${user}` : "SAP does not report the logon user";
    throw new Failure("refused", `${prefix}: ${reason}`, { next: transportMessages.askOwnersToRelease(request.owner) });
  }
  if (!isOpen(request)) {
    const reason = isReleased(request) ? "it is released already" : `its status is "${request.status}", not modifiable`;
    throw new Failure("transport", `${prefix}: ${reason}`, { next: transportMessages.checkRequestState });
  }
  const foreignTasks = listTasksToRelease(request).filter(({ owner }) => owner !== user);
  if (foreignTasks.length === 0) return;
  const taskList = foreignTasks.map(({ number, owner }) => `${number} of ${owner}`).join(", ");
  throw new Failure("refused", `${prefix}: other users' tasks in it are still open (${taskList})`, {
    next: transportMessages.askOwnersToRelease([...new Set(foreignTasks.map(({ owner }) => owner))].join(", ")),
  });
}

export function listInactiveNames(request: TransportRequest, inactiveEntries: InactiveEntry[]): string[] {
  const numbers = [request, ...request.tasks].map(({ number }) => number);
  // The flat form of SAP's list names no requests.
  const isInRequest = ({ transport, type, name }: InactiveEntry) =>
    numbers.includes(transport ?? "") ||
    request.objects.some((entry) => entry.name.trim() === name && entry.type === getDirectoryType(type));
  return [...new Set(inactiveEntries.filter(isInRequest).map(({ name }) => name))];
}

/** The draft of an object that the request holds only a subobject of can be in another subobject. */
export const listDraftNames = ({ objects }: Review): string[] =>
  objects.flatMap(({ isWhole, parts }) =>
    isWhole && parts.find(({ draftAuthor }) => draftAuthor !== undefined)?.part.object.name || []
  );

/** SAP aborts the release of an inactive object, and some systems never respond to it. */
export function assertNoInactiveObjects(request: TransportRequest, names: string[]): void {
  if (names.length === 0) return;
  const shownNames = names.slice(0, MAX_INACTIVE_IN_MESSAGE).join(", ") +
    (names.length > MAX_INACTIVE_IN_MESSAGE ? ", …" : "");
  throw new Failure("transport", `Cannot release ${request.number}: it holds inactive objects (${shownNames})`, {
    next: transportMessages.activateBeforeRelease,
    details: {
      request: request.number,
      released: false,
      tasksReleased: [],
      findings: names.map((name) => ({ of: request.number, severity: "error", text: `Object ${name} is inactive` })),
    },
  });
}

const listContentRevisions = ({ objects }: Review): string[] =>
  objects.flatMap(({ parts }) => parts.map(({ label, text }) => `${label} ${computeRevision(text)}`)).sort();

/** The tasks are no part of the content, so that the confirmation still covers a retry after some were released. */
function createExportConsequence(request: TransportRequest, review: Review): Consequence {
  const { number, description, target, objects } = request;
  const shownLabels = objects.slice(0, MAX_OBJECTS_IN_QUESTION).map(getEntryLabel);
  return {
    kind: "release",
    subject: number,
    content: [target, listObjectLabels(request), listContentRevisions(review)],
    text: transportMessages.describeRelease({
      request: `${number} "${description}"`,
      target,
      tasks: listTasksToRelease(request).map((task) => task.number).join(", "),
      count: objects.length,
      objects: [...shownLabels, ...objects.length > shownLabels.length ? ["… (adt_get_transports)"] : []].join(", "),
    }),
  };
}

function formatFindings(texts: string[]): string {
  const remainder = texts.length > MAX_FINDINGS_IN_QUESTION ? ["… (adt_review_transport)"] : [];
  return [...texts.slice(0, MAX_FINDINGS_IN_QUESTION), ...remainder].join("; ");
}

/** Each finding is a consequence of its own, so that a new one asks again and a resolved one does not. */
export function createReleaseConsequences(request: TransportRequest, review: Review): Consequence[] {
  const createConsequences = (texts: string[], describeFindings: typeof transportMessages.describeImportRisks) => {
    const text = describeFindings(texts.length, formatFindings(texts));
    return texts.map((subject): Consequence => ({ kind: "release", subject, text }));
  };
  return [
    createExportConsequence(request, review),
    ...createConsequences(review.risks.map(({ text }) => text), transportMessages.describeImportRisks),
    ...createConsequences(review.notChecked, transportMessages.describeNotChecked),
  ];
}
