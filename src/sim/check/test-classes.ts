// Finds the ABAP Unit tests of a program.
import type { Source } from "../state/program-sources.ts";
import { createPositionLookup, scanStatements } from "../abap/statements.ts";

export interface Method {
  source: Source;
  line: number;
}

export interface TestClass {
  name: string;
  source: Source;
  risk: string;
  duration: string;
  /** The names of its test methods. */
  tests: string[];
  methods: Map<string, Method>;
}

type DeclaredClass = TestClass & { isRunnable: boolean; parent?: TestClass };

function parseClassDeclaration(
  source: Source,
  names: string[],
  classesByName: Map<string, DeclaredClass>,
): DeclaredClass {
  const getWordAfter = (keyword: string) =>
    names.includes(keyword, 2) ? names[names.indexOf(keyword, 2) + 1] : undefined;
  const parent = classesByName.get(getWordAfter("FROM") ?? "");
  return {
    name: names[1] ?? "",
    source,
    risk: getWordAfter("LEVEL")?.toLowerCase() ?? "critical",
    duration: getWordAfter("DURATION")?.toLowerCase() ?? "short",
    isRunnable: names.includes("TESTING") && !names.includes("ABSTRACT"),
    parent,
    tests: [...parent?.tests ?? []],
    methods: new Map(),
  };
}

export function parseTestClasses(sources: Source[]): TestClass[] {
  if (!sources.some(({ text }) => /\bTESTING\b/i.test(text))) return [];
  const classes = new Map<string, DeclaredClass>();
  for (const source of sources) {
    const getPosition = createPositionLookup(source.text);
    let owner: DeclaredClass | undefined;
    for (const { words, start } of scanStatements(source.text)) {
      const names = words.map(({ text }) => text);
      const [keyword, name = "", section] = names;
      if (keyword === "CLASS" && section === "IMPLEMENTATION") owner = classes.get(name);
      else if (keyword === "CLASS" && !names.some((word) => ["DEFERRED", "LOAD", "LOCAL"].includes(word))) {
        owner = parseClassDeclaration(source, names, classes);
        classes.set(name, owner);
      } else if (keyword === "METHODS" && names.includes("TESTING", 2)) owner?.tests.push(name);
      else if (keyword === "METHOD") owner?.methods.set(name, { source, line: getPosition(start).line });
    }
  }
  for (const subclass of classes.values()) {
    subclass.methods = new Map([...subclass.parent?.methods ?? [], ...subclass.methods]);
  }
  return [...classes.values()].filter(({ isRunnable, tests }) => isRunnable && tests.length);
}
