// Models as glTF nodes, and takes as animations on them.
import type { GLTF } from '@gltf-transform/core';
import { decompose } from '../../math/affine.ts';
import type { Mat4 } from '../../math/types.ts';
import type { GlbWriter } from '../gltf/writer.ts';
import type { FbxModel, Local } from './models.ts';
import { packed, SAMPLE_SIZE, type Take } from './takes.ts';
import { append } from './append.ts';

const ACCESSOR_TYPES = { translation: 'VEC3', rotation: 'VEC4', scale: 'VEC3', weights: 'SCALAR' } as const;

/** Scales that differ by less than this share are even. */
const EVEN = 1e-5;
/** A track that stays this near to the node's own value is left out. */
const UNCHANGED = 1e-6;

type Path = 'translation' | 'rotation' | 'scale';

/** One part of one node's transform, and how to read it from a model's sample. */
interface Part {
  readonly model: number;
  readonly node: number;
  readonly path: Path;
  readonly read: (sample: Float32Array) => number[];
}

/** A mesh's blend-shape channels, in the order of its morph targets. */
export interface Morphed {
  readonly node: number;
  readonly channels: readonly { readonly id: number; readonly deformPercent: number }[];
}

const slice =
  (from: number, to: number) =>
  (sample: Float32Array): number[] =>
    Array.from(sample.subarray(from, to));

const sampleOf = (numbers: Float32Array, model: number): Float32Array =>
  numbers.subarray(SAMPLE_SIZE * model, SAMPLE_SIZE * (model + 1));

/**
 * Model `i` becomes node `i`, under one root that converts axes and units. A model that has to undo an uneven scale
 * of its parent's, in any take, gets a helper node between the two.
 */
export function writeNodes(
  writer: GlbWriter,
  models: readonly FbxModel[],
  locals: readonly Local[],
  takes: readonly Take[],
  toMetres: Mat4,
): Part[] {
  const nodes: GLTF.INode[] = models.map(({ name }) => ({ name }));
  const root = { name: 'RootNode', translation: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };
  decompose(toMetres, root.translation, root.rotation, root.scale);
  const rootIndex = nodes.push(root) - 1;
  const hang = (child: number, parent: number): void => {
    append(nodes[parent], 'children', child);
  };
  const rest = packed(locals);
  const all = [rest, ...takes.flatMap(({ samples }) => samples)];

  const parts = models.flatMap(({ name, parent }, model): Part[] => {
    const isUneven = (numbers: Float32Array): boolean => {
      const [x, y, z] = sampleOf(numbers, model).subarray(10);
      return Math.abs(y - x) + Math.abs(z - x) > EVEN * Math.abs(x);
    };
    const helper =
      locals[model].undo && all.some(isUneven) ? nodes.push({ name: `${name} inherit` }) - 1 : undefined;
    hang(helper ?? model, parent < 0 ? rootIndex : parent);
    const shared: Part[] = [
      { model, node: helper ?? model, path: 'translation', read: slice(0, 3) },
      { model, node: model, path: 'rotation', read: slice(3, 7) },
    ];
    if (helper === undefined)
      return [
        ...shared,
        {
          model,
          node: model,
          path: 'scale',
          read: (sample) => slice(7, 10)(sample).map((factor) => factor * sample[10]),
        },
      ];
    hang(model, helper);
    return [
      ...shared,
      { model, node: model, path: 'scale', read: slice(7, 10) },
      { model, node: helper, path: 'scale', read: slice(10, 13) },
    ];
  });
  for (const { model, node, path, read } of parts) nodes[node][path] = read(sampleOf(rest, model));
  Object.assign(writer.json, { nodes, scene: 0, scenes: [{ nodes: [rootIndex] }] });
  return parts;
}

export function writeTakes(
  writer: GlbWriter,
  takes: readonly Take[],
  parts: readonly Part[],
  morphed: readonly Morphed[],
): void {
  const { json } = writer;
  for (const take of takes) {
    const { name, times, samples } = take;
    const tracks: { node: number; path: Path | 'weights'; keys: number[][] }[] = parts.map(
      ({ model, node, path, read }) => ({
        node,
        path,
        keys: samples.map((numbers) => read(sampleOf(numbers, model))),
      }),
    );
    const moves = ({ node, path, keys }: (typeof tracks)[number]): boolean =>
      keys.some((key) =>
        key.some(
          (value, k) =>
            Math.abs(value - json.nodes![node][path]![k]) > UNCHANGED * Math.max(1, Math.abs(value)),
        ),
      );
    const kept = tracks.filter(moves);
    for (const { node, channels } of morphed) {
      const percents = channels.map(({ id }) => take.percentsOf(id));
      if (percents.some(Boolean))
        kept.push({
          node,
          path: 'weights',
          keys: samples.map((_, i) =>
            channels.map(({ deformPercent }, k) => (percents[k]?.[i] ?? deformPercent) / 100),
          ),
        });
    }
    // A take in which nothing moves is still a clip, and glTF wants a channel in each.
    if (kept.length === 0) kept.push(...tracks.slice(0, 1));

    const input = writer.addTimes(times);
    const samplers = kept.map(({ path, keys }) => {
      if (path === 'rotation') alignSigns(keys);
      return {
        input,
        output: writer.addAccessor(Float32Array.from(keys.flat()), ACCESSOR_TYPES[path]),
      };
    });
    const channels = kept.map(({ node, path }, sampler) => ({ sampler, target: { node, path } }));
    append(json, 'animations', { name, samplers, channels });
  }
}

/** q and −q are one rotation, but not every player takes the short way between them. */
function alignSigns(keys: number[][]): void {
  for (let i = 1; i < keys.length; i++)
    if (keys[i].reduce((sum, part, k) => sum + part * keys[i - 1][k], 0) < 0)
      keys[i] = keys[i].map((part) => -part);
}
