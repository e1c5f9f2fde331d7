// The texts and the source position of exception objects.
import { SYSTEM_EXCEPTIONS } from "../child/failures.ts";
import { createString, findAttribute, getClassName, readText } from "../child/values.ts";
import type { NativeClasses } from "./native.ts";

const DEFAULT_TEXT = "An exception was raised";

export const exceptionClasses: NativeClasses = {
  CX_ROOT: {
    if_message$get_text(_, { abap }, self) {
      const key = self.if_t100_message$t100key?.get();
      const [id, number] = [readText(key?.msgid).toUpperCase(), readText(key?.msgno)];
      if (!id || id === "SY" && number === "530") {
        return createString(self.TEXT ?? SYSTEM_EXCEPTIONS[getClassName(self.constructor)]?.[1] ?? DEFAULT_TEXT);
      }
      const values = [1, 2, 3, 4].map((index) => readText(findAttribute(self, readText(key[`attr${index}`]))));
      return createString(formatMessage(abap.MSAG, id, number, values));
    },
    if_message$get_longtext: () => createString(""),
    get_source_position({ program_name, include_name, source_line }, _, self) {
      const name = self.EXTRA_CX?.INTERNAL_FILENAME.split(".")[0].toUpperCase().replaceAll("#", "/") ?? "";
      program_name?.set(name);
      include_name?.set(name);
      source_line?.set(self.EXTRA_CX?.INTERNAL_LINE ?? 0);
    },
  },
};

/** Messages of SAP that consist of placeholders, and carry free texts. */
const STANDARD_MESSAGES: Record<string, string> = { "00 001": "&1&2&3&4", "00 398": "& & & &", "SY 499": "& & & &" };

/** A message that does not exist gives its key and its values, as on SAP. */
export function formatMessage(
  messages: Record<string, Record<string, string>>,
  id: string,
  number: string,
  values: string[],
): string {
  const template = messages[id]?.[number] ?? STANDARD_MESSAGES[`${id} ${number}`] ?? `${id}:${number} & & & &`;
  let nextIndex = 0;
  const getValue = (_: string, suffix: string) =>
    suffix === "&" ? "&" : values[suffix ? Number(suffix) - 1 : nextIndex++] ?? "";
  return template.replace(/&([1-4&]?)/g, getValue).trimEnd();
}
