// The child processes that execute ABAP. Each serves one run at a time.
import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import process from "node:process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { CHILD_COMMAND, type ChildMessage, type ParentMessage, serializeMessage } from "./protocol.ts";

const IDLE_TIMEOUT_MS = 60_000;
const MAX_STDERR_LENGTH = 2000;

/** Shared by the simulators of a process, because a warm child compiles many times faster. It keeps no ABAP state. */
let idleChild: { child: ExecutionProcess; timer: NodeJS.Timeout } | undefined;

/** Under Deno, the built executable starts much faster than the sources. */
function getExecutablePath(): string {
  if (!("Deno" in globalThis)) return process.execPath;
  const extension = process.platform === "win32" ? ".exe" : "";
  return fileURLToPath(new URL(`../../../dist/abap-adt-mcp${extension}`, import.meta.url));
}

export class ExecutionProcess {
  /** The end of the child's stderr, or the reason why it did not start. */
  errorOutput = "";
  readonly #child: ChildProcess;
  readonly #messages: ChildMessage[] = [];
  readonly #receivers: ((message?: ChildMessage) => void)[] = [];
  #isClosed = false;

  constructor() {
    // The environment can hold credentials. Windows needs SystemRoot.
    const env = { TZ: "UTC", SystemRoot: process.env.SystemRoot ?? "" };
    this.#child = spawn(getExecutablePath(), [CHILD_COMMAND], { env, windowsHide: true });
    const appendError = (text: unknown) => this.errorOutput = `${this.errorOutput}${text}`.slice(-MAX_STDERR_LENGTH);
    const markClosed = () => {
      this.#isClosed = true;
      for (const receiver of this.#receivers.splice(0)) receiver();
    };
    this.#child.on("error", appendError).on("error", markClosed).on("close", markClosed);
    this.#child.stdin!.on("error", appendError);
    this.#child.stderr!.on("data", appendError);
    createInterface({ input: this.#child.stdout! }).on("line", (line) => {
      // The last line of a killed child can be incomplete.
      const message = parseMessage(line);
      if (!message) return;
      const receiver = this.#receivers.shift();
      if (receiver) receiver(message);
      else this.#messages.push(message);
    });
  }

  static acquire(): ExecutionProcess {
    const { child, timer } = idleChild ?? {};
    idleChild = undefined;
    clearTimeout(timer);
    if (!child || child.#isClosed) return new ExecutionProcess();
    child.#setKeepAlive("ref");
    return child;
  }

  /** Keeps the child for the next run, unless another one is idle. */
  release(): void {
    if (idleChild) return this.kill();
    this.#setKeepAlive("unref");
    const timer = setTimeout(() => {
      idleChild = undefined;
      this.kill();
    }, IDLE_TIMEOUT_MS);
    timer.unref?.();
    idleChild = { child: this, timer };
  }

  send(message: ParentMessage): void {
    this.#child.stdin!.write(serializeMessage(message));
  }

  /** Resolves to undefined if the child has ended. */
  receive(): Promise<ChildMessage | undefined> {
    if (this.#messages.length || this.#isClosed) return Promise.resolve(this.#messages.shift());
    return new Promise((resolve) => this.#receivers.push(resolve));
  }

  kill(): void {
    this.#child.kill("SIGKILL");
  }

  #setKeepAlive(method: "ref" | "unref"): void {
    this.#child[method]();
    for (const stream of this.#child.stdio) (stream as Partial<Socket> | null)?.[method]?.();
  }
}

function parseMessage(line: string): ChildMessage | undefined {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
