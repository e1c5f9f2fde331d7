// SAP's listener catches any request of the user, and does not say which. So runs of ABAP wait while it awaits one.
import { awaitUnlessCancelled } from "../../base/call-context.ts";

export class RunGate {
  readonly #runs = new Set<Promise<unknown>>();
  #pendingOpen: PromiseWithResolvers<void> | undefined;

  /** Starts `run` when the gate is open. */
  async runWhenOpen<T>(run: () => Promise<T>): Promise<T> {
    while (this.#pendingOpen) await awaitUnlessCancelled(this.#pendingOpen.promise);
    const result = run();
    this.#runs.add(result);
    return result.finally(() => this.#runs.delete(result));
  }

  /** Holds back new runs until `open` is called, and waits for those that have started. */
  async close(): Promise<void> {
    this.#pendingOpen ??= Promise.withResolvers();
    await awaitUnlessCancelled(Promise.allSettled(this.#runs));
  }

  open(): void {
    this.#pendingOpen?.resolve();
    this.#pendingOpen = undefined;
  }
}
