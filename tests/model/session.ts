// Runs steps against two servers and the simulator, and compares SAP's state with the model after each.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { waitUntil } from "../support/fixture.ts";
import { actionFactories } from "./actions.ts";
import { ModelClient } from "./client.ts";
import { assertPredicted, assertRaceOutcomes } from "./oracles.ts";
import { TARGET_IDS } from "./targets.ts";
import { addMarker, parseMarkers, readModelState, resetTargets, saveAsOtherUser } from "./state.ts";

const NO_OP_OUTCOMES = ["ok", "confirmation", "input", "notFound", "conflict"];

const listAddedMarkers = (before, after) =>
  TARGET_IDS.flatMap((id) =>
    parseMarkers(after[id]?.newest).filter((marker) => !parseMarkers(before[id]?.newest).includes(marker))
  );

export class Session {
  log = [];
  /** How often each tool had each outcome. */
  outcomeCounts = {};
  /** Every journalled change. Only that of an undisturbed call has `before` and `after`. */
  #changes = [];
  #markerCount = 0;

  /** The second of `servers` responds with `stillRunning` after a short time. */
  constructor(fixture, servers) {
    this.fixture = fixture;
    this.sap = fixture.sap;
    this.clients = servers.map((server, index) => new ModelClient(index, server));
  }

  #createMarker = () => `m${++this.#markerCount}`;

  reset(targetIds) {
    this.targetIds = targetIds;
    this.sap.clearFaults();
    resetTargets(this.sap, this.#createMarker);
    this.modelState = readModelState(this.sap);
    this.log = [];
  }

  async runStep(step) {
    this.log.push(`${step.mode}:`);
    const before = this.modelState;
    const calls = await this.#modes[step.mode](step);
    const after = this.modelState = readModelState(this.sap);
    assert.deepEqual(this.sap.listLocks(), []);
    const isRace = calls.length > 1;
    if (isRace) assertRaceOutcomes(before, after, calls);
    else if (calls.length) assertPredicted(before, after, calls[0]);
    for (const call of calls.filter(({ client, action }) => client && action.tool !== "adt_read_source")) {
      this.#recordChange(call, isRace ? {} : { before, after, addedMarkers: listAddedMarkers(before, after) });
      this.#recordKnownContents(call, before, after);
    }
  }

  #modes = {
    alone: async ({ operation, clientIndex }) => [await this.#runOperation(operation, clientIndex)],

    concurrent: ({ operation, otherOperation, clientIndex, randomIndex }) =>
      Promise.all([
        this.#runOperation(operation, clientIndex),
        // The neighbouring target may be another part of the same object.
        this.#runOperation(
          { ...otherOperation, targetIndex: operation.targetIndex + Number(otherOperation.isRareCase) },
          1 - clientIndex,
          randomIndex,
        ),
      ]),

    otherUser: ({ operation }) => (this.#saveAsOtherUser(operation, operation.flag), []),

    /** Another user saves just before one of the call's requests. */
    interrupted: async ({ operation, clientIndex, randomIndex }) => {
      let requestCount = 0;
      let interruption;
      this.sap.beforeNext(
        () => requestCount++ === randomIndex % 8,
        () => interruption = this.#saveAsOtherUser(operation, true),
      );
      const call = await this.#runOperation(operation, clientIndex);
      this.sap.clearFaults();
      return interruption ? [call, interruption] : [call];
    },

    slow: (step) => this.#runSlowOperation(step, { isAbandoned: false }),
    abandoned: (step) => this.#runSlowOperation(step, { isAbandoned: true }),
  };

  #getTargetId = (index) => this.targetIds[index % this.targetIds.length];

  #createAction(operation, client) {
    const context = {
      ...operation,
      id: this.#getTargetId(operation.targetIndex),
      nextId: this.#getTargetId(operation.targetIndex + 1),
      client,
      modelState: this.modelState,
      changes: this.#changes,
      marker: this.#createMarker(),
    };
    return actionFactories[operation.action](context) ?? actionFactories.read(context);
  }

  async #runOperation(operation, clientIndex, delayMs = 0) {
    const client = this.clients[clientIndex];
    const action = this.#createAction(operation, client);
    if (delayMs) await sleep(delayMs);
    return this.#completeCall(client, action, await client.runAction(action));
  }

  /** Blocks one request until the call has responded with `stillRunning`. */
  async #runSlowOperation({ operation, randomIndex }, { isAbandoned }) {
    const client = this.clients[1];
    const action = this.#createAction(
      { ...operation, flag: operation.flag && operation.action !== "activate" },
      client,
    );
    const { tool, args } = action;
    const isRead = tool === "adt_read_source";
    const auditCount = this.fixture.readAuditLog().length;
    const released = Promise.withResolvers();
    let requestCount = 0;
    this.sap.beforeNext(() => requestCount++ === (isRead ? 0 : randomIndex % 8), () => released.promise);
    const first = await client.sendRequest(tool, args);
    this.sap.clearFaults();
    released.resolve();
    if (!isAbandoned || !first.json.stillRunning) {
      return [this.#completeCall(client, action, await client.pollOutcome(tool, args, first))];
    }
    client.hasAbandonedCall = true;
    this.log.push(`  ${client.index} abandons ${tool} ${JSON.stringify(args)}`);
    if (isRead) return [];
    await waitUntil(() => this.fixture.readAuditLog().length > auditCount, "the abandoned call to finish");
    const response = this.#readAuditedResponse(action);
    const call = this.#completeCall(client, action, response);
    if (response.json.changeId) client.unreportedChangeIds.add(response.json.changeId);
    return [call];
  }

  /** The audit log substitutes for the result that the client has not collected. */
  #readAuditedResponse(action) {
    const { status, changeId, message } = this.fixture.readAuditLog().at(-1);
    const json = { changeId };
    if (status === "question") json.topic = message;
    else if (status !== "success") json.error = action.outcomes.find((each) => each !== "ok") ?? message;
    if (status === "success" && action.tool === "adt_undo") {
      const isJournalFile = (name) => name.includes(changeId);
      const file = readdirSync(this.fixture.stateDir, { recursive: true }).find(isJournalFile);
      json.undone = /"undoes":"([^"]+)"/.exec(readFileSync(join(this.fixture.stateDir, file), "utf8"))[1];
    }
    return { json, text: `(audit log) ${status} ${changeId} ${message}`, isAudited: true };
  }

  #completeCall(client, action, response) {
    const outcome = response.json.error ?? response.json.topic ?? "ok";
    this.log.push(
      `  ${client.index} ${action.tool} ${JSON.stringify(action.args)}\n    ${response.text.slice(0, 600)}`,
    );
    const counterName = `${action.tool} ${outcome}`;
    this.outcomeCounts[counterName] = (this.outcomeCounts[counterName] ?? 0) + 1;
    if (action.tool !== "adt_read_source" && !response.isAudited) {
      assert.deepEqual([...client.unreportedChangeIds], [], "the outcome of an abandoned change was not reported");
    }
    if (outcome !== "ok") return { client, action, response, outcome };
    action.recordRead?.(response);
    return { client, action: { ...action, ...action.refine?.(response) }, response, outcome };
  }

  /** Returns the save in the shape of a call, or `undefined` if it was not possible. */
  #saveAsOtherUser({ targetIndex }, activate) {
    const [id, marker] = [this.#getTargetId(targetIndex), this.#createMarker()];
    if (!saveAsOtherUser(this.sap, id, marker, activate)) return undefined;
    this.log.push(`  another user adds ${marker} to ${id}${activate ? "" : " as a draft"}`);
    return { action: { ids: [id], markedIds: [id], marker }, response: { json: { written: true } } };
  }

  #recordChange({ client, action, response: { json, isAudited }, outcome }, states) {
    const { changeId } = json;
    const isUndo = action.tool === "adt_undo";
    const mayBeNoOp = !changeId && NO_OP_OUTCOMES.includes(outcome);
    // A single creation learns of an existing object from SAP's refusal, which counts as an attempted write.
    const isRefusedCreation = action.tool === "adt_create_object" && outcome === "conflict";
    const isNoOp = mayBeNoOp && !isUndo && !isAudited && states.before && !json.rolledBack && !isRefusedCreation;
    if (!isNoOp) client.lastAttempt = { changeId, isUndo, mayBeNoOp };
    const undone = outcome === "ok" && this.#changes.find((each) => each.changeId === json.undone);
    // The undo of an undo puts the original change into effect again, as a change of this client.
    for (let change = undone, isUndone = true; change; change = change.undoes, isUndone = !isUndone) {
      change.isUndone = isUndone;
      change.owners.add(client);
    }
    if (!changeId) return;
    // In a race, a call without a marker can only have brought back markers that earlier changes removed.
    const addedMarkers = action.marker ? [action.marker] : listAddedMarkers({}, this.modelState);
    this.#changes.push({
      changeId,
      ids: action.ids,
      owners: new Set([client]),
      undoes: undone,
      addedMarkers,
      ...states,
    });
  }

  /** A client that knew a content and changed it knows the result. */
  #recordKnownContents({ client, action, outcome }, before, after) {
    for (const id of action.ids) {
      const known = client.knownContents[id];
      delete client.lastReads[id];
      if (outcome === "ok" && action.markedIds?.includes(id)) known.add(action.content);
      // In a race, its change may have applied to another content than the one before the step.
      const base = parseMarkers(after[id]?.newest).filter((marker) => marker !== action.marker).join(" ");
      if (before[id] && !known.has(before[id].newest) && !(outcome === "ok" && known.has(base))) continue;
      known.add(addMarker(id, before[id]?.newest ?? "", action.marker)).add(after[id]?.newest).add(after[id]?.active);
    }
  }
}
