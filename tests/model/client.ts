// One MCP client: what it has read and changed, and how it polls slow calls.
import assert from "node:assert/strict";
import { TARGET_IDS } from "./targets.ts";

/** The same arguments with the keys of every object in reverse order. */
function reverseKeys(value) {
  if (Array.isArray(value)) return value.map(reverseKeys);
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).reverse().map(([key, each]) => [key, reverseKeys(each)]));
}

export class ModelClient {
  knownContents = Object.fromEntries(TARGET_IDS.map((id) => [id, new Set()]));
  lastReads = {};
  /** `{ changeId, isUndo, mayBeNoOp }` of its last write call that was not certainly a no-op. */
  lastAttempt;
  hasAbandonedCall = false;
  /** The `changeId` of each abandoned call whose outcome has not been reported. */
  unreportedChangeIds = new Set();

  constructor(index, server) {
    this.index = index;
    this.server = server;
  }

  async sendCall(tool, args) {
    const response = await this.server.call(tool, args);
    for (const { changeId } of [response.json, ...response.json.earlierOutcomes ?? []]) {
      this.unreportedChangeIds.delete(changeId);
    }
    return response;
  }

  /** Repeats a call that responded with `response` until it has an outcome. */
  async pollOutcome(tool, args, response) {
    while (response.json.stillRunning) response = await this.sendCall(tool, reverseKeys(args));
    return response;
  }

  /** Sends a new request. If the response says that it belongs to an abandoned identical call, calls again. */
  async sendRequest(tool, args) {
    const first = await this.sendCall(tool, args);
    const isEarlierOutcome = first.json.repeated === false || first.json.startedSecondsAgo !== undefined;
    if (isEarlierOutcome) assert(this.hasAbandonedCall, `a new request got an earlier outcome: ${first.text}`);
    return isEarlierOutcome ? await this.sendRequest(tool, args) : first;
  }

  async runRequest(tool, args) {
    return await this.pollOutcome(tool, args, await this.sendRequest(tool, args));
  }

  async runAction({ tool, args, confirms }) {
    const response = await this.runRequest(tool, args);
    return confirms && response.json.topic === "confirmation"
      ? this.runRequest(tool, { ...args, confirm: true })
      : response;
  }
}
