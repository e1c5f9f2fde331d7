// Corporate network fixtures: certificates, an HTTP proxy and a fake browser, all on loopback.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { addProgram, buildEdit } from "../support/objects.ts";
import { BINARY } from "../support/fixture.ts";

export const getCertificatePath = (name) => fileURLToPath(new URL(`test-only-certificates/${name}`, import.meta.url));
export const readPem = (name) => readFileSync(getCertificatePath(name), "utf8");
export const tls = { cert: readPem("server.pem"), key: readPem("server.key"), ca: readPem("ca.pem") };

export async function findClosedPort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Forwards to the requested port on 127.0.0.1, ignoring the host. If set, `errorStatus` answers every request. */
export async function startProxy({ logon = undefined } = {}) {
  const sockets = new Set();
  const recordAndAuthorize = ({ url, headers }) => {
    proxy.requestedUrls.push(url);
    return logon && headers["proxy-authorization"] !== `Basic ${btoa(logon)}` ? 407 : proxy.errorStatus;
  };
  const server = createServer((incoming, outgoing) => {
    const errorStatus = recordAndAuthorize(incoming);
    if (errorStatus) return outgoing.writeHead(errorStatus).end();
    const { port, pathname, search } = new URL(incoming.url);
    const { method, headers } = incoming;
    const upstream = request({ host: "127.0.0.1", port, path: pathname + search, method, headers, agent: false });
    upstream.on("response", (response) => response.pipe(outgoing.writeHead(response.statusCode, response.headers)));
    incoming.pipe(upstream.on("error", () => outgoing.destroy()));
  });
  const trackSocket = (socket) => (sockets.add(socket), socket.on("error", () => {}));
  server.on("connection", trackSocket).on("connect", (incoming, socket) => {
    const errorStatus = recordAndAuthorize(incoming);
    if (errorStatus) return socket.end(`HTTP/1.1 ${errorStatus} No\r\ncontent-length: 0\r\n\r\n`);
    const upstream = trackSocket(connect(Number(incoming.url.split(":")[1]), "127.0.0.1", () => {
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      upstream.pipe(socket).pipe(upstream);
    }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const proxy = {
    host: `127.0.0.1:${server.address().port}`,
    requestedUrls: [],
    errorStatus: undefined,
    [Symbol.asyncDispose]() {
      for (const socket of sockets) socket.destroy();
      return new Promise((resolve) => server.close(resolve));
    },
  };
  return proxy;
}

async function followRedirects(url) {
  const response = await fetch(url, { redirect: "manual" });
  await response.text();
  const location = response.headers.get("location");
  if (location) await followRedirects(location.replace("//localhost:", "//127.0.0.1:"));
}

/** Runs `login` and requests the printed URL like a browser. `PATH` contains no real browser. */
export async function logIn(fixture, { onLoginUrl = (_url) => {}, args = [] } = {}) {
  const child = spawn(BINARY, [
    "--env-file",
    fixture.envFile,
    "login",
    ...args,
    ...process.platform === "win32" ? ["--no-browser"] : [],
  ], { env: { PATH: fixture.directory, LANG: "C" } });
  let output = "";
  let browserNavigation;
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (chunk) => {
      const url = /^(http\S+)\n/m.exec(output += chunk)?.[1];
      if (url) browserNavigation ??= Promise.resolve(onLoginUrl(new URL(url))).then(() => followRedirects(url));
    });
  }
  const [code] = await once(child, "close");
  await browserNavigation;
  return { code, output };
}

let programCount = 0;

export async function assertReadsAndWrites(fixture, server = fixture) {
  const name = `ZLOGON_${++programCount}`;
  const objectUri = addProgram(fixture.sap, name);
  assert.match((await server.expectSuccess("adt_read_source", { objectUri })).body, /'first'/);
  await server.expectSuccess("adt_edit_source", buildEdit(objectUri, "first", "second"));
  assert.match(fixture.sap.getSource(name, { version: "active" }), /'second'/);
  assert(fixture.sap.listLocks().every((lock) => lock.name !== name));
}

export const listStateFiles = (fixture) =>
  readdirSync(fixture.stateDir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

/** Searches `outputs`, stderr and all state files, except those that store session credentials, for `secrets`. */
export function assertNoSecretLeak(fixture, secrets, ...outputs) {
  const files = listStateFiles(fixture).filter((path) => !/browser-logon|lock-sessions/.test(path));
  const combinedText = [...outputs, fixture.getStderr(), ...files.map((path) => readFileSync(path, "utf8"))].join("\n");
  for (const secret of secrets) assert(!combinedText.includes(secret), `secret ${secret} was leaked`);
}
