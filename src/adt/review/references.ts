// The repository objects that the content of a request refers to.
import { removeDdlComments } from "../../abap/ddl-text.ts";
import { parseCdsSources } from "../../abap/cds-sources.ts";
import { findDdlReferences } from "../../abap/dependencies.ts";
import { findIndirectReferences } from "../../abap/indirect-references.ts";
import { findReferences } from "../../abap/references.ts";
import { listWordStatements } from "../../abap/word-statements.ts";
import { isRecord, uniqueBy } from "../../base/collections.ts";
import { type Usage, USAGES_BY_DEFINITION_KEY } from "../objects/types/transport-content.ts";
import type { ObjectChange, PartChange } from "./object-changes.ts";

export interface ObjectUsage {
  name: string;
  usage: Usage;
}

const OBJECT_NAME = /^(?=.{1,40}$)(?:\/\w+\/)?[\w$]+$/;

/** What `findDdlReferences` and `parseCdsSources` leave out. */
const DDL_PATTERNS: [Usage, RegExp][] = [
  ["type", /\b(?:EXTEND (?:TYPE|VIEW(?: ENTITY)?)|ANNOTATE (?:VIEW|ENTITY)|GRANT SELECT ON|DRAFT TABLE) ([\w/]+)/g],
  ["type", /\bFOREIGN KEY (?:\[[^\]]*\] ?)?([\w/]+)/g],
  ["type", / AS ([\w/]+)(?: PRESERVING TYPE)? ?\)/g],
  ["searchHelp", /\bVALUE HELP ([\w/]+)/g],
  ["class", /\b(?:IMPLEMENTATION IN CLASS|IMPLEMENTED BY METHOD) ([\w/]+)/g],
];

function findDdlUsages(text: string): ObjectUsage[] {
  const code = removeDdlComments(text, " ").replace(/\s+/g, " ").toUpperCase();
  const { selected, associated } = parseCdsSources(text);
  return [
    ...findDdlReferences(text, text),
    ...[...selected, ...associated].map((name) => ({ name, usage: "table" as const })),
    ...DDL_PATTERNS.flatMap(([usage, pattern]) =>
      [...code.matchAll(pattern)].map(([, name = ""]) => ({ name, usage }))
    ),
  ];
}

function findDefinitionUsages(text: string): ObjectUsage[] {
  const definition: unknown = text.startsWith("{") && JSON.parse(text);
  if (!isRecord(definition)) return [];
  const typeUsage: Usage = definition.typeKind === "domain" ? "domain" : "type";
  return Object.entries({ ...USAGES_BY_DEFINITION_KEY, typeName: typeUsage })
    .map(([key, usage]) => ({ name: String(definition[key] ?? ""), usage }));
}

function findPartUsages({ part: { kind }, text }: PartChange, objectSource: string): ObjectUsage[] {
  if (kind.codec) return findDefinitionUsages(text);
  if (kind.language === "ddl") return findDdlUsages(text);
  if (kind.language !== "abap") return [];
  return [...findReferences(text, objectSource), ...findIndirectReferences(listWordStatements(text))];
}

/** Includes the container that an import needs: the function group of a member, or the package of a whole object. */
export function findObjectUsages({ object, parts, isWhole, packageName }: ObjectChange): ObjectUsage[] {
  const objectSource = parts.filter(({ part }) => part.kind.language === "abap").map(({ text }) => text).join("\n");
  const usages: ObjectUsage[] = [
    ...parts.flatMap((part) => findPartUsages(part, objectSource)),
    { name: isWhole ? packageName ?? "" : object?.group?.name ?? "", usage: isWhole ? "package" : "functionGroup" },
  ];
  return uniqueBy(usages.filter(({ name }) => OBJECT_NAME.test(name)), ({ name, usage }) => `${usage} ${name}`);
}
