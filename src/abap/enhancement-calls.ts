// Finds the statements with which a program calls customer code: BAdIs, customer exits and user exits.
import { createKeywordMatcher, parseStatements, scanStatementSpans } from "./statements.ts";
import { createLineFinder } from "./text.ts";

export interface EnhancementCall {
  /** A `classicBadiInterface` is a classic BAdI that the statement identifies by its interface only. */
  kind: "badi" | "classicBadi" | "classicBadiInterface" | "customerExit" | "userExit";
  /** "" if the name is dynamic, or its variable is declared elsewhere. */
  name: string;
  /** The index in `sources`. */
  sourceIndex: number;
  line: number;
}

const RELEVANT_TEXT = /\bBADI\b|CL_EXITHANDLER|CUSTOMER-FUNCTION|'EXIT_|USEREXIT_|\bREF\s+TO\b/i;
const startsPoint = createKeywordMatcher("ENHANCEMENT-POINT", "ENHANCEMENT-SECTION");

/** The content of a character literal. */
const parseLiteral = (word = "") => /^['`](.*)['`]$/.exec(word)?.[1];

/** The last component of `lcl_x=>go_badi` or `me->mo_badi`. */
const getVariableName = (word: string) => word.replace(/^.*[>-]/, "");

/** `mainProgram` is the name from which SAP derives the function module of a customer exit. */
export function findEnhancementCalls(sources: string[], mainProgram: string): EnhancementCall[] {
  const calls: (EnhancementCall & { variable?: string })[] = [];
  const typesByVariable = new Map<string, string>();
  for (const [sourceIndex, source] of sources.entries()) {
    const findLine = createLineFinder(source);
    const localTypes = new Map<string, string>();
    const visitStatement = (text: string, start: number) => {
      const addCall = (kind: EnhancementCall["kind"], name = "", variable = "") =>
        calls.push({
          kind,
          name: name || localTypes.get(variable) || "",
          variable,
          sourceIndex,
          line: findLine(start),
        });
      for (const [, variable, type] of text.matchAll(/([\w/]+)\)? TYPE REF TO ([\w/]+)/g)) {
        localTypes.set(variable!, type!);
        typesByVariable.set(variable!, type!);
      }
      const [, badiVariable, dynamicName] = /^GET BADI (\S+)(?: TYPE \( ?(\S+?) ?\))?/.exec(text) ?? [];
      if (dynamicName) addCall("badi", parseLiteral(dynamicName));
      else if (badiVariable) addCall("badi", "", getVariableName(badiVariable));
      if (/CL_EXITHANDLER=>GET_INSTANCE\b/.test(text)) {
        const exitName = parseLiteral(/\bEXIT_NAME = (\S+)/.exec(text)?.[1]);
        if (exitName) addCall("classicBadi", exitName);
        else addCall("classicBadiInterface", "", getVariableName(/ INSTANCE = (\S+)/.exec(text)?.[1] ?? ""));
      }
      const [, exitNumber, exitModule] = /^CALL (?:CUSTOMER-FUNCTION '(\d{3})'|FUNCTION '(EXIT_\S+)')/.exec(text) ?? [];
      if (exitNumber) addCall("customerExit", mainProgram.replace(/[^/]+$/, `EXIT_$&_${exitNumber}`));
      if (exitModule) addCall("customerExit", exitModule);
      const userExit = /^FORM (USEREXIT_\w+)/.exec(text)?.[1];
      if (userExit) addCall("userExit", userExit);
    };
    scanStatementSpans(source, (start, end) => {
      if (!RELEVANT_TEXT.test(source.slice(start, end))) return;
      for (const { tokens, start: statementStart } of parseStatements(source, start, end)) {
        // Adjacent tokens, such as those of `a=>b(`, stay adjacent.
        const words = tokens.map(({ upper, start }, index) => (tokens[index - 1]?.end === start ? "" : " ") + upper);
        visitStatement(words.join("").trim(), statementStart);
      }
    });
  }
  return calls.map(({ variable = "", ...call }) => ({
    ...call,
    name: call.name || typesByVariable.get(variable) || "",
  }));
}

/** The `ENHANCEMENT-POINT` or `ENHANCEMENT-SECTION` statement called `name`. */
export function findExplicitOption(source: string, name: string): { spot: string; isSection: boolean } | undefined {
  let option: { spot: string; isSection: boolean } | undefined;
  scanStatementSpans(source, (start, end) => {
    if (!startsPoint(source, start)) return;
    const words = parseStatements(source, start, end)[0]?.tokens.map(({ upper }) => upper) ?? [];
    const spotIndex = words.indexOf("SPOTS") + 1;
    if (words[spotIndex - 2] !== name) return;
    option = { spot: words[spotIndex] ?? "", isSection: /^ENHANCEMENT-SECTION/i.test(source.slice(start, end)) };
  });
  return option;
}
