import fc from 'fast-check';
import { expect, test } from 'vitest';
import { edgeLoop } from '../src/model/mesh/edge-loop.ts';
import { gridPart, skinOf } from './support/grid.ts';

const sorted = (loop) => [...loop].sort((a, b) => a - b);
const range = (count, step = 1, first = 0) => Array.from({ length: count }, (_, i) => first + i * step);

/** A tube whose last column repeats the first, as at a UV seam. `twist` turns each ring by that many sides. */
function tubePart(sides, rings, { spacing = 0.3, twist = 0 } = {}) {
  return gridPart(sides + 1, rings, (x, y) => {
    const angle = (2 * Math.PI * ((x % sides) + twist * y)) / sides;
    return [Math.sin(angle), y * spacing, Math.cos(angle)];
  });
}

/** Splits the quads for which `isFlipped` is true along their other diagonal. */
function withDiagonals(part, isFlipped) {
  const indices = range(part.indices.length / 6).flatMap((quad) => {
    const [a, b, d, , c] = part.indices.slice(6 * quad);
    return isFlipped(quad) ? [a, b, c, a, c, d] : [a, b, d, b, c, d];
  });
  return { ...part, indices };
}

function reordered(part, keys) {
  const order = range(part.indices.length / 3).sort((a, b) => keys[a % keys.length] - keys[b % keys.length]);
  return {
    ...part,
    indices: order.flatMap((triangle) => part.indices.slice(3 * triangle, 3 * triangle + 3)),
  };
}

test('loops go round a tube across its seam, and along it, whatever the diagonals and the order', () => {
  const keys = fc.array(fc.nat(1000), { minLength: 37, maxLength: 37 });
  const spacing = fc.constantFrom(0.1, 0.5, 3);
  const property = fc.property(fc.integer({ min: 4, max: 12 }), spacing, keys, (sides, gap, random) => {
    const part = withDiagonals(tubePart(sides, 5, { spacing: gap }), (quad) => random[quad % 37] % 2 === 0);
    const { model } = skinOf([reordered(part, random)]);
    const row = sides + 1;
    expect(sorted(edgeLoop(model, [[2 * row + 1, 2 * row + 2]]))).toEqual(range(sides, 1, 2 * row));
    expect(sorted(edgeLoop(model, [[row + sides, 2 * row + sides]]))).toEqual(range(5, row));
  });
  fc.assert(property, { seed: 16, numRuns: 40 });
});

test('the order of the triangles tells sheared quads that shape alone would pair wrongly', () => {
  const { model } = skinOf([tubePart(12, 5, { twist: 0.7, spacing: 0.5 })]);
  expect(sorted(edgeLoop(model, [[16, 29]]))).toEqual(range(5, 13, 3));
});

test('a diagonal is passed over for the next edge', () => {
  const { model } = skinOf([gridPart(4, 4, (x, y) => [0.1 * x, 0.7 * y, 0.3 * y])]);
  const [diagonal, side] = [
    [6, 9],
    [5, 6],
  ];
  expect(sorted(edgeLoop(model, [diagonal, side]))).toEqual([4, 5, 6, 7]);
});

test('a border is followed round an opening, and to the corners of a sheet', () => {
  expect(sorted(edgeLoop(skinOf([tubePart(6, 3)]).model, [[0, 1]]))).toEqual(range(6));
  expect(sorted(edgeLoop(skinOf([gridPart(4, 4)]).model, [[1, 2]]))).toEqual(range(4));
});

test('a loop ends at a pole, such as the corner of a cube', () => {
  const faces = [0, 1, 2].flatMap((axis) =>
    [0, 3].map((level) =>
      gridPart(4, 4, (x, y) => {
        const point = level === 0 ? [level, y, x] : [level, x, y];
        return point.map((_, k) => point[(k + axis) % 3]);
      }),
    ),
  );
  const { model } = skinOf(faces);
  expect(sorted(edgeLoop(model, [[1, 2]]))).toEqual([0, 1, 2, 3]);
  expect(edgeLoop(model, [[5, 6]]).size).toBe(12);
});
