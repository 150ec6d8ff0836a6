import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { vec3d, vec4d } from 'wgpu-matrix';
import { Camera, PROJECTIONS } from '../src/viewport/camera.ts';
import { gizmoParts } from '../src/viewport/gizmo.ts';
import { followPointer } from '../src/viewport/handle-drag.ts';

const RUNS = { seed: 16, numRuns: 200 };
const between = (min, max) => fc.integer({ min: 0, max: 1000 }).map((i) => min + ((max - min) * i) / 1000);
const within = (reach) => fc.tuple(...[0, 1, 2].map(() => between(-reach, reach)));

function cameraAt(orbit) {
  const camera = new Camera();
  Object.assign(camera.orbit, structuredClone(orbit));
  camera.update(400, 600);
  return camera;
}

const cameras = (projections, distance = between(4, 9)) =>
  fc
    .record({
      target: within(0.5),
      yaw: between(-3, 3),
      pitch: between(-Math.PI / 2, Math.PI / 2),
      distance,
      projection: fc.constantFrom(...projections),
    })
    .map(cameraAt);

const clipOf = (camera, point) => vec4d.transformMat4([...point, 1], camera.viewProjection);

function expectNear(actual, expected) {
  expected.forEach((value, k) => expect(actual[k]).toBeCloseTo(value, 7));
}

describe('in every projection', () => {
  test('the matrix, the overlays and the size of a pixel agree', () =>
    fc.assert(
      fc.property(cameras(PROJECTIONS), within(1), (camera, point) => {
        const [x, y, , w] = clipOf(camera, point);
        const pixel = camera.project(point);
        expectNear(pixel, [200 * (1 + x / w), 300 * (1 - y / w), w]);
        expectNear(camera.unproject(pixel[0], pixel[1], camera.depthOf(point)), point);
        const beside = vec3d.addScaled(point, camera.right, camera.pixelAt(point));
        expectNear(camera.project(beside), [pixel[0] + 1, pixel[1]]);
        const nearer = vec3d.addScaled(point, camera.toEye(point), 0.1);
        expectNear(camera.project(nearer), [pixel[0], pixel[1]]);
        const [, , nearerZ, nearerW] = clipOf(camera, nearer);
        expect(nearerZ / nearerW).toBeGreaterThan(clipOf(camera, point)[2] / w);
      }),
      RUNS,
    ));

  test('zooming keeps what is under the pointer', () =>
    fc.assert(
      fc.property(cameras(PROJECTIONS), between(0, 400), between(0, 600), (camera, x, y) => {
        const point = camera.unproject(x, y, camera.orthographic ? -3 : camera.orbit.distance);
        camera.zoom(0.3, x, y);
        camera.update();
        expectNear(camera.project(point), [x, y]);
      }),
      RUNS,
    ));

  test('framing fits every point, and fills the pane', () =>
    fc.assert(
      fc.property(cameras(PROJECTIONS), fc.array(within(1), { maxLength: 6 }), (camera, some) => {
        const points = [...some, [0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]];
        camera.frame(points, 0);
        camera.update();
        const shares = points
          .map((point) => camera.project(point))
          .flatMap(([x, y]) => [Math.abs(x / 200 - 1) / 0.92, Math.abs(y / 300 - 1) / 0.76]);
        expect(Math.max(...shares)).toBeCloseTo(1, 7);
      }),
      RUNS,
    ));
});

describe('an orthographic view, however far it is zoomed in', () => {
  const close = cameras(['orthographic'], between(0.01, 0.5));

  test('clips nothing of the character, wherever that has walked', () =>
    fc.assert(
      fc.property(close, within(500), within(3), (camera, centre, offset) => {
        camera.floor = { centre, radius: 1 };
        camera.update();
        const [, , z, w] = clipOf(camera, vec3d.add(centre, offset));
        expect(z / w).toBeGreaterThan(0);
        expect(z / w).toBeLessThan(1);
      }),
      RUNS,
    ));

  test('keeps a dragged handle, arrow or pad under the pointer', () =>
    fc.assert(
      fc.property(close, within(2), (camera, position) => {
        const handle = { position, move: (to) => to };
        const pixelOf = (point) => ({ x: camera.project(point)[0], y: camera.project(point)[1] });
        const parts = gizmoParts(camera, 'move', position);
        expect(parts.length).toBeGreaterThanOrEqual(3);
        for (const part of [undefined, ...parts]) {
          const shift = part
            ? vec3d.subtract(part.points[1], part.points[0])
            : vec3d.scale(camera.up, camera.pixelAt(position));
          const wanted = vec3d.add(position, shift);
          const follow = followPointer(camera, handle, part, pixelOf(position));
          expectNear(follow(pixelOf(wanted), 0).edit, [...wanted]);
        }
      }),
      RUNS,
    ));
});

test('turning ends a view along an axis, and keeps one that was chosen to be orthographic', () => {
  const [axial, chosen] = ['axial', 'orthographic'].map((projection) => cameraAt({ projection }));
  axial.pan(5, 5);
  axial.zoom(2);
  expect(axial.orthographic).toBe(true);
  for (const camera of [axial, chosen]) camera.turn(0.1, 0);
  expect([axial.orthographic, chosen.orthographic]).toEqual([false, true]);
});
