// The last guard before numbers leave Sinew. Inputs are finite, but their products can still overflow.
import { InputError } from './input-error.ts';

/** Returns `values`, unless one is NaN or infinite. `what` starts a sentence. */
export function checkFinite<T extends ArrayLike<number>>(values: T, what: string): T {
  for (let i = 0; i < values.length; i++) {
    if (!Number.isFinite(values[i]))
      throw new InputError(
        `${what} has a number that is not finite. Look for an extreme scale or distance in the model or its rig.`,
      );
  }
  return values;
}
