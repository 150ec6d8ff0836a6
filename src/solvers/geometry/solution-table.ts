// Between a solution and the table that solvers work in.
import type { Solution } from '../solved-rows.ts';
import type { InfluenceTable } from './influence-table.ts';

export function solutionOf(table: InfluenceTable, vertices: Uint32Array): Solution {
  const starts = new Uint32Array(vertices.length + 1);
  const bones: number[] = [];
  const weights: number[] = [];
  vertices.forEach((vertex, place) => {
    table.forEach(vertex, (bone, weight) => {
      bones.push(bone);
      weights.push(weight);
    });
    starts[place + 1] = bones.length;
  });
  return { vertices, starts, bones: Uint32Array.from(bones), weights: Float32Array.from(weights) };
}

/** The solution's vertices must be empty in the table. */
export function readSolution({ vertices, starts, bones, weights }: Solution, table: InfluenceTable): void {
  vertices.forEach((vertex, place) => {
    for (let i = starts[place]; i < starts[place + 1]; i++) table.insert(vertex, bones[i], weights[i]);
    table.normalize(vertex);
  });
}
