// Resolves the `test` argument against the test classes that the sources declare.
import { findSimilarNames } from "../../abap/similarity.ts";
import { getTestUri } from "../../adt/checks/unit-tests.ts";
import { Failure } from "../../base/failure.ts";
import { checkMessages } from "../../messages/checks.ts";
import { joinReasons } from "./incomplete-reasons.ts";
import { normalizeProgramName } from "./program-name.ts";
import type { DeclaredClass, TestScope } from "./test-result.ts";

interface Test {
  testClass: DeclaredClass;
  /** Absent for the whole class. */
  method?: string;
}

export interface TestSelection {
  references: { uri: string }[];
  /** Declares the selected tests only. */
  scope: TestScope;
  /** In the format of a finding's `test`. */
  names: string[];
}

const MAX_CANDIDATES = 10;

const formatTestName = ({ testClass: { program, name }, method }: Test) =>
  [program.name, name, method].filter(Boolean).join(" ");

function listTests(testClass: DeclaredClass): Test[] {
  const { testMethods, hasExternalSuperclass } = testClass;
  if (testMethods.length === 0 && !hasExternalSuperclass) return [];
  return [{ testClass }, ...testMethods.map((method) => ({ testClass, method }))];
}

function findTests(declaredClasses: DeclaredClass[], requestedName: string): Test[] {
  const isRequested = (test: Test) => ` ${formatTestName(test)}`.endsWith(` ${requestedName}`);
  const matches = declaredClasses.flatMap(listTests).filter(isRequested);
  if (matches.length || !requestedName.includes(" ")) return matches;
  // The methods that a class inherits from another program are not declared in the sources that were read.
  const method = requestedName.split(" ").at(-1);
  return declaredClasses.filter((each) => each.hasExternalSuperclass)
    .map((testClass) => ({ testClass, method })).filter(isRequested);
}

function createUnknownTestError({ declaredClasses, incompleteReasons }: TestScope, requestedName: string): Failure {
  const isSingleProgram = new Set(declaredClasses.map(({ program }) => program.uri)).size === 1;
  const names = declaredClasses.flatMap(listTests).map(formatTestName)
    .map((name) => isSingleProgram ? name.replace(/^\S+ /, "") : name);
  return new Failure(
    "notFound",
    `Found no test class or method ${requestedName} in the active version, so no test ran`,
    {
      next: checkMessages.selectTest,
      details: {
        passed: false,
        candidates: findSimilarNames(names, requestedName, MAX_CANDIDATES),
        notChecked: joinReasons(incompleteReasons),
      },
    },
  );
}

/** `input` is `[[program] class] method` or `[program] class`, separated by spaces, `->` or `=>`. Selects all matches. */
export function selectTests(scope: TestScope, input: string): TestSelection {
  const requestedName = normalizeProgramName(input.toUpperCase().replace(/(?:\s|[-=]>)+/g, " ").trim());
  const tests = findTests(scope.declaredClasses, requestedName);
  if (tests.length === 0) throw createUnknownTestError(scope, requestedName);
  const declaredClasses = tests.map(({ testClass, method }) =>
    method ? { ...testClass, testMethods: [method] } : testClass
  );
  return {
    references: tests.map(({ testClass: { program, name }, method }) => ({ uri: getTestUri(program, name, method) })),
    scope: { ...scope, declaredClasses },
    names: tests.map(formatTestName),
  };
}
