// A material's numbers. One that is absent, or is no number, takes the default that its format gives it.
import type { Triple } from '../../math/types.ts';

export const numberOr = (value: unknown, fallback: number): number =>
  typeof value === 'number' ? value : fallback;

/** The default is a grey. */
export function colorOr(value: unknown, grey: number): Triple {
  const channel = (k: number): number => numberOr(Array.isArray(value) ? value[k] : undefined, grey);
  return [channel(0), channel(1), channel(2)];
}
