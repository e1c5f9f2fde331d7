/** The line budget of one result, divided among the referencing objects. */
const LINE_LIMITS = { total: 500, minPerObject: 3, maxPerObject: 20 };
export const MAX_LINE_CHARS = 255;

export function getMaxLinesPerObject(objectCount: number): number {
  const { total, minPerObject, maxPerObject } = LINE_LIMITS;
  return Math.max(minPerObject, Math.min(maxPerObject, Math.floor(total / objectCount)));
}

export function limitList(items: string[], maxLength: number): string[] {
  return items.length > maxLength ? [...items.slice(0, maxLength), `and ${items.length - maxLength} more`] : items;
}
