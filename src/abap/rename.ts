// Replaces a name at given ranges of a source, and validates the new name.
import { Failure } from "../base/failure.ts";
import { renameMessages } from "../messages/rename.ts";
import { findCodeMentions } from "./name-mentions.ts";
import { findRoutineInStructure } from "./outline.ts";
import { SourceStructure } from "./structure.ts";
import { createLineFinder } from "./text.ts";

/** Lines count from 1. Columns count UTF-16 code units from 0, and `endColumn` is exclusive. */
export interface NameRange {
  line: number;
  column: number;
  endColumn: number;
  /** If set, `line` counts from the METHOD statement of this method. */
  method?: string;
}

export interface Renaming {
  oldName: string;
  newName: string;
  /** A method or a FORM, which no variable can hide. */
  isRoutine: boolean;
}

const MAX_NAME_LENGTH = 30;
/** The runtime finds these by name, so a rename from or to one compiles and changes the behaviour. */
const SPECIAL_METHODS = ["CONSTRUCTOR", "CLASS_CONSTRUCTOR"];
const FIXTURE_METHODS = ["SETUP", "TEARDOWN", "CLASS_SETUP", "CLASS_TEARDOWN"];
const PREDEFINED_NAMES = ["ME", "SUPER", "SY", "SYST", "SPACE", "TABLE_LINE"];

export function assertValidName(newName: string): void {
  if (/^(\/\w{3,}\/\w|[A-Za-z_])\w*$/.test(newName) && newName.length <= MAX_NAME_LENGTH) return;
  const expected = `at most ${MAX_NAME_LENGTH} letters, digits and underscores, starting with a letter or underscore`;
  throw new Failure("input", `Invalid newName ${JSON.stringify(newName.slice(0, 80))}: expected ${expected}`, {
    next: renameMessages.chooseOtherName,
  });
}

export function assertRenamable({ oldName, newName, isRoutine }: Renaming, { isInTestClass = false } = {}): void {
  const names = [oldName.toUpperCase(), newName.toUpperCase()];
  const reservedNames = isRoutine ? [...SPECIAL_METHODS, ...isInTestClass ? FIXTURE_METHODS : []] : PREDEFINED_NAMES;
  const reserved = names.find((name) => reservedNames.includes(name));
  const reason = names[0] === names[1]
    ? "ABAP names ignore letter case, so they are the same name"
    : reserved && `${reserved} has a predefined meaning in ABAP`;
  if (!reason) return;
  throw new Failure("input", `Cannot rename ${oldName} to ${newName}: ${reason}`, {
    next: renameMessages.chooseOtherName,
  });
}

/** Follows the letter case of the replaced text, except that a mixed-case `newName` is kept in lower-case code. */
function matchLetterCase(replaced: string, newName: string): string {
  if (replaced === replaced.toUpperCase()) return newName.toUpperCase();
  return newName === newName.toUpperCase() ? newName.toLowerCase() : newName;
}

/** The name of the macro that `lineText` calls, if `source` defines it. */
function findCalledMacro(source: string, lineText: string): string | undefined {
  const name = lineText.match(/^\s*([\w/%-]+)/)?.[1];
  return name && new RegExp(String.raw`^\s*DEFINE\s+${RegExp.escape(name)}\s*\.`, "im").test(source) ? name : undefined;
}

/** The offset of `oldName` in each range. Throws if a range holds anything else. */
function resolveRanges(source: string, ranges: NameRange[], oldName: string, sourceLabel: string): Set<number> {
  const lineStarts = [0, ...[...source.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const structure = ranges.some(({ method }) => method) ? new SourceStructure(source) : undefined;
  // A range may include the interface of `if~name`, or the escape character of `!name`.
  const pattern = new RegExp(`^(?:[\\w/]+~|!)?${RegExp.escape(oldName)}$`, "i");
  return new Set(ranges.map(({ line: relativeLine, column, endColumn, method }) => {
    const line = relativeLine + (method ? findRoutineInStructure(structure!, method).from - 1 : 0);
    const lineStart = lineStarts[line - 1] ?? source.length;
    const lineText = source.slice(lineStart, lineStarts[line]);
    const found = lineText.slice(column, endColumn);
    const isWholeWord = !/\w/.test((lineText[column - 1] ?? "") + (lineText[endColumn] ?? ""));
    if (pattern.test(found) && isWholeWord) return lineStart + column + found.length - oldName.length;
    const macroName = findCalledMacro(source, lineText);
    if (macroName) {
      const reason = `line ${line} of ${sourceLabel} uses it through the macro ${macroName}`;
      throw new Failure("unsupported", `Cannot rename ${oldName}: ${reason}`, { next: renameMessages.renameWithEdits });
    }
    const message = `Expected ${oldName} at line ${line}, column ${column + 1} of ${sourceLabel}, ` +
      `but the line is ${JSON.stringify(lineText.trim())}`;
    throw new Failure("conflict", message, { next: renameMessages.activateDraftsFirst });
  }));
}

/** Where both names occur unqualified in one routine, one would hide the other, which is no syntax error. */
function assertNoShadowing(source: string, offsets: number[], renaming: Renaming, sourceLabel: string): void {
  const { oldName, newName, isRoutine } = renaming;
  const existing = findCodeMentions(source, newName)
    .filter(({ offset, isQualified }) => !isQualified && isRoutine === (source[offset + newName.length] === "("));
  if (existing.length === 0) return;
  const { classes, routines } = new SourceStructure(source);
  const scopes = [
    ...routines.map(({ range }) => range),
    ...[...classes.values()].flatMap(({ methods }) => [...methods.values()]).flatMap((each) =>
      each.implementation ?? []
    ),
  ];
  // A method hides the built-in function of its name in every routine.
  const collision = existing.find(({ offset }) =>
    isRoutine
      ? offsets.length > 0
      : scopes.some(({ start, end }) =>
        start <= offset && offset < end && offsets.some((other) => start <= other && other < end)
      )
  );
  if (!collision) return;
  const line = createLineFinder(source)(collision.offset);
  throw new Failure("conflict", `Cannot rename ${oldName}: line ${line} of ${sourceLabel} already uses ${newName}`, {
    next: renameMessages.chooseOtherName,
  });
}

/** Ranges in comments and literals are left alone. `sourceLabel` names the source in errors. */
export function renameInRanges(source: string, ranges: NameRange[], renaming: Renaming, sourceLabel: string): string {
  const { oldName, newName } = renaming;
  const offsets = resolveRanges(source, ranges, oldName, sourceLabel);
  const mentions = findCodeMentions(source, oldName).filter(({ offset }) => offsets.has(offset));
  const unqualifiedOffsets = mentions.filter(({ isQualified }) => !isQualified).map(({ offset }) => offset);
  assertNoShadowing(source, unqualifiedOffsets, renaming, sourceLabel);
  let result = "";
  let copiedUntil = 0;
  for (const { offset } of mentions) {
    result += source.slice(copiedUntil, offset);
    copiedUntil = offset + oldName.length;
    result += matchLetterCase(source.slice(offset, copiedUntil), newName);
  }
  return result + source.slice(copiedUntil);
}
