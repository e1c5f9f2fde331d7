// Diagnoses logon and ADT errors that have several possible causes.
import { isErrorResponse, parseSapError } from "../adt/errors.ts";
import { Failure, isFailure } from "../base/failure.ts";
import { doctorMessages } from "../messages/doctor.ts";
import { networkMessages } from "../messages/network.ts";
import { sessionMessages } from "../messages/sessions.ts";
import type { Logon } from "../sap/logon.ts";
import { isHtmlPage } from "../sap/pages.ts";
import type { HttpResponse } from "../sap/http-client.ts";
import type { ConnectionSettings } from "../settings/settings.ts";

/**
 * SAP rejects a wrong client just as it does a wrong password, and trying other clients could lock the user.
 * But its challenge to an anonymous request names the default client, as in `realm="… [DEV/100]"`.
 */
export function explainRejection(
  error: unknown,
  connection: ConnectionSettings,
  anonymousResponse: HttpResponse,
): unknown {
  const { client, passwordSource, serviceKeyFile } = connection;
  const defaultClient = /\[\w{3}\/(\d{3})\]/.exec(anonymousResponse.headers.get("www-authenticate") ?? "")?.[1];
  if (
    !isFailure(error, "logon") ||
    [networkMessages.browserLogonRequired, sessionMessages.singleSignOnRequired].includes(error.next)
  ) {
    return error;
  }
  if (!defaultClient || !passwordSource || serviceKeyFile) return error;
  const [diagnosis, next] = client === defaultClient
    ? [
      `Client ${client} exists, so the password or the user is wrong, or the account is locked`,
      doctorMessages.checkPassword(passwordSource),
    ]
    : client
    ? [
      `Client ${client} may be wrong: the system's default client is ${defaultClient}`,
      doctorMessages.checkClient(passwordSource),
    ]
    : [
      `SAP_CLIENT is not set, so SAP tried its default client ${defaultClient}`,
      doctorMessages.checkClient(passwordSource),
    ];
  return new Failure("logon", `${error.message}. ${diagnosis}`, { next });
}

/** For an inactive or filtered ICF node, the web server returns an HTML page. ADT itself never does. */
export async function explainAdtError(response: HttpResponse, logon: Logon): Promise<Failure | undefined> {
  if (!isErrorResponse(response)) return undefined;
  const failure = await parseSapError("use ADT", response, (text) => logon.redact(text));
  const isInactive = response.status === 404 || response.status === 403 && isHtmlPage(response);
  if (!isInactive) return failure;
  return new Failure("sap", `The ADT service is not active at this address. ${failure.message}`, {
    next: doctorMessages.activateAdt,
  });
}
