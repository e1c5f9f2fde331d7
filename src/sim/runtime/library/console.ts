// The console of a class run.
import { createReference, getComponents, getTypeKind, readText, type Value } from "../child/values.ts";
import type { NativeClasses } from "./native.ts";

/** A structure or a table of structures is a grid under its component names. */
function formatLines(data: Value): string[] {
  const rows: Value[] = getTypeKind(data) === "h" ? data.array() : [data];
  if (getTypeKind(rows[0]) !== "u") return rows.map(readText);
  const header = getComponents(rows[0]).map(([name]) => name.toUpperCase());
  const grid = [header, ...rows.map((row) => getComponents(row).map(([, value]) => readText(value)))];
  const widths = header.map((_, index) => grid.reduce((width, cells) => Math.max(width, cells[index]!.length), 0));
  return grid.map((cells) => cells.map((cell, index) => cell.padEnd(widths[index]!)).join("  ").trimEnd());
}

export const consoleClasses: NativeClasses = {
  CL_OO_ADT_CLASSRUN_OUT: {
    if_oo_adt_classrun_out$write({ data, name }, { output }, self) {
      if (name) output.push(readText(name));
      for (const line of formatLines(data)) output.push(line);
      return createReference(self);
    },
  },
};
