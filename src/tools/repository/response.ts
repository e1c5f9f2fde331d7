// The arguments of a method and the response of either back end (ICF service or ADT), before `buildEnvelope`.

/** After conversion by the tool's input schema. */
export type MethodArguments = Record<string, string | number | boolean | undefined>;
export type Fields = Record<string, unknown>;

export interface MethodResponse {
  type: "S" | "W" | "E";
  messages: string[];
  /** The number of all matches; `null` if a truncated list was not counted. Defaults to the row count. */
  total?: number | null;
  /** `RESULT`, and any other fields that the service sent. */
  result: Fields;
}

export interface BackendResult {
  response: MethodResponse;
  backend?: "icf" | "adt";
  rawBytes?: number;
}

export const createErrorResponse = (...messages: string[]): MethodResponse => ({
  type: "E",
  messages,
  result: { RESULT: [] },
});

/** Changes type `S` to `W`; type `E` is kept. */
export function addWarnings(response: MethodResponse, ...messages: string[]): void {
  if (messages.length > 0 && response.type === "S") response.type = "W";
  response.messages.push(...messages);
}

export const formatTruncationNotice = (shownCount: number, total?: number): string =>
  total ? `The first ${shownCount} of ${total} rows.` : `The first ${shownCount} rows; there may be more.`;
