import { vec3n } from 'wgpu-matrix';
import { clamp, gradient, type Field, type Vec } from './fields.ts';
import { HalfMesh, type Vertex } from './half-mesh.ts';

/** Six tetrahedra that fill a cube and match those of its neighbours. Corner bits are x, y, z. */
const TETRAHEDRA = [
  [0, 1, 3, 7],
  [0, 3, 2, 7],
  [0, 2, 6, 7],
  [0, 6, 4, 7],
  [0, 4, 5, 7],
  [0, 5, 1, 7],
];

/** The even permutations of four corners, which keep a tetrahedron's handedness. */
const TURNS = '0123 0231 0312 1032 1203 1320 2013 2130 2301 3021 3102 3210'
  .split(' ')
  .map((turn) => turn.split('').map(Number));

/** Cells along each side of the grid, a power of two. */
const GRID = 512;
const CORNERS = Array.from({ length: 8 }, (_, bits) => [bits & 1, (bits >> 1) & 1, bits >> 2]);

/**
 * Meshes the x >= 0 half of a surface that lies within 256 cells of `centre`, by marching tetrahedra.
 * Unlike cubes they have no ambiguous case, so the result is always a manifold, though full of slivers.
 */
export function contour(field: Field, centre: Vec, cell: number): HalfMesh {
  const mesh = new HalfMesh();
  const samples = new Map<number, number>();
  const crossings = new Map<number, Vertex>();

  const nodeAt = (x: number, y: number, z: number): number => x | (y << 10) | (z << 20);
  const positionOf = (node: number): Vec => [
    (node & 1023) * cell,
    centre[1] + (((node >> 10) & 1023) - GRID / 2) * cell,
    centre[2] + ((node >> 20) - GRID / 2) * cell,
  ];

  function sample(node: number): number {
    const value = samples.get(node) ?? field(positionOf(node));
    samples.set(node, value);
    return value;
  }

  function crossing(a: number, b: number): Vertex {
    // Twice an edge's midpoint is on the grid, and no other edge shares it.
    const known = crossings.get(a + b);
    if (known) return known;
    const t = clamp(sample(a) / (sample(a) - sample(b)), 0.05, 0.95);
    const position = vec3n.lerp(positionOf(a), positionOf(b), t);
    const vertex = mesh.addVertex(position, vec3n.normalize(gradient(field, position)), cell);
    crossings.set(a + b, vertex);
    return vertex;
  }

  function march(corners: number[]): void {
    const inside = corners.map((node) => sample(node) < 0);
    const count = inside.filter(Boolean).length;
    const turn = TURNS.find(([a, b]) => (count === 2 ? inside[a] && inside[b] : inside[a] === (count === 1)));
    if (count === 0 || count === 4 || !turn) return;
    const [a, b, c, d] = turn.map((corner) => corners[corner]);
    if (count === 1) mesh.addFace([crossing(a, b), crossing(a, c), crossing(a, d)]);
    else if (count === 3) mesh.addFace([crossing(a, b), crossing(a, d), crossing(a, c)]);
    else {
      mesh.addFace([crossing(a, c), crossing(a, d), crossing(b, d)]);
      mesh.addFace([crossing(a, c), crossing(b, d), crossing(b, c)]);
    }
  }

  function descend(origin: number, span: number): void {
    const middle = vec3n.addScaled(positionOf(origin), [1, 1, 1], (span * cell) / 2);
    // Wider than the half diagonal, because the fields are not exact distances.
    if (Math.abs(field(middle)) > 1.3 * span * cell) return;
    const nodes = CORNERS.map(([x, y, z]) => origin + nodeAt(x, y, z) * Math.max(1, span / 2));
    if (span > 1) for (const node of nodes) descend(node, span / 2);
    else for (const corners of TETRAHEDRA) march(corners.map((corner) => nodes[corner]));
  }

  descend(0, GRID);
  return mesh;
}
