// Bakes one state into a glTF's JOINTS and WEIGHTS. A mesh whose weights come out as they went in is left alone.
import type { GLTF } from '@gltf-transform/core';
import { asImported, type Document, type Part } from '../../model/document.ts';
import { ignoreProgress, type OnProgress } from '../../model/progress.ts';
import { skeletonOf } from '../../model/skeleton/skeleton.ts';
import { PAGE_SIZE } from '../../model/weight-map.ts';
import { isRigid } from '../../weights/bound-bones.ts';
import {
  EngineWeights,
  type EngineSettings,
  type JointWeight,
  type Loss,
} from '../../weights/engine-weights.ts';
import type { Resolution } from '../../weights/resolve.ts';
import { WeightReader } from '../../weights/weight-reader.ts';
import { DRACO } from './accessors.ts';
import { FROM_FBX } from './glb.ts';
import { extensionOf } from './lookup.ts';
import { InfluenceSets } from './write-influences.ts';
import type { JointWriter } from './write-joints.ts';
import type { GlbWriter } from './writer.ts';

/** Weights that differ by less than this are the same, but for rounding. */
const SAME_WEIGHT = 1e-6;
const SKIN_ATTRIBUTE = /^(JOINTS|WEIGHTS)_\d+$/;

interface BakedPart {
  readonly part: Part;
  readonly influences: InfluenceSets;
  /** The nodes that it is weighted to. */
  readonly used: ReadonlySet<number>;
}

export function writeSkins(
  writer: GlbWriter,
  joints: JointWriter,
  doc: Document,
  settings: EngineSettings,
  onProgress: OnProgress = ignoreProgress,
): Loss {
  const { model } = doc;
  const engine = new EngineWeights(doc, settings);
  const file = new WeightReader(asImported(doc));
  // The raw weights of an FBX need not be valid in glTF even where they are nearly normalized.
  const writesAll =
    settings.maxInfluences || settings.weightBits || settings.raw || writer.json.asset.generator === FROM_FBX;
  const helpers = skeletonOf(doc).bones.filter((bone) => bone >= model.fileNodes.length);

  let verticesRead = 0;
  const onVertex = (): void => {
    if (++verticesRead % PAGE_SIZE === 0) onProgress(verticesRead / model.vertexCount);
  };

  const partsByBinding = model.bindings.map((): Part[] => []);
  for (const part of model.parts) partsByBinding[part.binding].push(part);
  partsByBinding.forEach((parts, binding) => {
    if (parts.length === 0 || isRigid(doc, binding)) return;
    const changed = parts.flatMap((part) => bake(part, engine, writesAll ? undefined : file, onVertex) ?? []);
    const used = new Set([...helpers, ...changed.flatMap((baked) => [...baked.used])]);
    const { skin, positions } = joints.bind(binding, used);
    for (const { part, influences } of changed) {
      const node = writer.json.nodes![model.fileNodes[part.node]];
      node.skin = skin;
      const mesh = ownMesh(writer, node);
      const attributes = influences.write(writer, (joint) => positions.get(joint)!, settings.weightBits);
      for (const { filePrimitive } of part.primitives) {
        dropInfluences(mesh.primitives[filePrimitive]);
        Object.assign(mesh.primitives[filePrimitive].attributes, attributes);
      }
    }
  });
  return engine.loss;
}

/** Undefined if its weights are those of `file`. */
function bake(
  part: Part,
  engine: EngineWeights,
  file: WeightReader | undefined,
  onVertex: () => void,
): BakedPart | undefined {
  const influences = new InfluenceSets(part.vertexCount);
  const used = new Set<number>();
  let differs = !file;
  for (let i = 0; i < part.vertexCount; i++) {
    const list = engine.read(part.firstVertex + i);
    differs ||= !matches(list, file!.read(part.firstVertex + i, 'c'));
    list.forEach(({ joint, weight }, rank) => {
      influences.set(i, rank, joint, weight);
      used.add(joint);
    });
    onVertex();
  }
  return differs ? { part, influences, used } : undefined;
}

function matches(list: readonly JointWeight[], { influences, count }: Resolution): boolean {
  const stored = influences.slice(0, count);
  const baked = (node: number): number => list.find(({ joint }) => joint === node)?.weight ?? 0;
  return (
    list.every(({ joint }) => stored.some(({ bone }) => bone.node === joint)) &&
    stored.every(({ bone, value }) => Math.abs(baked(bone.node) - value) <= SAME_WEIGHT)
  );
}

/** Instances of a mesh can be painted apart, so a node that shares its mesh gets a copy. */
function ownMesh({ json }: GlbWriter, node: GLTF.INode): GLTF.IMesh {
  const meshes = json.meshes!;
  if (json.nodes!.some((other) => other !== node && other.mesh === node.mesh)) {
    node.mesh = meshes.push(structuredClone(meshes[node.mesh!])) - 1;
  }
  return meshes[node.mesh!];
}

function dropInfluences(primitive: GLTF.IMeshPrimitive): void {
  // A Draco primitive may have plain attributes beside its compressed ones.
  const compressed = extensionOf<GLTF.IMeshPrimitive>(primitive, DRACO)?.attributes ?? {};
  for (const attributes of [primitive.attributes, compressed]) {
    for (const name of Object.keys(attributes)) if (SKIN_ATTRIBUTE.test(name)) delete attributes[name];
  }
}
