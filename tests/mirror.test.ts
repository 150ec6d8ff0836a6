import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { BRUSHES } from '../src/brushes/brushes.ts';
import { mirror, mirrorTargets } from '../src/edits/operations.ts';
import { paint } from '../src/edits/paint.ts';
import { PointTree } from '../src/math/point-tree.ts';
import { mirroredMap, mirroredNames } from '../src/model/mesh/mirror-pairs.ts';
import { mirrorPlaneOf } from '../src/model/mesh/mirror-plane.ts';
import { tube } from './support/gltf.ts';
import { bindPoint, where } from './support/measure.ts';
import { random } from './support/rigs.ts';
import { documentOf, values, withRig } from './support/scenes.ts';

/** Two arms as separate meshes, either side of a plane, and a badge on one side alone. */
function twoArms({ names, axis = 'x', offset = 0 }) {
  const place = ([x, y, z]) => (axis === 'x' ? [x + offset, y, z] : [z, y, x + offset]);
  // The arms lean forward, so that the other upright plane is no mirror.
  const part = (shape, joint) => ({
    positions: shape.positions.map(([x, y, z]) => place([x, y, z + y * y])),
    indices: shape.indices,
    influences: shape.positions.map(() => [[joint, 1]]),
  });
  const offsets = [place([0, 0, 0]), ...[1, -1].map((x) => (axis === 'x' ? [x, 0, 0] : [0, 0, x]))];
  return documentOf({
    nodes: names.map((name, i) => ({ name, parent: i === 0 ? -1 : 0, translation: offsets[i] })),
    skins: [{ joints: [0, 1, 2] }],
    parts: [
      part(tube({ x: 1, rings: 5 }), 1),
      part(tube({ x: -1, rings: 5 }), 2),
      part(tube({ x: -2, to: 0.1, rings: 2, sides: 4 }), 0),
    ],
  });
}

test.each([
  ['hand.L', 'hand.R'],
  ['mixamorig:LeftUpLeg', 'mixamorig:RightUpLeg'],
  ['lowerarm_l', 'lowerarm_r'],
  ['Bip01 R Calf', 'Bip01 L Calf'],
  ['J_Bip_L_Little1', 'J_Bip_R_Little1'],
  ['lThigh', 'rThigh'],
  ['FootL', 'FootR'],
  ['LHand', 'RHand'],
  ['right_collar', 'left_collar'],
])('%s pairs with %s', (name, other) => expect(mirroredNames(name)).toContain(other));

describe.each([{ names: ['root', 'arm.L', 'arm.R'] }, { names: ['', '', ''], axis: 'z', offset: 3 }])(
  'two arms named $names',
  (shape) => {
    const doc = twoArms(shape);
    const [root, left, right] = doc.model.skeleton.names;
    const k = shape.axis === 'z' ? 2 : 0;

    test('have their plane and their bones paired', () => {
      expect(mirrorPlaneOf(doc)).toEqual({
        axis: shape.axis ?? 'x',
        offset: expect.closeTo(shape.offset ?? 0, 6),
      });
      expect([root, left].map((name) => mirroredMap(doc, name))).toEqual([root, right]);
    });

    const imageOf = (vertex) => {
      const image = bindPoint(doc, vertex).with(k, 2 * (shape.offset ?? 0) - bindPoint(doc, vertex)[k]);
      return where(doc, (point) => point.every((part, i) => Math.abs(part - image[i]) < 1e-5));
    };
    const dab = new Map([[20, 0.5]]);

    test("a mirrored dab lands in the paired bone's map", () => {
      const painted = values(paint(left, BRUSHES.subtract, dab, { mirror: true })(doc), right);
      expect([...painted.keys()].filter((vertex) => painted[vertex] === 0.5)).toEqual(imageOf(20));
    });

    test('mirroring afterwards gives the same, and counts what has no image', () => {
      const live = paint(left, BRUSHES.subtract, dab, { mirror: true })(doc);
      expect(values(mirror('positive')(paint(left, BRUSHES.subtract, dab)(doc)), right)).toEqual(
        values(live, right),
      );
      expect(mirrorTargets(doc, 'positive', {}).unmatched).toBe(10);
    });
  },
);

test('a chosen plane replaces the detected one', () => {
  const doc = withRig(twoArms({ names: ['root', 'a', 'b'] }), { mirror: { axis: 'x', offset: 1 } });
  expect(mirroredMap(doc, 'a')).toBe('a');
});

test('the point tree finds what a full search finds', () => {
  const property = fc.property(fc.nat(1e6), fc.integer({ min: 1, max: 300 }), (seed, count) => {
    const next = random(seed);
    const points = Float32Array.from({ length: 3 * count }, () => Math.round(8 * next()));
    const target = [next(), next(), next()].map((part) => 8 * part);
    const distance = (i) => Math.hypot(...target.map((part, k) => part - points[3 * i + k]));
    const members = [...Array(count).keys()];
    expect(distance(new PointTree(points, members).nearest(target, 100))).toBeCloseTo(
      Math.min(...members.map(distance)),
      12,
    );
  });
  fc.assert(property, { seed: 1 });
});
