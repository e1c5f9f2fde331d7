/** Caches the result of `compute` for each immutable argument. Mutable state belongs in a field of its owner instead. */
export function memoizeByKey<Key extends object, T>(compute: (key: Key) => T): (key: Key) => T {
  const results = new WeakMap<Key, T>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key)!;
  };
}
