// Replaces, adds or removes one whole method, FORM or module.
import { Failure } from "../base/failure.ts";
import type { LocalizedText } from "../messages/localized-text.ts";
import { sourceMessages } from "../messages/source.ts";
import { findMatchingRoutines, findRoutineInStructure, type Routine } from "./outline.ts";
import { parseStatements, scanStatementSpans } from "./statements.ts";
import { createStructureParser, type ScannedClass, type SourceStructure } from "./structure.ts";
import { findLineEnd, findLineStart, normalizeSource, skipSpacesBackward } from "./text.ts";
import { getTokenName, type Span } from "./tokens.ts";

const BLOCK_KEYWORD = /^(?:END)?(?:METHOD|FORM|MODULE|FUNCTION|CLASS|INTERFACE)$/;

interface RoutineText {
  text: string;
  /** The keyword and name of the opening statement. Absent if `text` is a body. */
  header?: { keyword: string; name: string };
}

const createInputError = (reason: string, next: LocalizedText = sourceMessages.sendOneRoutine) =>
  new Failure("input", `methodSource ${reason}`, { next });

/** The last segment of `LCL_X=>NAME`, and the name in `FORM NAME` or `NAME OUTPUT`. */
function parseMethodName(method: string): { owner?: string; name: string } {
  const [member = "", owner] = method.trim().toUpperCase().split(/[=-]>/).reverse();
  return { owner, name: member.replace(/^(?:FORM|MODULE|FUNCTION)\s+/, "").split(/\s/)[0]! };
}

function parseRoutineText(methodSource: string): RoutineText {
  const text = normalizeSource(methodSource).replace(/^(?:[ \t]*\n)+/, "").trimEnd();
  const statements: string[][] = [];
  let isTerminated = true;
  scanStatementSpans(text, (start, end) => {
    isTerminated = text[end - 1] === ".";
    statements.push(...parseStatements(text, start, end).map(({ tokens }) => tokens.map(getTokenName)));
  });
  if (!isTerminated) throw createInputError("ends in the middle of a statement");
  const [[keyword = "", name = ""] = []] = statements;
  if (/^(?:CLASS-)?METHODS$/.test(keyword) && name !== "=") {
    throw createInputError("starts with a declaration", sourceMessages.declareMethod);
  }
  const blockStatements = statements.filter(([first = "", second]) =>
    BLOCK_KEYWORD.test(first) && !second?.endsWith("=")
  );
  if (blockStatements.length === 0) return { text };
  if (blockStatements[0] !== statements[0] || !/^(?:METHOD|FORM|MODULE)$/.test(keyword)) {
    throw createInputError(`contains ${blockStatements[0]![0]}, but does not start with METHOD, FORM or MODULE`);
  }
  if (statements.at(-1)![0] !== `END${keyword}`) throw createInputError(`does not end with END${keyword}`);
  if (blockStatements.length > 2) throw createInputError("contains more than one routine");
  return { text, header: { keyword, name } };
}

/** Removes `span`, and its lines with their trailing comment unless they hold other code. */
function removeSpan(source: string, span: Span): string {
  const [start, lineEnd] = [skipSpacesBackward(source, span.start), findLineEnd(source, span.end)];
  if (!/^[ \t]*(?:"|$)/.test(source.slice(span.end, lineEnd))) {
    return source.slice(0, span.start) + source.slice(span.end);
  }
  if (start > findLineStart(source, start)) return source.slice(0, start) + source.slice(lineEnd);
  let from = start;
  // An ABAP Doc comment would otherwise document the next declaration.
  while (from > 0 && /^\s*"!/.test(source.slice(findLineStart(source, from - 1), from))) {
    from = findLineStart(source, from - 1);
  }
  const isBetweenBlankLines = source.startsWith("\n\n", from - 2) && source[lineEnd + 1] === "\n";
  return source.slice(0, from) + source.slice(lineEnd + (isBetweenBlankLines ? 2 : 1));
}

/** Removes the METHODS statement at `offset`, which may be one part of a chain. */
function removeDeclaration(source: string, offset: number): string {
  let result = source;
  scanStatementSpans(source, (start, end) => {
    if (offset < start || offset >= end) return;
    const chain = parseStatements(source, start, end);
    const index = chain.findIndex((statement) => offset < statement.end);
    const { tokens, end: partEnd } = chain[index]!;
    result = removeSpan(source, { start: chain.length === 1 ? start : tokens[1]!.start, end: partEnd });
    const commaOffset = index > 0 && index === chain.length - 1 ? chain[index - 1]!.end - 1 : undefined;
    if (commaOffset) result = `${result.slice(0, commaOffset)}.${result.slice(commaOffset + 1)}`;
  });
  return result;
}

function removeRoutine(source: string, structure: SourceStructure, routine: Routine): string {
  const definition = structure.classes.get(routine.owner!)?.methods.get(routine.name)?.definition;
  // The declaration precedes the implementation, so its offset stays valid.
  const withoutBody = routine.hasBody ? removeSpan(source, routine) : source;
  return definition ? removeDeclaration(withoutBody, definition.start) : withoutBody;
}

function replaceRoutine(source: string, routine: Routine, { text, header }: RoutineText): string {
  const current = source.slice(routine.start, routine.end);
  if (header) {
    const start = skipSpacesBackward(source, routine.start);
    const startsLine = start === findLineStart(source, start);
    const indentation = /^[ \t*]/.test(text) ? "" : source.slice(start, routine.start);
    const rest = source.slice(routine.end);
    // A comment at the end of `text` must not swallow code that follows on the same line.
    const lineBreak = /^[ \t]*(?:["\n]|$)/.test(rest) ? "" : "\n";
    return source.slice(0, start) + (startsLine ? indentation : "\n") + text + lineBreak + rest;
  }
  const spans: Span[] = [];
  scanStatementSpans(current, (start, end) => spans.push({ start, end }));
  const [opening, closing] = [spans[0]!, spans.at(-1)!];
  if (!/^END(?:METHOD|FORM|MODULE|FUNCTION)\b/i.test(current.slice(closing.start))) {
    throw createInputError(`is only a body, but ${routine.name} has no closing statement`);
  }
  const [headerComment = ""] = /^[ \t]*".*/.exec(current.slice(opening.end)) ?? [];
  const head = source.slice(0, routine.start + opening.end) + headerComment;
  return `${head}\n${text}\n${source.slice(skipSpacesBackward(source, routine.start + closing.start))}`;
}

/** The class that gets the implementation of `method`. Throws unless its definition allows one. */
export function findImplementingClass(structure: SourceStructure, method: string): ScannedClass {
  const { owner, name } = parseMethodName(method);
  const [interfaceName, interfaceMethod] = name.split("~");
  const classes = [...structure.classes.values()].filter((each) =>
    each.kind === "class" && (owner ?? each.name) === each.name
  );
  const implementers = classes.filter(({ interfaces }) => interfaces.includes(interfaceName!));
  const declarers = classes.filter(({ methods, aliases }) => methods.has(name) || aliases.has(name));
  // An interface can include other interfaces, which its class does not name. SAP's check decides that case.
  const possible = classes.filter((each) => each.interfaces.length > 0 || !structure.definedClasses.has(each.name));
  const candidates = declarers.length || !interfaceMethod ? declarers : implementers.length ? implementers : possible;
  if (candidates.length === 1) return candidates[0]!;
  if (candidates.length > 1) {
    throw new Failure("input", `Cannot add ${name}: ${candidates.length} classes can implement it`, {
      next: sourceMessages.selectRoutine,
      details: { candidates: candidates.map((each) => `${each.name}=>${name}`) },
    });
  }
  const declaration = interfaceMethod ? `INTERFACES ${interfaceName}` : `METHODS ${name}`;
  throw new Failure("input", `Cannot add ${name}: ${owner ?? "the class"} has no declaration ${declaration}`, {
    next: sourceMessages.declareMethod,
  });
}

function addMethod(source: string, structure: SourceStructure, owner: string, name: string, input: RoutineText) {
  const end = structure.implementationEnds.get(owner);
  if (end === undefined) {
    throw new Failure("input", `Cannot add ${name}: the source has no CLASS ${owner} IMPLEMENTATION block`, {
      next: sourceMessages.addImplementationBlock,
    });
  }
  const text = input.header ? input.text : `METHOD ${name.toLowerCase()}.\n${input.text}\n  ENDMETHOD.`;
  const head = source.slice(0, skipSpacesBackward(source, end));
  const [blankLine, indentation] = [head.endsWith("\n\n") ? "\n" : "", /^[ \t*]/.test(text) ? "" : "  "];
  return `${head}${head.endsWith("\n") ? "" : "\n"}${indentation}${text}\n${blankLine}${source.slice(head.length)}`;
}

/** The keyword of the routine in `methodSource`, or undefined if it is a body or empty. Throws if it is malformed. */
export const parseRoutineKeyword = (methodSource: string): string | undefined =>
  parseRoutineText(methodSource).header?.keyword;

/** Whether the other sources of the program can affect what `setRoutineSource` must do with the source of `structure`. */
export function dependsOnOtherSources(structure: SourceStructure, method: string, methodSource: string): boolean {
  const [routine] = findMatchingRoutines(structure, method);
  if (!routine) return true;
  if (routine.owner === undefined || routine.hasBody && methodSource.trim()) return false;
  return !structure.definedClasses.has(routine.owner) || !structure.implementationEnds.has(routine.owner);
}

/**
 * `methodSource` is a whole routine or its body. If it is empty, the routine is removed with its declaration.
 * `isDeclared` skips the check that an added method, named as `CLASS=>METHOD`, is declared in `source`.
 */
export function setRoutineSource(
  source: string,
  method: string,
  methodSource: string,
  isDeclared = false,
  parseStructure = createStructureParser(),
): string {
  const structure = parseStructure(source);
  const input = parseRoutineText(methodSource);
  const { header } = input;
  const requested = parseMethodName(method);
  const isNew = findMatchingRoutines(structure, method).length === 0 && input.text !== "" &&
    (header !== undefined || isDeclared || requested.name.includes("~"));
  const routine = isNew ? undefined : findRoutineInStructure(structure, method);
  if (!input.text) return removeRoutine(source, structure, routine!);
  const name = routine?.name ?? requested.name;
  const alias = structure.classes.get(routine?.owner ?? "")?.aliases.get(header?.name ?? "");
  if (header && header.name !== name && alias !== name) {
    throw createInputError(`starts with ${header.keyword} ${header.name}, but method is ${name}`);
  }
  if (routine && header && (header.keyword === "METHOD") !== (routine.owner !== undefined)) {
    throw createInputError(`starts with ${header.keyword}, but ${routine.qualifiedName} is another kind of routine`);
  }
  if (routine?.hasBody) return replaceRoutine(source, routine, input);
  if (header && header.keyword !== "METHOD") return `${source.trimEnd()}\n\n${input.text}\n`.trimStart();
  const isInClass = structure.classes.get(routine?.owner ?? "")?.kind === "class";
  const owner = (isInClass && routine?.owner) || (isDeclared && requested.owner) ||
    findImplementingClass(structure, method).name;
  return addMethod(source, structure, owner, name, input);
}
