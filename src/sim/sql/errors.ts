import { SapError } from "../sap-error.ts";

export function createSqlError(text: string): SapError {
  return new SapError(400, "ExceptionDataPreviewGeneral", text);
}

export function createAuthorizationError(): SapError {
  const t100 = ["ADT_DATAPREVIEW_MSG", "023"];
  return new SapError(400, "ExceptionDataPreviewGeneral", "No authorization to view data", { t100 });
}
