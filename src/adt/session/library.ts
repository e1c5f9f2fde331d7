// The only module that uses abap-adt-api. The library only builds requests: it would resend writes,
// so logon, CSRF token, timeouts and errors are handled outside it.
import type { ADTClient } from "abap-adt-api";
import type { HttpResponse } from "../../sap/http-client.ts";
import { type AdtRequest, SESSION_HEADER } from "../client.ts";

/** An `AdtClient` or a `StatefulSession`. */
interface RequestSender {
  send(request: AdtRequest): Promise<HttpResponse>;
}

/** The import is slow, so callers can start it before the first use. */
export async function preloadLibrary(): Promise<void> {
  await import("abap-adt-api");
}

/** `operation` completes "Cannot …" in a failure. */
export class LibraryAdapter {
  constructor(private readonly sender: RequestSender, private readonly operation: string) {}

  saveSource(uri: string, source: string, lockHandle: string, transport: string | undefined): Promise<void> {
    return this.#callLibrary((client) => client.setObjectSource(uri, source, lockHandle, transport));
  }

  createTestInclude(className: string, lockHandle: string, transport: string | undefined): Promise<void> {
    return this.#callLibrary((client) => client.createTestInclude(className.toLowerCase(), lockHandle, transport));
  }

  deleteObject(uri: string, lockHandle: string, transport: string | undefined): Promise<void> {
    return this.#callLibrary((client) => client.deleteObject(uri, lockHandle, transport));
  }

  runClass(encodedName: string): Promise<string> {
    return this.#callLibrary((client) => client.runClass(encodedName));
  }

  async #callLibrary<T>(call: (client: ADTClient) => Promise<T>): Promise<T> {
    const { ADTClient, session_types } = await import("abap-adt-api");
    let sendError: unknown;
    const client = new ADTClient(
      {
        request: async ({ url, method = "GET", qs, headers: libraryHeaders = {}, body }) => {
          const headers = Object.fromEntries(new Headers(libraryHeaders));
          for (const name of ["x-csrf-token", "cookie", SESSION_HEADER]) delete headers[name];
          const response = await this.sender
            .send({ operation: this.operation, path: url, method, query: qs, headers, body })
            .catch((error) => Promise.reject(sendError = error));
          return { status: response.status, statusText: "", body: response.body, headers: {} };
        },
      },
      "unused",
      "",
    );
    // The library refuses to write unless it is stateful, and logs on by itself unless it has a token.
    client.stateful = session_types.stateful;
    client.httpClient.csrfToken = "unused";
    // It would also replace the sender's error with a false HTTP 500.
    return call(client).catch((error) => Promise.reject(sendError ?? error));
  }
}
