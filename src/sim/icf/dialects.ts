// The two request and response formats of the ICF service.
import { createTextResponse, type SimResponse } from "../http/exchange.ts";
import { declareNamespaces, escapeXml, renderXml } from "../xml.ts";
import type { Fields, Value } from "./method.ts";

export interface Dialect {
  node: string;
  /** The member of the request that holds the parameters, if they are wrapped. */
  wrapper?: string;
  /** RETURN-TYPE for a list without a filter. */
  unfilteredReturnType: "S" | "E";
  createResponse(fields: Fields): SimResponse;
}

const DATE_FIELDS = ["CDAT", "UDAT", "DATUM", "AS4DATE"];
const SOURCE_FIELDS = ["SOURCE_CODE", "FUNC_SOURCE"];
/** The rows of any other table have a dictionary type, and are named after it. */
const UNTYPED_TABLES = ["RESULT", "INCLUDES"];

/** `value` is null for an outer join without a match. */
function toExternalFormat(name: string, value: string | number | null): string | number {
  if (DATE_FIELDS.includes(name)) return String(value).replace(/(\d{4})(\d\d)/, "$1-$2-");
  return name === "ZEIT" ? String(value).replace(/(\d\d)(?=\d)/g, "$1:") : value ?? "";
}

/** Control characters are sent unescaped, although XML forbids them. */
function renderElement(name: string, value: Value): string {
  if (Array.isArray(value)) {
    const rowName = UNTYPED_TABLES.includes(name) ? "item" : `ZAA_S_${name}`;
    return renderXml(name, {}, value.map((row) => renderElement(rowName, row)));
  }
  if (value && typeof value === "object") return renderXml(name, {}, renderFields(value));
  return renderXml(name, {}, escapeXml(String(toExternalFormat(name, value))));
}

function renderFields(fields: Fields): string[] {
  return Object.entries(fields).map(([name, value]) => renderElement(name, value));
}

function toJsonValue(name: string, value: Value): Value {
  if (value && typeof value === "object") return value;
  return SOURCE_FIELDS.includes(name) ? String(value).replaceAll("\n", "\r\n") : toExternalFormat(name, value);
}

export const dialects: Dialect[] = [{
  node: "ZMP_ICF",
  unfilteredReturnType: "E",
  createResponse: (fields) => createTextResponse(JSON.stringify(fields, toJsonValue), "application/json"),
}, {
  node: "ZAA_ICF",
  wrapper: "INPUT",
  unfilteredReturnType: "S",
  createResponse(fields) {
    const root = renderXml(
      "asx:abap",
      { ...declareNamespaces("asx"), version: "1.0" },
      renderXml("asx:values", {}, renderFields(fields)),
    );
    return createTextResponse(`\uFEFF<?xml version="1.0" encoding="utf-16"?>\n${root}`, "text/html");
  },
}];
