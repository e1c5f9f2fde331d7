// Reads the variables of one stack frame by their ABAP paths.
import { types } from "@abaplint/runtime";
import type { Variable } from "../api.ts";
import type { Site } from "./instrumenter.ts";
import { getJavaScriptName } from "./transpiler-hooks.ts";
import {
  describeType,
  findAttribute,
  formatValue,
  getClassHierarchy,
  getClassName,
  getComponents,
  getTypeKind,
  unwrapValue,
  type Value,
} from "./values.ts";

export interface Activation {
  header: Site;
  headerId: number;
  /** The statement being executed. */
  siteId: number;
  /** The instance, or the class of a static method. */
  self: Value;
  readVariable?: (javaScriptName: string) => Value;
  startedAt: number;
  /** The time spent in callees and table accesses. */
  childTime: number;
}

const PATH_ROOT = /^(?:([\w/]+)=>)?(<[\w/]+>|[\w/~]+)/;
const PATH_SEGMENT = /->\*|->([\w/~]+)|-([\w/]+)|\[(\d*)\]|[^]/g;
const KINDS: Record<string, Variable["kind"]> = {
  "": "unassigned",
  g: "string",
  y: "string",
  u: "structure",
  h: "table",
  r: "objectref",
  l: "dataref",
};

/** A variable or an attribute that is visible in `activation`, by its name in generated code. */
export function findVariable(abap: Value, activation: Activation | undefined, name: string): Value {
  if (name === "sy" || name === "syst") return abap.builtin.sy;
  try {
    return activation?.readVariable?.(name) ?? findAttribute(activation?.self, name);
  } catch {
    // JavaScript has not reached the declaration yet.
    return undefined;
  }
}

function selectSegment(value: Value, [segment, attribute, component, row]: RegExpExecArray): Value {
  const kind = getTypeKind(value);
  if (kind === "l" && segment === "->*") return value.getPointer();
  if (kind === "h" && row !== undefined) return row ? value.array()[Number(row) - 1] : value;
  if (kind === "r" && attribute) return findAttribute(value.get(), attribute);
  const structure = kind === "l" && attribute ? value.getPointer() : component && value;
  return getTypeKind(structure) === "u" ? findAttribute(structure.get(), (attribute ?? component)!) : undefined;
}

function describeVariable(id: string, name: string, value: Value): Variable {
  const { typeKind, builtInName, length, decimals } = describeType(value);
  const text = formatValue(value);
  const declaredName = value?.getDDICName?.() ?? value?.getQualifiedName?.();
  return {
    id,
    name,
    kind: KINDS[typeKind] ?? "simple",
    typeKind,
    typeName: (declaredName && !declaredName.includes("-") ? declaredName : builtInName).toUpperCase(),
    length: { g: text.length, y: text.length / 2 }[typeKind] ?? length,
    decimals,
    value: text,
    rowCount: typeKind === "h" ? value.getArrayLength() : undefined,
  };
}

export class VariableReader {
  constructor(private readonly abap: Value, private readonly activation?: Activation) {}

  readVariables(ids: string[]): Variable[] {
    return ids.flatMap((id) => this.#describe(id, id.toUpperCase()));
  }

  readChildren(id: string): Variable[] {
    if (id.startsWith("@")) {
      const variables = [...this.activation?.header.variables ?? []];
      return this.readVariables(variables.filter(([, group]) => group === id).map(([name]) => name));
    }
    const value = unwrapValue(this.#resolve(id));
    const describeAll = (separator: string, names: string[]) =>
      names.flatMap((name) => this.#describe(id + separator + name, name));
    switch (getTypeKind(value)) {
      case "u":
        return describeAll("-", getComponents(value).map(([name]) => name.toUpperCase()));
      case "l":
        return describeAll("->", ["*"]);
      case "r": {
        const attributes = getClassHierarchy(value.get()?.constructor).reverse()
          .flatMap((each) => Object.entries<Value>(each.ATTRIBUTES));
        const names = attributes.filter(([, attribute]) => attribute.is_constant !== "X").map(([name]) => name);
        return describeAll("->", [...new Set(names)]);
      }
      default:
        return [];
    }
  }

  #describe(id: string, name: string): Variable[] {
    const value = this.#resolve(id);
    const isKnown = value instanceof types.FieldSymbol || getTypeKind(value);
    return isKnown ? [describeVariable(id, name, unwrapValue(value))] : [];
  }

  #resolve(id: string): Value {
    const [root, className, name] = PATH_ROOT.exec(id.toUpperCase()) ?? [];
    if (!root || !name) return undefined;
    // Only loaded classes, so that reading has no effect on the run.
    const owner = className && Object.values(this.abap.Classes).find((each) => getClassName(each) === className);
    let value = className
      ? findAttribute(owner, name)
      : findVariable(this.abap, this.activation, getJavaScriptName(name.toLowerCase()));
    for (const segment of id.slice(root.length).matchAll(PATH_SEGMENT)) {
      value = selectSegment(unwrapValue(value), segment);
    }
    return value;
  }
}
