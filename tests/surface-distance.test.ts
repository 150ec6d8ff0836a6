import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MinQueue } from '../src/math/min-queue.ts';
import { bindPosition } from '../src/model/mesh/bind-space.ts';
import { surfaceDistances } from '../src/model/mesh/surface-distance.ts';
import { gridPart, skinOf } from './support/grid.ts';

const modelOf = (...parts) => skinOf(parts).model;

test('the queue gives its items back in order', () => {
  const property = fc.property(fc.array(fc.integer(), { maxLength: 60 }), (numbers) => {
    const queue = new MinQueue();
    for (const number of numbers) queue.push(number, number);
    expect(numbers.map(() => queue.pop())).toEqual(numbers.toSorted((a, b) => a - b));
    expect(queue.pop()).toBeUndefined();
  });
  fc.assert(property, { seed: 1 });
});

test('on a flat grid, however stretched, the distance from any point is that of a straight line', () => {
  const share = fc.double({ min: 0.01, max: 0.49, noNaN: true });
  const stretch = fc.double({ min: 0.2, max: 5, noNaN: true });
  const property = fc.property(share, share, stretch, (u, v, width) => {
    const part = gridPart(21, 21, (x, y) => [x * width, y, 0]);
    const position = [(10 + u) * width, 10 + v, 0];
    const distances = surfaceDistances(modelOf(part), [{ position, corners: [220, 221, 241] }], 8);
    part.positions.forEach(([x, y], vertex) => {
      const straight = Math.hypot(x - position[0], y - position[1]);
      if (straight < 7.9) expect(Math.abs(distances.get(vertex) / straight - 1)).toBeLessThan(0.01);
      if (straight > 8.1) expect(distances.has(vertex)).toBe(false);
    });
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test('the distance from a vertex is round, and from a row of them straight', () => {
  const model = modelOf(gridPart(21, 21));
  const fromMiddle = surfaceDistances(model, [220], 9);
  for (const [x, y] of [
    [3, 4],
    [-3, 4],
    [4, -3],
    [-5, 0],
  ])
    expect(fromMiddle.get(220 + x + 21 * y)).toBeCloseTo(5, 2);
  const row = Array.from({ length: 21 }, (_, x) => x);
  for (const [vertex, distance] of surfaceDistances(model, row, 9))
    expect(distance).toBeCloseTo(Math.floor(vertex / 21), 6);
});

test('the distance from a row is straight, whatever the order of its vertices and the shape of the cells', () => {
  const row = Array.from({ length: 12 }, (_, x) => 5 * 12 + x);
  const orders = fc.shuffledSubarray(row, { minLength: row.length });
  const property = fc.property(orders, fc.double({ min: 0.2, max: 5, noNaN: true }), (sources, width) => {
    const part = gridPart(12, 11, (x, y) => [x * width, y, 0]);
    for (const [vertex, distance] of surfaceDistances(modelOf(part), sources, 4.5))
      expect(distance).toBeCloseTo(Math.abs(part.positions[vertex][1] - 5), 3);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test('it crosses a seam, and goes round a fold and not through it', () => {
  const out = gridPart(5, 3);
  const back = gridPart(5, 3, (x, y) => [4 - x * Math.cos(0.01), y, x * Math.sin(0.01)]);
  const distances = surfaceDistances(modelOf(out, back), [0], 20);
  expect(distances.get(15 + 4)).toBeCloseTo(8, 4);
});

test('it finds a vertex just past a long edge, when no corner of the first triangle is in reach', () => {
  const positions = [
    [-10, 0, 0],
    [10, 0, 0],
    [0, 10, 0],
    [0, -0.5, 0],
  ];
  const model = modelOf({ positions, indices: [0, 1, 2, 1, 0, 3] });
  const distances = surfaceDistances(model, [{ position: [0, 0.25, 0], corners: [0, 1, 2] }], 1);
  expect([...distances]).toEqual([[3, expect.closeTo(0.75, 6)]]);
});

test('it stops at what is blocked', () => {
  const distances = surfaceDistances(modelOf(gridPart(9, 3)), [0], 20, { isBlocked: (v) => v % 9 === 4 });
  expect(new Set([...distances.keys()].map((vertex) => vertex % 9))).toEqual(new Set([0, 1, 2, 3]));
});

test('it looks at no more of a large mesh than of a small one', () => {
  const looks = [21, 201].map((side) => {
    const model = modelOf(gridPart(side, side));
    let count = 0;
    const positionOf = (leader, out) => {
      count++;
      return bindPosition(model, leader, out);
    };
    surfaceDistances(model, [(side * side - 1) / 2], 5.5, { positionOf });
    return count;
  });
  expect(looks[1]).toBe(looks[0]);
});
