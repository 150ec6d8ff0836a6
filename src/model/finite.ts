// The last guard before numbers leave Sinew. Inputs are finite, but their products can still overflow.
import { InputError } from './input-error.ts';

/** As `JSON.stringify`, which by itself would write such a number as null. */
export const finiteJson = (value: unknown, what: string, indent?: number): string =>
  JSON.stringify(
    value,
    (_, part: unknown) => (typeof part === 'number' ? checkFinite([part], what)[0] : part),
    indent,
  );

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
