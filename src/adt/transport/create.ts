import { Failure } from "../../base/failure.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { hasControlCharacter } from "../../abap/text.ts";
import type { AdtClient } from "../client.ts";
import { buildAsxBody, getAsxMediaType } from "../asx.ts";
import { sendToTransportService } from "../discovery.ts";
import { createUnreadableError } from "../errors.ts";

export interface NewRequest {
  description: string;
  /** Its transport layer decides the request's target. */
  package: string;
  /** The URI of the object to record. SAP does not record it yet. */
  reference: string;
}

const MAX_DESCRIPTION_LENGTH = 60;

export function parseRequestDescription(input = ""): string {
  const description = input.trim();
  const createInputError = (reason: string) =>
    new Failure("input", `Cannot create a transport request: ${reason}`, { next: connectionMessages.correctArguments });
  if (!description) throw createInputError("it needs a description");
  if (description.length > MAX_DESCRIPTION_LENGTH) {
    throw createInputError(
      `the description has ${description.length} characters, and SAP keeps ${MAX_DESCRIPTION_LENGTH}`,
    );
  }
  if (hasControlCharacter(description)) throw createInputError("the description must be one line of plain text");
  return description;
}

/** Returns the number of the new workbench request. */
export async function createRequest(adt: AdtClient, request: NewRequest): Promise<string> {
  const operation = `create a transport request for package ${request.package}`;
  const { body } = await sendToTransportService(adt, {
    operation,
    method: "POST",
    path: "transports",
    accept: "text/plain",
    contentType: getAsxMediaType("com.sap.adt.CreateCorrectionRequest"),
    body: buildAsxBody({
      DEVCLASS: request.package,
      REQUEST_TEXT: request.description,
      REF: request.reference,
      OPERATION: "I",
    }),
  });
  const number = /(?:^|\/)([A-Z0-9]{3}K[A-Z0-9]{6})$/.exec(body.trim())?.[1];
  if (!number) throw createUnreadableError(operation, "no request number");
  return number;
}
