// Parameter passing of function modules, which are compiled as FORMs that bind each parameter with `INPUT.BIND`.
import type { FunctionModule } from "../protocol.ts";
import { getTypeKind, unwrapValue, type Value } from "./values.ts";

/** The arguments of a call, by the caller's section and the lower-case parameter name. */
type Call = Record<string, Record<string, Value> | undefined>;

const CALLER_SECTIONS: Record<string, string> = {
  IMPORTING: "exporting",
  EXPORTING: "importing",
  CHANGING: "changing",
  TABLES: "tables",
};
const GENERIC_TYPING = /^$|\b(TABLE|ANY|DATA|SIMPLE|C|N|P|X|CLIKE|CSEQUENCE|XSEQUENCE|NUMERIC)$/;

export async function callFunctionModule(abap: Value, module: FunctionModule, call: Call = {}): Promise<void> {
  const parameters = new Map(module.parameters.map((parameter) => [parameter.name.toLowerCase(), parameter]));
  const actuals: Record<string, Value> = Object.create(null);
  for (const section of Object.values(CALLER_SECTIONS)) {
    for (const [name, value] of Object.entries(call[section] ?? {})) {
      if (CALLER_SECTIONS[parameters.get(name)?.section ?? ""] === section) actuals[name] = unwrapValue(value);
      // SAP ignores an unknown parameter under IMPORTING.
      else if (section !== "importing") throw new abap.Classes.CX_SY_DYN_CALL_PARAM_NOT_FOUND();
    }
  }
  for (const [name, { section, optional }] of parameters) {
    if (!actuals[name] && !optional && section !== "EXPORTING") throw new abap.Classes.CX_SY_DYN_CALL_PARAM_MISSING();
  }

  const results: [actual: Value, formal: Value][] = [];
  function bindParameter(name: string, declared: Value): Value {
    const [actual, parameter] = [actuals[name], parameters.get(name)];
    if (!actual || !parameter) return declared;
    const { section, byValue, typing } = parameter;
    const isGeneric = GENERIC_TYPING.test(typing) || section === "TABLES";
    if (!byValue && (section !== "IMPORTING" || isGeneric || getTypeKind(actual) === getTypeKind(declared))) {
      return actual;
    }
    const formal = isGeneric ? actual.clone() : declared;
    if (section === "EXPORTING") formal.clear();
    else formal.set(actual);
    if (section !== "IMPORTING") results.push([actual, formal]);
    return formal;
  }
  await abap.Forms[`PROG-${module.mainProgram}-${module.name}`]({ ...actuals, BIND: bindParameter });
  // After an exception, parameters that are passed by value keep the caller's content.
  for (const [actual, formal] of results) actual.set(formal);
}
