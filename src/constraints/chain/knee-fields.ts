// The inspector's rows for a chain's knee.
import type { Value } from '../../model/keys.ts';
import type { FieldSpec } from '../kind.ts';
import { kneeAt } from './find-knee.ts';
import type { ChainRun } from './run.ts';

export function kneeFields({ chain, doc, parts, turning }: ChainRun): (FieldSpec | false)[] {
  const bone = chain.knee && turning.indexOf(chain.knee.bone) > 0 ? chain.knee.bone : null;
  const unset = bone === null && parts.knee ? "The humanoid's" : 'None';
  return [
    turning.length > 1 && {
      type: 'choice',
      label: 'Knee',
      hint: 'A knee or elbow bends first, and one way, however straight it starts',
      value: bone,
      options: [[null, unset], ...turning.slice(1).map((name): [Value, string] => [name, name])],
      change: (name: string | null) => ({
        set: { knee: name === null ? null : kneeAt(doc, parts, turning.indexOf(name)) },
      }),
    },
    bone !== null && {
      type: 'vector',
      label: 'Knee axis',
      path: 'knee.axis',
      step: 0.05,
      hint: 'The axis that the bone below the knee turns about as it bends, in the bind pose',
    },
  ];
}
