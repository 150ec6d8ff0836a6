/**
 * Wraps a pure function so that it runs again only when an argument is a different object. It keeps one
 * result for each first argument, and for no longer than that argument lives, so history holds no derived data.
 */
export function derived<Owner extends object, Rest extends unknown[], Result>(
  compute: (owner: Owner, ...rest: Rest) => Result,
): (owner: Owner, ...rest: Rest) => Result {
  const latest = new WeakMap<Owner, { rest: Rest; result: Result }>();
  return (owner, ...rest) => {
    const known = latest.get(owner);
    if (known?.rest.every((argument, i) => argument === rest[i])) return known.result;
    const result = compute(owner, ...rest);
    latest.set(owner, { rest, result });
    return result;
  };
}
