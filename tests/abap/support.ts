import assert from "node:assert/strict";
import { Failure } from "../../src/base/failure.ts";

export const PROPERTY_OPTIONS = { seed: 20_270_104, numRuns: 200 };

/** Asserts that `action` throws a `Failure`, and returns it. */
export function catchFailure(action: () => unknown): Failure {
  let result;
  try {
    result = action();
  } catch (error) {
    assert.ok(error instanceof Failure, String(error));
    return error;
  }
  assert.fail(`Expected a Failure, got ${JSON.stringify(result)}`);
}
