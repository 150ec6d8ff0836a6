import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { diffuse, FIXED } from '../src/solvers/geometry/diffuse.ts';
import { eliminationOrder } from '../src/solvers/geometry/fronts.ts';
import { buildGraph } from '../src/solvers/geometry/graph.ts';
import { InfluenceTable } from '../src/solvers/geometry/influence-table.ts';
import { buildSurface } from '../src/solvers/geometry/surface.ts';
import { gridPart } from './support/grid.ts';

const everyNode = (count) => Uint32Array.from({ length: count }, (_, node) => node);

function weightOf(table, node, wanted) {
  let found = 0;
  table.forEach(node, (bone, weight) => bone === wanted && (found = weight));
  return found;
}

function gridSurface(side, place) {
  const { positions, indices } = gridPart(side, side, place);
  return buildSurface(Float32Array.from(positions.flat()), Uint32Array.from(indices));
}

/** `held` lists a node, its hold and its bone. */
function spread(graph, held, nodes = everyNode(graph.starts.length - 1)) {
  const count = graph.starts.length - 1;
  const holds = new Float64Array(count);
  const targets = new InfluenceTable(count, 1);
  for (const [node, hold, bone] of held) {
    holds[node] = hold;
    targets.clear(node);
    targets.insert(node, bone, 1);
  }
  return { holds, targets, result: diffuse({ graph, nodes, holds, targets, width: 4 }) };
}

describe('diffusion', () => {
  it.each([1e-6, 1, 1e6])('gives an even ramp across uneven triangles, at a scale of %d', (scale) => {
    const { edges } = gridSurface(30, (x, y) => [scale * x * x, scale * y, 0]);
    const ends = [...everyNode(30)].flatMap((y) => [
      [30 * y, FIXED, 0],
      [30 * y + 29, FIXED, 1],
    ]);
    const { result } = spread(edges, ends);
    for (let x = 0; x < 30; x++) expect(weightOf(result, 450 + x, 1)).toBeCloseTo((x / 29) ** 2, 1.5);
  });

  it('balances the pulls on every node of any graph', () => {
    const node = fc.nat(59);
    const strength = fc.constantFrom(1e-3, 0.5, 1, 30);
    const links = fc.array(fc.tuple(node, node, strength), { minLength: 40, maxLength: 200 });
    const held = fc.array(fc.tuple(node, fc.oneof(strength, fc.constant(FIXED)), fc.nat(3)));
    const property = fc.property(links, held, (links, held) => {
      const graph = buildGraph(60, (add) => links.forEach(([a, b, strength]) => add(a, b, strength)));
      const { holds, targets, result } = spread(graph, held);
      let worst = 0;
      for (let node = 0; node < 60; node++) {
        const hold = Math.min(holds[node], 1e12);
        for (let bone = 0; bone < 4; bone++) {
          let [sum, total] = [hold * weightOf(targets, node, bone), hold];
          for (let i = graph.starts[node]; i < graph.starts[node + 1]; i++) {
            sum += graph.strengths[i] * weightOf(result, graph.items[i], bone);
            total += graph.strengths[i];
          }
          worst = Math.max(worst, Math.abs(weightOf(result, node, bone) - sum / (total || 1)));
        }
      }
      expect(worst).toBeLessThan(5e-4);
    });
    fc.assert(property, { seed: 17, numRuns: 60 });
  });

  it('takes the targets of nodes that it does not solve for, and ignores those without', () => {
    const graph = buildGraph(4, (add) => [1, 2, 3].forEach((other) => add(0, other, other)));
    const { result } = spread(
      graph,
      [
        [1, 0, 5],
        [3, 0, 6],
      ],
      Uint32Array.of(0),
    );
    expect([weightOf(result, 0, 5), weightOf(result, 0, 6)]).toEqual([0.25, 0.75]);
  });

  it('needs work in proportion to n^1.5 for a surface', () => {
    expect(eliminationOrder(gridSurface(100).edges, everyNode(1e4), 20 * 1e6)).toBeDefined();
  });

  it('gives every node of a tangle weights, without factorizing it', () => {
    const count = 6000;
    const graph = buildGraph(count, (add) => {
      for (let node = 0; node < count; node++)
        for (const step of [1, 37, 611, 2503]) add(node, (node * step + 1) % count, 1);
    });
    expect(eliminationOrder(graph, everyNode(count), 5e8)).toBeUndefined();
    const { result } = spread(graph, [
      [0, FIXED, 0],
      [1, 1, 1],
    ]);
    const totals = [...everyNode(count)].map((node) => weightOf(result, node, 0) + weightOf(result, node, 1));
    expect(Math.min(...totals)).toBeCloseTo(1, 5);
  });
});
