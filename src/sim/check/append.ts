// The rules for an append structure: its base, and the names and types of its fields.
import { getEnhancementCategory, type TableDefinition } from "../abap/table-definition.ts";
import { builtInTypes, type Dictionary } from "../state/dictionary.ts";
import { type CheckContext, createErrorFinding, type Finding, isMissing } from "./finding.ts";

/** The ABAP type kinds that each restricted enhancement category excludes. */
const EXCLUDED_TYPE_KINDS: Record<string, RegExp> = {
  "#EXTENSIBLE_CHARACTER": /[^CNDT]/,
  "#EXTENSIBLE_CHARACTER_NUMERIC": /[gy]/,
};

export function checkAppend(check: CheckContext, dictionary: Dictionary, definition: TableDefinition): Finding[] {
  const { object } = check;
  const baseName = definition.base?.toUpperCase();
  if (!baseName) return [];
  if (isMissing(check, baseName, "TABL", "STRU")) {
    return [createErrorFinding(object, `${baseName} is not active or does not exist`)];
  }
  const base = dictionary.findTypeByName(baseName);
  const category = getEnhancementCategory(dictionary.getDefinition(base)?.annotations ?? []) ?? "";
  if (category === "#NOT_EXTENSIBLE") return [createErrorFinding(object, `${baseName} is not extensible`)];
  const takenNames = new Set(dictionary.getFields(base, [object]).map(({ name }) => name));
  return definition.fields.filter(({ isInclude }) => !isInclude).flatMap((field) => {
    const name = field.name.toUpperCase();
    const typeKind = builtInTypes[dictionary.getFieldType(field)?.dataType ?? ""]?.abapKind ?? "";
    return [
      !/^(ZZ|YY|\/\w+\/)/.test(name) && `The name of the appended field ${name} must start with ZZ`,
      takenNames.has(field.name) && `Field ${name} already exists in ${baseName}`,
      EXCLUDED_TYPE_KINDS[category]?.test(typeKind) &&
      `The type of ${name} does not fit the enhancement category of ${baseName}`,
    ].flatMap((text) => text ? createErrorFinding(object, text, field.line) : []);
  });
}
