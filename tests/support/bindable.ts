// Skeletons and shapes to bind, with no weights worth keeping.
import { vec3d } from 'wgpu-matrix';
import { bonesOf } from '../../src/model/skeleton/bones.ts';
import { valueAt } from '../../src/model/weight-map.ts';
import { tube } from './gltf.ts';
import { documentOf } from './scenes.ts';

/**
 * `joints` are `[name, parent, head]`, and those named `end` are no bones. `shapes` are meshes by name. All their
 * weight is on the first joint.
 */
export function unbound(joints, shapes, scale = 1) {
  const sized = (point) => Array.from(point, (value) => value * scale);
  const indexOf = (name) => joints.findIndex(([other]) => other === name);
  const nodes = joints.map(([name, parent, head]) => ({
    name,
    parent: indexOf(parent),
    translation: sized(vec3d.subtract(head, joints[indexOf(parent)]?.[2] ?? [0, 0, 0])),
  }));
  return documentOf({
    nodes: [...nodes, ...Object.keys(shapes).map((name) => ({ name }))],
    skins: [{ joints: [...joints.keys()].filter((joint) => joints[joint][0] !== 'end') }],
    parts: Object.values(shapes).map(({ positions, indices }, part) => ({
      node: joints.length + part,
      positions: positions.map(sized),
      indices,
      influences: positions.map(() => [[0, 1]]),
    })),
  });
}

export const moved = (shape, move) => ({ ...shape, positions: shape.positions.map(move) });

export const insideOut = (shape) => ({ ...shape, indices: shape.indices.toReversed() });

export const joined = (...shapes) =>
  shapes.reduce((a, b) => ({
    positions: [...a.positions, ...b.positions],
    indices: [...a.indices, ...b.indices.map((index) => index + a.positions.length)],
  }));

export const ball = ([cx, cy, cz], radius) =>
  moved(tube({ from: 0, to: Math.PI, rings: 9, sides: 12, radius }), ([x, angle, z]) => [
    cx + x * Math.sin(angle),
    cy - radius * Math.cos(angle),
    cz + z * Math.sin(angle),
  ]);

/** For each vertex, its weights by the names of its bones. */
export function weightsOf(doc) {
  const { all } = bonesOf(doc);
  return Array.from({ length: doc.model.vertexCount }, (_, vertex) =>
    Object.fromEntries(
      all
        .map(({ name, map }) => [name, doc.maps.has(map) ? valueAt(doc.maps.get(map), vertex) : 0])
        .filter(([, weight]) => weight !== 0),
    ),
  );
}
