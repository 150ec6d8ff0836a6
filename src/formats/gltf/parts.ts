import type { GLTF } from '@gltf-transform/core';
import type { Morph, RawInfluences, ScenePart } from '../../model/scene.ts';
import { checkVertexCount, salvage } from '../importer.ts';
import type { Accessors } from './accessors.ts';
import type { Gltf } from './glb.ts';
import { damaged, entry, extensionOf } from './lookup.ts';
import { baseColorOf } from './materials.ts';
import type { Hierarchy } from './nodes.ts';

const [TRIANGLES, STRIP, FAN] = [4, 5, 6];

type Geometry = Omit<ScenePart, 'node' | 'filePrimitive' | 'skin'>;

interface TextureTransform {
  offset?: number[];
  rotation?: number;
  scale?: number[];
  texCoord?: number;
}

/** One primitive, as one node of the default scene places it. */
export interface Placement {
  readonly node: number;
  readonly filePrimitive: number;
  readonly skin: number;
  readonly primitive: GLTF.IMeshPrimitive;
  readonly label: string;
}

/** In the order that numbers the vertices of every saved map, so it must never change. */
export function listPlacements(json: Gltf, { nodes, shown }: Hierarchy, notices: Set<string>): Placement[] {
  const placements = nodes.flatMap(({ fileIndex, name }, node) => {
    const { mesh, skin } = json.nodes![fileIndex];
    if (mesh === undefined || !shown.has(fileIndex)) return [];
    const primitives = json.meshes![mesh].primitives ?? [];
    const skinned = skin !== undefined && primitives.some(({ attributes }) => 'JOINTS_0' in attributes);
    const label = name ? `the mesh "${name}"` : `mesh ${mesh}`;
    return primitives.flatMap((primitive, filePrimitive): Placement[] => {
      const { mode = TRIANGLES, attributes } = primitive;
      if (mode < TRIANGLES) notices.add('Points and lines are not shown. Saving and exporting keep them.');
      if (mode < TRIANGLES || attributes.POSITION === undefined) return [];
      return [{ node, filePrimitive, skin: skinned ? skin : -1, primitive, label }];
    });
  });
  const vertices = placements.reduce(
    (sum, { primitive }) => sum + entry(json.accessors, primitive.attributes.POSITION, 'accessor').count,
    0,
  );
  checkVertexCount(vertices);
  return placements;
}

export function readParts(
  json: Gltf,
  accessors: Accessors,
  placements: readonly Placement[],
  notices: Set<string>,
): ScenePart[] {
  const geometries = new Map<GLTF.IMeshPrimitive, Geometry>();
  const read = ({ primitive, label, ...place }: Placement): ScenePart => {
    const geometry = geometries.get(primitive) ?? readGeometry(json, accessors, primitive, label);
    geometries.set(primitive, geometry);
    if (place.skin < 0) return { ...geometry, ...place, influences: null };
    const { joints } = entry(json.skins, place.skin, 'skin');
    if (geometry.influences) checkJoints(geometry.influences, joints.length, label);
    return { ...geometry, ...place };
  };
  return salvage(
    placements,
    ({ primitive }) => accessors.count(primitive.attributes.POSITION),
    read,
    notices,
  );
}

function readGeometry(
  json: Gltf,
  accessors: Accessors,
  primitive: GLTF.IMeshPrimitive,
  label: string,
): Geometry {
  const { attributes, targets = [], material } = primitive;
  const count = accessors.count(attributes.POSITION);
  const read = (from: Record<string, number>, name: string, size: number): Float32Array | null =>
    from[name] === undefined ? null : accessors.floats(from[name], `${name} of ${label}`, size * count);

  const texture =
    material === undefined ? undefined : baseColorOf(entry(json.materials, material, 'material')).texture;
  const transform = texture && extensionOf<TextureTransform>(texture, 'KHR_texture_transform');
  const uvs = texture
    ? read(attributes, `TEXCOORD_${transform?.texCoord ?? texture.texCoord ?? 0}`, 2)
    : null;
  const channels = attributes.COLOR_0 === undefined ? 4 : accessors.elementSize(attributes.COLOR_0);
  const colors = read(attributes, 'COLOR_0', channels);
  return {
    material: material ?? json.materials?.length ?? 0,
    positions: read(attributes, 'POSITION', 3)!,
    normals: read(attributes, 'NORMAL', 3),
    uvs: uvs && transform ? transformUvs(uvs, transform) : uvs,
    colors: colors && channels === 3 ? withAlpha(colors) : colors,
    indices: readTriangles(accessors, primitive, count, label),
    morphs: targets.map((target) =>
      sparseMorph(read(target, 'POSITION', 3), read(target, 'NORMAL', 3), count),
    ),
    influences: readInfluences(accessors, attributes, count, label),
  };
}

function readTriangles(
  accessors: Accessors,
  primitive: GLTF.IMeshPrimitive,
  count: number,
  label: string,
): Uint32Array {
  const { indices, mode = TRIANGLES } = primitive;
  const order =
    indices === undefined ? new Uint32Array(count).map((_, i) => i) : new Uint32Array(accessors.raw(indices));
  for (let i = 0; i < order.length; i++) {
    if (order[i] >= count) throw damaged(`${label} uses vertex index ${order[i]}, but has ${count} vertices`);
  }
  if (mode !== STRIP && mode !== FAN) return order.subarray(0, order.length - (order.length % 3));
  const triangles = new Uint32Array(3 * Math.max(order.length - 2, 0));
  for (let i = 0; i < order.length - 2; i++) {
    const corners = mode === FAN ? [i + 1, i + 2, 0] : [i, i + 1 + (i % 2), i + 2 - (i % 2)];
    corners.forEach((corner, k) => (triangles[3 * i + k] = order[corner]));
  }
  return triangles;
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
function checkJoints({ joints, weights }: RawInfluences, jointCount: number, label: string): void {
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

function transformUvs(uvs: Float32Array, transform: TextureTransform): Float32Array {
  const { offset = [0, 0], rotation = 0, scale = [1, 1] } = transform;
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  return uvs.map((_, i) => {
    const [u, v] = [uvs[i & ~1] * scale[0], uvs[i | 1] * scale[1]];
    return i % 2 === 0 ? offset[0] + cos * u + sin * v : offset[1] - sin * u + cos * v;
  });
}

const withAlpha = (rgb: Float32Array): Float32Array =>
  new Float32Array((rgb.length / 3) * 4).map((_, i) => (i % 4 === 3 ? 1 : rgb[3 * (i >> 2) + (i % 4)]));
