// asXML, ABAP's serialization format, used by the lock, transport, debugger and package tree services.
import { createElement, toXmlDocument, type XmlElement } from "../base/xml.ts";
import { parseXmlResponse } from "./client.ts";
import { createUnreadableError } from "./errors.ts";

export const getAsxMediaType = (name: string): string => `application/vnd.sap.as+xml; charset=UTF-8; dataname=${name}`;

export const buildAsxBody = (data: Record<string, string>): string =>
  buildAsxDocument(Object.entries(data).map(([name, value]) => createElement(name, {}, value)));

export function buildAsxDocument(fields: XmlElement[]): string {
  const values = createElement("asx:values", {}, [createElement("DATA", {}, fields)]);
  return toXmlDocument(
    createElement("asx:abap", { "xmlns:asx": "http://www.sap.com/abapxml", version: "1.0" }, [values]),
  );
}

export async function parseAsxData(operation: string, body: string): Promise<XmlElement> {
  const data = (await parseXmlResponse(operation, body, "abap")).findChild("values", "DATA");
  if (!data) throw createUnreadableError(operation, "without data");
  return data;
}
