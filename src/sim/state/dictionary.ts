// Dictionary type information, derived from the stored documents and table definitions.
import { parseTable, type TableDefinition, type TableField } from "../abap/table-definition.ts";
import { findElement, getElementText } from "../xml.ts";
import { getDocument } from "./documents.ts";
import { getKind } from "./kinds.ts";
import type { RepositoryObject, View } from "./objects.ts";
import type { Repository } from "./repository.ts";

export interface BuiltInType {
  dataType: string;
  length: number;
  decimals: number;
}

/** Each built-in type with its ABAP kind, and its fixed length or the range of lengths. */
export const builtInTypes: Record<string, { abapKind: string; length: number | [number, number] }> = {
  ACCP: { abapKind: "N", length: 6 },
  CHAR: { abapKind: "C", length: [1, 30000] },
  CLNT: { abapKind: "C", length: 3 },
  CUKY: { abapKind: "C", length: 5 },
  CURR: { abapKind: "P", length: [1, 31] },
  D16N: { abapKind: "a", length: 16 },
  D34N: { abapKind: "e", length: 34 },
  DATN: { abapKind: "D", length: 8 },
  DATS: { abapKind: "D", length: 8 },
  DEC: { abapKind: "P", length: [1, 31] },
  DECFLOAT16: { abapKind: "a", length: 16 },
  DECFLOAT34: { abapKind: "e", length: 34 },
  FLTP: { abapKind: "F", length: 16 },
  INT1: { abapKind: "b", length: 3 },
  INT2: { abapKind: "s", length: 5 },
  INT4: { abapKind: "I", length: 10 },
  INT8: { abapKind: "8", length: 19 },
  LANG: { abapKind: "C", length: 1 },
  LCHR: { abapKind: "C", length: [256, 32000] },
  LRAW: { abapKind: "X", length: [256, 32000] },
  NUMC: { abapKind: "N", length: [1, 255] },
  QUAN: { abapKind: "P", length: [1, 31] },
  RAW: { abapKind: "X", length: [1, 32000] },
  RAWSTRING: { abapKind: "y", length: [0, 99999] },
  SSTRING: { abapKind: "g", length: [1, 1333] },
  STRING: { abapKind: "g", length: [0, 99999] },
  TIMN: { abapKind: "T", length: 6 },
  TIMS: { abapKind: "T", length: 6 },
  UNIT: { abapKind: "C", length: [2, 3] },
  UTCLONG: { abapKind: "p", length: 27 },
};

/** The short names that the dictionary's own tables use. */
export const shortTypeNames: Record<string, string> = {
  STRING: "STRG",
  RAWSTRING: "RSTR",
  SSTRING: "SSTR",
  UTCLONG: "UTCL",
  DECFLOAT16: "D16N",
  DECFLOAT34: "D34N",
};

function createBuiltInType(name: string, length: string, decimals: string): BuiltInType {
  const dataType = Object.keys(shortTypeNames).find((longName) => shortTypeNames[longName] === name) ?? name;
  const fixedLength = builtInTypes[dataType]?.length;
  return {
    dataType,
    length: typeof fixedLength === "number" ? fixedLength : Number(length),
    decimals: Number(decimals),
  };
}

export class Dictionary {
  constructor(private readonly repository: Repository, private readonly view: View) {}

  /** The data element, table, structure or table type called `name`, if it is visible in the view. */
  findTypeByName(name: string): RepositoryObject | undefined {
    const object = this.repository.findInNameScope(getKind("TABL"), name);
    return object && this.view(object) && object;
  }

  /** The domain or type on which a data element or table type is built, if any. */
  getBaseType(object: RepositoryObject): { kind: string; name: string } {
    const root = getDocument(this.view(object));
    const [parent, prefix] = object.kind.code === "DTEL" ? ["dtel:dataElement", "dtel"] : ["ttyp:rowType", "ttyp"];
    const getFieldText = (name: string) => getElementText(root, parent, `${prefix}:${name}`);
    return { kind: getFieldText("typeKind"), name: getFieldText("typeName").toUpperCase() };
  }

  /** The built-in type of a domain or data element, or of a table type's row. */
  getBuiltInType(object: RepositoryObject | undefined): BuiltInType | undefined {
    if (!object || object.kind.format !== "document") return undefined;
    const root = getDocument(this.view(object));
    const readBuiltInType = (path: string[], ...names: string[]) => {
      const [name = "", length = "", decimals = ""] = names.map((name) =>
        getElementText(findElement(root, ...path), name)
      );
      return name ? createBuiltInType(name.toUpperCase(), length, decimals) : undefined;
    };
    if (object.kind.code === "DOMA") {
      return readBuiltInType(["doma:content", "doma:typeInformation"], "doma:datatype", "doma:length", "doma:decimals");
    }
    if (object.kind.code === "TTYP") {
      return readBuiltInType(["ttyp:rowType", "ttyp:builtInType"], "ttyp:dataType", "ttyp:length", "ttyp:decimals");
    }
    const base = this.getBaseType(object);
    return (base.kind === "domain" ? this.getBuiltInType(this.repository.get("DOMA", base.name)) : undefined) ??
      readBuiltInType(["dtel:dataElement"], "dtel:dataType", "dtel:dataTypeLength", "dtel:dataTypeDecimals");
  }

  /** Undefined for a deep component, or for a standard data element that the simulator lacks. */
  getFieldType({ type }: TableField): BuiltInType | undefined {
    const [, name, length = "", decimals = ""] = /^abap\.(\w+)(?:\((\d+)(?:,(\d+))?\))?$/.exec(type) ?? [];
    if (name) return createBuiltInType(name.toUpperCase(), length, decimals);
    const element = this.findTypeByName(type);
    return element?.kind.code === "DTEL" ? this.getBuiltInType(element) : undefined;
  }

  getDefinition(table: RepositoryObject | undefined): TableDefinition | undefined {
    const definition = table?.kind.format === "table" && parseTable(this.view(table)?.text ?? "");
    return definition && "fields" in definition ? definition : undefined;
  }

  /** Whether `table` includes, at any depth, an SAP standard structure that the simulator lacks. */
  hasUnknownFields(table: RepositoryObject | undefined, ancestors: RepositoryObject[] = []): boolean {
    if (!table) return true;
    return !ancestors.includes(table) && (this.getDefinition(table)?.fields ?? [])
      .some(({ isInclude, type }) =>
        isInclude && this.hasUnknownFields(this.findTypeByName(type), [...ancestors, table])
      );
  }

  /** The append structures of `table` that are visible in the view. */
  getAppends(table: RepositoryObject): RepositoryObject[] {
    return this.repository.getAll("STRU").filter((each) => each.attributes.base === table.name && this.view(each));
  }

  /** Returns the fields of `table` with included structures expanded, then the appended ones. `ancestors` guards against cycles. */
  getFields(table: RepositoryObject | undefined, ancestors: RepositoryObject[] = []): TableField[] {
    if (!table || ancestors.includes(table)) return [];
    const ownFields = (this.getDefinition(table)?.fields ?? []).flatMap((field) => {
      if (!field.isInclude) return [field];
      const included = this.getFields(this.findTypeByName(field.type), [...ancestors, table]);
      const suffix = /^with\s+suffix\s+(\w+)/i.exec(field.addition)?.[1]?.toLowerCase() ?? "";
      return included.map((each) => ({ ...each, name: each.name + suffix, key: field.key, line: field.line }));
    });
    return [...ownFields, ...this.getAppends(table).flatMap((append) => this.getFields(append, [...ancestors, table]))];
  }
}
