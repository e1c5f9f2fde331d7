/** For a promise that is awaited later, or never. */
export function suppressUnhandledRejection<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => {});
  return promise;
}

/** Like `Promise.all`, but waits until all have settled. Throws the first rejection in list order. */
export async function awaitAllResults<T>(promises: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(promises);
  const results: T[] = [];
  for (const promise of promises) results.push(await promise);
  return results;
}

/** Resolves to `undefined` if `promise` has not settled after `timeoutMs`. */
export async function awaitWithTimeout<T>(timeoutMs: number, promise: Promise<T>): Promise<T | undefined> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    return await Promise.race([
      promise,
      new Promise<undefined>((resolve) => timer = setTimeout(() => resolve(undefined), timeoutMs)),
    ]);
  } finally {
    clearTimeout(timer);
  }
}
