// Reading JSON that may be wrong.
import { InputError } from '../../model/input-error.ts';

export const damaged = (fault: string): InputError => new InputError(`${fault}. Export it again.`);

export const isCount = (value: number): boolean => Number.isInteger(value) && value >= 0;

/** `list[index]`, which must exist. */
export function entry<T>(list: readonly T[] | undefined, index: number, kind: string): T {
  const found = Number.isInteger(index) ? list?.[index] : undefined;
  if (found === undefined || found === null)
    throw damaged(`it refers to ${kind} ${index}, which it does not have`);
  return found;
}

export function extensionOf<T>(owner: { extensions?: Record<string, unknown> }, name: string): T | undefined {
  return owner.extensions?.[name] as T | undefined;
}

export function requireFinite<T extends ArrayLike<number>>(values: T, what: string): T {
  for (let i = 0; i < values.length; i++) {
    if (!Number.isFinite(values[i])) throw damaged(`${what} has a value that is not a finite number`);
  }
  return values;
}
