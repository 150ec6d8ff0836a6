// Bakes one state into a glTF's JOINTS and WEIGHTS. A mesh whose weights come out as they went in is left alone.
import type { GLTF } from '@gltf-transform/core';
import { asImported, type Document, type Part } from '../../model/document.ts';
import { skeletonOf } from '../../model/skeleton.ts';
import { isRigid } from '../../weights/bound-bones.ts';
import {
  EngineWeights,
  type EngineSettings,
  type JointWeight,
  type Loss,
} from '../../weights/engine-weights.ts';
import { WeightReader } from '../../weights/weight-reader.ts';
import { DRACO } from './accessors.ts';
import { FROM_FBX } from './glb.ts';
import { extensionOf } from './lookup.ts';
import { writeInfluences } from './write-influences.ts';
import type { JointWriter } from './write-joints.ts';
import type { GlbWriter } from './writer.ts';

/** Weights that differ by less than this are the same, but for rounding. */
const SAME_WEIGHT = 1e-6;
const SKIN_ATTRIBUTE = /^(JOINTS|WEIGHTS)_\d+$/;

interface BakedPart {
  readonly part: Part;
  /** By vertex within the part. */
  readonly weights: JointWeight[][];
}

export function writeSkins(
  writer: GlbWriter,
  joints: JointWriter,
  doc: Document,
  settings: EngineSettings,
): Loss {
  const { model } = doc;
  const engine = new EngineWeights(doc, settings);
  const file = new WeightReader(asImported(model));
  // The raw weights of an FBX need not be valid in glTF even where they are nearly normalized.
  const writesAll =
    settings.maxInfluences || settings.weightBits || settings.raw || writer.json.asset.generator === FROM_FBX;
  const helpers = skeletonOf(doc).bones.filter((bone) => bone >= model.fileNodes.length);

  const partsByBinding = model.bindings.map((): Part[] => []);
  for (const part of model.parts) partsByBinding[part.binding].push(part);
  partsByBinding.forEach((parts, binding) => {
    if (parts.length === 0 || isRigid(doc, binding)) return;
    const baked = parts.map((part) => ({
      part,
      weights: Array.from({ length: part.vertexCount }, (_, i) => engine.read(part.firstVertex + i)),
    }));
    const changed = baked.filter((candidate) => writesAll || !matchesFile(candidate, file));
    const used = new Set(helpers);
    for (const { weights } of changed)
      for (const list of weights) for (const { joint } of list) used.add(joint);
    const { skin, positions } = joints.bind(binding, used);
    for (const { part, weights } of changed) {
      const node = writer.json.nodes![model.fileNodes[part.node]];
      node.skin = skin;
      writeWeights(
        writer,
        ownMesh(writer, node).primitives[part.filePrimitive],
        weights,
        positions,
        settings,
      );
    }
  });
  return engine.loss;
}

function matchesFile({ part, weights }: BakedPart, file: WeightReader): boolean {
  return weights.every((list, i) => {
    const { influences, count } = file.read(part.firstVertex + i, 'c');
    const stored = influences.slice(0, count);
    const baked = (node: number): number => list.find(({ joint }) => joint === node)?.weight ?? 0;
    return (
      list.every(({ joint }) => stored.some(({ bone }) => bone.node === joint)) &&
      stored.every(({ bone, value }) => Math.abs(baked(bone.node) - value) <= SAME_WEIGHT)
    );
  });
}

/** Instances of a mesh can be painted apart, so a node that shares its mesh gets a copy. */
function ownMesh({ json }: GlbWriter, node: GLTF.INode): GLTF.IMesh {
  const meshes = json.meshes!;
  if (json.nodes!.some((other) => other !== node && other.mesh === node.mesh)) {
    node.mesh = meshes.push(structuredClone(meshes[node.mesh!])) - 1;
  }
  return meshes[node.mesh!];
}

function writeWeights(
  writer: GlbWriter,
  primitive: GLTF.IMeshPrimitive,
  lists: readonly JointWeight[][],
  positions: ReadonlyMap<number, number>,
  { weightBits }: EngineSettings,
): void {
  // A Draco primitive may have plain attributes beside its compressed ones.
  const compressed = extensionOf<GLTF.IMeshPrimitive>(primitive, DRACO)?.attributes ?? {};
  for (const attributes of [primitive.attributes, compressed]) {
    for (const name of Object.keys(attributes)) if (SKIN_ATTRIBUTE.test(name)) delete attributes[name];
  }
  const placed = lists.map((list) =>
    list.map(({ joint, weight }) => [positions.get(joint)!, weight] as const),
  );
  Object.assign(primitive.attributes, writeInfluences(writer, placed, weightBits));
}
