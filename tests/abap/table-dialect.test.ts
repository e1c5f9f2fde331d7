import assert from "node:assert/strict";
import { adaptTableDialect } from "../../src/abap/table-dialect.ts";

const LEGACY = "@AbapCatalog.enhancementCategory : #NOT_EXTENSIBLE\n@AbapCatalog.dataMaintenance : #LIMITED";
const CURRENT = "@AbapCatalog.enhancement.category : #NOT_EXTENSIBLE\n@AbapCatalog.dataMaintenance : #RESTRICTED";
const LABEL = "@EndUserText.label : 'define structure'\n";

Deno.test("adaptTableDialect changes only release-specific annotations and keywords", () => {
  for (
    const [source, generated, expected] of [
      [CURRENT, LEGACY, LEGACY],
      [LEGACY, CURRENT, CURRENT],
      [CURRENT, "", CURRENT],
      [CURRENT, "@AbapCatalog.dataMaintenance : #ALLOWED", CURRENT],
      ["@AbapCatalog.dataMaintenance : #ALLOWED", LEGACY, "@AbapCatalog.dataMaintenance : #ALLOWED"],
      [`${LABEL}define structure z {}`, `${LABEL}define type z {}`, `${LABEL}define type z {}`],
      ["define table z {}", "define type z {}", "define table z {}"],
    ]
  ) assert.equal(adaptTableDialect(source, generated), expected);
});
