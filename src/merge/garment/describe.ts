import { counted, listed } from '../../model/words.ts';
import { describeTransfer } from '../../solvers/transfer/report.ts';
import type { Added } from './add.ts';

const MOST_NAMED = 4;

/** What came in, how it got its weights, and what could not come along as it was. */
export function describeAdded({ meshes, ownNames, kept, transfer, notes }: Added): string {
  const taken = ownNames.filter((name, i) => name !== meshes[i]);
  const sentences = [
    `New ${meshes.length === 1 ? 'mesh' : 'meshes'}: ${listed(meshes, MOST_NAMED)}.`,
    taken.length > 0 && `The character already has ${listed(taken, MOST_NAMED)}.`,
    kept > 0 && `${counted(kept, 'vertex kept its', 'vertices kept their')} own weights.`,
    transfer && describeTransfer(transfer),
    ...notes,
  ];
  return sentences.filter(Boolean).join(' ');
}
