// The named declarations of a source outside routine bodies, with the offset of each name.
import { createKeywordMatcher, parseStatements, scanStatementSpans, type Statement } from "./statements.ts";
import { opensDefinition } from "./structure.ts";
import { getTokenName, type Span } from "./tokens.ts";

export interface MemberDeclaration {
  /** In upper case. */
  name: string;
  kind: "class" | "interface" | "method" | "attribute" | "constant" | "type" | "event" | "form" | "variable";
  /** The class or interface that declares it. */
  owner?: string;
  nameOffset: number;
  statement: Span;
  superclass?: string;
  interfaces: string[];
  aliasTarget?: string;
  isRedefinition: boolean;
  isForTesting: boolean;
  /** The components of a BEGIN OF block, at any depth. */
  components?: string[];
}

const MEMBER_KINDS: Record<string, MemberDeclaration["kind"]> = {
  METHODS: "method",
  ALIASES: "method",
  DATA: "attribute",
  PARAMETERS: "attribute",
  "SELECT-OPTIONS": "attribute",
  CONSTANTS: "constant",
  TYPES: "type",
  EVENTS: "event",
};
const ROUTINE_KEYWORDS = ["METHOD", "FORM", "FUNCTION"];
const endsRoutine = createKeywordMatcher(...ROUTINE_KEYWORDS.map((keyword) => `END${keyword}`));

export function listDeclarations(source: string): MemberDeclaration[] {
  const declarations: MemberDeclaration[] = [];
  let owner: MemberDeclaration | undefined;
  let structure: MemberDeclaration | undefined;
  let structureDepth = 0;
  /** Without a STRUCTURE addition, each value of an enumerated type is a constant. */
  let declaresConstants = false;
  let isInRoutine = false;

  function visitStatement({ tokens, start, end }: Statement): void {
    const words = tokens.map(getTokenName);
    const [keyword = "", second = "", third, fourth = ""] = words;
    const addDeclaration = (kind: MemberDeclaration["kind"], nameIndex = 1) => {
      const name = words[nameIndex] ?? "";
      const declaration: MemberDeclaration = {
        name,
        kind: kind === "attribute" && !owner ? "variable" : kind,
        owner: owner?.name,
        nameOffset: (tokens[nameIndex]?.end ?? end) - name.length,
        statement: { start, end },
        superclass: words.includes("INHERITING") ? words[words.indexOf("INHERITING") + 2] : undefined,
        interfaces: [],
        aliasTarget: keyword === "ALIASES" ? fourth : undefined,
        isRedefinition: words.includes("REDEFINITION"),
        isForTesting: words.join(" ").includes(" FOR TESTING"),
      };
      declarations.push(declaration);
      return declaration;
    };
    const kind = MEMBER_KINDS[keyword.replace(/^CLASS-/, "")];
    if (keyword === "ENDCLASS" || keyword === "ENDINTERFACE") owner = undefined;
    else if (!second || second.endsWith("=")) return;
    else if (opensDefinition(words)) owner = addDeclaration(keyword === "CLASS" ? "class" : "interface");
    else if (keyword === "INTERFACES") owner?.interfaces.push(second);
    else if (ROUTINE_KEYWORDS.includes(keyword)) {
      isInRoutine = true;
      if (keyword === "FORM") addDeclaration("form");
    } else if (kind && third === "OF" && second === "BEGIN") {
      if (structureDepth++ > 0) return void structure?.components?.push(fourth);
      structure = addDeclaration(kind, /^(?:ENUM|MESH)$/.test(fourth) ? 4 : 3);
      const isEnum = fourth === "ENUM" && words.length > 4;
      declaresConstants = isEnum && words[5] !== "STRUCTURE";
      const components: string[] = structure.components = [];
      if (isEnum && !declaresConstants) {
        Object.assign(addDeclaration("constant", 6), { statement: structure.statement, components });
      }
    } else if (kind && third === "OF" && second === "END") {
      if (--structureDepth === 0 && structure) structure.statement.end = end;
    } else if (kind && structureDepth <= 0) addDeclaration(kind);
    else if (kind && declaresConstants) addDeclaration("constant");
    else if (kind) structure?.components?.push(second);
  }

  scanStatementSpans(source, (start, end) => {
    if (isInRoutine) isInRoutine = !endsRoutine(source, start);
    else parseStatements(source, start, end).forEach(visitStatement);
  });
  return declarations;
}
