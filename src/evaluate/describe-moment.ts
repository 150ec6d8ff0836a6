import { clipsOf } from '../model/clips.ts';
import type { Document } from '../model/document.ts';
import { isSweep, type Moment } from './evaluate.ts';
import { describeSweep } from './sweep.ts';
import { poseIndexAt, testPosesOf } from './test-clip.ts';

/** Such as "Walk at 0.43 s". */
export function describeMoment(doc: Document, { source, time }: Moment): string {
  if (source === 'bind') return 'Bind pose';
  if (isSweep(source)) return describeSweep(doc, source, time);
  if (source === 'test') return testPosesOf(doc)[poseIndexAt(doc, time)]?.name ?? 'Bind pose';
  return `${typeof source === 'number' ? clipsOf(doc)[source].name : 'Default pose'} at ${time.toFixed(2)} s`;
}
