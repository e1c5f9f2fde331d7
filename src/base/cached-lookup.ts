import { awaitUnlessCancelled, runWithoutCancellation } from "./call-context.ts";

/** A value that is loaded on first use. Concurrent callers share one load, and a failure is never cached. */
export class CachedLookup<T> {
  #value: Promise<T> | undefined;
  #expiresAt = 0;

  /** `getMaxAgeMs` returns how long the loaded value stays valid: 0 for one that must not be cached. */
  getValue(load: () => Promise<T>, getMaxAgeMs: (value: T) => number = () => Infinity): Promise<T> {
    if (!this.#value || Date.now() >= this.#expiresAt) {
      this.#expiresAt = Infinity;
      this.#value = runWithoutCancellation(load);
      this.#value.then((value) => this.#expiresAt = Date.now() + getMaxAgeMs(value), () => this.#expiresAt = 0);
    }
    return awaitUnlessCancelled(this.#value);
  }
}
