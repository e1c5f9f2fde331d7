/** An SAP message text, in English only or with its German translation. */
export type LocalizedText = string | { EN: string; DE: string };

export function localizeText(text: LocalizedText, language: string): string {
  return typeof text === "string" ? text : language === "DE" ? text.DE : text.EN;
}

interface SapErrorDetails {
  /** Message class, number and variables. */
  t100?: string[];
  properties?: Record<string, string>;
  namespace?: string;
}

/** An error that SAP reports as an `exc:exception` document. */
export class SapError extends Error {
  constructor(
    readonly status: number,
    readonly type: string,
    readonly text: LocalizedText,
    readonly details: SapErrorDetails = {},
  ) {
    super(localizeText(text, "EN"));
  }
}

export function createMissingParameterError(name: string): SapError {
  return new SapError(400, "ExceptionParameterNotFound", {
    EN: `Parameter ${name} could not be found.`,
    DE: `Parameter ${name} wurde nicht gefunden.`,
  }, name === "corrNr" ? {} : { t100: ["SADT_RESOURCE", "017", name] });
}

export function createInvalidParameterError(name: string, value: string): SapError {
  return new SapError(400, "ExceptionParameterValueInvalid", `Value ${value} is invalid for parameter ${name}`, {
    t100: ["SADT_REST", "007", value, name],
  });
}

export function createInvalidDataError(reason: string): SapError {
  return new SapError(400, "ExceptionInvalidData", reason);
}

export function createUriMappingError(uri: string, isOldRelease: boolean): SapError {
  const text = `URI-Mapping cannot be performed due to invalid URI: ${uri}`;
  return isOldRelease
    ? new SapError(500, "uriMappingError", text)
    : new SapError(400, "uriMappingError", text, { t100: ["SADT_TOOLS_CORE", "004", uri] });
}
