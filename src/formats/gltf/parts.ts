// Sorts a scene's primitives into parts, so that a vertex which several of them share is read and numbered once.
import type { GLTF } from '@gltf-transform/core';
import { memoized } from '../../model/memoized.ts';
import type { Primitive, ScenePart } from '../../model/scene.ts';
import { checkVertexCount, salvage } from '../importer.ts';
import type { Accessors } from './accessors.ts';
import type { Gltf } from './glb.ts';
import { entry } from './lookup.ts';
import type { Hierarchy } from './nodes.ts';
import { PrimitiveReader, TRIANGLES, type Drawing } from './primitives.ts';
import { checkJoints, readVertices, vertexCountOf, verticesKey, type Vertices } from './vertices.ts';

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

/** In the order that numbers the vertices of every saved map, so it must never change. */
export function listPlacements(json: Gltf, { nodes, shown }: Hierarchy, notices: Set<string>): Placement[] {
  const numbers = new Map<string, number>();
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
      const stored = memoized(numbers, verticesKey(json, primitive), () => numbers.size);
      return [{ node, filePrimitive, skin: skinned ? skin : -1, primitive, stored, label }];
    });
  });
  checkVertexCount(
    byPart(placements).reduce((sum, [first]) => sum + vertexCountOf(json, first.primitive), 0),
  );
  return placements;
}

export function readParts(
  json: Gltf,
  accessors: Accessors,
  placements: readonly Placement[],
  notices: Set<string>,
): ScenePart[] {
  const reader = new PrimitiveReader(json, accessors);
  const verticesRead = new Map<number, Vertices>();
  const skinsChecked = new Set<string>();
  const read = (placement: Placement): ReadPlacement => {
    const { primitive, stored, skin, label } = placement;
    const vertices = memoized(verticesRead, stored, () => readVertices(accessors, primitive, label));
    const drawing = reader.read(primitive, label);
    if (skin >= 0 && !skinsChecked.has(`${skin} ${stored}`)) {
      const { joints } = entry(json.skins, skin, 'skin');
      if (vertices.influences) checkJoints(vertices.influences, joints.length, label);
      skinsChecked.add(`${skin} ${stored}`);
    }
    return { ...placement, vertices, drawing };
  };
  const sizeOf = ({ primitive }: Placement): number => vertexCountOf(json, primitive);
  return byPart(salvage(placements, sizeOf, read, notices)).map(joinPart);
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
