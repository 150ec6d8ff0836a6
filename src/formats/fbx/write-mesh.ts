// One model's geometry as a glTF mesh, with a primitive for each material.
import type { GLTF } from '@gltf-transform/core';
import { mat4d, vec3d } from 'wgpu-matrix';
import { determinant, IDENTITY, transformPointAt, tryInverse } from '../../math/affine.ts';
import { toUnit } from '../../math/direction.ts';
import { emptyBox, growBox } from '../../math/geometry.ts';
import { clamp } from '../../math/scalar.ts';
import { toTriple, type Mat4 } from '../../math/types.ts';
import { damaged, requireFinite } from '../gltf/lookup.ts';
import { InfluenceSets } from '../gltf/write-influences.ts';
import type { GlbWriter } from '../gltf/writer.ts';
import { extractGeometry, type FBXBlendShapeChannelData, type FBXGeometryData } from './babylon.ts';
import { arrayIn, type FbxObject } from './file.ts';
import type { FbxSkin } from './skins.ts';
import { append } from './append.ts';

/** The time to triangulate a polygon grows with the square of its corner count. */
const MAX_CORNERS = 10_000;
const INDEX_TARGET = 34963;

export interface MeshSource {
  readonly name: string;
  readonly geometry: FBXGeometryData;
  /** Baked into the vertices. */
  readonly geometric: Mat4;
  /** The glTF material for each of the model's own. */
  readonly materials: readonly number[];
  readonly skin: FbxSkin | undefined;
  readonly channels: readonly FBXBlendShapeChannelData[];
}

export const pointCountOf = ({ node }: FbxObject): number => Math.floor(arrayIn(node, 'Vertices').length / 3);

export function readGeometry(object: FbxObject, name: string): FBXGeometryData {
  const what = `the mesh "${name}"`;
  const count = pointCountOf(object);
  requireFinite(arrayIn(object.node, 'Vertices'), what);
  const corners = arrayIn(object.node, 'PolygonVertexIndex');
  for (let i = 0, first = 0; i < corners.length; i++) {
    // A polygon's last corner is stored with its bits flipped.
    const point = corners[i] < 0 ? -corners[i] - 1 : corners[i];
    if (!(point < count)) throw damaged(`${what} uses vertex index ${point}, but has ${count} vertices`);
    if (i - first >= MAX_CORNERS) throw damaged(`${what} has a polygon of more than ${MAX_CORNERS} corners`);
    if (corners[i] < 0) first = i + 1;
  }
  const geometry = extractGeometry(object.node, object.id);
  for (const layer of [geometry.normals, geometry.uvs, geometry.colors]) requireFinite(layer ?? [], what);
  return geometry;
}

export function writeMesh(writer: GlbWriter, source: MeshSource): GLTF.IMesh {
  const { name, geometry, geometric, materials, channels } = source;
  const order = determinant(geometric) < 0 ? [0, 2, 1] : [0, 1, 2];
  const groups = new Map<number | undefined, number[]>();
  for (let triangle = 0; 3 * triangle < geometry.indices.length; triangle++) {
    const material = materials.at(Math.max(geometry.materialIndices?.[triangle] ?? 0, 0));
    if (!groups.has(material)) groups.set(material, []);
    for (const corner of order) groups.get(material)!.push(geometry.indices[3 * triangle + corner]);
  }
  const primitives = [...groups].map(([material, corners]) => ({
    ...writePrimitive(writer, source, corners),
    material,
  }));
  if (channels.length === 0) return { name, primitives };
  const weights = channels.map(({ deformPercent }) => deformPercent / 100);
  return { name, primitives, weights, extras: { targetNames: channels.map((channel) => channel.name) } };
}

function writePrimitive(
  writer: GlbWriter,
  { geometry, geometric, skin, channels }: MeshSource,
  corners: readonly number[],
): GLTF.IMeshPrimitive {
  const indexOf = new Int32Array(geometry.positions.length / 3).fill(-1);
  const vertices: number[] = [];
  const indices = Uint32Array.from(corners, (vertex) => {
    if (indexOf[vertex] < 0) {
      indexOf[vertex] = vertices.length;
      vertices.push(vertex);
    }
    return indexOf[vertex];
  });
  const points = vertices.map((vertex) => geometry.controlPointIndices![vertex]);
  const gather = (size: number, read: (vertex: number) => ArrayLike<number>): Float32Array => {
    const values = new Float32Array(size * vertices.length);
    vertices.forEach((vertex, i) => values.set(read(vertex), size * i));
    return values;
  };

  const scratch = vec3d.create();
  const forNormals = mat4d.transpose(tryInverse(geometric) ?? IDENTITY);
  const normalAt = (vertex: number): ArrayLike<number> =>
    toUnit(vec3d.transformMat4Upper3x3(toTriple(geometry.normals!, 3 * vertex), forNormals, scratch)) > 0
      ? scratch
      : [0, 1, 0];
  const { normals, uvSets, colors } = geometry;
  const positions = gather(3, (vertex) => transformPointAt(geometric, geometry.positions, vertex, scratch));
  const attributes: Record<string, number> = {
    POSITION: writer.addAttribute(positions, 'VEC3', boundsOf(positions)),
  };
  if (normals) attributes.NORMAL = writer.addAttribute(gather(3, normalAt), 'VEC3');
  uvSets.forEach(({ data }, set) => {
    attributes[`TEXCOORD_${set}`] = writer.addAttribute(
      gather(2, (vertex) => [data[2 * vertex], 1 - data[2 * vertex + 1]]),
      'VEC2',
    );
  });
  if (colors)
    attributes.COLOR_0 = writer.addAttribute(
      gather(4, (vertex) => colors.subarray(4 * vertex, 4 * vertex + 4)).map((part) => clamp(part, 0, 1)),
      'VEC4',
    );
  if (skin) {
    const influences = new InfluenceSets(points.length);
    points.forEach((point, vertex) =>
      skin.influences[point].forEach(([joint, weight], rank) => influences.set(vertex, rank, joint, weight)),
    );
    Object.assign(
      attributes,
      influences.write(writer, (joint) => joint),
    );
  }

  const targets = channels.map(({ name, shapes }) => {
    const shape = shapes.at(-1)!;
    const entries = new Map(Array.from(shape.indices, (point, i) => [point, i]));
    const moved = [...points.keys()].filter((i) => entries.has(points[i]));
    const offsets = moved.flatMap((i) =>
      toTriple(
        vec3d.transformMat4Upper3x3(
          toTriple(shape.vertices, 3 * entries.get(points[i])!),
          geometric,
          scratch,
        ),
      ),
    );
    return {
      POSITION: addSparse(
        writer,
        vertices.length,
        moved,
        requireFinite(Float32Array.from(offsets), `the blend shape "${name}"`),
      ),
    };
  });
  return {
    attributes,
    indices: writer.addAccessor(indices, 'SCALAR', { bufferView: writer.addView(indices, INDEX_TARGET) }),
    targets: targets.length > 0 ? targets : undefined,
  };
}

function boundsOf(positions: Float32Array, withZero = false): { min: number[]; max: number[] } {
  const box = emptyBox();
  if (withZero) growBox(box, [0, 0, 0]);
  for (let i = 0; i < positions.length; i += 3) growBox(box, toTriple(positions, i));
  return box;
}

function addSparse(
  writer: GlbWriter,
  count: number,
  moved: readonly number[],
  offsets: Float32Array,
): number {
  const sparse =
    moved.length === 0
      ? undefined
      : {
          count: moved.length,
          indices: { bufferView: writer.addView(Uint32Array.from(moved)), componentType: 5125 as const },
          values: { bufferView: writer.addView(offsets) },
        };
  return append(writer.json, 'accessors', {
    type: 'VEC3',
    componentType: 5126,
    count,
    sparse,
    ...boundsOf(offsets, moved.length < count),
  });
}
