import { expect, test } from 'vitest';
import { SurfaceBrush } from '../src/brushes/surface-brush.ts';
import { poseAt } from '../src/evaluate/evaluate.ts';
import { plainPane } from '../src/weights/pane.ts';
import { gridPart } from './support/grid.ts';
import { documentOf, withMaps, withRig } from './support/scenes.ts';

/** Three strips of 3 by 2 vertices, end to end along x, each a mesh of its own. The clip doubles their size. */
const strips = withMaps(
  documentOf({
    nodes: ['bone', 'first', 'second', 'third'].map((name) => ({ name })),
    skins: [{ joints: [0] }],
    parts: [0, 1, 2].map((i) => ({ ...gridPart(3, 2, (x, y) => [x + 2 * i, y, 0]), node: i + 1 })),
    clips: [
      {
        name: 'Grow',
        start: 0,
        end: 1,
        tracks: [
          {
            node: 0,
            path: 'scale',
            interpolation: 'linear',
            times: Float32Array.of(0, 1),
            values: Float32Array.of(1, 1, 1, 2, 2, 2),
          },
        ],
      },
    ],
  }),
  { bone: Array(18).fill(1) },
);
const CORNER = { position: [0, 0, 0], corners: [0, 1, 3] };

function brushOn(doc, time = 0) {
  return new SurfaceBrush(plainPane(doc, 'b'), poseAt(doc, { source: 0, time }));
}

test('it measures on the posed mesh, and takes both copies of a seam vertex', () => {
  const atRest = brushOn(strips).cover(CORNER, 5);
  expect([2, 6, 7].map((vertex) => atRest.get(vertex))).toEqual(
    [0.4, 0.4, 0.6].map((part) => expect.closeTo(part, 6)),
  );
  const grown = brushOn(strips, 1).cover(CORNER, 5);
  expect([grown.get(2), grown.get(7)]).toEqual([expect.closeTo(0.8, 6), undefined]);
});

test.each(['hiddenMeshes', 'xrayMeshes'])('neither it nor its cursor crosses %s', (list) => {
  const brush = brushOn(withRig(strips, { [list]: [{ mesh: 'second' }] }));
  expect(brushOn(strips).cover(CORNER, 10).size).toBe(18);
  expect([...brush.cover(CORNER, 10).keys()].sort((a, b) => a - b)).toEqual([0, 1, 2, 3, 4, 5, 6, 9]);
  expect(brush.patch(CORNER, 10)).toHaveLength(3 * 4);
});

test('the cursor leaves out a locked mesh, and shows on a triangle that has no vertex in reach', () => {
  expect(brushOn(withRig(strips, { lockedMeshes: [{ mesh: 'second' }] })).patch(CORNER, 10)).toHaveLength(
    3 * 8,
  );
  const middle = { ...CORNER, position: [0.3, 0.3, 0] };
  expect(brushOn(strips).cover(middle, 0.1).size).toBe(0);
  expect(
    brushOn(strips)
      .patch(middle, 0.1)
      .slice(0, 3)
      .map(({ vertex }) => vertex),
  ).toEqual([0, 1, 3]);
});
