// Evaluates generated code without access to the process. This backs up masking.ts for ABAP names, which become
// JavaScript identifiers and property names in lower case.

export type Script = (abap: unknown, hooks: unknown) => void;

const NativeFunction = Function;
const ALLOWED_GLOBALS = ["undefined", "abap"];
const hiddenGlobals = [...new Set([...Object.getOwnPropertyNames(globalThis), "require", "module"])]
  .filter((name) => /^([a-z_][a-z_\d]*|globalThis|Function|Bun|Deno)$/.test(name) && !ALLOWED_GLOBALS.includes(name));

/** A script that is not valid JavaScript throws when it is loaded, so that the rest of the program stays usable. */
export function createScript(code: string, objectName: string): Script {
  try {
    return NativeFunction(...hiddenGlobals, `return function (abap, HOOKS) { "use strict"; {\n${code}\n} };`)();
  } catch (error) {
    return () => {
      throw new Error(`${objectName} cannot be compiled (${(error as Error).message})`);
    };
  }
}

/** Every function reaches a compiler through its `constructor` property, and so would a dynamic method call. */
export function disableCodeGeneration(): void {
  for (const sample of [function () {}, async function () {}, function* () {}, async function* () {}]) {
    Object.defineProperty(Object.getPrototypeOf(sample), "constructor", {
      value: () => {
        throw new Error("CONSTRUCTOR cannot be called");
      },
    });
  }
}
