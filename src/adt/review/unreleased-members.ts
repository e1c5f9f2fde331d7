// Finds the members of a dependency that a request uses, and that its last released version lacks.
import { findDeclaredVariables } from "../../abap/declarations.ts";
import { removeDdlComments } from "../../abap/ddl-text.ts";
import { listMessageNumbers } from "../../abap/indirect-references.ts";
import {
  filterUsedMembers,
  getMemberKey,
  listAbapMembers,
  listDdlMembers,
  type Member,
} from "../../abap/members-used.ts";
import { listAddedStatements } from "../../abap/word-statements.ts";
import { isFailure } from "../../base/failure.ts";
import type { Part } from "../objects/object.ts";
import type { ObjectChange } from "./object-changes.ts";

function listMembers({ kind }: Part, text: string): Member[] {
  if (kind.language === "abap") return listAbapMembers(text);
  if (kind.language === "ddl") return listDdlMembers(text);
  return [...text.matchAll(/"number": "(\d+)"/g)].map(([, name = ""]) => ({ name }));
}

export function listAddedMembers(part: Part, before: string, after: string): Member[] {
  const previousKeys = new Set(listMembers(part, before).map(getMemberKey));
  // A new structure stands for its components, whose names are often common ones.
  return listMembers(part, after).filter((member) =>
    !previousKeys.has(getMemberKey(member)) && (!member.structure || previousKeys.has(member.structure))
  );
}

const hasClause = (source: string, keywords: string, ownerName: string) =>
  new RegExp(String.raw`\b(?:${keywords})\s+'?${RegExp.escape(ownerName)}\b`, "i").test(source);

/** Whether `source` can use the members of `ownerName` without a selector. */
export const inheritsMembers = (source: string, ownerName: string): boolean =>
  hasClause(source, String.raw`INHERITING\s+FROM|INCLUDE(?!\s+(?:TYPE|STRUCTURE))`, ownerName);

export const listDdlWords = (text: string): Set<string> =>
  new Set(removeDdlComments(text, " ").toUpperCase().match(/[\w/]+/g));

/** Only code that `change` adds counts: released code that has the same name in it means something else. */
export async function findUsedMembers(change: ObjectChange, dependency: Part, members: Member[]): Promise<string[]> {
  const ownerName = dependency.object.name;
  const used: Member[] = [];
  for (const { part, text, pendingBaseline } of members.length ? change.parts : []) {
    const baseline = await pendingBaseline;
    const before = isFailure(baseline) ? "" : baseline?.text ?? "";
    if (part.kind.language === "ddl") {
      // A structure that includes or appends to another one names none of its fields.
      const [previousWords, words] = [listDdlWords(before), listDdlWords(text)];
      const readsFields = !change.object?.type.storage;
      used.push(...members.filter(({ name }) => readsFields && words.has(name) && !previousWords.has(name)));
    }
    if (part.kind.language !== "abap") continue;
    const statements = listAddedStatements(before, text);
    if (dependency.kind.codec) {
      const numbers = listMessageNumbers(statements, ownerName, hasClause(text, "MESSAGE-ID", ownerName));
      used.push(...members.filter(({ name }) => numbers.includes(name)));
    } else {
      const isInherited = inheritsMembers(text, ownerName);
      // The selection of a component does not show the type of its structure, which can be one of `text`.
      const ownNames = findDeclaredVariables(text);
      const { ambiguous = [], distinct = [] } = Object.groupBy(
        members,
        ({ name, structure }) =>
          (structure || dependency.kind.language === "ddl") && ownNames.has(name) ? "ambiguous" : "distinct",
      );
      const ownerStatements = statements.filter(({ words }) => words.some((word) => word.startsWith(ownerName)));
      used.push(...filterUsedMembers(ambiguous, ownerStatements, { ownerName, isInherited }));
      used.push(...filterUsedMembers(distinct, statements, { ownerName, isInherited }));
    }
  }
  return [...new Set(used.map(getMemberKey))];
}
