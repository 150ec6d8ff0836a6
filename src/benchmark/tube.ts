import { quatn } from 'wgpu-matrix';
import type { Document } from '../model/document.ts';
import type { Track } from '../model/scene.ts';
import { documentOf, type Pulls } from './sketch.ts';

const BONES = 64;
const AROUND = 250;
const LENGTH = 2;
const RADIUS = 0.15;

/** An upright tube that sways, with four influences on each vertex. `vertices` is a multiple of 250. */
export function tube(vertices: number): Document {
  const positions: number[][] = [];
  const normals: number[][] = [];
  const influences: Pulls[] = [];
  const indices: number[] = [];
  for (let vertex = 0; vertex < vertices; vertex++) {
    const ring = Math.floor(vertex / AROUND);
    const along = (ring * AROUND) / vertices;
    const angle = (2 * Math.PI * vertex) / AROUND;
    normals.push([Math.sin(angle), 0, Math.cos(angle)]);
    positions.push([RADIUS * Math.sin(angle), LENGTH * along, RADIUS * Math.cos(angle)]);
    const first = Math.min(Math.max(Math.floor(along * BONES) - 1, 0), BONES - 4);
    influences.push([0, 1, 2, 3].map((k) => [first + k, 0.4 / (1 + (first + k - along * BONES) ** 2)]));
    const next = ring * AROUND + ((vertex + 1) % AROUND);
    if (ring > 0) indices.push(vertex - AROUND, next - AROUND, next, vertex - AROUND, next, vertex);
  }
  const nodes = Array.from({ length: BONES }, (_, i) => ({
    name: `bone ${i}`,
    parent: i - 1,
    translation: [0, i === 0 ? 0 : LENGTH / BONES, 0],
  }));
  const tracks = nodes.map((_, node): Track => ({
    node,
    path: 'rotation',
    interpolation: 'linear',
    times: Float32Array.of(0, 1, 2),
    values: Float32Array.from([-1, 1, -1].flatMap((turn) => quatn.fromAxisAngle([0, 0, 1], turn / BONES))),
  }));
  return documentOf({
    nodes,
    skins: [{ joints: [...nodes.keys()] }],
    parts: [{ positions, normals, influences, indices }],
    clips: [{ name: 'Sway', start: 0, end: 2, tracks }],
  });
}
