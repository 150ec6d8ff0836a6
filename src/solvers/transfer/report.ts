import { counted, listed } from '../../model/words.ts';
import type { TransferReport } from './transfer.ts';

const MOST_NAMED = 4;

/** Sentences that say where the weights came from. */
export function describeTransfer({
  matched,
  unmatched,
  bound,
  rigidShells,
  handedOver,
}: TransferReport): string {
  const total = counted(matched + unmatched.length, 'vertex', 'vertices');
  const sentences = [
    unmatched.length === 0
      ? `Matched all ${total}.`
      : `Matched ${matched.toLocaleString('en')} of ${total}, and filled in the rest.`,
  ];
  if (bound > 0)
    sentences.push(
      `${counted(bound, 'vertex has', 'vertices have')} no body beneath, so the bones decided there.`,
    );
  if (rigidShells > 0)
    sentences.push(
      `${counted(rigidShells, 'shell with no match rides', 'shells with no match ride')} on what is nearest.`,
    );
  if (handedOver.length > 0) {
    const moves = listed(
      handedOver.map(([from, to]) => `"${from}" to "${to}"`),
      MOST_NAMED,
    );
    sentences.push(
      `The weight of ${counted(handedOver.length, 'bone')} that this skeleton lacks went to others: ${moves}.`,
    );
  }
  return sentences.join(' ');
}
