// Code pages, time stamps, UUIDs and regular expressions.
import { Buffer } from "node:buffer";
import { randomUUID } from "node:crypto";
import { types } from "@abaplint/runtime";
import { createBoolean, createReference, createString, formatValue, readText, type Value } from "../child/values.ts";
import type { NativeClasses, NativeMethod } from "./native.ts";

export const CHARACTER_CONSTANTS = {
  newline: "\n",
  cr_lf: "\r\n",
  horizontal_tab: "\t",
  vertical_tab: "\v",
  form_feed: "\f",
  backspace: "\b",
  minchar: "\0",
  maxchar: "\ufffd",
};

const ENCODINGS: Record<string, BufferEncoding> = { "UTF-8": "utf8", "UTF-16LE": "utf16le", "ISO-8859-1": "latin1" };

function getEncoding(codepage: Value): BufferEncoding {
  const encoding = ENCODINGS[readText(codepage).toUpperCase() || "UTF-8"];
  if (!encoding) throw new Error(`code page ${readText(codepage)} is not available`);
  return encoding;
}

export const decodeBytes = (source: Value, encoding: BufferEncoding): string =>
  Buffer.from(source.get(), "hex").toString(encoding);
const encodeText = (source: Value, encoding: BufferEncoding) =>
  new types.XString().set(Buffer.from(readText(source), encoding).toString("hex").toUpperCase());
const createConverter: NativeMethod = ({ codepage }, { abap }) =>
  createReference(Object.assign(new abap.Classes.CL_ABAP_CONV_CODEPAGE(), { ENCODING: getEncoding(codepage) }));

const TICKS_PER_SECOND = 10_000_000n;
const createLongTimestamp = (text: string) => new types.Packed({ length: 11, decimals: 7 }).set(text);
const parseTicks = (value: Value) => BigInt(formatValue(createLongTimestamp(formatValue(value))).replace(".", ""));

/** Returns the ticks of 100 ns since the year 1970. */
function parseTimestamp(abap: Value, timestamp: Value): bigint {
  const ticks = parseTicks(timestamp);
  const digits = String(ticks / TICKS_PER_SECOND).padStart(14, "0");
  const time = Date.parse(digits.replace(/(....)(..)(..)(..)(..)(..)/, "$1-$2-$3T$4:$5:$6Z"));
  if (Number.isNaN(time)) throw new abap.Classes.CX_PARAMETER_INVALID_RANGE();
  return BigInt(time / 1000) * TICKS_PER_SECOND + ticks % TICKS_PER_SECOND;
}

function formatTimestamp(ticks: bigint): Value {
  const fraction = (ticks % TICKS_PER_SECOND + TICKS_PER_SECOND) % TICKS_PER_SECOND;
  const date = new Date(Number((ticks - fraction) / TICKS_PER_SECOND) * 1000);
  return createLongTimestamp(
    `${date.toISOString().replace(/\D/g, "").slice(0, 14)}.${String(fraction).padStart(7, "0")}`,
  );
}

const createUuid = () => randomUUID().replaceAll("-", "").toUpperCase();

export const utilityClasses: NativeClasses = {
  CL_ABAP_CODEPAGE: {
    convert_from: ({ source, codepage }) => createString(decodeBytes(source, getEncoding(codepage))),
    convert_to: ({ source, codepage }) => encodeText(source, getEncoding(codepage)),
  },
  CL_ABAP_CONV_CODEPAGE: {
    create_in: createConverter,
    create_out: createConverter,
    if_abap_conv_in$convert: ({ source }, _, self) => createString(decodeBytes(source, self.ENCODING)),
    if_abap_conv_out$convert: ({ source }, _, self) => encodeText(source, self.ENCODING),
  },
  CL_ABAP_CONV_IN_CE: {
    uccp: ({ uccp }) => new types.Character(1).set(String.fromCharCode(parseInt(readText(uccp), 16))),
    uccpi: ({ uccp }) => new types.Character(1).set(String.fromCharCode(Number(readText(uccp)))),
  },
  CL_ABAP_TSTMP: {
    add: ({ tstmp, secs }, { abap }) => formatTimestamp(parseTimestamp(abap, tstmp) + parseTicks(secs)),
    subtractsecs: ({ tstmp, secs }, { abap }) => formatTimestamp(parseTimestamp(abap, tstmp) - parseTicks(secs)),
    subtract: ({ tstmp1, tstmp2 }, { abap }) =>
      createLongTimestamp((Number(parseTimestamp(abap, tstmp1) - parseTimestamp(abap, tstmp2)) / 1e7).toFixed(7)),
  },
  CL_SYSTEM_UUID: {
    create_uuid_x16_static: () => new types.Hex({ length: 16 }).set(createUuid()),
    create_uuid_c32_static: () => new types.Character(32).set(createUuid()),
  },
  CL_ABAP_MATCHER: {
    create({ pattern, ignore_case, text }, { abap }) {
      if (readText(pattern).includes("[:")) throw new Error("POSIX character classes in CL_ABAP_MATCHER");
      const expression = new RegExp(readText(pattern), readText(ignore_case) ? "gi" : "g");
      const state = { EXPRESSION: expression, TEXT: readText(text), MATCHES: readText(text).matchAll(expression) };
      return createReference(Object.assign(new abap.Classes.CL_ABAP_MATCHER(), state));
    },
    match(_input, _, self) {
      self.MATCH = new RegExp(`^(?:${self.EXPRESSION.source})$`, self.EXPRESSION.flags).exec(self.TEXT);
      return createBoolean(!!self.MATCH);
    },
    find_next: (_input, _, self) => createBoolean(!!(self.MATCH = self.MATCHES.next().value)),
    get_submatch({ index }, { abap }, self) {
      if (!self.MATCH) throw new abap.Classes.CX_SY_MATCHER();
      return createString(self.MATCH[index.get()] ?? "");
    },
  },
};
