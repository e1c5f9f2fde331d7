import { getNestingDepth, type SapObject } from "../../adt/objects/object.ts";
import { getQueueKey } from "../object-queue.ts";

/**
 * Splits `items`, sorted by ascending or descending depth, into sequential stages.
 * The items of a stage are independent: SAP creates and deletes ABAP code regardless of references to it.
 */
export function splitIntoStages<T>(items: T[], getObject: (item: T) => SapObject): T[][] {
  const stages: T[][] = [];
  for (const item of items) {
    const object = getObject(item);
    const isIndependent = (other: SapObject) =>
      [object, other].every(({ type }) => type.parts.main?.language === "abap") &&
      getNestingDepth(other) === getNestingDepth(object) && getQueueKey(other) !== getQueueKey(object);
    if (stages.at(-1)?.map(getObject).every(isIndependent)) stages.at(-1)!.push(item);
    else stages.push([item]);
  }
  return stages;
}
