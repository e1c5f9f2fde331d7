// The program type that a source implies.
import { parseStatements, scanStatementSpans } from "./statements.ts";

const BLOCK_KEYWORDS = ["FORM", "MODULE", "CLASS", "INTERFACE", "DEFINE"];
const REPORT_KEYWORDS = ["START-OF-SELECTION", "END-OF-SELECTION", "INITIALIZATION"];
const SELECTION_KEYWORDS = ["PARAMETERS", "SELECT-OPTIONS"];
const MODULE_POOL_TOP_INCLUDE = /^(\/\w+\/)?M\w*TOP$/;

/**
 * `PROGRAM` starts a module pool or a subroutine pool, but is valid in an executable program too.
 * Returns `undefined` for an executable program.
 */
export function inferProgramType(source: string): "modulePool" | "subroutinePool" | undefined {
  const statements: string[][] = [];
  scanStatementSpans(source, (start, end) => {
    statements.push(parseStatements(source, start, end)[0]?.tokens.slice(0, 2).map(({ upper }) => upper) ?? []);
  });
  const [firstKeyword, name = ""] = statements[0] ?? [];
  if (firstKeyword === "INCLUDE") return MODULE_POOL_TOP_INCLUDE.test(name) ? "modulePool" : undefined;
  if (firstKeyword !== "PROGRAM") return undefined;
  const keywords = statements.map(([keyword = ""]) => keyword);
  if (/^(\/\w+\/)?SAPM/.test(name)) return "modulePool";
  const blockIndex = keywords.findIndex((keyword) => BLOCK_KEYWORDS.includes(keyword));
  const preamble = blockIndex < 0 ? keywords : keywords.slice(0, blockIndex);
  const hasEvent = keywords.some((keyword) => REPORT_KEYWORDS.includes(keyword));
  if (hasEvent || preamble.includes("WRITE")) return undefined;
  if (keywords.includes("MODULE")) return "modulePool";
  if (keywords.some((keyword) => SELECTION_KEYWORDS.includes(keyword))) return undefined;
  return keywords.includes("FORM") && !keywords.includes("INCLUDE") ? "subroutinePool" : "modulePool";
}
