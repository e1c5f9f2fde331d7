// The only use of non-public parts of abaplint and its transpiler. tests/sim/execution-engine.test.ts fails if they change.
import { ABAPObject, type IObject, type IRegistry, type Nodes, Objects, type Token } from "@abaplint/core";
import { Chunk, UnknownTypesEnum } from "@abaplint/transpiler";
import { HandleABAP } from "@abaplint/transpiler/build/src/handlers/handle_abap.js";
import { HandleDataElement } from "@abaplint/transpiler/build/src/handlers/handle_data_element.js";
import { HandleTable } from "@abaplint/transpiler/build/src/handlers/handle_table.js";
import { HandleTableType } from "@abaplint/transpiler/build/src/handlers/handle_table_type.js";
import { HandleTypePool } from "@abaplint/transpiler/build/src/handlers/handle_type_pool.js";
import { Traversal } from "@abaplint/transpiler/build/src/traversal.js";

export type Context = Pick<
  Traversal,
  "traverse" | "getFile" | "getFilename" | "findCurrentScopeByToken" | "lookupClassOrInterface"
>;

/** Each hook returns the JavaScript for `node`. `transpile` gives the transpiler's own, and can throw. */
export interface TraversalHooks {
  transpileStatement(node: Nodes.StatementNode, context: Context, transpile: () => string): string;
  transpileStructure(node: Nodes.StructureNode, context: Context, transpile: () => string): string;
}

type Traverse<Node> = (this: Traversal, node: Node) => Chunk;

/** The JavaScript name of the variable `name`, which is in lower case. */
export function getJavaScriptName(name: string): string {
  return Traversal.prefixVariable(Traversal.escapeNamespace(name.replace(/^<(.*)>$/, "fs_$1_")));
}

function runHandler(object: IObject, registry: IRegistry) {
  const options = { unknownTypes: UnknownTypesEnum.runtimeError, ignoreSourceMap: true };
  if (object instanceof Objects.TypePool) return new HandleTypePool(options).runObject(object, registry);
  if (object instanceof ABAPObject) return new HandleABAP(options).runObject(object, registry);
  if (object instanceof Objects.Table) return new HandleTable().runObject(object, registry);
  if (object instanceof Objects.DataElement) return new HandleDataElement().runObject(object, registry);
  if (object instanceof Objects.TableType) return new HandleTableType().runObject(object, registry);
  return [];
}

/** Returns one script for each output file. Unlike `Transpiler.run`, it does not parse the registry again. */
export function transpileObject(object: IObject, registry: IRegistry, hooks: TraversalHooks): string[] {
  const prototype = Traversal.prototype as unknown as {
    traverseStatement: Traverse<Nodes.StatementNode>;
    traverseStructure: Traverse<Nodes.StructureNode>;
  };
  const { traverseStatement, traverseStructure } = prototype;
  prototype.traverseStatement = function (node) {
    return new Chunk(hooks.transpileStatement(node, this, () => traverseStatement.call(this, node).getCode()));
  };
  prototype.traverseStructure = function (node) {
    return new Chunk(hooks.transpileStructure(node, this, () => traverseStructure.call(this, node).getCode()));
  };
  // Moves the event blocks into a function, so that loading a program does not execute them.
  Object.assign(HandleABAP, { wrapsMain: (each: IObject) => each instanceof Objects.Program });
  try {
    return runHandler(object, registry).map(({ chunk }) => chunk.getCode());
  } finally {
    Object.assign(prototype, { traverseStatement, traverseStructure });
  }
}

/** Keeps the token's position. */
export function setTokenText(token: Token, text: string): void {
  Object.assign(token, { str: text });
  if (token.getStr() !== text) throw new Error("abaplint's tokens cannot be masked");
}
