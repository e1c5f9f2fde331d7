// The ABAP Unit test classes that a program declares.
import { createKeywordMatcher, parseStatements, scanStatementSpans } from "./statements.ts";

export interface TestClass {
  name: string;
  /** In lower case. Absent if the definition has no RISK LEVEL, which SAP treats as critical. */
  riskLevel?: string;
  /** Includes those inherited from a class of the same program. */
  testMethods: string[];
  /** The superclass is in another program, and can have further test methods. */
  hasExternalSuperclass: boolean;
}

interface ClassDefinition extends TestClass {
  isExecutable: boolean;
}

const startsDeclaration = createKeywordMatcher("CLASS", "METHODS");

function findWordAfter(words: string[], first: string, second: string): string | undefined {
  const index = words.findIndex((word, position) => word === first && words[position + 1] === second);
  return index < 0 ? undefined : words[index + 2] ?? "";
}

const isForTesting = (words: string[]) => findWordAfter(words, "FOR", "TESTING") !== undefined;

function parseDefinition(words: string[], definitions: Map<string, ClassDefinition>): ClassDefinition {
  const superclassName = findWordAfter(words, "INHERITING", "FROM");
  const superclass = definitions.get(superclassName ?? "");
  return {
    name: words[1]!,
    riskLevel: findWordAfter(words, "RISK", "LEVEL")?.toLowerCase(),
    testMethods: [...superclass?.testMethods ?? []],
    hasExternalSuperclass: superclass?.hasExternalSuperclass ?? superclassName !== undefined,
    isExecutable: isForTesting(words) && !words.includes("ABSTRACT", 3),
  };
}

/** Without abstract classes. A helper class is included, with no `testMethods`. */
export function parseTestClasses(sources: string[]): TestClass[] {
  const definitions = new Map<string, ClassDefinition>();
  for (const source of sources.filter((text) => /\bTESTING\b/i.test(text))) {
    let current: ClassDefinition | undefined;
    scanStatementSpans(source, (start, end) => {
      if (!startsDeclaration(source, start)) return;
      for (const { tokens } of parseStatements(source, start, end)) {
        const words = tokens.map(({ upper }) => upper);
        if (words[0] === "METHODS") {
          if (isForTesting(words)) current?.testMethods.push(words[1]!);
        } else if (words[2] === "DEFINITION" && !["DEFERRED", "LOAD", "LOCAL"].includes(words[3] ?? "")) {
          current = parseDefinition(words, definitions);
          definitions.set(current.name, current);
        }
      }
    });
  }
  return [...definitions.values()].filter(({ isExecutable }) => isExecutable);
}
