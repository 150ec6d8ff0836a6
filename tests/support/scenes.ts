// Tiny documents, built in code.
import { mat4d } from 'wgpu-matrix';
import { compose } from '../../src/math/affine.ts';
import { assemble } from '../../src/model/import/assemble.ts';
import { DEFAULT_RIG } from '../../src/model/rig.ts';
import { PLAIN_MATERIAL } from '../../src/model/scene.ts';
import { mapFromDense, valueAt } from '../../src/model/weight-map.ts';

const stripOf = (positions) => positions.slice(2).flatMap((_, i) => [i, i + 1, i + 2]);

/** Fills in a scene. Skins without inverse binds are bound in the default pose. */
function sceneOf({ nodes, skins = [], parts = [], ...rest }) {
  const fullNodes = nodes.map((node, fileIndex) => ({
    name: '',
    fileIndex,
    parent: -1,
    translation: [0, 0, 0],
    rotation: [0, 0, 0, 1],
    scale: [1, 1, 1],
    morphWeights: [],
    ...node,
  }));
  const world = [];
  for (const { parent, translation, rotation, scale } of fullNodes) {
    const local = compose(translation, rotation, scale, mat4d.create());
    world.push(parent < 0 ? local : mat4d.multiply(world[parent], local));
  }
  return {
    name: 'test.glb',
    source: new Uint8Array(),
    nodes: fullNodes,
    skins: skins.map((skin) => ({
      inverseBinds: skin.joints.map((node) => mat4d.inverse(world[node])),
      ...skin,
    })),
    parts: parts.map(({ positions, normals, indices = stripOf(positions), influences, ...part }) => ({
      node: 0,
      skin: influences ? 0 : -1,
      positions: Float32Array.from(positions.flat()),
      normals: normals ? Float32Array.from(normals.flat()) : null,
      primitives: [
        { filePrimitive: 0, material: 0, firstIndex: 0, indexCount: indices.length, uvs: null, colors: null },
      ],
      indices: Uint32Array.from(indices),
      morphs: [],
      influences: influences ? packInfluences(influences) : null,
      ...part,
    })),
    materials: [PLAIN_MATERIAL],
    images: [],
    clips: [],
    facesBackward: false,
    notices: [],
    ...rest,
  };
}

/** From one list of [joint, weight] pairs for each vertex. */
function packInfluences(lists) {
  const perVertex = lists.reduce((most, list) => Math.max(most, list.length), 1);
  const joints = new Uint16Array(lists.length * perVertex);
  const weights = new Float32Array(lists.length * perVertex);
  lists.forEach((list, vertex) =>
    list.forEach(([joint, weight], i) => {
      joints[vertex * perVertex + i] = joint;
      weights[vertex * perVertex + i] = weight;
    }),
  );
  return { perVertex, joints, weights };
}

export const documentOf = (scene) => assemble(sceneOf(scene));

export const withRig = (doc, rig) => ({
  ...doc,
  rig: { ...doc.rig, ...rig, bones: rig.bones ? new Map(Object.entries(rig.bones)) : doc.rig.bones },
});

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
