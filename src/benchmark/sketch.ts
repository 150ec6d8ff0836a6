// Documents built in code, for the benchmark and the tests.
import { mat4d } from 'wgpu-matrix';
import { compose } from '../math/affine.ts';
import type { Mat4 } from '../math/types.ts';
import type { Document } from '../model/document.ts';
import { assemble } from '../model/import/assemble.ts';
import { PLAIN_MATERIAL } from '../model/material.ts';
import type { BoneSettings, Rig } from '../model/rig.ts';
import { type RawInfluences, type Scene, type SceneNode, type ScenePart, type Skin } from '../model/scene.ts';

/** A vertex's pairs of a joint and its weight. */
export type Pulls = readonly (readonly [joint: number, weight: number])[];

interface PartSketch extends Partial<Pick<ScenePart, 'node' | 'skin' | 'morphs'>> {
  readonly positions: readonly number[][];
  readonly normals?: readonly number[][];
  /** Without these, the vertices make a strip. */
  readonly indices?: readonly number[];
  readonly influences?: readonly Pulls[];
}

/** A scene, less all that has a default. Skins without inverse binds are bound in the default pose. */
interface Sketch extends Partial<Omit<Scene, 'nodes' | 'skins' | 'parts'>> {
  readonly nodes: readonly Partial<SceneNode>[];
  readonly skins?: readonly (Pick<Skin, 'joints'> & Partial<Skin>)[];
  readonly parts?: readonly PartSketch[];
}

export type RigSketch = Partial<Omit<Rig, 'bones'>> & {
  readonly bones?: Record<string, Partial<BoneSettings>>;
};

export function documentOf({ nodes, skins = [], parts = [], ...rest }: Sketch): Document {
  const fullNodes = nodes.map((node, fileIndex): SceneNode => ({
    name: '',
    fileIndex,
    parent: -1,
    translation: [0, 0, 0],
    rotation: [0, 0, 0, 1],
    scale: [1, 1, 1],
    morphWeights: [],
    ...node,
  }));
  const world: Mat4[] = [];
  for (const { parent, translation, rotation, scale } of fullNodes) {
    const local = compose(translation, rotation, scale, mat4d.create());
    world.push(parent < 0 ? local : mat4d.multiply(world[parent], local));
  }
  return assemble({
    name: 'test.glb',
    source: new Uint8Array(),
    nodes: fullNodes,
    skins: skins.map((skin) => ({
      inverseBinds: skin.joints.map((node) => mat4d.inverse(world[node])),
      ...skin,
    })),
    parts: parts.map(partOf),
    materials: [PLAIN_MATERIAL],
    images: [],
    clips: [],
    facesBackward: false,
    notices: [],
    ...rest,
  });
}

export const withRig = (doc: Document, rig: RigSketch): Document => ({
  ...doc,
  rig: { ...doc.rig, ...rig, bones: rig.bones ? new Map(Object.entries(rig.bones)) : doc.rig.bones },
});

const stripOf = (positions: readonly unknown[]): number[] =>
  positions.slice(2).flatMap((_, i) => [i, i + 1, i + 2]);

function partOf({
  positions,
  normals,
  indices = stripOf(positions),
  influences,
  ...part
}: PartSketch): ScenePart {
  return {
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
  };
}

function packInfluences(lists: readonly Pulls[]): RawInfluences {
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
