// Extracts the data sources and association targets of a CDS definition.

const NAME = String.raw`(?:/\w+/)?\w+`;
const COMMENT_OR_LITERAL = /'(?:[^'\\\n]|\\.)*'|(?:\/\/|--).*|\/\*[\s\S]*?(?:\*\/|$)/g;
const SELECTED_SOURCE = new RegExp(
  String.raw`\b(?:FROM|JOIN|PROJECTION\s+ON|HIERARCHY\s*\(\s*SOURCE)\b[\s(]*(${NAME})`,
  "g",
);
const ASSOCIATION_TARGET = new RegExp(
  String
    .raw`\b(?:ASSOCIATION|COMPOSITION|REDIRECTED)\b(?:\s|\[[^\]]{0,20}\]|\b(?:OF|TO|ONE|MANY|EXACT|PARENT|COMPOSITION|CHILD)\b)*(${NAME})`,
  "g",
);

export interface CdsSources {
  /** Empty for a table function or a custom entity, whose code could read anything. */
  selected: string[];
  associated: string[];
}

export function parseCdsSources(definition: string): CdsSources {
  const code = definition.replace(COMMENT_OR_LITERAL, " ").replaceAll('"', " ").toUpperCase();
  const matchNames = (pattern: RegExp) => [...new Set([...code.matchAll(pattern)].map(([, name]) => name!))];
  const isImplementedInAbap = /\bTABLE\s+FUNCTION\b|\bCUSTOM\s+ENTITY\b/.test(code);
  return {
    selected: isImplementedInAbap ? [] : matchNames(SELECTED_SOURCE),
    associated: matchNames(ASSOCIATION_TARGET),
  };
}
