// Sorts a scene's primitives into parts, so that a vertex which several of them share is read and numbered once.
import type { GLTF } from '@gltf-transform/core';
import { sumOf } from '../../math/sum.ts';
import type { Model, Part } from '../../model/document.ts';
import { memoized } from '../../model/memoized.ts';
import type { Primitive, ScenePart } from '../../model/scene.ts';
import { checkCount, salvage } from '../importer.ts';
import type { Accessors } from './accessors.ts';
import type { Gltf } from './glb.ts';
import { entry } from './lookup.ts';
import type { Hierarchy } from './nodes.ts';
import { PrimitiveReader, triangleCountOf, TRIANGLES, type Drawing } from './primitives.ts';
import {
  checkJoints,
  hasNarrowInfluences,
  readVertices,
  vertexCountOf,
  verticesKey,
  type Vertices,
} from './vertices.ts';

/** One primitive, as one node of the default scene places it. */
export interface Placement {
  readonly node: number;
  readonly filePrimitive: number;
  readonly skin: number;
  readonly primitive: GLTF.IMeshPrimitive;
  /** Equal for placements that draw from the same stored vertices. */
  readonly stored: number;
  /** Names the mesh in an error. */
  readonly label: string;
}

interface ReadPlacement extends Placement {
  readonly vertices: Vertices;
  readonly drawing: Drawing;
}

/** Where the file has one of a part's primitives. */
export const filePrimitiveOf = (
  json: Gltf,
  { fileNodes }: Model,
  part: Part,
  { filePrimitive }: Primitive = part.primitives[0],
): GLTF.IMeshPrimitive => json.meshes![json.nodes![fileNodes[part.node]].mesh!].primitives[filePrimitive];

/** In the order that numbers the vertices of every saved map, so it must never change. */
export function listPlacements(json: Gltf, { nodes, shown }: Hierarchy, notices: Set<string>): Placement[] {
  const meshes = [...shown].flatMap((node) => json.meshes?.[json.nodes![node].mesh ?? -1] ?? []);
  checkCount(
    'primitives',
    sumOf(meshes, ({ primitives }) => primitives?.length ?? 0),
  );
  const numbers = new Map<string, number>();
  const numbered = new Map<GLTF.IMeshPrimitive, number>();
  const storedOf = (primitive: GLTF.IMeshPrimitive): number =>
    memoized(numbered, primitive, () => memoized(numbers, verticesKey(json, primitive), () => numbers.size));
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
      const stored = storedOf(primitive);
      return [{ node, filePrimitive, skin: skinned ? skin : -1, primitive, stored, label }];
    });
  });
  checkCount(
    'vertices',
    sumOf(byPart(placements), ([first]) => vertexCountOf(json, first.primitive)),
  );
  checkCount(
    'triangles',
    sumOf(placements, ({ primitive }) => triangleCountOf(json, primitive)),
  );
  return placements;
}

export function readParts(
  json: Gltf,
  accessors: Accessors,
  placements: readonly Placement[],
  notices: Set<string>,
): ScenePart[] {
  const reader = new PrimitiveReader(json, accessors, notices);
  const verticesRead = new Map<number, Vertices>();
  const skinsChecked = new Set<string>();
  const read = (placement: Placement): ReadPlacement => {
    const { primitive, stored, skin, label } = placement;
    const vertices = memoized(verticesRead, stored, () => readVertices(accessors, primitive, label));
    const drawing = reader.read(primitive, label);
    if (skin >= 0 && !skinsChecked.has(`${skin} ${stored}`)) {
      const { joints } = entry(json.skins, skin, 'skin');
      if (vertices.influences) checkJoints(vertices.influences, joints.length, label);
      if (hasNarrowInfluences(json, primitive))
        notices.add(
          'Some weights are stored fewer than four to a set, which glTF does not allow. They are read as they are.',
        );
      skinsChecked.add(`${skin} ${stored}`);
    }
    return { ...placement, vertices, drawing };
  };
  const sizeOf = ({ primitive }: Placement): number => vertexCountOf(json, primitive);
  const groups = byPart(salvage(placements, sizeOf, read, notices));
  checkSizes(groups);
  return groups.map(joinPart);
}

/** Instances share their arrays so far, but not in maps or on the GPU. Draco may also hold more than was declared. */
function checkSizes(groups: readonly (readonly ReadPlacement[])[]): void {
  const stored = groups.map(([{ vertices }]) => vertices);
  const morphLists = stored.map(({ morphs }) => morphs);
  checkCount(
    'vertices',
    sumOf(stored, ({ positions }) => positions.length / 3),
  );
  checkCount(
    'triangles',
    sumOf(groups.flat(), ({ drawing }) => drawing.indices.length / 3),
  );
  checkCount(
    'joint weights',
    sumOf(stored, ({ influences }) => influences?.weights.length ?? 0),
  );
  checkCount(
    'morph targets',
    sumOf(morphLists, ({ length }) => length),
  );
  checkCount(
    'morph offsets',
    sumOf(morphLists.flat(), ({ vertices }) => vertices.length),
  );
}

/** Groups the placements of one node that share their vertices, in the order of each group's first. */
function byPart<T extends Placement>(placements: readonly T[]): T[][] {
  const groups = new Map<string, T[]>();
  for (const placement of placements)
    memoized(groups, `${placement.node} ${placement.stored}`, () => []).push(placement);
  return [...groups.values()];
}

function joinPart(group: readonly ReadPlacement[]): ScenePart {
  let indexCount = 0;
  const primitives = group.map(({ filePrimitive, drawing: { indices, ...appearance } }): Primitive => {
    const firstIndex = indexCount;
    indexCount += indices.length;
    return { ...appearance, filePrimitive, firstIndex, indexCount: indices.length };
  });
  const [{ node, skin, vertices, drawing }] = group;
  let { indices } = drawing;
  if (group.length > 1) {
    indices = new Uint32Array(indexCount);
    group.forEach((one, i) => indices.set(one.drawing.indices, primitives[i].firstIndex));
  }
  return { ...vertices, influences: skin < 0 ? null : vertices.influences, node, skin, indices, primitives };
}
