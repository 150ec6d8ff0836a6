import { counted, listed } from '../../model/words.ts';
import type { Applied } from '../solution.ts';
import type { BindReport } from './bind-weights.ts';

const MOST_NAMED = 4;

/** Sentences that say what changed. */
export function describeBind({ changed, usedBones, controls, rigidPieces }: Applied & BindReport): string {
  const sentences = [
    changed === 0
      ? 'The weights are already those that binding gives.'
      : `${counted(changed, 'vertex has', 'vertices have')} new weights, from ${counted(usedBones, 'bone')}.`,
  ];
  if (rigidPieces > 0)
    sentences.push(`${counted(rigidPieces, 'separate piece moves', 'separate pieces move')} rigidly.`);
  if (controls.length > 0)
    sentences.push(`Left out ${counted(controls.length, 'control bone')}: ${listed(controls, MOST_NAMED)}.`);
  return sentences.join(' ');
}
