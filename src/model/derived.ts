/**
 * Wraps a pure function so that it runs again only when an argument is a different object. It keeps one
 * result for each first argument, and for no longer than that argument lives, so history holds no derived data.
 */
export function derived<Owner extends object, Rest extends [unknown?, unknown?, unknown?], Result>(
  compute: (owner: Owner, ...rest: Rest) => Result,
): (owner: Owner, ...rest: Rest) => Result {
  const latest = new WeakMap<Owner, { rest: Rest; result: Result }>();
  // Named one by one, since frames call this and a list of arguments would be allocated.
  const cached = (owner: Owner, a?: unknown, b?: unknown, c?: unknown): Result => {
    const known = latest.get(owner);
    if (known && known.rest[0] === a && known.rest[1] === b && known.rest[2] === c) return known.result;
    const rest = [a, b, c] as unknown as Rest;
    const result = compute(owner, ...rest);
    latest.set(owner, { rest, result });
    return result;
  };
  return cached;
}
