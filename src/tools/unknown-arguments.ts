// Decides whether an argument that a tool does not declare can be ignored without changing the call's meaning.
import { distance } from "fastest-levenshtein";
import listing from "./listing.json" with { type: "json" };
import type { Tool } from "./tool.ts";

export interface UnknownArgument {
  /** The path of the containing object, such as `edits.0.`; empty at the top level. */
  path: string;
  name: string;
  value: unknown;
  declaredNames: string[];
}

export const normalizeName = (name: string): string => name.replace(/[_-]/g, "").toLowerCase();

/** Hosts add these to every tool's schema for their own use. */
const HOST_ARGUMENTS = new Set(
  `explanation reason reasoning rationale justification thought thoughts intent purpose toolcallid tooluseid callid
   requestid sessionid conversationid chatinput randomstring dummy taskprogress requiresapproval waitforprevioustools
   toolsummary toolaction`.split(/\s+/),
);

/** Besides the words in declared parameter names, these indicate a filter, a scope or an option. */
const OPTION_WORDS =
  `limit top offset page skip only exclude filter where sort order depth level scope range since until
  before after date time owner author status state mode kind category format variant level member field attribute form
  routine symbol component part section path url file class program table view system client language lang locale search
  term keyword prefix regex sql code content test severity priority revision branch column row`.split(/\s+/);

function splitWords(name: string): string[] {
  const words = name.replace(/([a-z\d])([A-Z])/g, "$1 $2").toLowerCase().match(/[a-z]+/g) ?? [];
  return words.map((word) => word.replace(/(?<!s)(?:(?<=ss)e)?s$/, ""));
}

function listSignificantWords(): string[] {
  const parameterNames = listing.flatMap(({ inputSchema }) => Object.keys(inputSchema.properties ?? {}));
  return [...parameterNames, ...OPTION_WORDS].flatMap(splitWords);
}

/** A change tolerates host arguments only. A read also tolerates text under a name unrelated to any parameter. */
export function isIgnorable({ effect }: Tool, { path, name, value, declaredNames }: UnknownArgument): boolean {
  const normalized = normalizeName(name);
  if (path) return false;
  if (HOST_ARGUMENTS.has(normalized) || name === "_meta") return true;
  if (effect !== "read" || typeof value !== "string" || /^\s*(true|false|\d+)\s*$/i.test(value)) return false;
  if (declaredNames.some((declared) => distance(normalizeName(declared), normalized) <= 2)) return false;
  const words = splitWords(name);
  return !listSignificantWords().some((word) => words.includes(word) || word.length > 4 && normalized.includes(word));
}
