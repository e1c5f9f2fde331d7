/** Matches entire names against `pattern`, in which `*` matches any text. It never backtracks. */
export function createWildcardMatcher(pattern: string): (name: string) => boolean {
  const [prefix = "", ...rest] = pattern.split("*");
  const suffix = rest.pop();
  return (name) => {
    if (suffix === undefined) return name === prefix;
    let offset = prefix.length;
    for (const segment of rest) {
      const index = name.indexOf(segment, offset);
      if (index < 0) return false;
      offset = index + segment.length;
    }
    return name.startsWith(prefix) && name.endsWith(suffix) && offset <= name.length - suffix.length;
  };
}
