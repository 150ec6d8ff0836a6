import type { GLTF } from '@gltf-transform/core';
import { decompose } from '../../math/affine.ts';
import type { BakedClip } from '../../evaluate/bake-clips.ts';
import type { Clip } from '../../model/scene.ts';
import type { GlbWriter } from './writer.ts';

const INTERPOLATIONS = { step: 'STEP', linear: 'LINEAR', cubic: 'CUBICSPLINE' } as const;

/** Transform tracks take the place of the channels with the same target. `fileNodes` gives each node's index in the file. */
export function writeClips(
  writer: GlbWriter,
  clips: readonly (BakedClip & Pick<Clip, 'borrowed'>)[],
  fileNodes: readonly number[],
): void {
  const { json } = writer;
  const inputs = new Map<Float32Array, number>();
  for (const { clip, name, tracks, borrowed } of clips) {
    const animations = (json.animations ??= []);
    const fresh = { name, channels: [], samplers: [], extras: borrowed ? { borrowed } : undefined };
    const animation = animations[clip ?? animations.push(fresh) - 1];
    for (const { node, path, times, values, interpolation } of tracks) {
      if (!inputs.has(times)) inputs.set(times, writer.addTimes(times));
      const target = { node: fileNodes[node], path };
      const output = writer.addAccessor(values, path === 'rotation' ? 'VEC4' : 'VEC3');
      const sampler =
        (animation.samplers ??= []).push({
          input: inputs.get(times)!,
          output,
          interpolation: INTERPOLATIONS[interpolation],
        }) - 1;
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
