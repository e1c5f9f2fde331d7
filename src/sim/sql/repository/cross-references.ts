// The where-used index: the objects that each active include references.
import { scanStatements } from "../../abap/statements.ts";
import { getKind } from "../../state/kinds.ts";
import type { Row } from "../../state/objects.ts";
import type { System } from "../../state/system.ts";
import { defineTable, type SqlTable } from "../table.ts";
import { getAllIncludes } from "./includes.ts";

const CALL_PATTERNS = Object.entries({
  F: /^CALL FUNCTION '([^']+)'/,
  R: /^SUBMIT ([\w/]+)/,
  T: /^(?:CALL|LEAVE TO) TRANSACTION '([^']+)'/,
});

function getNormalizedStatements(text: string): string[] {
  return [...scanStatements(text)].map(({ words }) => words.map((word) => word.text).join(" "));
}

function getCallRows(system: System): Row[] {
  return getAllIncludes(system, "active").flatMap(({ name: INCLUDE, text }) => {
    const statements = getNormalizedStatements(text);
    return CALL_PATTERNS.flatMap(([TYPE, pattern]) => {
      const names = new Set(statements.flatMap((statement) => pattern.exec(statement)?.[1] ?? []));
      return [...names].map((NAME) => ({ TYPE, NAME, INCLUDE }));
    });
  });
}

function getTypeRows(system: System): Row[] {
  const typeKinds = [getKind("TABL"), getKind("CLAS")];
  return getAllIncludes(system, "active").flatMap(({ name: INCLUDE, object, text }) => {
    const names = new Set(
      getNormalizedStatements(text).join("\n").replace(/'[^'\n]*'|`[^`\n]*`/g, "").match(/[\w/]+/g),
    );
    const isType = (name: string) =>
      typeKinds.some((kind) => (system.repository.findInNameScope(kind, name) ?? object) !== object);
    return [...names].filter(isType).map((NAME) => ({ OTYPE: "TY", NAME, INCLUDE, DIRECT: "X", STATE: "A" }));
  });
}

export const crossReferenceTables: SqlTable[] = [
  defineTable("CROSS", "*TYPE:C1 *NAME:C30 *INCLUDE:C40", getCallRows),
  defineTable("WBCROSSGT", "*OTYPE:C2 *NAME:C120 *INCLUDE:C40 DIRECT:C1 INDIRECT:C1 STATE:C1", getTypeRows),
];
