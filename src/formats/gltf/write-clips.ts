import type { GLTF } from '@gltf-transform/core';
import { decompose } from '../../math/affine.ts';
import type { BakedClip } from '../../evaluate/bake-clips.ts';
import type { GlbWriter } from './writer.ts';

/** Baked tracks take the place of the channels with the same target. `fileNodes` gives each node's index in the file. */
export function writeClips(
  writer: GlbWriter,
  clips: readonly BakedClip[],
  fileNodes: readonly number[],
): void {
  const { json } = writer;
  for (const { clip, name, tracks } of clips) {
    const animations = (json.animations ??= []);
    const animation = animations[clip ?? animations.push({ name, channels: [], samplers: [] }) - 1];
    const { times } = tracks[0];
    const input = writer.addAccessor(times, 'SCALAR', { min: [times[0]], max: [times[times.length - 1]] });
    for (const { node, path, values } of tracks) {
      const target = { node: fileNodes[node], path };
      const output = writer.addAccessor(values, path === 'rotation' ? 'VEC4' : 'VEC3');
      const sampler = (animation.samplers ??= []).push({ input, output }) - 1;
      const others = (animation.channels ?? []).filter(
        ({ target: old }) => old.node !== target.node || old.path !== path,
      );
      animation.channels = [...others, { sampler, target }];
      splitMatrix(json.nodes![target.node]);
    }
  }
}

/** glTF does not let a node with a matrix be animated. */
function splitMatrix(node: GLTF.INode): void {
  if (!node.matrix) return;
  decompose(
    node.matrix,
    (node.translation = [0, 0, 0]),
    (node.rotation = [0, 0, 0, 1]),
    (node.scale = [1, 1, 1]),
  );
  delete node.matrix;
}
