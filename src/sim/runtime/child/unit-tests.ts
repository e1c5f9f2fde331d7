// ABAP Unit: fixtures and test methods, in SAP's order.
import type { Failure, TestClassResult, TestSelection } from "../api.ts";
import type { Environment } from "./environment.ts";
import { Abort, createFailure } from "./failures.ts";
import { getClassHierarchy, type Value } from "./values.ts";

/** Returns whether `action` completed. Its failures are appended to `failures`. */
async function runStep(environment: Environment, failures: Failure<number>[], action: () => Promise<unknown>) {
  try {
    await action();
    return true;
  } catch (error) {
    if (error instanceof Abort && error.endsRun) throw error;
    environment.failures.push(await createFailure(error, environment.tracer.getThrowStack(error)));
    return false;
  } finally {
    failures.push(...environment.failures.splice(0));
  }
}

/** Each class of a hierarchy has its own private fixture method. The superclass's comes first. */
function findInstanceFixtures(members: Value, abapClass: Value, name: string): (() => Promise<void>)[] {
  if (!abapClass?.INTERNAL_NAME) return [];
  const inherited = findInstanceFixtures(Object.getPrototypeOf(members), Object.getPrototypeOf(abapClass), name);
  if (!Object.hasOwn(members, name)) return inherited;
  // A redefinition replaces the inherited method.
  const isPrivate = abapClass.METHODS[name.toUpperCase()]?.visibility === "I";
  return isPrivate ? [...inherited, members[name]] : [members[name]];
}

async function runTestMethod(environment: Environment, testClass: Value, name: string, failures: Failure<number>[]) {
  let members: Value;
  await runStep(environment, failures, async () => {
    members = (await new testClass().constructor_()).FRIENDS_ACCESS_INSTANCE;
    for (const setUp of findInstanceFixtures(members, testClass, "setup")) await setUp();
    await members[name.toLowerCase()]();
  });
  for (const tearDown of members ? findInstanceFixtures(members, testClass, "teardown").reverse() : []) {
    await runStep(environment, failures, tearDown);
  }
  environment.rollBackWork();
}

/** Fills `result` step by step, so that it holds the completed methods if a limit ends the run. */
export async function runTestClass(
  environment: Environment,
  prefix: string,
  { className, methods }: TestSelection,
  result: TestClassResult<number>,
): Promise<void> {
  const { abap, tracer } = environment;
  let hierarchy: Value[] = [];
  const callStaticFixtures = async (classes: Value[], name: string) => {
    for (const each of classes) if (Object.hasOwn(each, name)) await each[name]();
  };
  const isPrepared = await runStep(environment, result.failures, async () => {
    hierarchy = getClassHierarchy(abap.Classes[prefix + className]);
    if (!hierarchy.length) throw new Error(`${className} cannot be compiled`);
    await environment.initializeClass(hierarchy[0]);
    await callStaticFixtures(hierarchy.toReversed(), "class_setup");
  });
  for (const name of isPrepared ? methods : []) {
    const method = { name, failures: [] };
    const startedAt = tracer.getTime();
    await runTestMethod(environment, hierarchy[0], name, method.failures);
    result.methods.push({ ...method, seconds: (tracer.getTime() - startedAt) / 1e6 });
  }
  await runStep(environment, result.failures, () => callStaticFixtures(hierarchy, "class_teardown"));
  environment.rollBackWork();
}
