// A save by another user in the middle of a call. It adds a marker to a part, so that its text can be traced.
import assert from "node:assert/strict";
import { getFacet } from "../../src/sim/state/objects.ts";
import { getActiveText, getNewestText } from "./state.ts";

const MARKER = "OTHER_USER";
const MARKER_SYNTAX = {
  abap: `\n* ${MARKER}`,
  symbols: `\n\n@MaxLength:20\n999=${MARKER}`,
  label: ` ${MARKER}`,
  json: `\n    "note": "${MARKER}",`,
};

function addMarker(text, part) {
  if (part === "symbols") return text + MARKER_SYNTAX.symbols;
  if (text.startsWith("{")) return text.replace('"header": {', `$&${MARKER_SYNTAX.json}`);
  // Technical settings have no label of their own.
  const label = part === "settings" ? /(?<=storageType>)[^<]+/ : /(?<=description=")[^"]*|(?<=\.label : ')[^']*/;
  return label.test(text)
    ? text.replace(label, `$&${MARKER_SYNTAX.label}`)
    : text.replace(/^.*/, `$&${MARKER_SYNTAX.abap}`);
}

/** Whether SAP's locks allow the save. A save with `activate` is made only where it would activate no other draft. */
export function canSave(sap, { key, part }, activate) {
  const object = sap.system.repository.get(...key.split(" "));
  const stored = object?.parts.get(part);
  if (!stored || sap.system.locks.findLock(object, getFacet(part))) return false;
  return activate ? !stored.inactive : !object.kind.alwaysActive;
}

/** Returns the save, or undefined if it is not possible. */
export function saveAsOtherUser(sap, { key, part }, activate) {
  if (!canSave(sap, { key, part }, activate)) return undefined;
  const [type, name] = key.split(" ");
  const options = { type, include: part, activate };
  sap.saveAs("COLLEAGUE", name, addMarker(sap.getSource(name, options), part), options);
  assert(sap.getSource(name, options).includes(MARKER), `The simulator did not store the marker in ${key} ${part}`);
  return { key, part, activate };
}

/** The state without the other user's contribution, for the oracles that check the client's changes. */
export function removeMarker(state) {
  const strip = (text) => Object.values(MARKER_SYNTAX).reduce((rest, syntax) => rest?.replace(syntax, ""), text);
  const result = structuredClone(state);
  for (const object of Object.values(result.objects)) {
    object.description = strip(object.description);
    for (const [name, { active, draft }] of Object.entries(object.parts)) {
      if (!`${active}${draft}`.includes(MARKER)) continue;
      const part = object.parts[name] = { active: strip(active), draft: strip(draft) };
      if (draft?.includes(MARKER) && part.draft === part.active) part.draft = undefined;
      if (name !== "main" && !part.active && !part.draft) delete object.parts[name];
    }
  }
  return result;
}

export const hasMarker = (state, { key, part }) => getNewestText(state, key, part).includes(MARKER);
export const hasActiveMarker = (state, { key, part }) => getActiveText(state, key, part).includes(MARKER);

/** `result` is that of the call which led from the save to `state`. */
export function assertSaveRespected(save, state, result) {
  assert(hasMarker(state, save), "The other user's text is lost");
  const isActive = hasActiveMarker(state, save);
  if (save.activate) return assert(isActive, "The other user's text is no longer active");
  const isReported = result.error === "conflict" && result.activated !== false ||
    result.notPutBack?.some(({ reason }) => /their text is now active/.test(reason));
  assert(!isActive || isReported, "The other user's draft was activated, and the result does not report it");
}
