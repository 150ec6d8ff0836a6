import type { GLTF } from '@gltf-transform/core';
import { InputError } from '../../model/input-error.ts';
import { uniqueNames } from '../../model/names.ts';
import type { Clip, Track } from '../../model/scene.ts';
import type { Accessors } from './accessors.ts';
import type { Gltf } from './glb.ts';
import { entry } from './lookup.ts';
import type { Hierarchy } from './nodes.ts';

const INTERPOLATIONS = { STEP: 'step', LINEAR: 'linear', CUBICSPLINE: 'cubic' } as const;

export function readClips(
  json: Gltf,
  accessors: Accessors,
  hierarchy: Hierarchy,
  notices: Set<string>,
): Clip[] {
  const animations = json.animations ?? [];
  const names = uniqueNames(
    animations.map(({ name }, i) => (typeof name === 'string' && name) || `clip_${i}`),
  );
  return animations.map(({ channels = [], samplers, extras }: Partial<GLTF.IAnimation>, i): Clip => {
    const what = `the clip "${names[i]}"`;
    const readTrack = ({ sampler, target }: GLTF.IAnimationChannel): Track[] => {
      if (target.node === undefined) return [];
      const node = entry(hierarchy.places, target.node, 'node');
      const sizes = {
        translation: 3,
        rotation: 4,
        scale: 3,
        weights: hierarchy.nodes[node].morphWeights.length,
      };
      if (!sizes[target.path]) return [];
      const { input, output, interpolation: mode = 'LINEAR' } = entry(samplers, sampler, 'sampler');
      const interpolation = INTERPOLATIONS[mode] ?? 'linear';
      const [times, values] = [accessors.floats(input, what), accessors.floats(output, what)];
      const needed = times.length * sizes[target.path] * (interpolation === 'cubic' ? 3 : 1);
      if (needed === 0 || values.length < needed || times.some((time, key) => time < times[key - 1])) {
        notices.add(`A track of ${what} has missing or unordered keys, and is not played.`);
        return [];
      }
      return [{ node, path: target.path, interpolation, times, values }];
    };
    const tracks = channels.flatMap((channel) => {
      try {
        return readTrack(channel);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        notices.add(`A track is not played, because ${error.message}`);
        return [];
      }
    });
    const start = tracks.reduce((first, { times }) => Math.min(first, times[0]), tracks[0]?.times[0] ?? 0);
    const end = tracks.reduce((last, { times }) => Math.max(last, times[times.length - 1]), start);
    return { name: names[i], start, end, tracks, ...(extras?.borrowed === true && { borrowed: true }) };
  });
}
