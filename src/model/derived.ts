type Arguments = [unknown?, unknown?, unknown?];

/** An argument that is no object cannot be seen to die, so results are kept for this many of its latest values. */
const VALUES_KEPT = 8;

export interface Derived<Owner, Rest extends Arguments, Result> {
  (owner: Owner, ...rest: Rest): Result;
  /** Takes the result for these arguments from whoever has already worked it out, such as a worker. */
  adopt(result: Result, owner: Owner, ...rest: Rest): void;
}

/** A tree of results, with one level for each argument. */
class Branch<Result> {
  known: { readonly result: Result } | undefined;

  #byObject: WeakMap<object, Branch<Result>> | undefined;
  #byValue: Map<unknown, Branch<Result>> | undefined;

  child(key: unknown): Branch<Result> {
    return typeof key === 'object' && key !== null ? this.#objectChild(key) : this.#valueChild(key);
  }

  #objectChild(key: object): Branch<Result> {
    this.#byObject ??= new WeakMap();
    let child = this.#byObject.get(key);
    if (!child) {
      child = new Branch();
      this.#byObject.set(key, child);
    }
    return child;
  }

  #valueChild(key: unknown): Branch<Result> {
    this.#byValue ??= new Map();
    let child = this.#byValue.get(key);
    if (!child) {
      child = new Branch();
      if (this.#byValue.size === VALUES_KEPT) this.#byValue.delete(this.#byValue.keys().next().value);
      this.#byValue.set(key, child);
    }
    return child;
  }
}

/**
 * Wraps a pure function so that it runs once for the same arguments. A result lives for as long as all of its
 * arguments do. So it belongs to the documents that hold them, and no version pushes out another's results.
 *
 * History holds old versions too. A large result should therefore depend on the model, and not on maps or the rig.
 */
export function derived<Owner extends object, Rest extends Arguments, Result>(
  compute: (owner: Owner, ...rest: Rest) => Result,
): Derived<Owner, Rest, Result> {
  const root = new Branch<Result>();
  const arity = compute.length;
  // Arguments are named one by one, since frames call this and a list of them would be allocated.
  const leafFor = (owner: Owner, a?: unknown, b?: unknown, c?: unknown): Branch<Result> => {
    let branch = root.child(owner);
    if (arity > 1) branch = branch.child(a);
    if (arity > 2) branch = branch.child(b);
    if (arity > 3) branch = branch.child(c);
    return branch;
  };
  const cached = (owner: Owner, a?: unknown, b?: unknown, c?: unknown): Result => {
    const leaf = leafFor(owner, a, b, c);
    leaf.known ??= { result: compute(owner, ...([a, b, c] as unknown as Rest)) };
    return leaf.known.result;
  };
  const adopt = (result: Result, owner: Owner, ...[a, b, c]: Rest): void => {
    leafFor(owner, a, b, c).known = { result };
  };
  return Object.assign(cached, { adopt });
}
