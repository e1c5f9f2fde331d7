// The model's state. A target is `null` if its object is absent, or `{ active, newest, draftBy }`.
// `active` and `newest` are contents: markers joined by spaces. `draftBy` is absent without a draft.
import assert from "node:assert/strict";
import { listObjectTargets, TARGET_IDS, TARGETS } from "./targets.ts";

export const OTHER_USER = "COLLEAGUE";

/** SAP attributes a restored draft to the user who restored it. Markers are unique, so its content shows its author. */
const foreignDraftKeys = new Set();

export const parseMarkers = (text = "") => text.match(/\bm\d+\b/g) ?? [];

/** The rows of a JSON definition have no significant order. */
export const parseContent = (id, text) =>
  (TARGETS[id].isSource ? parseMarkers(text) : parseMarkers(text).sort()).join(" ");

export const addMarker = (id, content, marker) => parseContent(id, `${content} ${marker ?? ""}`);

export const hasForeignDraft = (modelState, id) => modelState[id]?.draftBy === OTHER_USER;

export const createActiveState = (content) => ({ active: content, newest: content, draftBy: undefined });

/** Activation covers every part of the object. */
export function activateObject(modelState, id) {
  const states = listObjectTargets(id).map((each) => [each, createActiveState(modelState[each].newest)]);
  return { ...modelState, ...Object.fromEntries(states) };
}

export function saveContent(modelState, id, content, activate) {
  const saved = { ...modelState, [id]: { ...modelState[id], newest: content, draftBy: "DEVELOPER" } };
  return activate ? activateObject(saved, id) : saved;
}

function readTarget(sap, id) {
  const { name, part, isSource, render } = TARGETS[id];
  if (!sap.exists(name)) return null;
  const { active, inactive } = sap.system.repository.getAll().find((object) => object.name === name).parts.get(part) ??
    {};
  const newest = inactive ?? active;
  const markers = parseMarkers(newest?.text);
  if (isSource && markers.length) assert.equal(newest.text.trimEnd(), render(markers), `${id} is corrupt`);
  return {
    active: parseContent(id, active?.text),
    newest: parseContent(id, newest?.text),
    draftBy: inactive && (foreignDraftKeys.has(`${id} ${markers.toSorted()}`) ? OTHER_USER : inactive.changedBy),
  };
}

/** The state that the simulator holds. */
export const readModelState = (sap) => Object.fromEntries(TARGET_IDS.map((id) => [id, readTarget(sap, id)]));

export function resetTargets(sap, createMarker) {
  for (const id of TARGET_IDS) {
    const { name, type, part, renderStored } = TARGETS[id];
    const source = renderStored([createMarker()]);
    if (part !== "main") {
      sap.saveAs("DEVELOPER", name, source, { include: part });
      continue;
    }
    if (sap.exists(name)) sap.remove(name);
    sap.add({ type, name, source });
  }
}

/** Returns false if the object is absent, locked, or an empty shell in the middle of its creation. */
export function saveAsOtherUser(sap, id, marker, activate) {
  const { name, part, renderStored } = TARGETS[id];
  if (!sap.exists(name) || sap.listLocks().some((lock) => lock.name === name)) return false;
  if (!readTarget(sap, listObjectTargets(id)[0]).newest) return false;
  const markers = [...parseMarkers(readTarget(sap, id).newest), marker];
  if (!activate) foreignDraftKeys.add(`${id} ${markers.toSorted()}`);
  sap.saveAs(OTHER_USER, name, renderStored(markers), { include: part, activate });
  return true;
}
