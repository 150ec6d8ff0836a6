// What makes a primitive's vertices the ones that they are: their places, normals, weights and morphs.
import type { GLTF } from '@gltf-transform/core';
import type { Morph, RawInfluences, ScenePart } from '../../model/scene.ts';
import { DRACO, type Accessors } from './accessors.ts';
import type { Gltf } from './glb.ts';
import { damaged, entry, extensionOf } from './lookup.ts';

export type Vertices = Pick<ScenePart, 'positions' | 'normals' | 'morphs' | 'influences'>;

const SHAPING_ATTRIBUTE = /^(POSITION|NORMAL|(JOINTS|WEIGHTS)_\d+)$/;

/** Equal for accessors that read the same bytes in the same way. Some exporters repeat one for each primitive. */
export function accessorKey(json: Gltf, index: number): string {
  const accessor = json.accessors?.[index];
  // Without a view, its data comes from an extension, such as Draco.
  if (!accessor || (accessor.bufferView === undefined && !accessor.sparse)) return `accessor ${index}`;
  const { bufferView, byteOffset = 0, count, type, componentType, normalized = false, sparse } = accessor;
  return JSON.stringify([bufferView, byteOffset, count, type, componentType, normalized, sparse]);
}

/** Equal for primitives that draw from the same stored vertices. It decides the numbering of saved maps. */
export function verticesKey(json: Gltf, primitive: GLTF.IMeshPrimitive): string {
  const keysOf = (attributes: Record<string, number>): string[] =>
    Object.keys(attributes)
      .filter((name) => SHAPING_ATTRIBUTE.test(name))
      .sort()
      .map((name) => `${name} ${accessorKey(json, attributes[name])}`);
  const { attributes, targets = [] } = primitive;
  const compressed = extensionOf<{ bufferView?: number }>(primitive, DRACO);
  return JSON.stringify([compressed?.bufferView, keysOf(attributes), targets.map(keysOf)]);
}

export const vertexCountOf = (json: Gltf, { attributes }: GLTF.IMeshPrimitive): number =>
  entry(json.accessors, attributes.POSITION, 'accessor').count;

/** `label` names the mesh in an error. */
export function readVertices(accessors: Accessors, primitive: GLTF.IMeshPrimitive, label: string): Vertices {
  const { attributes, targets = [] } = primitive;
  const count = accessors.count(attributes.POSITION);
  const read = (from: Record<string, number>, name: string): Float32Array | null =>
    from[name] === undefined ? null : accessors.floats(from[name], `${name} of ${label}`, 3 * count);
  return {
    positions: read(attributes, 'POSITION')!,
    normals: read(attributes, 'NORMAL'),
    morphs: targets.map((target) => sparseMorph(read(target, 'POSITION'), read(target, 'NORMAL'), count)),
    influences: readInfluences(accessors, attributes, count, label),
  };
}

function readInfluences(
  accessors: Accessors,
  attributes: Record<string, number>,
  count: number,
  label: string,
): RawInfluences | null {
  const sets = Object.keys(attributes).flatMap((name) => /^JOINTS_(\d+)$/.exec(name)?.[1] ?? []);
  if (sets.length === 0) return null;
  const perVertex = 4 * sets.length;
  const joints = new Uint32Array(count * perVertex);
  const weights = new Float32Array(count * perVertex);
  sets.forEach((set, i) => {
    const weightAccessor = attributes[`WEIGHTS_${set}`];
    if (weightAccessor === undefined) throw damaged(`${label} has JOINTS_${set} but no WEIGHTS_${set}`);
    // Integer weights are always fractions, and some exporters forget to say so.
    const setWeights = accessors.floats(weightAccessor, `WEIGHTS_${set} of ${label}`, 4 * count, true);
    const setJoints = accessors.raw(attributes[`JOINTS_${set}`]);
    if (setJoints.length !== 4 * count)
      throw damaged(`JOINTS_${set} of ${label} does not match its vertices`);
    spread(setJoints, joints, 4 * i, perVertex);
    spread(setWeights, weights, 4 * i, perVertex);
  });
  return { perVertex, joints, weights };
}

/** Puts one set's groups of four into `out`, from `first`, one every `stride`. */
function spread(
  set: ArrayLike<number>,
  out: Uint32Array | Float32Array,
  first: number,
  stride: number,
): void {
  if (stride === 4) return out.set(set);
  for (let from = 0; from < set.length; from++) out[(from >> 2) * stride + first + (from & 3)] = set[from];
}

/** A slot without weight may name any joint. */
export function checkJoints({ joints, weights }: RawInfluences, jointCount: number, label: string): void {
  for (let i = 0; i < joints.length; i++) {
    if (joints[i] >= jointCount && weights[i] !== 0)
      throw damaged(`${label} is weighted to joint ${joints[i]}, but its skin has ${jointCount} joints`);
  }
}

function sparseMorph(positions: Float32Array | null, normals: Float32Array | null, count: number): Morph {
  const moves = (from: Float32Array | null, at: number): boolean =>
    from !== null && (from[at] !== 0 || from[at + 1] !== 0 || from[at + 2] !== 0);
  const moved: number[] = [];
  for (let vertex = 0; vertex < count; vertex++) {
    if (moves(positions, 3 * vertex) || moves(normals, 3 * vertex)) moved.push(vertex);
  }
  const gather = (from: Float32Array | null): Float32Array =>
    new Float32Array(3 * moved.length).map((_, i) =>
      from ? from[3 * moved[Math.floor(i / 3)] + (i % 3)] : 0,
    );
  return {
    vertices: Uint32Array.from(moved),
    positions: gather(positions),
    normals: normals && gather(normals),
  };
}
