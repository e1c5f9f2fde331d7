// The references that abaplint resolves in its scopes, which covers those that need type inference.
import { createHash } from "node:crypto";
import type * as abaplint from "@abaplint/core";
import { languageVersions } from "../check/abaplint.ts";
import type { LintFile } from "../check/lint-files.ts";
import type { System } from "../state/system.ts";
import type { FilePosition, ScopeReference } from "./scope-reference.ts";

type Library = typeof abaplint;
type Reference = ReturnType<abaplint.ISpaghettiScopeNode["getData"]>["references"][number];

const BRACKET_DEPTHS: Record<string, number> = { "(": 1, "[": 1, ")": -1, "]": -1 };

function getFilePosition(identifier: abaplint.Identifier): FilePosition & { text: string } {
  const start = identifier.getStart();
  const text = identifier.getToken().getStr();
  return { file: identifier.getFilename(), line: start.getRow(), column: start.getCol() - 1, text };
}

/** Each declaration of a variable counts as a reference to it, so that an unused variable has a symbol too. */
function listReferences(library: Library, scope: abaplint.ISpaghettiScopeNode): Reference[] {
  const { references, vars } = scope.getData();
  const declarations = Object.values(vars).filter((each) => each.getFilename() === scope.getIdentifier().filename)
    .map((each) => ({ position: each, resolved: each, referenceType: library.ReferenceType.DataWriteReference }));
  return [...references, ...declarations, ...scope.getChildren().flatMap((child) => listReferences(library, child))];
}

/** The type of the value that a reference to a variable, a method or a class yields. */
function getResultType({ BasicTypes, TypedIdentifier, Types }: Library, { resolved }: Reference) {
  if (resolved instanceof TypedIdentifier) return resolved.getType();
  if (resolved instanceof Types.MethodDefinition) return resolved.getParameters().getReturning()?.getType();
  return resolved && new BasicTypes.ObjectReferenceType(resolved);
}

/** The type of the operand that ends with `tokens[index]`. */
function inferOperandType(
  library: Library,
  tokens: readonly abaplint.Token[],
  index: number,
  resultTypes: Map<abaplint.Token, abaplint.AbstractType | undefined>,
): abaplint.AbstractType | undefined {
  const { StructureType, TableType } = library.BasicTypes;
  const token = tokens[index];
  const text = token?.getStr();
  if (text === ")" || text === "]") {
    let depth = 0;
    do {
      depth -= BRACKET_DEPTHS[tokens[index--]?.getStr() ?? ""] ?? 0;
    } while (depth > 0 && index >= 0);
    const type = inferOperandType(library, tokens, index, resultTypes);
    return text === "]" && type instanceof TableType ? type.getRowType() : type;
  }
  if (!token || !(tokens[index - 1] instanceof library.Tokens.Dash)) return token && resultTypes.get(token);
  const structure = inferOperandType(library, tokens, index - 2, resultTypes);
  return structure instanceof StructureType ? structure.getComponentByName(token.getStr()) : undefined;
}

/** The names before `=` in the call whose method or class name is `tokens[index]`. */
function listArgumentNames(tokens: readonly abaplint.Token[], index: number): abaplint.Token[] {
  const argumentDepth = tokens[index + 1]?.getStr() === "(" ? 1 : 0;
  const names = [];
  for (let depth = 0, token = tokens[++index]; token && token.getStr() !== "."; token = tokens[++index]) {
    depth += BRACKET_DEPTHS[token.getStr()] ?? 0;
    if (depth < argumentDepth) break;
    if (depth === argumentDepth && tokens[index + 1]?.getStr() === "=") names.push(token);
  }
  return names;
}

function listParameters({ Types }: Library, { resolved }: Reference): readonly abaplint.TypedIdentifier[] {
  const method = resolved instanceof Types.ClassDefinition
    ? resolved.getMethodDefinitions().getByName("constructor")
    : resolved;
  return method instanceof Types.MethodDefinition ? method.getParameters().getAll() : [];
}

/** `references` are those of the file whose tokens are `tokens`. */
function convertReferences(library: Library, tokens: readonly abaplint.Token[], references: Reference[]) {
  const { ReferenceType, BasicTypes } = library;
  const tokenIndexes = new Map(tokens.map((token, index) => [token, index]));
  const resultTypes = new Map(
    references.toReversed().map((each) => [each.position.getToken(), getResultType(library, each)]),
  );
  const kinds: Partial<Record<abaplint.ReferenceType, ScopeReference["kind"]>> = {
    [ReferenceType.ObjectOrientedReference]: "type",
    [ReferenceType.ConstructorReference]: "constructor",
    [ReferenceType.MethodReference]: "member",
    [ReferenceType.TypeReference]: "member",
    [ReferenceType.DataReadReference]: "member",
    [ReferenceType.DataWriteReference]: "member",
  };
  return references.flatMap((reference): ScopeReference[] => {
    const { position, resolved, referenceType } = reference;
    const [kind, index] = [kinds[referenceType], tokenIndexes.get(position.getToken())];
    if (!kind || !resolved || index === undefined) return [];
    const getPrecedingWord = (distance: number) => tokens[index - distance]?.getUpperStr();
    const receiver = getPrecedingWord(1) === "->" && inferOperandType(library, tokens, index - 2, resultTypes);
    const receiverType = receiver instanceof BasicTypes.ObjectReferenceType
      ? receiver.getIdentifierName().toUpperCase()
      : undefined;
    const converted = { ...getFilePosition(position), kind, target: getFilePosition(resolved), receiverType };
    // abaplint has no references for named arguments, nor for the constructor that RAISE EXCEPTION calls.
    const isRaise = kind === "type" && getPrecedingWord(2) === "EXCEPTION" && getPrecedingWord(1) === "TYPE";
    const isCall = isRaise || kind === "constructor" || referenceType === ReferenceType.MethodReference;
    const namedArguments = (isCall ? listArgumentNames(tokens, index) : []).flatMap((token): ScopeReference[] => {
      const parameter = listParameters(library, reference).find((each) =>
        each.getName().toUpperCase() === token.getUpperStr()
      );
      const namePosition = getFilePosition(new library.Identifier(token, converted.file));
      return parameter ? [{ ...namePosition, kind: "member", target: getFilePosition(parameter) }] : [];
    });
    return [converted, ...isRaise ? [{ ...converted, kind: "constructor" as const }] : [], ...namedArguments];
  });
}

function listObjectReferences(library: Library, registry: abaplint.IRegistry, object: abaplint.ABAPObject) {
  const references = listReferences(library, new library.SyntaxLogic(registry, object).run().spaghetti.getTop());
  return [...Map.groupBy(references, ({ position }) => position.getFilename())].flatMap(([name, fileReferences]) => {
    const file = registry.getFileByName(name);
    const owner = file && registry.findObjectForFile(file);
    const statements = owner instanceof library.ABAPObject ? owner.getABAPFileByName(name)?.getStatements() ?? [] : [];
    const code = statements.filter((statement) => !(statement.get() instanceof library.Comment));
    return convertReferences(library, code.flatMap((statement) => statement.getTokens()), fileReferences);
  });
}

export async function listScopeReferences(
  { release, scopeReferences }: System,
  files: LintFile[],
  dependencies: LintFile[],
): Promise<ScopeReference[]> {
  const hash = createHash("sha1");
  for (const { name, text } of [...files, ...dependencies]) hash.update(`\0${name}\0${text}`);
  const key = hash.digest("hex");
  const cachedReferences = scopeReferences.get(key);
  if (cachedReferences) return cachedReferences;

  const library = await import("@abaplint/core");
  // No name is in the error namespace: an unknown type must not hide the other references of its statement.
  const syntax = { version: languageVersions[release.name], errorNamespace: "^$" };
  const config = new library.Config(JSON.stringify({ global: { files: "/**/*.*" }, syntax, rules: {} }));
  const toMemoryFiles = (list: LintFile[]) => list.map(({ name, text }) => new library.MemoryFile(name, text));
  const registry = new library.Registry(config).addFiles(toMemoryFiles(files))
    .addDependencies(toMemoryFiles(dependencies)).parse();
  const references = [...registry.getObjects()].flatMap((object) =>
    object instanceof library.ABAPObject && !registry.isDependency(object)
      ? listObjectReferences(library, registry, object)
      : []
  );
  scopeReferences.set(key, references);
  return references;
}
