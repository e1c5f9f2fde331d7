// The simulator's state as plain data, to compare.
import { isDeepStrictEqual } from "node:util";

export const isEqual = isDeepStrictEqual;

/** Headings are stored with all their keys, also those without a text. */
const isEmpty = (text = "") => text.replace(/^\w+=$/gm, "").trim() === "";

/** ADT cannot remove a part, so one that is active and empty is the same as none. */
function captureParts({ parts }) {
  const all = [...parts].map(([name, { active, inactive }]) => [name, { active: active?.text, draft: inactive?.text }]);
  return Object.fromEntries(
    all.filter(([name, { active, draft }]) => name === "main" || !isEmpty(active) || draft !== undefined),
  );
}

export function captureState(sap) {
  // SAP generates a group's list of modules.
  const all = sap.system.repository.getAll().filter(({ name }) => !name.endsWith("UXX"));
  const objects = all.map((object) => [`${object.kind.code} ${object.name}`, {
    description: object.description,
    package: (object.group ?? object).package,
    remoteEnabled: object.attributes["fmodule:processingType"] === "rfc",
    rows: object.rows.length,
    parts: captureParts(object),
  }]);
  return {
    objects: Object.fromEntries(objects),
    published: all.filter(({ attributes }) => attributes["srvb:published"] === "true").map(({ name }) => name),
    requests: sap.listTransports().map((request) => ({ ...request, objects: request.objects.toSorted() })),
  };
}

/** The objects that are not the same in both states. */
export const findChangedObjects = (a, b) =>
  Object.keys({ ...a.objects, ...b.objects }).filter((key) => !isEqual(a.objects[key], b.objects[key]));

export const getActiveText = (state, key, part) => state.objects[key]?.parts[part]?.active ?? "";
export const getNewestText = (state, key, part) =>
  state.objects[key]?.parts[part]?.draft ?? getActiveText(state, key, part);

/** Every part, as [object, part], that these objects have in any of the states. */
export const listParts = (keys, ...states) =>
  keys.flatMap((key) =>
    [...new Set(states.flatMap((state) => Object.keys(state.objects[key]?.parts ?? {})))].map((part) => [key, part])
  );

export function assertSameObjects(actual, expected, label) {
  const [key] = findChangedObjects(actual, expected);
  if (!key) return;
  const formatObject = (state) => JSON.stringify(state.objects[key]);
  throw new Error(`${label}: ${key} is ${formatObject(actual)}, not ${formatObject(expected)}`);
}

/** Every part, as [object, part], that differs between the states. */
export const findChangedParts = (a, b) =>
  listParts(findChangedObjects(a, b), a, b).filter(([key, part]) =>
    !isEqual(a.objects[key]?.parts[part], b.objects[key]?.parts[part])
  );
