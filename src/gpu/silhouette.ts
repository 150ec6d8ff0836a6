import { vec3d } from 'wgpu-matrix';
import { transformPointAt } from '../math/affine.ts';
import { boxDiagonal } from '../math/geometry.ts';
import type { Model } from '../model/document.ts';
import type { Backlog } from './backlog.ts';

/** Along the model's diagonal. A cell is about half a texel of the shadow. */
const CELLS = 160;
const STRETCH = 2 ** 15;

/**
 * Thins a dense mesh to what its blurred shadow can show: one vertex stands for all those in its cell of a grid,
 * and triangles that collapse are left out. `done` gets the indices once the backlog has got through them.
 */
export function thinForShadow(model: Model, backlog: Backlog, done: (indices: Uint32Array) => void): void {
  const { min, max } = model.bounds;
  const scale = CELLS / (boxDiagonal(model.bounds) || 1);
  const [columns, rows, layers] = max.map((end, k) => Math.floor((end - min[k]) * scale) + 1);
  const cells = new Int32Array(columns * rows * layers).fill(-1);
  const point = vec3d.create();
  const kept: number[] = [];
  for (const { positions, indices, binding, firstVertex, vertexCount } of model.parts) {
    const standIns = new Uint32Array(vertexCount);
    backlog.addEach(vertexCount, STRETCH, (first, end) => {
      for (let i = first; i < end; i++) {
        transformPointAt(model.bindings[binding].rest, positions, i, point);
        const layer = Math.floor((point[2] - min[2]) * scale);
        const row = layer * rows + Math.floor((point[1] - min[1]) * scale);
        const cell = row * columns + Math.floor((point[0] - min[0]) * scale);
        // Parts may move apart, so none stands in for another.
        if (cells[cell] < firstVertex) cells[cell] = firstVertex + i;
        standIns[i] = cells[cell];
      }
    });
    backlog.addEach(indices.length, 3 * STRETCH, (first, end) => {
      for (let i = first; i < end; i += 3) {
        const a = standIns[indices[i]];
        const b = standIns[indices[i + 1]];
        const c = standIns[indices[i + 2]];
        if (a !== b && b !== c && c !== a) kept.push(a, b, c);
      }
    });
  }
  backlog.add(() => done(Uint32Array.from(kept)));
}
