// Figures, lists and states as they appear in sentences.
import type { State } from './rig.ts';

/** "1 bone", "1,200 vertices have". */
export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${count.toLocaleString('en')} ${count === 1 ? one : many}`;

export const listed = (names: readonly string[], most = 12): string =>
  names.slice(0, most).join(', ') + (names.length > most ? `, and ${names.length - most} more` : '');

export const formatLength = (metres: number): string =>
  metres < 1 ? `${Number((1000 * metres).toPrecision(3))} mm` : `${Number(metres.toPrecision(3))} m`;

export const STATE_NAMES: Record<State, { letter: string; source: string; rule: string }> = {
  a: { letter: 'A', source: 'Distance × map', rule: 'normalized' },
  b: { letter: 'B', source: 'Map only', rule: 'normalized' },
  c: { letter: 'C', source: 'Map only', rule: 'cumulative' },
};
