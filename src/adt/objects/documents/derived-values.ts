/** SAP copies the built-in type of a data element or table type from the type that `typeName` names. */
export function omitDerivedType(definition: string): string {
  if (/^ {2}"typeName": "",?$/m.test(definition)) return definition;
  return definition.replace(/^ {2}"(dataType|length|decimals)": .*\n/gm, "");
}
