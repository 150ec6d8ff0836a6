// Figures, lists and states as they appear in sentences.
import type { State } from './rig.ts';

/** "1 bone", "1,200 vertices have". */
export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${count.toLocaleString('en')} ${count === 1 ? one : many}`;

export const listed = (names: readonly string[], most = 12): string =>
  names.slice(0, most).join(', ') + (names.length > most ? `, and ${names.length - most} more` : '');

/** `value` × 10 to the `power`, to some significant digits. The product may be far beyond a float. */
export function figure(value: number, power = 0, digits = 3): string {
  if (value === 0) return '0';
  const log = Math.log10(Math.abs(value)) + power;
  const sign = value < 0 ? '−' : '';
  if (log >= -4 && log < 5) return sign + Number((10 ** log).toPrecision(digits));
  // Rounding may carry the mantissa up to 10.
  const [mantissa, carry] = (10 ** (log - Math.floor(log))).toExponential(digits - 1).split('e');
  return `${sign}${Number(mantissa)}e${Math.floor(log) + Number(carry)}`;
}

export const percent = (weight: number): string => `${Number((100 * weight).toFixed(1))}%`.replace('-', '−');

export const formatLength = (metres: number): string =>
  metres < 1 ? `${Number((1000 * metres).toPrecision(3))} mm` : `${Number(metres.toPrecision(3))} m`;

export const STATE_NAMES: Record<State, { letter: string; source: string; rule: string }> = {
  a: { letter: 'A', source: 'Distance × map', rule: 'normalized' },
  b: { letter: 'B', source: 'Map only', rule: 'normalized' },
  c: { letter: 'C', source: 'Map only', rule: 'cumulative' },
};
