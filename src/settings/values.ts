// The schemas of setting values. Each error completes the sentence "it must be …".
import * as z from "zod";
import type { SystemRole } from "./settings.ts";

export const literalSchema = z.string();
export const textSchema = z.string().trim();

/** Chinese and Korean input methods type full-width letters, digits and punctuation. */
export const nameSchema = z.string().transform((value) => value.normalize("NFKC").trim());
const upperCaseSchema = nameSchema.transform((value) => value.toUpperCase());

function createEnumSchema<T>(valuesByName: Record<string, T>, error: string) {
  return upperCaseSchema.refine((value) => Object.hasOwn(valuesByName, value), error).transform((value) =>
    valuesByName[value] as T
  );
}

export const flagSchema = upperCaseSchema.pipe(
  z.stringbool({ truthy: ["true", "yes", "on", "1"], falsy: ["false", "no", "off", "0"], error: "true or false" }),
);

export const roleSchema = createEnumSchema<SystemRole>(
  { DEV: "dev", DEVELOPMENT: "dev", QA: "qa", QAS: "qa", PROD: "prod", PRD: "prod", PRODUCTION: "prod" },
  "dev, qa or prod",
);

export const authSchema = createEnumSchema(
  { KERBEROS: "kerberos", SPNEGO: "kerberos", BASIC: "default", DEFAULT: "default" } as const,
  "kerberos or default",
);

function createNumberSchema(pattern: RegExp, min: number, max: number, kind: string) {
  const error = `${kind} from ${min} to ${max}`;
  return upperCaseSchema.refine((value) => pattern.test(value) && +value >= min && +value <= max, error).transform(
    Number,
  );
}

export const createIntegerSchema = (min: number, max: number) =>
  createNumberSchema(/^\d+$/, min, max, "an integer, in digits only,");

export const durationSchema = createNumberSchema(/^(?:\d+|\d*\.\d+)$/, 0.001, 86_400, "a number of seconds")
  .transform((seconds) => Math.round(seconds * 1000));

export const clientSchema = upperCaseSchema.refine((value) => /^\d{1,3}$/.test(value), "a client number such as 100")
  .transform((value) => value.padStart(3, "0"));

/** SAP's one-letter keys, and the country codes that people mistake for languages. */
// deno-fmt-ignore
const languageKeys: Record<string, string> = {
  0: "SR", 1: "ZH", 2: "TH", 3: "KO", 4: "RO", 5: "SL", 6: "HR", 7: "MS", 8: "UK", 9: "ET", A: "AR", B: "HE", C: "CS",
  D: "DE", E: "EN", F: "FR", G: "EL", H: "HU", I: "IT", J: "JA", K: "DA", L: "PL", M: "ZF", N: "NL", O: "NO", P: "PT",
  Q: "SK", R: "RU", S: "ES", T: "TR", U: "FI", V: "SV", W: "BG", X: "LT", Y: "LV", Z: "Z1",
  CN: "ZH", JP: "JA", KR: "KO", "ZH-TW": "ZF", "ZH-HK": "ZF",
};

export const findLanguageKey = (code: string): string | undefined =>
  Object.keys(languageKeys).find((key) => key.length === 1 && languageKeys[key] === code.toUpperCase());

const languageCodeSchema = upperCaseSchema.transform((value) =>
  languageKeys[value.replace("_", "-")] ?? value.replace(/^([A-Z]{2})[-_][\w.-]+$/, "$1")
);

export const sapLanguageSchema = languageCodeSchema.refine(
  (value) => /^[A-Z\d]{2}$/.test(value),
  "a language key such as EN",
);

export const adviceLanguageSchema = languageCodeSchema.pipe(
  createEnumSchema({ EN: "en", ZH: "zh", ZF: "zh", KO: "ko" } as const, "en, zh or ko"),
);

/** A space is not a separator: `ZDEMO *` must not match every package. */
export function createListSchema(itemPattern: RegExp, description: string) {
  return upperCaseSchema
    .transform((value) => value.replace(/^\[(.*)\]$/, "$1").split(/[,;、]/))
    .transform((items) => items.map((entry) => entry.replace(/["'“”‘’]/g, "").trim()).filter(Boolean))
    .refine(
      (items) => items.length > 0 && items.every((entry) => itemPattern.test(entry)),
      `${description}, separated by commas`,
    );
}

/** Explorer's "Copy as path" adds quotes, which a host's form passes on. */
export const pathSchema = textSchema.transform((value) => value.replace(/^"(.*)"$/, "$1")).refine(
  (value) => !/\p{Cc}|^\{|-----|\$\{|^\$[A-Za-z]|%\w+%|^(?:true|false|yes|no|on|off|none|0|1|)$/iu.test(value),
  "the path of a file or directory, written out without variables",
);

export const proxySchema = textSchema.transform((value) => value.includes("://") ? value : `http://${value}`);
