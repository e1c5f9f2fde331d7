// CL_ABAP_UNIT_ASSERT.
import { Abort } from "../child/failures.ts";
import { createBoolean, formatValue, getComponents, getTypeKind, readText, type Value } from "../child/values.ts";
import type { NativeClasses, NativeMethod, RunContext } from "./native.ts";

/** Returns what is wrong, or a falsy value if the assertion holds. */
type Check = (input: Record<string, Value>, abap: Value) => string | false | undefined;

const SEVERITIES = ["tolerable", "critical", "fatal"] as const;
const MAX_VALUE_LENGTH = 500;

const quoteValue = (value: Value) => `[${readText(value).slice(0, MAX_VALUE_LENGTH)}]`;
const formatDifference = (act: Value, exp: Value) => `Expected ${quoteValue(exp)} Actual ${quoteValue(act)}`;
const readNumber = (value: Value) => Number(formatValue(value));
const getShape = (value: Value) => /[uhrl]/.exec(getTypeKind(value))?.[0];

/** The rows of a hashed table have no order. */
function getRows(table: Value, isUnordered: boolean): Value[] {
  return isUnordered
    ? table.array().toSorted((a: Value, b: Value) => readText(a) < readText(b) ? -1 : 1)
    : table.array();
}

function findDifference(abap: Value, act: Value, exp: Value, path = ""): string | undefined {
  const prefix = path && `${path}: `;
  const shape = getShape(act);
  if (shape !== getShape(exp)) return `${prefix}Different types`;
  let pairs: [Value, Value, string][];
  if (shape === "h") {
    const isUnordered = [act, exp].some((table) => table.getOptions()?.primaryKey?.type === "HASHED");
    const [actual, expected] = [getRows(act, isUnordered), getRows(exp, isUnordered)];
    if (actual.length !== expected.length) {
      return `${prefix}Expected [${expected.length}] rows Actual [${actual.length}]`;
    }
    pairs = actual.map((row, index) => [row, expected[index], `${path}[${index + 1}]`]);
  } else if (shape === "u") {
    const [actual, expected] = [getComponents(act), getComponents(exp)];
    if (actual.length !== expected.length) return `${prefix}Different types`;
    pairs = actual.map((
      [name, value],
      index,
    ) => [value, expected[index]![1], `${path && `${path}-`}${name.toUpperCase()}`]);
  } else if (shape === "l" && act.getPointer() && exp.getPointer() && act.getPointer() !== exp.getPointer()) {
    pairs = [[act.getPointer(), exp.getPointer(), `${path}->*`]];
  } else return abap.compare.eq(act, exp) ? undefined : prefix + formatDifference(act, exp);
  for (const pair of pairs) {
    const difference = findDifference(abap, ...pair);
    if (difference) return difference;
  }
  return undefined;
}

const checkEquals: Check = ({ act, exp, tol }, abap) =>
  tol && getTypeKind(act) === "F"
    ? Math.abs(readNumber(act) - readNumber(exp)) > readNumber(tol) && formatDifference(act, exp)
    : findDifference(abap, act, exp);
const checkTrue: Check = ({ act }) => readText(act) !== "X" && formatDifference(act, "X");
const checkFalse: Check = ({ act }) => readText(act) !== "" && formatDifference(act, "");
const checkInitial: Check = ({ act }, abap) => !abap.compare.initial(act) && `${quoteValue(act)} is not initial`;
const checkNotInitial: Check = ({ act }, abap) => abap.compare.initial(act) && "The value is initial";
const checkAlways: Check = ({ detail }) => readText(detail) || " ";
const containsRow = ({ table, line }: Record<string, Value>, abap: Value) =>
  table.array().some((row: Value) => !findDifference(abap, row, line));

const assertions: Record<string, Check> = {
  assert_equals: checkEquals,
  assert_return_code: checkEquals,
  assert_equals_float: ({ act, exp, rtol }) =>
    Math.abs(readNumber(act) - readNumber(exp)) > Math.abs(readNumber(exp)) * (rtol ? readNumber(rtol) : 1e-14) &&
    formatDifference(act, exp),
  assert_differs: (input, abap) => !checkEquals(input, abap) && `Both values are ${quoteValue(input.act)}`,
  assert_true: checkTrue,
  assert_false: checkFalse,
  assert_initial: checkInitial,
  assert_not_bound: checkInitial,
  assert_not_initial: checkNotInitial,
  assert_bound: checkNotInitial,
  assert_subrc({ act, exp = 0 }, abap) {
    const actual = act ?? abap.builtin.sy.get().subrc;
    return readNumber(actual) !== readNumber(exp) && formatDifference(actual, exp);
  },
  assert_char_cp: ({ act, exp }, abap) => !abap.compare.cp(act, exp) && formatDifference(act, exp),
  assert_char_np: ({ act, exp }, abap) => abap.compare.cp(act, exp) && `${quoteValue(act)} matches ${quoteValue(exp)}`,
  assert_number_between: ({ lower, upper, number }, abap) =>
    (abap.compare.lt(number, lower) || abap.compare.gt(number, upper)) &&
    `${quoteValue(number)} is not between ${quoteValue(lower)} and ${quoteValue(upper)}`,
  assert_table_contains: (input, abap) => !containsRow(input, abap) && `The table lacks ${quoteValue(input.line)}`,
  assert_table_not_contains: (input, abap) => containsRow(input, abap) && `The table has ${quoteValue(input.line)}`,
  assert_text_matches: ({ pattern, text }) =>
    !new RegExp(readText(pattern)).test(readText(text)) && formatDifference(text, pattern),
  fail: checkAlways,
};

const assumptions: Record<string, Check> = {
  assume_true: checkTrue,
  assume_false: checkFalse,
  assume_return_code: checkEquals,
  abort: checkAlways,
  skip: checkAlways,
};

function createMethod([name, check]: [string, Check]): [string, NativeMethod] {
  return [name, (input, { abap, failures, tracer }: RunContext) => {
    const difference = check(input, abap);
    if (!difference) return createBoolean(false);
    const text = readText(input.msg) || name.toUpperCase();
    if (name in assumptions) throw new Abort({ kind: "skipped", text });
    const severity = SEVERITIES[input.level?.get()] ?? "critical";
    const failure = { kind: "assertion" as const, text, severity, details: difference.trim() ? [difference] : [] };
    if (input.quit?.get() !== 0) throw new Abort(failure);
    failures.push({ ...failure, stack: tracer.getFrames() });
    return createBoolean(true);
  }];
}

export const assertionClasses: NativeClasses = {
  CL_ABAP_UNIT_ASSERT: Object.fromEntries(Object.entries({ ...assertions, ...assumptions }).map(createMethod)),
};
