import { STATE_NAMES } from '../model/words.ts';
import type { Skinning } from '../weights/pane.ts';

/** With an engine, the rule is such as "B, 4 influences, 8 bits". */
export function paneTitle({ state, engine }: Skinning): (typeof STATE_NAMES)['a'] {
  if (!engine) return STATE_NAMES[state];
  const { maxInfluences, weightBits, raw } = engine;
  const parts = [
    STATE_NAMES[state].letter,
    maxInfluences && `${maxInfluences} influences`,
    weightBits && `${weightBits} bits`,
    raw && 'raw',
  ];
  return { letter: 'E', source: 'Engine', rule: parts.filter(Boolean).join(', ') };
}
