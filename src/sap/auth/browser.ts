// Opens a logon page in the browser, and waits for the callback request on a loopback port.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Failure } from "../../base/failure.ts";
import { awaitWithTimeout } from "../../base/promises.ts";
import { networkMessages } from "../../messages/network.ts";
import { setupMessages } from "../../messages/setup.ts";

const LOGON_TIMEOUT_MINUTES = 5;

/** Opens `url` in a browser, or prints it. */
export type OpenUrl = (url: URL) => void;

interface BrowserLogonRequest {
  openUrl: OpenUrl;
  /** The URL of the logon page; `port` is the callback server's. */
  getStartUrl: (port: number) => URL;
  /** Any other request, such as a cross-site forgery, gets HTTP 400 and is ignored. */
  isCallback: (url: URL) => boolean;
}

export async function runBrowserLogon(
  { openUrl, getStartUrl, isCallback }: BrowserLogonRequest,
): Promise<{ port: number; query: URLSearchParams }> {
  const callback = Promise.withResolvers<URLSearchParams>();
  // A ticket in the URL can exceed the default `maxHeaderSize`.
  const server = createServer({ maxHeaderSize: 64 * 1024 }, (request, response) => {
    const url = URL.parse(`http://127.0.0.1${request.url}`);
    const headers = { "content-type": "text/plain; charset=utf-8", "cache-control": "no-store", connection: "close" };
    if (!url || !isCallback(url)) {
      return void response.writeHead(400, headers).end("This is not the expected logon callback.");
    }
    response.once("close", () => callback.resolve(url.searchParams));
    response.writeHead(200, headers).end(Object.values(setupMessages.returnToTerminal).join("\n"));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    const { port } = server.address() as AddressInfo;
    openUrl(getStartUrl(port));
    const query = await awaitWithTimeout(LOGON_TIMEOUT_MINUTES * 60_000, callback.promise);
    if (query) return { port, query };
    throw new Failure("logon", `No logon callback from the browser within ${LOGON_TIMEOUT_MINUTES} minutes`, {
      next: networkMessages.runLogin,
    });
  } finally {
    server.close();
  }
}
