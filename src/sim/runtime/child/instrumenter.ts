// Inserts the calls of `HOOKS`, a `Tracer`, into the transpiled code, and corrects statements that it gets wrong.
import { Expressions, type Issue, type Nodes, ScopeType, Statements, Structures, Tokens } from "@abaplint/core";
import type { Procedure, Statement } from "../api.ts";
import type { ProgramFile } from "../protocol.ts";
import { unmaskText } from "./masking.ts";
import { type Context, getJavaScriptName, type TraversalHooks } from "./transpiler-hooks.ts";
import { findUnsupportedSyntax, getKind } from "./unsupported-syntax.ts";

export type VariableGroup = "@PARAMETERS" | "@LOCALS" | "@GLOBALS";

/** A statement that has a hook. Its index identifies it in the generated code. */
export interface Site extends Omit<Statement<number>, "hitCount" | "trueCount"> {
  /** `end` can be stopped at, but is not counted in coverage. */
  role: "header" | "statement" | "condition" | "end";
  /** For a header, the procedure's variables by upper-case name. */
  variables?: Map<string, VariableGroup>;
}

type Node = Nodes.StatementNode;

const DECLARATION =
  /^(Data|Type|Constant|FieldSymbol|Static|Include|Ranges|Tables|Define|EndOfDefinition|Macro|Comment|Empty|Local$)/;
/** Parts of a block that the hook of the block's first statement covers. */
const BLOCK_PART = /^(End|Else$|When|Catch|Cleanup|Try|Case|Loop|Do$|While|SelectLoop|At$|OnChange|Test|Provide)/;
const BLOCKS = [
  Structures.Loop,
  Structures.Do,
  Structures.While,
  Structures.Case,
  Structures.CaseType,
  Structures.Select,
];
const EVENT_TYPES = new Map<unknown, Procedure["eventType"]>([
  [Statements.MethodImplementation, "METHOD"],
  [Statements.Form, "FORM"],
]);
const PARAMETER_FLAGS = ["importing", "exporting", "changing", "returning", "form_parameter", "event_parameter"];

function renderUnsupported(node: Node, reason: unknown): string {
  const message = reason instanceof Error ? reason.message : String(reason);
  const text = unmaskText(`${node.concatTokens().slice(0, 80)} (${message.slice(0, 120)})`);
  // Parentheses are escaped, because later rewrites of the script assume that no string contains any.
  return `HOOKS.throwUnsupported(${JSON.stringify(text).replaceAll("(", "\\u0028")});\n`;
}

/**
 * A procedure must not run without some of its code: the parser omits a statement that it does not know from the
 * structure, and plug-ins are not compiled.
 */
function renderProcedureRejection(header: Node, context: Context, { plugins }: ProgramFile): string {
  const statements = context.getFile().getStatements();
  const next = statements.slice(statements.indexOf(header)).find((each) =>
    /^(Unknown|EndMethod|EndForm)$/.test(getKind(each))
  );
  if (next && getKind(next) === "Unknown") return renderUnsupported(next, "unknown statement");
  const plugin = plugins?.find(({ line }) =>
    line >= header.getStart().getRow() && line <= (next?.getEnd().getRow() ?? 0)
  );
  return plugin ? renderUnsupported(header, `enhancement implementation ${plugin.name} cannot be executed`) : "";
}

function correctStatement(node: Node, context: Context, code: string): string {
  const statement = node.get();
  if (statement instanceof Statements.Select || statement instanceof Statements.SelectLoop) {
    // The runtime assigns columns by name, even without CORRESPONDING FIELDS.
    const isByName = /\bCORRESPONDING FIELDS\b/i.test(node.concatTokensWithoutStringsAndComments());
    return isByName ? code : code.replace("abap.statements.select(", "HOOKS.selectByPosition(");
  }
  if (statement instanceof Statements.DeleteDatabase && /, \{\}\);\s*$/.test(code)) {
    // The transpiler drops the work area of DELETE dbtab FROM wa, which would delete every row.
    if (node.getTokens()[1]?.getStr().toUpperCase() === "FROM") return code;
    const workArea = node.findExpressionAfterToken("FROM");
    if (!workArea) throw new Error("short form");
    return code.replace(/\{\}\);\s*$/, () => `{from: ${context.traverse(workArea).getCode()}});\n`);
  }
  if (statement instanceof Statements.ReadTable && node.findDirectTokenByText("INDEX")) {
    // The transpiler drops USING KEY, which would read the row of the primary index.
    const key = node.findExpressionAfterToken("KEY")?.concatTokens().toLowerCase();
    if (!key || key === "primary_key") return code;
    return code.replace("abap.statements.readTable(", `HOOKS.readBySecondaryIndex(${JSON.stringify(key)}, `);
  }
  if (statement instanceof Statements.Message && !node.findDirectTokenByText("INTO")) {
    const raising = node.findExpressionAfterToken("RAISING")?.concatTokens().toLowerCase();
    return code.replace("abap.statements.message(", `HOOKS.sendMessage(${JSON.stringify(raising ?? "")}, `);
  }
  return code;
}

export class Instrumenter implements TraversalHooks {
  readonly sites: Site[] = [];
  #issues: readonly Issue[] = [];
  #procedure?: Procedure;
  /** Emitted with the procedure's first hook, which is in the JavaScript block that declares the variables. */
  #variableReader = "";

  constructor(private readonly files: Map<string, ProgramFile>) {}

  /** `issues` are the syntax errors of the object that is transpiled next. */
  startObject(issues: readonly Issue[]): void {
    this.#issues = issues;
    this.#procedure = undefined;
  }

  transpileStatement(node: Node, context: Context, transpile: () => string): string {
    const file = this.files.get(context.getFilename());
    const kind = getKind(node);
    if (file?.source === undefined) return transpile();
    if (EVENT_TYPES.has(node.get().constructor)) return transpile() + this.#openProcedure(node, context, file);
    if (!this.#procedure || BLOCK_PART.test(kind) && !/^End(Method|Form)$/.test(kind)) return transpile();
    if (DECLARATION.test(kind)) {
      if (kind !== "Data" || node.getStart().getRow() > (file.module?.headerEndLine ?? 0)) return transpile();
      const name = node.getTokens()[1]!.getStr().toLowerCase();
      const variable = getJavaScriptName(name);
      return `${transpile()}${variable} = INPUT.BIND(${JSON.stringify(name)}, ${variable});\n`;
    }
    if (kind.startsWith("End")) {
      const hook = this.#renderHook(this.#addSite(node, context, "end"), node, context);
      this.#procedure = undefined;
      // The closing brace of the transpiled statement closes the `try` of `#openProcedure`.
      return `${hook};\n${transpile()} catch (e) { HOOKS.recordThrow(e); throw e; } finally { HOOKS.leave(); }}\n`;
    }
    const isCondition = kind === "If" || kind === "ElseIf";
    const id = this.#addSite(node, context, isCondition ? "condition" : "statement");
    const hook = this.#renderHook(id, node, context);
    if (isCondition) {
      this.#assertValid(node, context);
      return transpile().replace(/if \(([^]*)\) \{\s*$/, (_, test) => `if (${hook}, HOOKS.branch(${id}, ${test})) {\n`);
    }
    return `${hook};\n${this.#transpileOrReject(node, context, transpile)}`;
  }

  transpileStructure(node: Nodes.StructureNode, context: Context, transpile: () => string): string {
    const header = node.getFirstStatement();
    if (!this.#procedure || !header) return transpile();
    const isIf = node.get() instanceof Structures.If;
    if (!isIf && !BLOCKS.some((block) => node.get() instanceof block)) return transpile();
    // An IF has its hook in the condition.
    const hook = isIf
      ? this.#takeVariableReader() + "0"
      : this.#renderHook(this.#addSite(header, context), header, context);
    return `${hook};\n${this.#transpileOrReject(header, context, transpile)}`;
  }

  /** A statement that cannot be transpiled ends the run only if it is reached. */
  #transpileOrReject(node: Node, context: Context, transpile: () => string): string {
    try {
      this.#assertValid(node, context);
      return correctStatement(node, context, transpile());
    } catch (error) {
      return renderUnsupported(node, error);
    }
  }

  #assertValid(node: Node, context: Context): void {
    const issue = this.#issues.find((each) =>
      each.getFilename() === context.getFilename() && !each.getStart().isBefore(node.getStart()) &&
      each.getStart().isBefore(node.getEnd())
    );
    if (issue) throw new Error(issue.getMessage());
    const syntax = findUnsupportedSyntax(node);
    if (syntax) throw new Error(`${syntax} is not implemented`);
  }

  #addSite(node: Node, context: Context, role: Site["role"] = "statement"): number {
    // In a chain, the first token is the shared keyword.
    const colon = node.getColon()?.getStart();
    const start = node.getTokens().find((token) => !colon || token.getStart().isAfter(colon))?.getStart() ??
      node.getStart();
    const end = node.getEnd();
    return this.sites.push({
      ...this.#procedure!,
      role,
      source: this.files.get(context.getFilename())!.source!,
      line: start.getRow(),
      column: start.getCol() - 1,
      endLine: end.getRow(),
      endColumn: end.getCol() - 1,
    }) - 1;
  }

  #takeVariableReader(): string {
    const reader = this.#variableReader;
    this.#variableReader = "";
    return reader;
  }

  /** Returns an expression. Classes that the statement accesses statically run their class constructors first. */
  #renderHook(id: number, node: Node, context: Context): string {
    const tokens = node.getTokens();
    const classes = tokens.filter((_, index) => tokens[index + 1] instanceof Tokens.StaticArrow)
      .filter((token) => /^[\w/]+$/.test(token.getStr()))
      .map((token) => `, ${renderInitialization(context.lookupClassOrInterface(token.getStr(), token))}`);
    return `${this.#takeVariableReader()}HOOKS.step(${id}) && await HOOKS.pause()${classes.join("")}`;
  }

  #openProcedure(node: Node, context: Context, file: ProgramFile): string {
    const nameNode = node.findFirstExpression(Expressions.MethodName) ?? node.findFirstExpression(Expressions.FormName);
    const scope = context.findCurrentScopeByToken(node.getLastToken());
    const eventType = EVENT_TYPES.get(node.get().constructor)!;
    const eventName = nameNode?.concatTokens().toUpperCase() ?? "";
    const scopes = [];
    for (let each = scope; each; each = each.getParent()) scopes.push(each);
    const className = scopes.map((each) => each.getIdentifier())
      .find(({ stype }) => stype === ScopeType.ClassImplementation)?.sname.toUpperCase();
    const module = file.module?.name === eventName ? file.module : undefined;
    this.#procedure = { eventType: module ? "FUNCTION" : eventType, eventName, className };

    const variables = new Map<string, VariableGroup>();
    for (const each of scopes) {
      if (each !== scope && each.getIdentifier().stype !== ScopeType.Program) continue;
      for (const [key, variable] of Object.entries(each.getData().vars)) {
        const name = key.toUpperCase();
        if (variables.has(name) || !/^(<[\w/]+>|[A-Z_/][\w/]*)$/.test(name) || ["ME", "SUPER"].includes(name)) continue;
        const isParameter = variable.getMeta().some((flag) => PARAMETER_FLAGS.includes(flag)) ||
          module?.parameters.some((parameter) => parameter.name === name);
        variables.set(name, each !== scope ? "@GLOBALS" : isParameter ? "@PARAMETERS" : "@LOCALS");
      }
    }
    const cases = [...variables.keys()].map((name) => getJavaScriptName(name.toLowerCase()))
      .map((name) => `case "${name}": return ${name};`);
    this.#variableReader = `FRAME.readVariable = (NAME) => { switch (NAME) { ${cases.join(" ")} } }, `;

    const id = this.#addSite(node, context, "header");
    this.sites[id]!.variables = variables;
    const rejection = renderProcedureRejection(node, context, file);
    const owner = className && context.lookupClassOrInterface(className, node.getFirstToken());
    const initialization = owner ? `${renderInitialization(owner)};` : "";
    return `${initialization} const FRAME = HOOKS.enter(${id}, this); try {\n${rejection}`;
  }
}

function renderInitialization(classExpression: string): string {
  return `HOOKS.uninitialized.has(${classExpression}) && await HOOKS.initialize(${classExpression})`;
}
