// Tiny documents, built in code.
import { documentOf, withRig } from '../../src/benchmark/sketch.ts';
import { DEFAULT_RIG } from '../../src/model/rig.ts';
import { mapFromDense, valueAt } from '../../src/model/weight-map.ts';

export { documentOf, withRig };

export const withMaps = (doc, maps) => ({
  ...doc,
  maps: new Map([...doc.maps, ...Object.entries(maps).map(([name, values]) => [name, mapFromDense(values)])]),
});

/** A map's value at every vertex. */
export const values = (doc, name) =>
  Array.from({ length: doc.model.vertexCount }, (_, vertex) =>
    valueAt(doc.maps.get(name) ?? new Map(), vertex),
  );

/** `upper` from x = 0 and `forearm` from x = 1, with vertices at x = 0.5, 1 and 1.5. Its clip bends the elbow 90°. */
export function arm(maps = { upper: [1, 0.5, 0], forearm: [0, 0.5, 1] }) {
  const bend = { node: 1, path: 'rotation', interpolation: 'linear', times: Float32Array.of(0, 1) };
  const doc = documentOf({
    nodes: [{ name: 'upper' }, { name: 'forearm', parent: 0, translation: [1, 0, 0] }],
    skins: [{ joints: [0, 1] }],
    parts: [
      {
        positions: [
          [0.5, 0.1, 0],
          [1, -0.1, 0],
          [1.5, 0.1, 0],
        ],
        influences: [[], [], []],
      },
    ],
    clips: [
      {
        name: 'Bend',
        start: 0,
        end: 1,
        tracks: [{ ...bend, values: Float32Array.of(0, 0, 0, 1, 0, 0, Math.SQRT1_2, Math.SQRT1_2) }],
      },
    ],
  });
  return withMaps(withRig(doc, { bones: { forearm: { tail: [2, 0, 0] } } }), maps);
}

/** A weight case as a document: bone `i` is node `i`, and point `i` is vertex `i`. */
export function weightCaseDocument({ falloff, negatives, fasterBones, bones, points }) {
  const doc = documentOf({
    nodes: bones.map((bone, i) => ({ name: `bone ${i}`, translation: bone.head })),
    skins: [{ joints: bones.map((_, i) => i) }],
    parts: [{ positions: points.map((point) => point.at), influences: points.map(() => []) }],
  });
  const names = new Set(points.flatMap((point) => Object.keys(point.values ?? {})));
  return {
    ...doc,
    maps: new Map(
      [...names].map((name) => [name, mapFromDense(points.map((point) => point.values?.[name] ?? 0))]),
    ),
    rig: {
      ...DEFAULT_RIG,
      falloff: falloff ?? DEFAULT_RIG.falloff,
      negatives: negatives ?? DEFAULT_RIG.negatives,
      fasterBones: fasterBones ?? false,
      bones: new Map(bones.map(({ head: _, ...settings }, i) => [`bone ${i}`, settings])),
    },
  };
}
