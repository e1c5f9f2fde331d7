// The statements and additions that the transpiler accepts, but translates to nothing or to code that ignores them.
import { Nodes } from "@abaplint/core";

type SyntaxNode = Nodes.StatementNode | Nodes.ExpressionNode;

/** For a statement or clause that is ignored in each of its forms. */
const ALWAYS = /^\S+/;
const INDEX_OF_SECONDARY_KEY = /USING KEY(?=.*\bINDEX)|(?<=\bINDEX\b.*)USING KEY/;

/**
 * By abaplint's name of a statement or expression. A pattern is matched against the result of `renderKeywords`.
 * After an upgrade of the transpiler, compare the keywords of abaplint's grammar with those that it reads.
 */
const UNSUPPORTED_SYNTAX: Record<string, RegExp> = {
  // Database
  DeleteDatabase: /SQLOrderBy|SQLUpTo/,
  UpdateDatabase: /INDICATORS/,
  SQLClient: ALWAYS,
  SQLDmlOptions: ALWAYS,
  SQLExtendedResult: ALWAYS,
  SQLIndicators: ALWAYS,
  SQLMappingFromEntity: ALWAYS,
  SQLOffset: ALWAYS,
  SQLOptions: /USING/,
  SQLSetOp: ALWAYS,
  // Internal tables
  Append: /STEP|USING KEY|SORTED BY|CASTING/,
  Collect: /REFERENCE INTO/,
  DeleteInternal: new RegExp(`STEP|${INDEX_OF_SECONDARY_KEY.source}|(?<!TABLE .*)USING KEY(?!.*WHERE)`),
  For: /STEP|GROUPS/,
  InlineLoopDefinition: /USING KEY/,
  InsertInternal: /(?<=LINES OF .*)\b(FROM|TO|STEP|USING KEY)\b/,
  Loop: /STEP|SCREEN/,
  LoopTarget: /CASTING/,
  ModifyInternal: new RegExp(`REFERENCE INTO|${INDEX_OF_SECONDARY_KEY.source}`),
  ReadTable: /USING KEY Dynamic/,
  ReadTableTarget: /CASTING|ELSE UNASSIGN/,
  Refresh: /FROM TABLE/,
  ValueBodyLines: /STEP|USING KEY/,
  // Assignments and calculations
  Add: /THEN|GIVING|ACCORDING/,
  Clear: /WITH/,
  Compute: /EXACT/,
  CorrespondingBody: /\b(EXACT|DEEP|FROM|DISCARDING|CONTROL)\b/,
  CorrespondingBodyMapping: /DISCARDING|DEFAULT/,
  Describe: /DISTANCE|LIST|HELP|EDIT MASK|KIND|OCCURS/,
  Move: /EXACT|PERCENTAGE/,
  Source: /^EXACT/,
  // Texts
  Find: /(?<=IN TABLE .*)\b(FROM|TO|MATCH LINE)\b/,
  Overlay: /ONLY/,
  Replace: /IN SECTION|REPLACEMENT (LINE|OFFSET)|RESULTS|(?<=IN TABLE .*)\b(FROM|TO)\b/,
  StringTemplateFormatting: new RegExp(
    "COUNTRY|XSD|TIMEZONE|ZERO (?!YES)|NUMBER (?!RAW)|TIMESTAMP (?!ISO)|(LEFT|RIGHT)SPACE|Dynamic|" +
      "STYLE (?!(SIMPLE|SCIENTIFIC|ENGINEERING)\\b)",
  ),
  // Without TO, the output is discarded anyway.
  Write: /(?<=\bTO\b.*) (?!NO (GROUPING|SIGN)|EXPONENT|GROUPING|SIGN)[A-Z/]{2,}\b/,
  // Control flow
  Assert: /\bID\b/,
  CallFunction: /CUSTOMER|STARTING NEW TASK|IN BACKGROUND|(PARAMETER|EXCEPTION) TABLE/,
  CallTransaction: ALWAYS,
  CreateObject: /AREA HANDLE|EXCEPTION TABLE/,
  Do: /VARYING/,
  Perform: /ON (COMMIT|ROLLBACK)|\bOF\b/,
  Raise: /SHORTDUMP/,
  RollbackEntities: ALWAYS,
  While: /VARY/,
  // Files
  GetDataset: ALWAYS,
  ReadDataset: ALWAYS,
  SetDataset: ALWAYS,
  Transfer: ALWAYS,
};

export const getKind = (node: SyntaxNode | Nodes.StructureNode) => node.get().constructor.name;

/** The node's own keywords, with the kind of each subexpression in its position: `LOOP AT LoopSource STEP Source`. */
function renderKeywords(node: SyntaxNode): string {
  return node.getChildren().flatMap((child) => {
    if (child instanceof Nodes.ExpressionNode) return getKind(child);
    const text = child.getFirstToken().getStr().toUpperCase();
    return child instanceof Nodes.TokenNodeRegex || !/^[A-Z]/.test(text) ? [] : text;
  }).join(" ");
}

/** Returns the first keyword or clause in `node` that the generated code would ignore. */
export function findUnsupportedSyntax(node: SyntaxNode): string | undefined {
  const match = UNSUPPORTED_SYNTAX[getKind(node)]?.exec(renderKeywords(node));
  if (match) return match[0].trim();
  for (const child of node.getChildren()) {
    const syntax = child instanceof Nodes.ExpressionNode && findUnsupportedSyntax(child);
    if (syntax) return syntax;
  }
  return undefined;
}
