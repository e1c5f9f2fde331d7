import { SapError } from "../sap-error.ts";

/** Nearly every debugger exception has the same text and message number. */
export function createDebuggerError(status: number, subtype: string, properties = {}): SapError {
  return new SapError(status, status === 404 ? "AdtFailed" : "AdiFailed", "An exception was raised", {
    t100: ["SY", "530"],
    properties: { ...properties, ...subtype && { "com.sap.adt.communicationFramework.subType": subtype } },
  });
}
