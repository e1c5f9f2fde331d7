// Compares a saved definition with its read-back, for types whose protocol is not known well enough to trust a 200.
import { isRecord } from "../../../base/collections.ts";

/** SAP omits initial values, converts names to upper case, and may reorder a list or add to it. */
function listMissingValues(sent: unknown, stored: unknown, path: string): string[] {
  if (Array.isArray(sent)) {
    const storedItems = Array.isArray(stored) ? stored : [];
    return sent.flatMap((item, index) => {
      const listMissing = (candidate: unknown) => listMissingValues(item, candidate, `${path}[${index}]`);
      const missing = listMissing(storedItems[index]);
      return missing.length && storedItems.some((candidate) => listMissing(candidate).length === 0) ? [] : missing;
    });
  }
  if (isRecord(sent)) {
    return Object.entries(sent).flatMap(([key, value]) =>
      listMissingValues(value, isRecord(stored) ? stored[key] : undefined, path ? `${path}.${key}` : key)
    );
  }
  const normalize = (value: unknown) => value ? String(value).trim().toUpperCase() : "";
  const isDefault = stored === undefined && path === "header.abapLanguageVersion";
  return isDefault || normalize(sent) === normalize(stored) ? [] : [`${path} ${JSON.stringify(sent).slice(0, 100)}`];
}

/** The values of definition `sent` that definition `stored` lacks, each as `path value`. */
export const findDiscardedValues = (sent: string, stored: string): string[] =>
  listMissingValues(JSON.parse(sent), JSON.parse(stored || "{}"), "");
