import {
  buildKeyframes,
  evaluateCurve,
  parseExtrapolation,
} from '@babylonjs/loaders/FBX/interpreter/animationCurve.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { saveProject } from '../src/formats/project.ts';
import { addCurves, addTake, armRecords, binaryFbx, KEY, properties, ticks } from './support/fbx.ts';
import { open } from './support/gltf.ts';
import { validatorErrors } from './support/measure.ts';
import { heads } from './support/posing.ts';

/** The arm, with a second clip from 0 to `stop` that `fill` gives curves. */
const withTake = (stop, fill, options = {}) =>
  open(
    binaryFbx(
      armRecords({
        ...options,
        change: (tools) => {
          const { stack, layer } = addTake(tools, 'Take', 0, stop);
          fill(
            (bone, property, curves, on = layer) => addCurves(tools, on, tools.ids[bone], property, curves),
            { ...tools, stack },
          );
        },
      }),
    ),
  );
const sliding = (stop, curve) =>
  withTake(stop, (drive) => drive('upper', 'Lcl Translation', { 'd|X': curve }));
/** In centimetres. */
const place = (doc, bone, time) => heads(doc, [bone], { source: 1, time })[0].map((part) => 100 * part);
const near = (point, digits = 2) => point.map((part) => expect.closeTo(part, digits));
const keyCounts = (doc) => doc.clips[1].tracks.map(({ times }) => times.length);

test('a clip of days costs what its keys need, and is still true to them', async () => {
  const keys = [
    [0, 0],
    [100_000, 10],
    [100_000.5, 20],
    [300_000, 0],
  ];
  expect(keyCounts(await sliding(300_000, { keys }))).toEqual([4]);

  const smooth = await sliding(300_000, {
    keys: [
      [0, 0],
      [300_000, 10],
    ],
    flags: KEY.clamped,
  });
  expect(keyCounts(smooth)[0]).toBeLessThan(2000);
  expect(place(smooth, 'upper', 75_000)).toEqual(near([1.5625, 0, 0], 3));

  const stepped = await sliding(300_000, { keys, flags: KEY.step });
  expect([99_999.9, 100_000, 299_999].map((time) => place(stepped, 'upper', time)[0])).toEqual(
    near([0, 10, 20]),
  );
  expect(await validatorErrors(saveProject(stepped))).toEqual([]);
});

test('each track keeps its own keys, and those with the same times share them', async () => {
  const frames = Array.from({ length: 301 }, (_, frame) => [frame / 30, 10 * Math.sin(frame)]);
  const doc = await withTake(10, (drive) => {
    drive('upper', 'Lcl Translation', {
      'd|X': {
        keys: [
          [0, 0],
          [10, 5],
        ],
      },
    });
    drive('upper', 'Lcl Rotation', { 'd|X': { keys: frames }, 'd|Y': { keys: frames } });
    drive('lower', 'Lcl Rotation', { 'd|Z': { keys: frames } });
    drive('lower', 'Lcl Scaling', { 'd|X': { keys: frames.map(([time]) => [time, 2]) } });
  });
  expect(keyCounts(doc)).toEqual([2, 301, 301, 2]);
  expect(doc.clips[1].tracks[1].times).toBe(doc.clips[1].tracks[2].times);
});

test('whole turns between two keys are not lost', async () => {
  const doc = await withTake(16, (drive) =>
    drive('upper', 'Lcl Rotation', {
      'd|Z': {
        keys: [
          [0, 0],
          [16, 8 * 360],
        ],
      },
    }),
  );
  expect([0.5, 9].map((time) => place(doc, 'lower', time))).toEqual([near([-100, 0, 0]), near([0, -100, 0])]);
});

test("a bone that ignores its parent's scale does so while that scale is animated", async () => {
  const doc = await withTake(
    2,
    (drive) =>
      drive('upper', 'Lcl Scaling', {
        'd|Y': {
          keys: [
            [0, 1],
            [2, 3],
          ],
        },
      }),
    { lower: { InheritType: 2 } },
  );
  expect([0, 1, 2].map((time) => place(doc, 'tip', time)[1])).toEqual(near([200, 300, 400]));
});

test('layers add up, by their weights', async () => {
  const doc = await withTake(1, (drive, tools) => {
    const over = tools.add('AnimationLayer', 'over', '', [properties({ Weight: 50 })], tools.stack);
    drive('upper', 'Lcl Translation', {
      'd|X': {
        keys: [
          [0, 0],
          [1, 10],
        ],
      },
    });
    drive(
      'upper',
      'Lcl Translation',
      {
        'd|X': {
          keys: [
            [0, 4],
            [1, 4],
          ],
        },
      },
      over,
    );
  });
  expect(place(doc, 'upper', 0.5)).toEqual(near([7, 0, 0]));
});

test("at every frame, any curve has the value that Babylon's whole-curve evaluator gives", async () => {
  const beyond = fc.constantFrom('C', 'K', 'R', 'M', 'A');
  const anyKey = fc.record({
    frame: fc.integer({ min: 20, max: 60 }),
    value: fc.integer({ min: -50, max: 50 }),
    flags: fc.constantFrom(...Object.values(KEY)),
  });
  const anyKeys = fc.uniqueArray(anyKey, { minLength: 2, maxLength: 6, selector: ({ frame }) => frame });
  const matches = async (unsorted, before, after, repeats) => {
    const sorted = unsorted.toSorted((a, b) => a.frame - b.frame);
    // No frame falls on a key or on the end of a cycle, where a curve may have two values.
    const keys = sorted.map(({ frame, value }) => [(frame + 0.25) / 30, value]);
    const flags = sorted.map((key) => key.flags);
    const doc = await sliding(3, { keys, flags, before, after, repeats });
    const curve = {
      keys: buildKeyframes(
        keys.map(([time]) => Number(ticks(time))),
        keys.map(([, value]) => value),
        (i) => ({ flags: flags[i], data: [0, 0, 0, 0] }),
      ),
      preExtrapolation: parseExtrapolation(before, repeats),
      postExtrapolation: parseExtrapolation(after, repeats),
    };
    const times = Array.from({ length: 91 }, (_, frame) => frame / 30);
    expect(times.map((time) => place(doc, 'upper', time)[0])).toEqual(
      near(
        times.map((time) => evaluateCurve(curve, time, 0)),
        1,
      ),
    );
  };
  await fc.assert(fc.asyncProperty(anyKeys, beyond, beyond, fc.constantFrom(-1, 0, 2), matches), {
    seed: 4,
    numRuns: 60,
    includeErrorInReport: true,
  });
});

test.each([
  [
    '250000 samples between its keys',
    900_000,
    {
      keys: [
        [0, 0],
        [1, 1],
      ],
      after: 'R',
    },
  ],
  [
    'the limit is 1000000 seconds',
    2e6,
    {
      keys: [
        [0, 0],
        [1, 1],
      ],
    },
  ],
  [
    'out of order',
    1,
    {
      keys: [
        [1, 0],
        [0, 1],
      ],
    },
  ],
  [
    'beyond the limit of 1e+15',
    1,
    {
      keys: [
        [0, 0],
        [1, 1e30],
      ],
    },
  ],
])('a clip is left out, and the notice says "%s"', async (cause, stop, curve) => {
  const { clips, model } = await sliding(stop, curve);
  expect([clips.map(({ name }) => name), model.notices]).toEqual([
    ['Bend'],
    [expect.stringContaining(cause)],
  ]);
});
