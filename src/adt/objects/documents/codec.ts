// Converts a stored XML document to a JSON definition, and merges a definition back into the document.
import { isRecord } from "../../../base/collections.ts";
import { Failure, getErrorMessage } from "../../../base/failure.ts";
import type { XmlElement } from "../../../base/xml.ts";
import { dictionaryMessages } from "../../../messages/dictionary.ts";
import type { Codec } from "../type-definition.ts";
import { type Field, getRows, Layout, parseSelector, readValue, type RowSchema, type XmlNamespace } from "./layout.ts";
import { createDeletionMarkers, getLookupField, setRows } from "./rows.ts";
import type { Value, ValueKind } from "./values.ts";

export type Values = Record<string, Value>;
type InputValues = Record<string, unknown>;

export interface DocumentSchema extends XmlNamespace {
  label: string;
  /** In the order of SAP's elements. */
  fields: Field[];
  /** The keys that need a value or a row. */
  requiredKeys?: string[];
  /** Returns the values implied by `changed`, the values that differ from `stored`, or a validation error message. */
  deriveValues?(changed: Values, stored: Values): Values | string;
}

export interface DocumentCodec extends Codec {
  /** The scalar values, without lists. */
  getValues(stored: XmlElement): Values;
  /** The elements of a new document with this definition. */
  createContent(definition: string): XmlElement[];
}

const MAX_ROWS = 9999;

function readValues(parent: XmlElement, fields: Field[]): Values {
  return Object.fromEntries(
    fields.flatMap(({ key, selector, kind }) => key && kind ? [[key, kind.parse(readValue(parent, selector))]] : []),
  );
}

/** One key or row per line, so that a fragment edit can address it. */
function formatDefinition(root: XmlElement, fields: Field[]): string {
  const values = readValues(root, fields);
  const lines = fields.flatMap(({ key, selector, rows }) => {
    if (!key) return [];
    if (!rows) return `  "${key}": ${JSON.stringify(values[key])}`;
    const rowLines = getRows(root, selector).map((row) => {
      const nonEmptyEntries = Object.entries(readValues(row, rows.fields)).filter(([name, value]) =>
        value || name === rows.identityKeys[0]
      );
      return `    {${nonEmptyEntries.map(([name, value]) => `"${name}": ${JSON.stringify(value)}`).join(", ")}}`;
    });
    return `  "${key}": [${rowLines.length ? `\n${rowLines.join(",\n")}\n  ` : ""}]`;
  });
  return `{\n${lines.join(",\n")}\n}`;
}

/** A formatted row omits empty values, so a key that a fragment edit removes from it is cleared. */
function clearValues(values: Values): Values {
  return Object.fromEntries(
    Object.entries(values).map(([key, value]) => [key, typeof value === "boolean" ? false : ""]),
  );
}

class Merger {
  constructor(private readonly schema: DocumentSchema, private readonly isFragmentEdit: boolean) {}

  merge(root: XmlElement, text: string): void {
    const { schema } = this;
    const input = this.#parseDefinition(text);
    const layout = new Layout(schema, schema.fields);
    const stored = readValues(root, schema.fields);
    const changed = this.#assignValues(layout, root, input, "");
    const derivedValues = schema.deriveValues?.(changed, stored) ?? {};
    if (typeof derivedValues === "string") this.#throwInputError(derivedValues);
    this.#assignValues(layout, root, derivedValues, "");
    // Omitted rows are deleted only if the definition contains every key.
    const missingKeys = schema.fields.flatMap(({ key }) => key && !(key in input) ? [key] : []);
    const hasAllKeys = missingKeys.length === 0;
    if (this.isFragmentEdit && !hasAllKeys) {
      this.#throwInputError(`${missingKeys.join(", ")} cannot be removed, only given an empty value`);
    }
    for (const { key = "", selector, rows } of schema.fields) {
      if (rows && key in input) this.#mergeRows(layout, root, { key, selector, rows }, input[key], hasAllKeys);
    }
    const emptyKeys = schema.fields.filter(({ key = "", selector, rows }) =>
      schema.requiredKeys?.includes(key) && !(rows ? getRows(root, selector).length : readValue(root, selector))
    ).map(({ key }) => key);
    if (emptyKeys.length) {
      this.#throwInputError(`it needs ${emptyKeys.join(" and ")}`, {
        keys: schema.fields.flatMap(({ key }) => key ?? []),
      });
    }
  }

  #throwInputError(reason: string, details = {}): never {
    throw new Failure("input", `Cannot use this ${this.schema.label} definition: ${reason}`, {
      next: dictionaryMessages.fixDefinition,
      details,
    });
  }

  #parseDefinition(text: string): InputValues {
    let parsed: unknown;
    try {
      parsed = JSON.parse(text);
    } catch (error) {
      this.#throwInputError(`it is not JSON (${getErrorMessage(error).slice(0, 200)})`, {
        keys: this.schema.fields.flatMap(({ key }) => key ?? []),
      });
    }
    return isRecord(parsed) ? parsed : this.#throwInputError("it must be one JSON object");
  }

  #serializeValue(kind: ValueKind, value: unknown, key: string): string {
    return kind.serialize(value) ??
      this.#throwInputError(`${key} must be ${kind.expected}, not ${JSON.stringify(value).slice(0, 100)}`);
  }

  /** Returns the changed values. An unchanged value is not validated: SAP may allow more than its `ValueKind` does. */
  #assignValues(layout: Layout, parent: XmlElement, input: InputValues, keyPrefix: string): Values {
    const changed: Values = {};
    for (const [key, value] of Object.entries(input)) {
      const { selector, kind } = layout.fields.find((field) => field.key === key) ??
        this.#throwInputError(`it has no key ${JSON.stringify(keyPrefix + key.slice(0, 60))}`, {
          keys: layout.fields.flatMap((field) => field.key ?? []),
        });
      const current = kind?.parse(readValue(parent, selector));
      if (!kind || value === current) continue;
      const stored = this.#serializeValue(kind, value, keyPrefix + key);
      if (kind.parse(stored) === current) continue;
      layout.writeValue(parent, selector, stored);
      changed[key] = kind.parse(stored);
    }
    return changed;
  }

  #mergeRows(
    documentLayout: Layout,
    root: XmlElement,
    { key, selector, rows }: { key: string; selector: string; rows: RowSchema },
    input: unknown,
    hasAllKeys: boolean,
  ): void {
    if (!Array.isArray(input) || input.length > MAX_ROWS) {
      const rowKeys = rows.fields.map((field) => field.key).join(", ");
      this.#throwInputError(
        `${key} must be a list of at most ${MAX_ROWS} rows, each an object with the keys ${rowKeys}`,
      );
    }
    const local = parseSelector(selector).path.at(-1);
    const layout = new Layout(this.schema, rows.fields);
    const lookupField = getLookupField(rows);
    const before = getRows(root, selector);
    const unmatchedRows = Map.groupBy(before, (row) => readValue(row, lookupField.selector));
    const identities = new Set<string>();
    const inputRows = input.map((item: unknown, index) => {
      const values = typeof item === "string" ? { [lookupField.key!]: item } : item;
      if (!isRecord(values) || !(lookupField.key! in values)) {
        this.#throwInputError(`${key}[${index}] must be an object with ${lookupField.key}`);
      }
      const lookupInput = values[lookupField.key!];
      const lookupValue = typeof lookupInput === "string" && unmatchedRows.has(lookupInput)
        ? lookupInput
        : this.#serializeValue(lookupField.kind!, lookupInput, `${key}[${index}].${lookupField.key}`);
      const storedRow = unmatchedRows.get(lookupValue)?.shift();
      const row = storedRow ?? layout.createTemplate(local);
      this.#assignValues(
        layout,
        row,
        { ...this.isFragmentEdit && clearValues(readValues(row, rows.fields)), ...values },
        `${key}[${index}].`,
      );
      const merged = readValues(row, rows.fields);
      const emptyKey = rows.requiredKeys?.find((name) => !merged[name]);
      if (emptyKey) this.#throwInputError(`${key}[${index}] needs ${emptyKey}`);
      const identity = JSON.stringify(rows.identityKeys.map((name) => merged[name]));
      if (!storedRow && identities.has(identity)) {
        this.#throwInputError(`${key} has ${lookupField.key} ${JSON.stringify(lookupValue)} twice`);
      }
      identities.add(identity);
      return row;
    });
    const replacesAllRows = hasAllKeys || rows.isReplaceOnly;
    const after = replacesAllRows ? inputRows : [...new Set([...before, ...inputRows])];
    if (after.length === before.length && after.every((row, index) => row === before[index])) return;
    const { minCount = 0, maxCount = Infinity } = rows;
    if (after.length < minCount || after.length > maxCount) {
      const limit = after.length < minCount ? `minimum is ${minCount}` : `maximum is ${maxCount}`;
      this.#throwInputError(`${key} would have ${after.length} rows, and the ${limit}`);
    }

    const { positionSelector } = rows;
    if (positionSelector) {
      after.forEach((row, index) => layout.writeValue(row, positionSelector, String(index + 1).padStart(4, "0")));
    }
    setRows(documentLayout, root, selector, [...after, ...createDeletionMarkers(layout, rows, before, after)]);
  }
}

function addDeletionMarkers(schema: DocumentSchema, earlier: XmlElement, current: XmlElement): boolean {
  let hasMarkers = false;
  for (const { selector, rows } of schema.fields) {
    if (!rows) continue;
    const keptRows = getRows(earlier, selector);
    const markers = createDeletionMarkers(new Layout(schema, rows.fields), rows, getRows(current, selector), keptRows);
    if (markers.length) setRows(new Layout(schema, schema.fields), earlier, selector, [...keptRows, ...markers]);
    hasMarkers ||= markers.length > 0;
  }
  return hasMarkers;
}

export function createDocumentCodec(schema: DocumentSchema): DocumentCodec {
  const merge = (stored: XmlElement, text: string, isFragmentEdit = false) =>
    new Merger(schema, isFragmentEdit).merge(stored, text);
  function createContent(text: string): XmlElement[] {
    const template = new Layout(schema, schema.fields).createTemplate();
    merge(template, text);
    return template.children;
  }
  return {
    toText: (stored) => formatDefinition(stored, schema.fields),
    getValues: (stored) => readValues(stored, schema.fields),
    validate: createContent,
    createContent,
    merge,
    revert: (earlier, current) => addDeletionMarkers(schema, earlier, current),
  };
}
