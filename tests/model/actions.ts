// What a client can do, and what the model expects of it when nothing else happens at the same time.
//
// An action is `{ tool, args, ids, outcomes, predict }`. `ids` are the targets that it may change, `outcomes` the
// permitted responses ("ok", an error kind or a question topic), and `predict` returns the model state after "ok".
// `marker` is added to `markedIds`; `removableMarkers` may disappear.
import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { buildEdit } from "../support/objects.ts";
import { listObjectTargets, TARGET_IDS, TARGETS } from "./targets.ts";
import {
  activateObject,
  addMarker,
  createActiveState,
  hasForeignDraft,
  parseContent,
  parseMarkers,
  saveContent,
} from "./state.ts";

/** Any reason that applies may be reported; without one, the call must succeed. */
function listOutcomes(modelState, ids, reasons = {}) {
  const all = {
    notFound: ids.some((id) => !modelState[id]),
    confirmation: ids.some((id) => hasForeignDraft(modelState, id)),
    ...reasons,
  };
  const applicable = Object.keys(all).filter((reason) => all[reason]);
  return applicable.length ? applicable : ["ok"];
}

/** A draft of another user in another part matters only if the object is activated. */
function listSaveOutcomes(modelState, ids, activate, reasons) {
  const objectIds = ids.flatMap(listObjectTargets);
  if (activate) return listOutcomes(modelState, objectIds, reasons);
  return [...listOutcomes(modelState, ids, reasons), ...listOutcomes(modelState, objectIds, reasons)];
}

const stripLineNumbers = (body) => body.replace(/^\d+\t/gm, "");

function createReadAction({ modelState, client, id, flag }) {
  const version = flag ? undefined : "active";
  return {
    tool: "adt_read_source",
    args: { objectUri: TARGETS[id].uri, version },
    ids: [],
    outcomes: listOutcomes(modelState, [id], { confirmation: false }),
    recordRead({ body }) {
      client.knownContents[id].add(parseContent(id, body));
      if (!version) client.lastReads[id] = parseContent(id, body);
    },
    verify({ json, body }) {
      const { active, newest, draftBy } = modelState[id];
      assert.equal(parseContent(id, body), version ? active : newest);
      assert.equal(json.version, !version && draftBy ? "inactive" : "active");
    },
  };
}

function createPartialReadAction({ modelState, id }) {
  const { uri, isSource, render } = TARGETS[id];
  if (!isSource || !modelState[id]?.newest) return undefined;
  const lines = render(parseMarkers(modelState[id].newest)).split("\n");
  const startLine = Math.max(lines.length - 1, 2);
  return {
    tool: "adt_read_source",
    args: { objectUri: uri, startLine },
    ids: [],
    outcomes: ["ok"],
    verify: ({ body }) => assert.equal(stripLineNumbers(body), lines.slice(startLine - 1).join("\n")),
  };
}

/** Builds on what this client read last, however old that is. */
function createWriteAction({ modelState, client, id, marker, flag: activate }) {
  const current = modelState[id]?.newest;
  const isKnown = current === "" || client.knownContents[id].has(current);
  const content = addMarker(id, isKnown ? current : client.lastReads[id] ?? "", marker);
  const outcomes = listSaveOutcomes(modelState, [id], activate, { conflict: modelState[id] && !isKnown });
  const writtenMarkers = parseMarkers(content);
  return {
    tool: "adt_write_source",
    args: { objectUri: TARGETS[id].uri, source: TARGETS[id].render(writtenMarkers), activate },
    ids: listObjectTargets(id),
    marker,
    markedIds: [id],
    content,
    // In a race the target can return to a content that the client has seen, and may then replace.
    removableMarkers: parseMarkers([...client.knownContents[id]].join(" ")).filter((each) =>
      !writtenMarkers.includes(each)
    ),
    // A content from an earlier read than the last may be rejected as a conflict.
    outcomes: current === client.lastReads[id] ? outcomes : [...outcomes, "conflict"],
    predict: () => saveContent(modelState, id, content, activate),
  };
}

/** With `isRareCase`, the last of `ids` gets a syntax error. A part without markers lacks the anchor of an edit. */
function createEditAction({ modelState, marker, flag: activate, isRareCase }, ids) {
  if (ids.some((id) => modelState[id]?.newest === "")) return undefined;
  const invalidLine = isRareCase && TARGETS[ids.at(-1)].invalidLine;
  const changes = ids.map((id) => {
    const { uri, anchor, formatMarker } = TARGETS[id];
    const lines = [formatMarker(marker), anchor, ...invalidLine && id === ids.at(-1) ? [invalidLine] : []];
    return buildEdit(uri, anchor, lines.join("\n"));
  });
  const save = (state, id) => saveContent(state, id, addMarker(id, modelState[id].newest, marker), activate);
  return {
    tool: ids.length > 1 ? "adt_apply_changes" : "adt_edit_source",
    args: ids.length > 1 ? { changes, activate } : { ...changes[0], activate },
    ids: [...new Set(ids.flatMap(listObjectTargets))],
    marker,
    markedIds: ids,
    outcomes: listSaveOutcomes(modelState, ids, activate, { syntax: invalidLine }),
    predict: () => ids.reduce(save, modelState),
  };
}

function createActivateAction({ modelState, id, flag: confirms }) {
  const ids = listObjectTargets(id);
  return {
    tool: "adt_activate_object",
    args: { objectUri: TARGETS[ids[0]].uri },
    confirms,
    ids,
    outcomes: listOutcomes(modelState, ids, confirms ? { confirmation: false } : {}),
    predict: () => activateObject(modelState, id),
  };
}

function createCreateAction({ modelState, id, marker }) {
  const ids = listObjectTargets(id);
  const { type, name, render } = TARGETS[ids[0]];
  const states = ids.map((each, index) => [each, createActiveState(index ? "" : marker)]);
  return {
    tool: "adt_create_object",
    args: { objectType: type, name, description: "Model", package: "$TMP", source: render([marker]) },
    ids,
    marker,
    markedIds: [ids[0]],
    outcomes: modelState[id] ? ["conflict"] : ["ok"],
    predict: () => ({ ...modelState, ...Object.fromEntries(states) }),
  };
}

function createDeleteAction({ modelState, id }) {
  const ids = listObjectTargets(id);
  return {
    tool: "adt_delete_object",
    args: { objectUri: TARGETS[ids[0]].uri },
    ids,
    removableMarkers: ids.flatMap((each) => parseMarkers(modelState[each]?.newest)),
    outcomes: listOutcomes(modelState, ids),
    predict: () => ({ ...modelState, ...Object.fromEntries(ids.map((each) => [each, null])) }),
  };
}

const UNDO_REFUSALS = ["conflict", "notFound", "confirmation"];

/** An undo must succeed if nothing has changed since `change`, and may lose nothing if something has. */
function describeUndo(modelState, change) {
  const { ids, before, after, addedMarkers, isUndone } = change;
  const isIntact = before && !isUndone && ids.every((id) => isDeepStrictEqual(modelState[id], after[id]));
  const isRestorable = isIntact && !ids.some((id) => hasForeignDraft(modelState, id));
  const changedIds = () => ids.filter((id) => !isDeepStrictEqual(before[id], after[id]));
  return {
    tool: "adt_undo",
    ids,
    removableMarkers: addedMarkers,
    outcomes: isRestorable ? ["ok"] : ["ok", ...UNDO_REFUSALS],
    predict: isIntact &&
      (() => ({ ...modelState, ...Object.fromEntries(changedIds().map((id) => [id, before[id]])) })),
    verify: ({ json }) => assert.equal(json.undone, change.changeId),
  };
}

/** Undoes one of the last three changes, by either client. */
function createUndoAction({ modelState, changes, randomIndex }) {
  const change = changes.at(-1 - randomIndex % 3);
  return change && { ...describeUndo(modelState, change), args: { changeId: change.changeId } };
}

/** Without `changeId`, an undo reverts this client's last change or nothing. */
function createDefaultUndoAction({ modelState, client, changes }) {
  const { lastAttempt } = client;
  const change = changes.find(({ changeId }) => changeId === lastAttempt?.changeId);
  if (change && !lastAttempt.isUndo) return { ...describeUndo(modelState, change), args: {} };
  const refusal = { tool: "adt_undo", args: {}, ids: [], outcomes: UNDO_REFUSALS };
  if (!lastAttempt?.isUndo && !lastAttempt?.mayBeNoOp) return refusal;
  // Consecutive undos go back through the client's own changes, and so does an undo after a no-op.
  const ownChanges = changes.filter(({ owners }) => owners.has(client));
  return {
    ...refusal,
    ids: TARGET_IDS,
    outcomes: ["ok", ...UNDO_REFUSALS],
    refine({ json }) {
      const undone = ownChanges.find(({ changeId }) => changeId === json.undone);
      assert(undone, `${json.undone} is not a change of this client`);
      return describeUndo(modelState, undone);
    },
  };
}

export const actionFactories = {
  read: createReadAction,
  partialRead: createPartialReadAction,
  write: createWriteAction,
  edit: (context) => createEditAction(context, [context.id]),
  changeSet: (context) => createEditAction(context, [context.id, context.nextId]),
  activate: createActivateAction,
  create: createCreateAction,
  delete: createDeleteAction,
  undo: createUndoAction,
  defaultUndo: createDefaultUndoAction,
};
