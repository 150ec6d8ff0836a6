type Arguments = [unknown?, unknown?, unknown?];

export interface Derived<Owner, Rest extends Arguments, Result> {
  (owner: Owner, ...rest: Rest): Result;
  /** Takes the result for these arguments from whoever has already worked it out, such as a worker. */
  adopt(result: Result, owner: Owner, ...rest: Rest): void;
}

/**
 * Wraps a pure function so that it runs again only when an argument is a different object. It keeps one
 * result for each first argument, and for no longer than that argument lives, so history holds no derived data.
 */
export function derived<Owner extends object, Rest extends Arguments, Result>(
  compute: (owner: Owner, ...rest: Rest) => Result,
): Derived<Owner, Rest, Result> {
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
  return Object.assign(cached, {
    adopt: (result: Result, owner: Owner, ...rest: Rest) => void latest.set(owner, { rest, result }),
  });
}
