import { STATE_NAMES } from '../model/words.ts';
import type { EngineSettings, Pane } from '../weights/engine-weights.ts';

/** The engine pane's rule is such as "B, 4 influences, 8 bits". */
export function paneTitle(
  pane: Pane,
  { state, maxInfluences, weightBits, raw }: EngineSettings,
): (typeof STATE_NAMES)['a'] {
  if (pane !== 'engine') return STATE_NAMES[pane];
  const parts = [
    STATE_NAMES[state].letter,
    maxInfluences && `${maxInfluences} influences`,
    weightBits && `${weightBits} bits`,
    raw && 'raw',
  ];
  return { letter: 'E', source: 'Engine', rule: parts.filter(Boolean).join(', ') };
}
