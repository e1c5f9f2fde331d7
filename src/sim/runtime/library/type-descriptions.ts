// RTTI. A descriptor of a data type holds an initial data object of that type, from which it reads everything else.
import { types } from "@abaplint/runtime";
import { isCustomerName } from "../../check/finding.ts";
import {
  createReference,
  createString,
  describeType,
  getComponents,
  getTypeKind,
  readText,
  type Value,
} from "../child/values.ts";
import type { NativeClasses, NativeMethod, RunContext } from "./native.ts";

const CATEGORIES: Record<string, [kind: string, className: string]> = {
  u: ["S", "CL_ABAP_STRUCTDESCR"],
  h: ["T", "CL_ABAP_TABLEDESCR"],
  r: ["R", "CL_ABAP_REFDESCR"],
  l: ["R", "CL_ABAP_REFDESCR"],
};
const TABLE_KINDS: Record<string, string> = { SORTED: "O", HASHED: "H" };

function isDeep(value: Value): boolean {
  const kind = getTypeKind(value);
  return kind === "u" ? getComponents(value).some(([, each]) => isDeep(each)) : "gyhrl".includes(kind);
}

/** Undefined for an anonymous type. The transpiler names the type of a component `STRUCTURE-COMPONENT`. */
function getAbsoluteName(value: Value): string | undefined {
  const { typeKind, builtInName } = describeType(value);
  if ("rl".includes(typeKind)) return undefined;
  const name = (value.getDDICName?.() || value.getQualifiedName?.())?.toUpperCase();
  if (!name || name.includes("-")) return "CNXPuh".includes(typeKind) ? undefined : `\\TYPE=${builtInName}`;
  if (name === "ABAP_BOOL") return "\\TYPE-POOL=ABAP\\TYPE=ABAP_BOOL";
  return name.includes("=>") ? `\\CLASS=${name.replace("=>", "\\TYPE=")}` : `\\TYPE=${name}`;
}

/** Equal for two data objects of the same type. */
function getTypeSignature(value: Value): unknown {
  const { typeKind, length, decimals } = describeType(value);
  const details = typeKind === "u"
    ? getComponents(value).map(([name, each]) => [name, getTypeSignature(each)])
    : typeKind === "h"
    ? [value.getOptions(), getTypeSignature(value.getRowType())]
    : typeKind === "l" && !value.isGeneric()
    ? [getTypeKind(value.getType()), value.getType()?.getQualifiedName?.()]
    : value.getRTTIName?.();
  return [typeKind, length, decimals, getAbsoluteName(value), details];
}

function setFields(target: Record<string, Value>, fields: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(fields)) target[name].set(value);
}

function appendRows(table: Value, rows: Record<string, unknown>[]): Value {
  for (const row of rows) setFields(table.appendInitial().get(), row);
  return table;
}

function getTechnicalFields({ abap }: RunContext, value: Value) {
  const { typeKind, decimals } = describeType(value);
  const length = new types.Integer();
  abap.statements.describe({ field: value, length, mode: "BYTE" });
  return { type_kind: typeKind === "u" && isDeep(value) ? "v" : typeKind, length, decimals };
}

function describeData(context: RunContext, value: Value): Value {
  const { abap, typeDescriptors } = context;
  const typeKind = getTypeKind(value);
  if (!typeKind) throw new Error("RTTI for a type that is not available");
  const signature = JSON.stringify(getTypeSignature(value));
  if (typeDescriptors.has(signature)) return createReference(typeDescriptors.get(signature));
  const [kind, className] = CATEGORIES[typeKind] ?? ["E", "CL_ABAP_ELEMDESCR"];
  const descriptor = new abap.Classes[className]();
  typeDescriptors.set(signature, descriptor);
  descriptor.INITIAL_VALUE = value.clone();
  descriptor.INITIAL_VALUE.clear();
  const absolute_name = getAbsoluteName(value) ?? `\\TYPE=%_T${String(typeDescriptors.size).padStart(8, "0")}`;
  setFields(descriptor, { kind, absolute_name, ...getTechnicalFields(context, value) });
  if (typeKind === "u") {
    const rows = getComponents(value)
      .map(([name, each]) => ({ name: name.toUpperCase(), ...getTechnicalFields(context, each) }));
    appendRows(descriptor.components, rows);
  } else if (typeKind === "h") {
    const { type, isUnique, keyFields = [] } = value.getOptions()?.primaryKey ?? {};
    setFields(descriptor, { table_kind: TABLE_KINDS[type] ?? "S", has_unique_key: isUnique ? "X" : " " });
    appendRows(descriptor.key, keyFields.map((name: string) => ({ name })));
  }
  return createReference(descriptor);
}

/** `CLAS-ZCL_X-LCL_Y` gives `\CLASS-POOL=ZCL_X\CLASS=LCL_Y`. */
function getAbsoluteClassName({ INTERNAL_NAME, INTERNAL_TYPE }: Value): string {
  const [name, program, programType] = INTERNAL_NAME.split("-").reverse();
  const prefix = program ? `\\${programType === "CLAS" ? "CLASS-POOL" : "PROGRAM"}=${program}` : "";
  return `${prefix}\\${INTERNAL_TYPE === "INTF" ? "INTERFACE" : "CLASS"}=${name}`;
}

function describeClass({ abap, typeDescriptors }: RunContext, abapClass: Value): Value {
  if (!typeDescriptors.has(abapClass)) {
    const isInterface = abapClass.INTERNAL_TYPE === "INTF";
    const descriptor = new abap.Classes[isInterface ? "CL_ABAP_INTFDESCR" : "CL_ABAP_CLASSDESCR"]();
    const [kind, type_kind] = isInterface ? "I+" : "C*";
    setFields(descriptor, { kind, type_kind, absolute_name: getAbsoluteClassName(abapClass) });
    typeDescriptors.set(abapClass, descriptor);
  }
  return createReference(typeDescriptors.get(abapClass));
}

function throwClassicException({ abap }: RunContext, classic: string): never {
  throw new abap.ClassicError({ classic });
}

/** `hasIncludeFields` selects the row type of GET_COMPONENTS. Includes are always resolved. */
function listComponents(context: RunContext, structure: Value, hasIncludeFields: boolean): Value {
  const { component_table, included_view } = context.abap.Classes.CL_ABAP_STRUCTDESCR;
  const rows = getComponents(structure)
    .map(([name, value]) => ({ name: name.toUpperCase(), type: describeData(context, value) }));
  return appendRows((hasIncludeFields ? component_table : included_view).clone(), rows);
}

const createStructure: NativeMethod = ({ p_components }, context) => {
  const components = p_components.array().flatMap((row: Value) => {
    const { name, type, as_include, suffix } = row.get();
    const value = type.get().INITIAL_VALUE.clone();
    if (!readText(as_include)) return [[readText(name).toLowerCase(), value]];
    return getComponents(value).map(([key, each]) => [key + readText(suffix).toLowerCase(), each]);
  });
  return describeData(context, new types.Structure(Object.fromEntries(components)));
};

const createTable: NativeMethod = ({ p_line_type }, context) =>
  describeData(context, types.TableFactory.construct(p_line_type.get().INITIAL_VALUE.clone()));

const createElementary = (create: (length: number, decimals: number) => Value): NativeMethod => (input, context) =>
  describeData(context, create(input.p_length?.get(), input.p_decimals?.get()));

export const typeDescriptionClasses: NativeClasses = {
  CL_ABAP_TYPEDESCR: {
    describe_by_data: ({ p_data }, context) => describeData(context, p_data),
    describe_by_data_ref: ({ p_data_ref }, context) =>
      describeData(context, p_data_ref.getPointer() ?? throwClassicException(context, "reference_is_initial")),
    describe_by_object_ref: ({ p_object_ref }, context) =>
      describeClass(
        context,
        p_object_ref.get()?.constructor ?? throwClassicException(context, "reference_is_initial"),
      ),
    describe_by_name({ p_name }, context) {
      const { abap } = context;
      const name = readText(p_name).toUpperCase();
      if (abap.Classes[name]) return describeClass(context, abap.Classes[name]);
      const reference = new types.DataReference(undefined, { generic: true });
      try {
        abap.statements.createData(reference, { name });
      } catch {
        if (isCustomerName(name)) throwClassicException(context, "type_not_found");
        throw new Error(`${name} is not available`);
      }
      return describeData(context, reference.getPointer());
    },
    get_relative_name: (_input, _, self) => createString(readText(self.absolute_name).replace(/.*=(%_.*)?/, "")),
  },
  CL_ABAP_CLASSDESCR: {
    get_class_name: ({ p_object }) => createString(getAbsoluteClassName(p_object.get().constructor)),
  },
  CL_ABAP_ELEMDESCR: {
    get_string: createElementary(() => new types.String()),
    get_xstring: createElementary(() => new types.XString()),
    get_i: createElementary(() => new types.Integer()),
    get_int8: createElementary(() => new types.Integer8()),
    get_f: createElementary(() => new types.Float()),
    get_d: createElementary(() => new types.Date()),
    get_t: createElementary(() => new types.Time()),
    get_c: createElementary((length) => new types.Character(length)),
    get_n: createElementary((length) => new types.Numc({ length })),
    get_x: createElementary((length) => new types.Hex({ length })),
    get_p: createElementary((length, decimals) => new types.Packed({ length, decimals })),
  },
  CL_ABAP_REFDESCR: {
    get_referenced_type(_, context, { INITIAL_VALUE: reference }) {
      if (getTypeKind(reference) === "l" && !reference.isGeneric()) {
        return describeData(context, reference.getType());
      }
      const name = (reference.getRTTIName?.() ?? "").replace(/^\\(CLAS|PROG)[^=]*=([^\\]+)\\\w+=/, "$1-$2-").replace(
        /^\\\w+=/,
        "",
      );
      const abapClass = context.abap.Classes[name];
      if (!abapClass) throw new Error("RTTI for the generic types DATA and OBJECT");
      return describeClass(context, abapClass);
    },
  },
  CL_ABAP_STRUCTDESCR: {
    create: createStructure,
    get: createStructure,
    get_components: (_, context, self) => listComponents(context, self.INITIAL_VALUE, true),
    get_included_view: (_, context, self) => listComponents(context, self.INITIAL_VALUE, false),
    get_component_type({ p_name }, context, self) {
      const component = getComponents(self.INITIAL_VALUE).find(([name]) => name === readText(p_name).toLowerCase());
      return describeData(context, component?.[1] ?? throwClassicException(context, "component_not_found"));
    },
  },
  CL_ABAP_TABLEDESCR: {
    create: createTable,
    get: createTable,
    get_table_line_type: (_, context, self) => describeData(context, self.INITIAL_VALUE.getRowType()),
  },
};
