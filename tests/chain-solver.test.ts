import { expect, test } from 'vitest';
import { quatd, vec3d } from 'wgpu-matrix';
import { fromDegrees, toDegrees } from '../src/math/rotation.ts';
import { lengthsOf, solveChain } from './conformance/chains.ts';
import { gap } from './support/measure.ts';
import { directionFrom, pointFrom } from './support/posing.ts';
import { forSeeds } from './support/rigs.ts';

/** 2 to 100 bones of lengths up to 1000:1, at any size: crumpled, gently bent, straight, or folded flat. */
function anyChain(next, kinds = 4) {
  const count = 2 + Math.floor(next() ** 3 * 99);
  const [size, kind, heading] = [10 ** (6 * next() - 3), Math.floor(next() * kinds), directionFrom(next)];
  const joints = [pointFrom(next, size)];
  for (let i = 0; i < count; i++) {
    const direction = [
      directionFrom(next),
      vec3d.normalize(vec3d.addScaled(heading, directionFrom(next), 0.4)),
      heading,
      vec3d.scale(heading, next() < 0.3 ? -1 : 1),
    ][kind];
    joints.push(vec3d.addScaled(joints[i], direction, size * 1000 ** -next()));
  }
  const lengths = lengthsOf(joints);
  const length = lengths.reduce((sum, one) => sum + one);
  const nearest = Math.max(0, 2 * Math.max(...lengths) - length);
  const within = (share) =>
    vec3d.addScaled(joints[0], directionFrom(next), nearest + share * (length - nearest));
  return { joints, lengths, length, within };
}

const anyPlane = (next) =>
  [
    { mode: 'free' },
    { mode: 'upVector', point: pointFrom(next) },
    { mode: 'preferredAxis', axis: directionFrom(next) },
  ][Math.floor(3 * next())];

const anyCurves = (next) => {
  const [a, b] = [4 * next() - 2, 9 * next()];
  return next() < 0.5 ? undefined : (bone, x) => a * Math.sin(b * x + bone);
};

const flat = (points) => points.flatMap((point) => Array.from(point));

test('any goal within reach is met to 1e-9 of the length, and no bone changes length', () =>
  forSeeds(3000, (next) => {
    const { joints, lengths, length, within } = anyChain(next);
    const goal = within([next(), next(), 1e-8, 1 - 1e-12, 1][Math.floor(5 * next())]);
    const options = {
      plane: anyPlane(next),
      roll: 360 * next(),
      flat: next() < 0.3,
      curves: anyCurves(next),
    };
    const { solved, turns } = solveChain({ joints, goal, ...options });
    expect(vec3d.distance(solved.at(-1), goal)).toBeLessThan(1e-9 * length);
    expect(gap(lengthsOf(solved), lengths)).toBeLessThan(1e-12 * length);
    const turned = turns.reduce(
      (at, turn, i) => vec3d.add(at, vec3d.transformQuat(vec3d.subtract(joints[i + 1], joints[i]), turn)),
      joints[0],
    );
    expect(vec3d.distance(turned, goal)).toBeLessThan(1e-9 * length);
  }));

test('a goal at the tip changes nothing, whatever the curves', () =>
  forSeeds(1000, (next) => {
    const { joints, length } = anyChain(next, 3);
    const { solved, turns } = solveChain({ joints, goal: joints.at(-1), curves: anyCurves(next) });
    // A chain within 1e-5 of straight is taken as straight, and may move by that.
    expect(gap(flat(solved), flat(joints))).toBeLessThan(1e-5 * length);
    expect(Math.min(...turns.map((turn) => Math.abs(turn[3])))).toBeCloseTo(1, 5);
  }));

test('a goal that moves smoothly moves every joint smoothly', () =>
  forSeeds(150, (next) => {
    const { joints, length, within } = anyChain(next, 3);
    const [goal, heading] = [within(0.2 + 0.9 * next()), directionFrom(next)];
    const options = { joints, plane: anyPlane(next), curves: anyCurves(next) };
    const at = (t) =>
      flat(solveChain({ ...options, goal: vec3d.addScaled(goal, heading, 0.1 * t * length) }).solved);
    // Halving toward the largest change closes in on any jump. At the edge of reach a joint moves as a square root.
    let [from, to] = [0, 1];
    for (let i = 0; i < 40; i++) {
      const middle = (from + to) / 2;
      if (gap(at(from), at(middle)) > gap(at(middle), at(to))) to = middle;
      else from = middle;
    }
    expect(gap(at(from), at(to))).toBeLessThan(1e-4 * length);
  }));

test('a goal out of reach, at the root, or on a pole gives a finite pose of the same lengths', () =>
  forSeeds(500, (next) => {
    const { joints, lengths, length, within } = anyChain(next);
    const [root, far] = [joints[0], within(1 + 3 * length)];
    for (const [goal, plane] of [
      [far, { mode: 'upVector', point: far }],
      [far, { mode: 'preferredAxis', axis: vec3d.subtract(far, root) }],
      [root, { mode: 'upVector', point: root }],
      [vec3d.lerp(root, joints.at(-1), -0.5), { mode: 'free' }],
    ])
      expect(gap(lengthsOf(solveChain({ joints, goal, plane }).solved), lengths)).toBeLessThan(
        1e-12 * length,
      );
  }));

test('a 2D chain lies in its plane, and a 3D chain keeps its depth', () => {
  const joints = [
    [0, 0, 0],
    [1, 1, 0],
    [2, 1, 1],
    [3, 0, -1],
    [4, 0, 0],
  ];
  const depth = (isFlat) => {
    const { solved } = solveChain({
      joints,
      goal: [3, 0, 0],
      plane: { mode: 'upVector', point: [0, 5, 0] },
      flat: isFlat,
    });
    return Math.max(...solved.map(([, , z]) => Math.abs(z)));
  };
  expect(depth(true)).toBeLessThan(1e-12);
  expect(depth(false)).toBeGreaterThan(0.3);
});

test('a curve that is 1 higher at the goal than at the FK tip doubles the bend', () => {
  const joints = [0, 1, 2, 3, 4, 5].map((x) => [x, 0.02 * x * (5 - x), 0]);
  const bend = (curves) => {
    const [, [x, y]] = solveChain({ joints, goal: [4, 0, 0], curves }).solved;
    return Math.atan2(y, x);
  };
  expect(bend((bone, x) => (bone === 0 && x < 0.9 ? -1 : 0)) * 2).toBeCloseTo(bend(), 12);
});

test('angles survive the trip through a quaternion, at gimbal lock too', () =>
  forSeeds(500, (next) => {
    const angles = pointFrom(next, 400);
    expect(gap(toDegrees(fromDegrees(angles), angles), angles)).toBeLessThan(1e-6);
    const locked = fromDegrees(angles.with(1, next() < 0.5 ? 90 : -90));
    expect(Math.abs(quatd.dot(fromDegrees(toDegrees(locked)), locked))).toBeCloseTo(1, 12);
  }));
