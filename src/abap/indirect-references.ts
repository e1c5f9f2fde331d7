// References to objects that are not types, and statements whose target is known only at run time.
import type { WordStatement } from "./word-statements.ts";

export interface IndirectReference {
  name: string;
  usage: "program" | "messageClass" | "transformation" | "transaction" | "lockObject";
}

const PATTERNS: [IndirectReference["usage"], RegExp][] = [
  ["program", /^(?:SUBMIT|PERFORM \S+ IN PROGRAM) ([\w/]+)/],
  ["program", /^PERFORM \S+ \( ([\w/]+) \)/],
  ["program", /^INCLUDE ([\w/]+)(?: IF FOUND)?$/],
  ["messageClass", /(?:^| )MESSAGE [AEISWX]\d{3} \( ([\w/]+) \)/],
  ["messageClass", /(?:(?:^| )MESSAGE ID '| MESSAGE-ID '?| MSGID TYPE \S+ VALUE ')([\w/]+)/],
  ["transformation", /^CALL TRANSFORMATION ([\w/]+)/],
  ["transaction", /^(?:CALL|LEAVE TO) TRANSACTION '([\w/]+)'/],
  ["lockObject", /^CALL FUNCTION '(?:EN|DE)QUEUE_(\w+)'/],
];

const DYNAMIC_TARGET = new RegExp([
  String.raw`^CALL (?:FUNCTION|TRANSACTION) [^'\x60]`,
  String.raw`^CALL METHOD (?:\S+[=-]> )?\(`,
  String.raw`^(?:SUBMIT|PERFORM|CALL TRANSFORMATION|UPDATE|MODIFY|INSERT|INSERT INTO|DELETE|DELETE FROM) \(`,
  String.raw`^PERFORM .* IN PROGRAM \(`,
  String.raw`^CREATE (?:OBJECT|DATA) \S+ TYPE (?:[A-Z]+ )*\(`,
  String.raw`^SELECT .*\bFROM \( \S+ \)`,
].join("|"));

export function findIndirectReferences(statements: WordStatement[]): IndirectReference[] {
  return statements.flatMap(({ words }) => {
    const text = words.join(" ");
    return PATTERNS.flatMap(([usage, pattern]) => {
      const name = pattern.exec(text)?.[1];
      return name ? { name, usage } : [];
    });
  });
}

export const hasDynamicTarget = ({ words }: WordStatement): boolean => DYNAMIC_TARGET.test(words.join(" "));

/** The numbers of the messages that `statements` send from `messageClass`, or without naming a class if it is `isDefault`. */
export function listMessageNumbers(statements: WordStatement[], messageClass: string, isDefault: boolean): string[] {
  return statements.flatMap(({ words }) => {
    const text = words.join(" ");
    const [, shortNumber, shortClass] = /(?:^| )MESSAGE [AEISWX](\d{3})(?: \( (\S+) \))?(?: |$)/.exec(text) ?? [];
    if (shortNumber) return (shortClass ? shortClass === messageClass : isDefault) ? shortNumber : [];
    const [, longClass, longNumber = ""] = /(?:^| )MESSAGE ID '(\S+)' .*NUMBER '?(\d+)/.exec(text) ?? [];
    return longClass === messageClass ? longNumber.padStart(3, "0") : [];
  });
}
