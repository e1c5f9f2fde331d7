// Attaches the methods that are implemented in TypeScript to the classes of the standard library.
import { throwUnsupported } from "../child/failures.ts";
import { unwrapValue, type Value } from "../child/values.ts";
import { assertionClasses } from "./assertions.ts";
import { libraryClasses } from "./classes.ts";
import { consoleClasses } from "./console.ts";
import { exceptionClasses } from "./exceptions.ts";
import { jsonReaderClasses } from "./json-reader.ts";
import type { NativeClasses, RunContext } from "./native.ts";
import { typeDescriptionClasses } from "./type-descriptions.ts";
import { CHARACTER_CONSTANTS, utilityClasses } from "./utilities.ts";

const nativeClasses: NativeClasses = {
  ...assertionClasses,
  ...consoleClasses,
  ...exceptionClasses,
  ...jsonReaderClasses,
  ...typeDescriptionClasses,
  ...utilityClasses,
};

export function installNatives(context: RunContext, abapClass: Value): void {
  const className = abapClass.INTERNAL_NAME;
  if (libraryClasses.has(className) && Object.getPrototypeOf(abapClass) === Function.prototype) {
    // A static method that this class lacks can exist on SAP, so a dynamic call must not raise an exception.
    const getMember = (target: Value, key: string | symbol) =>
      typeof key === "string" && /^[a-z]/.test(key) && !(key in target)
        ? () => throwUnsupported(`${className}=>${key.toUpperCase()} is not available`)
        : target[key];
    Object.setPrototypeOf(abapClass, new Proxy(Function.prototype, { get: getMember }));
  }
  if (className === "CL_ABAP_CHAR_UTILITIES") {
    for (const [name, text] of Object.entries(CHARACTER_CONSTANTS)) abapClass[name].set(text);
  }
  for (const [name, method] of Object.entries(nativeClasses[className] ?? {})) {
    // ABAP can call a static method through an instance, too.
    abapClass[name] = abapClass.prototype[name] = async function (input: Record<string, Value> = {}) {
      const entries = Object.entries(input).map(([key, value]) => [key, unwrapValue(value)]);
      const parameters = Object.fromEntries(entries);
      if (entries.some(([key, value]) => input[key] && !value)) throw new Error("GETWA_NOT_ASSIGNED");
      return await method(parameters, context, this);
    };
  }
}
