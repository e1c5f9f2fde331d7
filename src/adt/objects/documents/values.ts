// The value kinds of a definition. Each converts between the JSON value and the text in SAP's document.
import { hasControlCharacter } from "../../../abap/text.ts";

export type Value = string | number | boolean;

export interface ValueKind {
  initial: string;
  /** Completes "… must be". */
  expected: string;
  parse(stored: string): Value;
  /** `undefined` if `input` is invalid. */
  serialize(input: unknown): string | undefined;
}

/** Accepts a string or a safe integer. Any other number loses its notation in JSON parsing. */
function toText(input: unknown): string | undefined {
  return typeof input === "string" || Number.isSafeInteger(input) ? String(input) : undefined;
}

function createStringKind(
  expected: string,
  serialize: (input: string) => string | false | undefined,
  initial = "",
): ValueKind {
  return {
    initial,
    expected,
    parse: (stored) => stored,
    serialize(input) {
      const text = toText(input);
      const stored = text !== undefined && serialize(text);
      return stored === false ? undefined : stored;
    },
  };
}

export const createTextKind = (max: number): ValueKind =>
  createStringKind(
    `one line of at most ${max} characters`,
    (input) => input.length <= max && !hasControlCharacter(input) && input,
  );

export const createNameKind = (max = 30): ValueKind =>
  createStringKind(`a name of at most ${max} characters`, (input) => {
    const upper = input.trim().toUpperCase();
    return upper.length <= max && /^[\w/$-]*$/.test(upper) && upper;
  });

export const nameListKind: ValueKind = createStringKind("names separated by commas", (input) => {
  const names = input.toUpperCase().split(",").map((name) => name.trim()).filter(Boolean);
  return names.every((name) => /^[\w/$-]+$/.test(name)) && names.join(", ");
});

/** The first option is the initial value. */
export const createEnumKind = (...options: string[]): ValueKind =>
  createStringKind(
    `one of ${options.map((option) => option || '""').join(", ")}`,
    (input) => options.find((option) => option.toLowerCase() === input.trim().toLowerCase()),
    options[0],
  );

/** A zero-padded numeric identifier, such as message 001. */
export const createDigitsKind = (width: number): ValueKind =>
  createStringKind(
    `at most ${width} digits`,
    (input) => /^\d+$/.test(input) && input.length <= width && input.padStart(width, "0"),
  );

export const createIntegerKind = (width: number, max = 10 ** width - 1): ValueKind => ({
  initial: "0".repeat(width),
  expected: `a whole number from 0 to ${max}`,
  parse: (stored) => /^\d*$/.test(stored) ? Number(stored) : stored,
  serialize: (input) => Number(input) <= max ? createDigitsKind(width).serialize(input) : undefined,
});

export const booleanKind: ValueKind = {
  initial: "false",
  expected: "true or false",
  parse: (stored) => stored === "true",
  serialize: (input) => /^(true|false)$/.test(String(input)) ? String(input) : undefined,
};
