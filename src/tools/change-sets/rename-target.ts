// Resolves the `member` of a rename to the declaration that is renamed.
import { listDeclarations } from "../../abap/member-declarations.ts";
import { findSimilarNames } from "../../abap/similarity.ts";
import { createLineFinder, findLineStart } from "../../abap/text.ts";
import { getTokenName, type Token, tokenizeSource } from "../../abap/tokens.ts";
import type { AdtClient } from "../../adt/client.ts";
import { getPartLabel, type Part } from "../../adt/objects/object.ts";
import { findMemberOrStructure, type MemberLocation, readPositionUri } from "../../adt/search/member-location.ts";
import { SourceReader } from "../../adt/search/source-reader.ts";
import { Failure } from "../../base/failure.ts";
import { renameMessages } from "../../messages/rename.ts";
import { usageMessages } from "../../messages/usage.ts";

export interface RenameTarget {
  /** Holds the declaration. */
  part: Part;
  name: string;
  positionUri: string;
  isRoutine: boolean;
  isInTestClass: boolean;
  /** The other names that are declared in the same class, interface, program source or signature. */
  siblingNames: string[];
  /** The `member` value that addresses the target in `part` after a rename to `newName`. */
  getRenamedMember(newName: string): string;
}

const RENAMABLE_KINDS: MemberLocation["kind"][] = ["method", "attribute", "constant", "type", "event", "form"];
const MAX_CANDIDATES = 10;

/** Screens and variants refer to a program's variables by name, and no check covers them. */
function assertRenamableMember({ kind, name, component }: MemberLocation & { component?: string }): void {
  if (component || !RENAMABLE_KINDS.includes(kind)) {
    const label = component ? `structure component ${name}-${component}` : `${kind} ${name}`;
    throw new Failure("unsupported", `Cannot rename the ${label}: expected a member of a class, or a FORM`, {
      next: renameMessages.renameWithEdits,
    });
  }
}

function assertNoAlias({ name, owner, isViaAlias }: MemberLocation, member: string): void {
  if (!isViaAlias) return;
  const requestedName = /([\w/]+)\W*$/.exec(member)![1]!.toUpperCase();
  throw new Failure(
    "input",
    `${requestedName} is an alias for ${owner}~${name}, and an alias cannot be renamed alone`,
    {
      next: usageMessages.pickMember,
      details: { candidates: [`${owner}~${name}`] },
    },
  );
}

/** The parameter names of a signature: each is followed by its typing, after the `)` of `VALUE(name)`. */
const listParameters = (tokens: Token[]): Token[] =>
  tokens.filter((token, index) =>
    index > 1 && token.text !== ")" &&
    /^(?:TYPE|LIKE|STRUCTURE)$/.test(tokens[index + (tokens[index + 1]?.text === ")" ? 2 : 1)]?.upper ?? "")
  );

function locateParameter(location: MemberLocation, parameters: Token[], parameterName: string) {
  const { source } = location;
  const names = parameters.map(getTokenName);
  const name = parameterName.toUpperCase();
  const token = parameters[names.indexOf(name)];
  if (!token) {
    throw new Failure("input", `${location.name} has no parameter ${name}`, {
      next: usageMessages.pickMember,
      details: { candidates: findSimilarNames(names, name, MAX_CANDIDATES).map((each) => `${location.name}(${each})`) },
    });
  }
  const offset = token.end - name.length;
  return { name, line: createLineFinder(source)(offset), column: offset - findLineStart(source, offset), names };
}

/** `member` is what `locateMember` accepts, optionally followed by `(parameter)`. */
export async function locateRenameTarget(adt: AdtClient, objectPart: Part, member: string): Promise<RenameTarget> {
  const [, memberName = member, parameterName] = /^([^(]+)\( ?([\w/]+) ?\)$/.exec(member.trim()) ?? [];
  const reader = new SourceReader(adt);
  const location = await findMemberOrStructure(reader, objectPart, memberName);
  assertRenamableMember(location);
  if (!parameterName) assertNoAlias(location, memberName);
  const { part, source, kind, owner, name } = location;
  const declarations = listDeclarations(source);
  // FORMs have a namespace of their own.
  const siblings = declarations.filter((each) => each.owner === owner && (each.kind === "form") === (kind === "form"));
  const qualifier = kind === "form" ? "FORM " : owner ? `${owner}=>` : "";
  if (!parameterName) {
    return {
      part,
      name,
      positionUri: await readPositionUri(reader, location),
      isRoutine: kind === "method" || kind === "form",
      isInTestClass: declarations.some((each) => each.name === owner && each.isForTesting),
      siblingNames: siblings.map((each) => each.name),
      getRenamedMember: (newName) => qualifier + newName,
    };
  }
  const { statement } = siblings.find((each) => each.name === name)!;
  const parameter = locateParameter(location, listParameters(tokenizeSource(source, statement)), parameterName);
  return {
    part,
    name: parameter.name,
    positionUri: await readPositionUri(reader, { part, ...parameter }),
    isRoutine: false,
    isInTestClass: false,
    siblingNames: parameter.names,
    getRenamedMember: (newName) => `${qualifier}${name}(${newName})`,
  };
}

/** SAP's check finds a collision with an inherited name, after the drafts are saved. */
export function assertNameIsUnused({ part, name, siblingNames }: RenameTarget, newName: string): void {
  if (!siblingNames.includes(newName.toUpperCase())) return;
  throw new Failure("conflict", `Cannot rename ${name}: ${getPartLabel(part)} already declares ${newName}`, {
    next: renameMessages.chooseOtherName,
  });
}
