// Invariants after any call, under any fault. `before`, `intended` and `after` are states of the simulator.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { isWriteRequest } from "./faults.ts";
import { assertSameObjects, findChangedObjects, getActiveText, getNewestText, isEqual, listParts } from "./state.ts";

const parseObjectName = (label) => label.split(" ").at(-1);
const isGeneratedComment = (text) => /^(\*"\*.*\n?)*$/.test(text);

/** A draft may differ from both states only after a partial change, whose undo must then restore it. */
function assertNoTextLost({ before, intended, after, fault, result }) {
  const isPartial = fault.kills || result?.rolledBack === false || fault.persists;
  for (const key of findChangedObjects(before, after).filter((key) => before.objects[key])) {
    assert(after.objects[key] || !intended.objects[key], `${key} was deleted`);
    for (const [, part] of after.objects[key] ? listParts([key], before, after) : []) {
      for (const getText of isPartial ? [getActiveText] : [getActiveText, getNewestText]) {
        const [previous, submitted, actual] = [before, intended, after].map((state) => getText(state, key, part));
        assert(
          [previous, submitted].includes(actual) || !previous && isGeneratedComment(actual),
          `${key} ${part} matches neither the previous nor the submitted source`,
        );
      }
    }
  }
}

function assertAtomic({ scenario, before, intended, after, fault, result }) {
  if (!scenario.allOrNothing || fault.kills) return;
  const reportedNames = (result?.notPutBack ?? []).map(({ object }) => parseObjectName(object));
  if (reportedNames.length) {
    assert(fault.persists || fault.timesOut || fault.location, "A rollback failed, although SAP responded");
  }
  if (result?.success || !result && findChangedObjects(after, intended).length === 0) return;
  // A function group's top include is created and deleted with the group.
  const unreportedKeys = findChangedObjects(before, after).filter((key) =>
    !reportedNames.includes(parseObjectName(key).replace(/^L(.*)TOP$/, "$1"))
  );
  assert.deepEqual(unreportedKeys, [], "Changed objects are missing from notPutBack");
}

function deriveActualFlags({ before, intended, after }) {
  const changed = findChangedObjects(before, after);
  const parts = listParts(changed.filter((key) => after.objects[key]), before, after);
  const hasNewText = ([key, part]) =>
    getNewestText(after, key, part) !== getNewestText(before, key, part) &&
    !isGeneratedComment(getNewestText(after, key, part));
  const isNewlyActive = ([key, part]) => getActiveText(after, key, part) !== getActiveText(before, key, part);
  const hasNewAttributes = changed.some((key) =>
    before.objects[key] && after.objects[key] &&
    ["description", "package"].some((name) => before.objects[key][name] !== after.objects[key][name])
  );
  const changedParts = listParts(findChangedObjects(before, intended), intended);
  return {
    created: changed.some((key) => !before.objects[key]) || after.requests.length > before.requests.length,
    // A failed deletion of a request reports its unknown outcome in `written`.
    deleted: changed.some((key) => !after.objects[key]) ||
      (after.requests.length < before.requests.length ? undefined : false),
    // `undefined` accepts either value: source that SAP generates for a new object may count as written or active.
    written: hasNewAttributes || parts.some((part) => before.objects[part[0]] && hasNewText(part)) ||
      (parts.some(hasNewText) ? undefined : false),
    activated: parts.some((part) => before.objects[part[0]] && isNewlyActive(part)) ||
      (parts.some(isNewlyActive) || changedParts.length === 0 || hasNewAttributes ? undefined : false),
    published: after.published.length > before.published.length,
    unpublished: after.published.length < before.published.length,
    released: after.requests.some(({ status }, index) => status === "R" && before.requests[index].status !== "R"),
  };
}

function assertResultMatchesState(trial) {
  const { scenario, before, intended, after, fault, result, executed } = trial;
  if (!result) return;
  assert.notEqual(result.error, "bug");
  if (result.error) assert(result.message && result.next, "The failure lacks message or next");
  if (result.success) {
    assertSameObjects(after, intended, "A false success");
    assert.deepEqual([after.requests, after.published], [intended.requests, intended.published]);
  }
  if (scenario.executes) {
    const isExecuted = executed || scenario.isExecutionEvident?.(result);
    if (!result.error) return assert(isExecuted, "The result reports no error, but the request was not executed");
    return assert(!executed || result.written === "unknown", "The request was executed, but written is not 'unknown'");
  }
  for (const [field, actual] of Object.entries(deriveActualFlags(trial))) {
    const reported = result[field];
    if (reported === "unknown") {
      assert(fault.persists || fault.timesOut || fault.location, `"${field}" is unknown, although SAP was reachable`);
    } else if (reported === undefined) {
      assert(!actual || !result.error && !result.needsClarification, `The failure lacks the field "${field}"`);
    } else if (actual !== undefined) assert.equal(Boolean(reported), actual, `"${field}" is ${reported}`);
  }
  if (result.rolledBack) assertSameObjects(after, before, "Not rolled back");
  if (findChangedObjects(before, after).length) {
    assert(result.changeId, "Objects changed, but the result has no changeId");
  }
}

function assertTransportsReported({ before, intended, after, fault, result, audit }) {
  const maxRequestCount = Math.max(before.requests.length, intended.requests.length);
  assert(after.requests.length <= maxRequestCount, "An unrequested transport request was created");
  const hasUnknownOutcome = Object.values(result ?? {}).includes("unknown");
  for (const [index, request] of after.requests.entries()) {
    const previous = before.requests[index];
    if (
      isEqual(request, previous) || fault.kills ||
      !previous && (hasUnknownOutcome || !result && audit[0].status !== "success")
    ) {
      continue;
    }
    assert(audit[0].transport?.includes(request.number), `The audit line does not name ${request.number}`);
    if (result) assert(JSON.stringify(result).includes(request.number), `The result does not name ${request.number}`);
    const released = request.tasks.filter(({ status }, task) => status === "R" && previous.tasks[task].status !== "R");
    if (result?.tasksReleased && !fault.persists && !fault.timesOut) {
      assert.deepEqual(result.tasksReleased, released.map(({ number }) => number));
    }
  }
  if (!result || fault.persists || fault.timesOut) return;
  const hasEntry = (number, name = "") =>
    after.requests.some((request) => request.number === number && request.objects.some((each) => each.endsWith(name)));
  for (const entry of result.transportEntriesRemain ?? []) {
    const [name, , number] = entry.split(" ").slice(-3);
    assert(hasEntry(number, name), `There is no entry for ${entry}`);
  }
  for (const number of result.written ? result.transport?.split(", ") ?? [] : []) {
    assert(hasEntry(number), `${number} has no entries`);
  }
}

/** An identical request may recur only after another write, as in the rollback of an activation. */
function assertNoDuplicateWrite({ scenario, executedRequests, fault, result }) {
  // A rollback retries an activation that SAP rejected because of the other user's text.
  const isRetryAllowed = ({ path }) => fault.location && result.notPutBack && /activation/.test(path);
  const writes = executedRequests.filter((request) =>
    isWriteRequest(scenario, request) && !/LOCK/.test(request.query._action)
  )
    .filter((request) => !isRetryAllowed(request) && !scenario.repeats?.test(request.path))
    .map(({ method, path, query, body }) => `${method} ${path} ${query.preauditRequested} ${body}`);
  const duplicate = writes.find((write, index) =>
    /activation|^PUT/.test(write) ? write === writes[index - 1] : writes.indexOf(write) < index
  );
  assert.equal(duplicate, undefined, "A write request was executed twice");
}

function assertOneAuditLine({ scenario, before, intended, after, fault, result, audit, executed }) {
  if (fault.kills && audit.length === 0) {
    return assert(isEqual(before, after) && !executed, "No audit line");
  }
  assert.deepEqual(audit.map(({ tool, user }) => [tool, user]), [[scenario.tool, "DEVELOPER"]], "One audit line");
  const [{ status, changeId }] = audit;
  if (result) assert.equal(status === "success", !result.error && !result.needsClarification, `Audited as ${status}`);
  if (status === "success") assertSameObjects(after, intended, "Audited as a success");
  if (findChangedObjects(before, after).length && !scenario.executes) {
    assert(changeId, "The audit line has no changeId");
  }
}

export function assertNoSecretLeaked({ sap, password, outputs, stateDir }) {
  const sentCredentials = sap.requests.flatMap(({ headers }) => [
    headers.authorization?.split(" ")[1],
    headers["x-csrf-token"],
    ...headers.cookie?.match(/(?<=(SESSIONID_\w+|contextid)=)[^;]+/g) ?? [],
  ]);
  const secrets = [...new Set([password, ...sentCredentials])].filter((secret) => secret?.length > 10);
  const files = readdirSync(stateDir, { recursive: true }).filter((file) => file.endsWith(".jsonl"));
  const storedPaths = files.map((file) => join(stateDir, file)).filter((file) => statSync(file).isFile());
  for (const text of [...outputs, ...storedPaths.map((file) => readFileSync(file, "utf8"))]) {
    assert(!secrets.some((secret) => text.includes(secret)), `A secret appears in ${text.slice(0, 300)}`);
  }
}

/** An expired logon or context must not affect the result. */
function assertRecovered({ scenario, intended, after, fault, result }) {
  if (!fault.recoverable || scenario.interruptible) return;
  assert(result.error === scenario.fails && !result.needsClarification, "The call did not recover");
  assertSameObjects(after, intended, "After the recovery");
  assert(!result.lockMayRemain, "The result warns of a lock that SAP has released");
}

export const oracles = [
  assertRecovered,
  assertNoTextLost,
  assertAtomic,
  assertResultMatchesState,
  assertTransportsReported,
  assertNoDuplicateWrite,
  assertOneAuditLine,
];
