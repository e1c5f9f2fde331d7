// Assembles the source of a class or interface from the includes in which SAP stores its sections and methods.
import { getPoolIncludeName } from "../../abap/include-names.ts";
import { createOutline } from "../../abap/outline.ts";
import { reportProgress } from "../../base/call-context.ts";
import { awaitAllResults } from "../../base/promises.ts";

/** Returns `undefined` for an include that does not exist. */
type IncludeReader = (name: string) => Promise<string | undefined>;

export interface PoolSource {
  source: string;
  /** Declared methods for which no include was found. */
  missingMethods: string[];
}

const SECTION_SUFFIXES = ["CU", "CO", "CI"];
/** Method includes are numbered in base 36, and a deleted method leaves a gap. No list of them is available. */
const MAX_NUMBER_GAP = 36;

const getMethodSuffix = (number: number) => `CM${number.toString(36).toUpperCase().padStart(3, "0")}`;

/** With the methods of nested interfaces. An unreadable interface counts as one method that is never found. */
async function listInterfaceMethods(names: string[], readInclude: IncludeReader): Promise<string[]> {
  const methods: string[] = [];
  const interfaceNames = new Set(names);
  for (const name of interfaceNames) {
    const [outline] = createOutline(await readInclude(getPoolIncludeName(name, "IU")) ?? "").classes;
    methods.push(...(outline?.methods ?? [{ name: "*" }]).map((method) => `${name}~${method.name}`));
    for (const nestedName of outline?.interfaces ?? []) interfaceNames.add(nestedName);
  }
  return methods;
}

async function readMethods(name: string, declaredMethods: string[], readInclude: IncludeReader, batchSize: number) {
  const missingMethods = new Set(declaredMethods);
  const sources: string[] = [];
  for (let number = 0, gap = 0; missingMethods.size && gap < MAX_NUMBER_GAP;) {
    reportProgress(`Reading method ${sources.length + 1} of ${declaredMethods.length}`);
    const includes = Array.from({ length: batchSize }, () => getPoolIncludeName(name, getMethodSuffix(++number)));
    for (const source of await awaitAllResults(includes.map(readInclude))) {
      gap = source ? 0 : gap + 1;
      if (!source) continue;
      sources.push(source.trimEnd());
      missingMethods.delete(/^[ \t]*METHOD\s+([^\s.]+)/im.exec(source)?.[1]?.toUpperCase() ?? "");
    }
  }
  return { sources, missingMethods: [...missingMethods] };
}

/** `undefined` if the definition cannot be read. */
export async function assemblePoolSource(
  name: string,
  isClass: boolean,
  readInclude: IncludeReader,
  batchSize: number,
): Promise<PoolSource | undefined> {
  const suffixes = isClass ? SECTION_SUFFIXES : ["IU"];
  const sections = await awaitAllResults(suffixes.map((suffix) => readInclude(getPoolIncludeName(name, suffix))));
  if (!sections[0] || sections.includes(undefined)) return undefined;
  const text = sections.map((section) => section!.trimEnd()).filter(Boolean).join("\n");
  if (!isClass) return { source: text, missingMethods: [] };

  const definition = /^[ \t]*ENDCLASS\s*\./im.test(text) ? text : `${text}\nENDCLASS.`;
  const { methods = [], interfaces = [] } = createOutline(definition).classes.find((each) => each.name === name) ?? {};
  const declaredMethods = [...methods.map((each) => each.name), ...await listInterfaceMethods(interfaces, readInclude)];
  const { sources, missingMethods } = await readMethods(name, declaredMethods, readInclude, batchSize);
  return {
    source: [definition, `CLASS ${name} IMPLEMENTATION.`, ...sources, "ENDCLASS."].join("\n\n"),
    missingMethods,
  };
}
