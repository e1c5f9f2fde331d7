// The file of a number range object. Its intervals are not repository content.
import {
  type Conversion,
  createDigits,
  createEnum,
  type FieldMap,
  flag,
  formatDefinition,
  formatFields,
  getHeader,
  parseFields,
} from "./fields.ts";
import type { FileMapping } from "./mapping.ts";

const SHORT_TEXT_LENGTH = 20;

const percentage: Conversion = {
  format: (value) => Number(value) ? Number(value).toFixed(1) : "",
  parse: (text) => /^(\d+(\.\d)?)?$/.test(text) ? Number(text) : undefined,
};

const INTERVAL_FIELDS: FieldMap = {
  DTELSOBJ: "subType",
  YEARIND: ["untilYear", flag],
  DOMLEN: "numberLengthDomain",
  PERCENTAGE: ["percentWarning", percentage],
};
const BUFFER_FIELDS: FieldMap = {
  BUFFER: ["buffering", createEnum({ X: "mainBuffer", S: "parallel", "": "none" })],
  NOIVBUFFER: ["bufferedNumbers", createDigits(8)],
};
/** SAP stores `rolling: true` as NONRSWAP, although the names are opposites. */
const ROLLING_FIELDS: FieldMap = { NONRSWAP: ["rolling", flag] };

export const numberRangeFiles: FileMapping = {
  serialize({ name, texts }, { language, reportOmission }) {
    const { header: { description }, interval = {}, configuration } = JSON.parse(texts.main!);
    if (interval.prefix) reportOmission("prefix flag of a number range object");
    if (configuration?.transactionId) reportOmission("transaction of a number range object");
    return {
      ATTRIBUTES: {
        OBJECT: name,
        ...formatFields(INTERVAL_FIELDS, interval),
        ...formatFields(BUFFER_FIELDS, { buffering: "mainBuffer", ...configuration }),
        ...formatFields(ROLLING_FIELDS, interval),
      },
      TEXT: { LANGU: language, OBJECT: name, TXT: description, TXTSHORT: description.slice(0, SHORT_TEXT_LENGTH) },
    };
  },
  parse(input) {
    const [attributes, texts] = [getHeader(input, "ATTRIBUTES", "OBJECT"), getHeader(input, "TEXT", "OBJECT")];
    const description = texts.getText("TXT") || input.name;
    attributes.ignoreElements("UNAME UDATE UTIME");
    texts.ignoreDefaults({ TXTSHORT: description.slice(0, SHORT_TEXT_LENGTH) });
    const definition = {
      header: { description },
      interval: parseFields({ ...INTERVAL_FIELDS, ...ROLLING_FIELDS }, attributes),
      configuration: parseFields(BUFFER_FIELDS, attributes),
    };
    return { typeName: "NROB", name: input.name, description, texts: { main: formatDefinition(definition) } };
  },
};
