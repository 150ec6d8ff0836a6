import type { Document } from '../model/document.ts';
import type { Moment } from './evaluate.ts';
import { describeSweep } from './sweep.ts';

/** Such as "Walk at 0.43 s". */
export function describeMoment({ model, clips }: Document, { source, time }: Moment): string {
  if (source === 'bind') return 'Bind pose';
  if (source === 'sweep') return describeSweep(model.skeleton, time);
  return `${typeof source === 'number' ? clips[source].name : 'Default pose'} at ${time.toFixed(2)} s`;
}
