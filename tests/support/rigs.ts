// Seeded rigs that stress the skinning.
import fc from 'fast-check';
import { quatn } from 'wgpu-matrix';
import { documentOf, withRig } from './scenes.ts';

/** Numbers from 0 to 1, the same for the same seed. */
export function random(seed) {
  let state = seed + 1;
  const next = () => (state = (state * 48271) % 2147483647) / 2147483647;
  for (let i = 0; i < 4; i++) next();
  return next;
}

/** A random tree of bones in a cloud of points. Its one clip turns and scales each bone, and blends two morphs. */
export function randomRig({
  seed = 1,
  bones = 20,
  vertices = 3000,
  influences = 4,
  negative = false,
  scales = [1],
  morphs = false,
  rig = {},
}) {
  const next = random(seed);
  const between = (low, high) => low + (high - low) * next();
  const point = (size) => [0, 1, 2].map(() => between(-size, size));
  const direction = () => ((p) => p.map((part) => part / Math.hypot(...p)))(point(1));
  const nodes = Array.from({ length: bones }, (_, i) => ({
    name: `bone ${i}`,
    parent: i === 0 ? -1 : i - 1 - ((i - 1) % 6 === 0 ? i - 1 : 0),
    translation: point(0.3),
    morphWeights: morphs && i === 0 ? [0, 0] : [],
  }));
  const track = (node, path, values) => ({
    node,
    path,
    interpolation: 'linear',
    times: Float32Array.of(0),
    values: Float32Array.from(values),
  });
  const tracks = nodes.flatMap((_, node) => [
    track(node, 'rotation', quatn.fromAxisAngle(direction(), between(0, 0.6))),
    track(node, 'scale', [scales[node % scales.length], 1, 1]),
  ]);
  const list = (make) => Array.from({ length: vertices }, (_, i) => make(i));
  const morph = (every) => {
    const moved = list((i) => i).filter((i) => i % every === 0);
    const offsets = () => Float32Array.from(moved.flatMap(() => point(0.2)));
    return { vertices: Uint32Array.from(moved), positions: offsets(), normals: offsets() };
  };
  const weightsOf = (vertex) =>
    Array.from({ length: 1 + (vertex % influences) }, (_, k) => [
      (vertex + 7 * k) % bones,
      between(negative ? -0.3 : 0.02, 0.5),
    ]);
  const doc = documentOf({
    nodes,
    skins: [{ joints: [...nodes.keys()] }],
    parts: [
      {
        positions: list(() => point(1)),
        normals: list(direction),
        influences: list(weightsOf),
        morphs: morphs ? [morph(2), morph(3)] : [],
      },
    ],
    clips: [
      {
        name: 'Pose',
        start: 0,
        end: 0,
        tracks: morphs ? [...tracks, track(0, 'weights', [0.7, -0.4])] : tracks,
      },
    ],
  });
  return withRig(doc, rig);
}

/** Runs `check` with a seeded source of numbers, the same ones on every run. */
export const forSeeds = (numRuns, check) =>
  fc.assert(
    fc.property(fc.nat(1e9), (seed) => void check(random(seed))),
    { seed: 4, numRuns, includeErrorInReport: true },
  );
