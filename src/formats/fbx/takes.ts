// Samples each animation stack. Euler curves, layers and pivots do not survive as glTF keys any other way.
import { lerp } from '../../math/scalar.ts';
import type { Triple } from '../../math/types.ts';
import {
  evaluateLayeredChannel,
  evaluateLayeredProperty,
  extractAnimations,
  type FBXAnimationStackData,
  type FBXCurveNodeData,
} from './babylon.ts';
import type { FbxFile } from './file.ts';
import { localsOf, type FbxModel, type Local } from './models.ts';

/** Samples nearer than this, in seconds, are one. A step is also sampled twice this long before it. */
const INSTANT = 2.5e-4;
/** The most samples of one node, summed over all nodes and clips. */
const MAX_SAMPLES = 30_000_000;
/** Numbers for each node in a sample: translation, rotation, scale and undo. */
export const SAMPLE_SIZE = 13;

export interface Take {
  readonly name: string;
  /** Seconds from the stack's declared start. */
  readonly times: Float32Array;
  /** For each time, each model's `packed` local. */
  readonly samples: readonly Float32Array[];
  /** A blend-shape channel's percent at each time. Undefined if the take leaves it alone. */
  percentsOf(channel: number): number[] | undefined;
}

export function packed(locals: readonly Local[]): Float32Array {
  const numbers = new Float32Array(SAMPLE_SIZE * locals.length);
  locals.forEach(({ translation, rotation, scale, undo = [1, 1, 1] }, i) => {
    const at = SAMPLE_SIZE * i;
    numbers.set(translation, at);
    numbers.set(rotation, at + 3);
    numbers.set(scale, at + 7);
    numbers.set(undo, at + 10);
  });
  return numbers;
}

export function readTakes(file: FbxFile, models: readonly FbxModel[]): Take[] {
  let budget = MAX_SAMPLES / Math.max(models.length, 1);
  return extractAnimations(file.objects, file.document, { rebaseKeyframes: false }).flatMap(
    (stack): Take[] => {
      const { name, layers, startTime, duration } = stack;
      const times = duration * file.frameRate <= budget ? sampleTimes(stack, file.frameRate) : undefined;
      if (!times || times.length > budget) {
        file.notices.add(`The clip "${name}" is too long to sample, and is left out.`);
        return [];
      }
      budget -= times.length;
      const byTarget = new Map<number, FBXCurveNodeData[]>();
      for (const node of stack.curveNodes)
        byTarget.set(node.targetModelId, [...(byTarget.get(node.targetModelId) ?? []), node]);
      const sample = (time: number): Local[] =>
        localsOf(models, ({ id, transform }) => {
          const nodes = byTarget.get(id);
          if (!nodes) return transform;
          const channel = (type: 'T' | 'R' | 'S', rest: Triple): Triple =>
            evaluateLayeredChannel(nodes, layers, type, rest, transform.rotationOrder, time);
          return {
            translation: channel('T', transform.translation),
            rotation: channel('R', transform.rotation),
            scale: channel('S', transform.scale),
          };
        });
      const samples = times.map((time) => packed(sample(time)));
      if (!samples.every((numbers) => numbers.every(Number.isFinite))) {
        file.notices.add(`The clip "${name}" has a value that is not a finite number, and is left out.`);
        return [];
      }
      const percentsOf = (channel: number): number[] | undefined => {
        const sources = byTarget.get(channel)?.map(({ layerIndex, curves }) => ({ layerIndex, curves }));
        return (
          sources &&
          times.map(
            (time) =>
              evaluateLayeredProperty(sources, layers, [sources[0].curves[0]?.channel], [0], time)[0] || 0,
          )
        );
      };
      return [{ name, times: Float32Array.from(times, (time) => time - startTime), samples, percentsOf }];
    },
  );
}

/** Every frame, and every key that lies between frames. */
function sampleTimes(
  { startTime, stopTime, curveNodes }: FBXAnimationStackData,
  frameRate: number,
): number[] {
  const frames = Math.max(Math.round((stopTime - startTime) * frameRate), 1);
  const times = new Set(
    Array.from({ length: frames + 1 }, (_, frame) => lerp(startTime, stopTime, frame / frames)),
  );
  for (const { keys } of curveNodes.flatMap(({ curves }) => curves)) {
    keys.forEach(({ time, value }, i) => {
      if (!(time > startTime && time <= stopTime)) return;
      times.add(time);
      if (keys[i - 1]?.interpolation === 'constant' && keys[i - 1].value !== value)
        times.add(Math.max(time - 2 * INSTANT, startTime));
    });
  }
  const sorted = [...times].sort((a, b) => a - b);
  // Of two that nearly coincide the later is kept, since a step has been taken by then.
  return sorted.filter(
    (time, i) => i === 0 || (time - sorted[0] >= INSTANT && !(sorted[i + 1] - time < INSTANT)),
  );
}
