// Adds the nodes and joints that edited weights need, and leaves every transform as it is.
import type { GLTF } from '@gltf-transform/core';
import { toTriple } from '../../math/types.ts';
import type { Document } from '../../model/document.ts';
import { memoized } from '../../model/memoized.ts';
import { freeName } from '../../model/names.ts';
import { bonesOf } from '../../model/skeleton/bones.ts';
import { LOCAL_SIZE } from '../../model/skeleton/pose.ts';
import { REST_NAME } from '../../model/skeleton/rest-joints.ts';
import { skeletonOf } from '../../model/skeleton/skeleton.ts';
import { REST_JOINT } from '../../weights/engine-weights.ts';
import { boneInverseBind, followingHelpers } from '../../weights/inverse-binds.ts';
import { defaultScene, fileParents } from './nodes.ts';
import { RestPlaces, type RestPlace } from './rest-places.ts';
import type { GlbWriter } from './writer.ts';

export class JointWriter {
  /** For each node of the skeleton, helpers included but not controls, its index in the file. */
  readonly fileNodes: number[];

  readonly #writer: GlbWriter;
  readonly #doc: Document;
  readonly #nodes: GLTF.INode[];
  readonly #restPlaces: RestPlaces;
  /** By parent. */
  readonly #restJoints = new Map<number, number>();

  constructor(writer: GlbWriter, doc: Document) {
    this.#writer = writer;
    this.#doc = doc;
    this.#restPlaces = new RestPlaces(doc);
    this.#nodes = writer.json.nodes ??= [];
    this.fileNodes = [...doc.model.fileNodes];
    const { names, parents, defaultPose } = skeletonOf(doc);
    for (let node = doc.model.fileNodes.length; node < names.length - doc.rig.controls.length; node++) {
      const translation = toTriple(defaultPose, node * LOCAL_SIZE);
      this.fileNodes.push(
        this.#addNode({ name: names[node], translation }, this.fileNodes[parents[node]] ?? -1),
      );
    }
  }

  restPlaceOf(binding: number): RestPlace {
    return this.#restPlaces.of(this.#doc.model.bindings[binding]);
  }

  /**
   * Makes a binding's skin hold `joints`, which are nodes or `REST_JOINT`. A rigid binding gets a new skin.
   * The `dropped` nodes leave it first, which renumbers its joints. Returns the skin's index, and each joint's position in it.
   */
  bind(
    index: number,
    joints: ReadonlySet<number>,
    dropped: readonly number[] = [],
  ): { skin: number; positions: Map<number, number> } {
    const binding = this.#doc.model.bindings[index];
    const skins = (this.#writer.json.skins ??= []);
    const skinIndex = binding.carrier < 0 ? index : skins.push({ joints: [] }) - 1;
    const skin = skins[skinIndex];
    const leaving = new Set(dropped.map((node) => this.fileNodes[node]));
    const inverseBinds = binding.fileInverseBinds.filter(
      (_, position) => !leaving.has(skin.joints[position]),
    );
    skin.joints = skin.joints.filter((node) => !leaving.has(node));
    const positions = new Map<number, number>();
    const following = followingHelpers(this.#doc.model, bonesOf(this.#doc));
    let changed = leaving.size > 0;
    for (const joint of joints) {
      const rest = joint === REST_JOINT ? this.restPlaceOf(index) : undefined;
      const node = rest ? this.#restJoint(rest.parent) : this.fileNodes[joint];
      const listed = skin.joints.indexOf(node);
      const position = listed < 0 ? skin.joints.push(node) - 1 : listed;
      positions.set(joint, position);
      // A joint that the file lists with a placeholder bind needs a real one before it can carry weight.
      if (listed >= 0 && binding.inverseBinds.has(joint)) continue;
      inverseBinds[position] =
        rest?.inverseBind ?? boneInverseBind(skeletonOf(this.#doc), following, binding, joint);
      changed = true;
    }
    if (changed) skin.inverseBindMatrices = this.#writer.addMatrices(inverseBinds);
    // A garment may lie over several skeletons, which have had no need of one root until now.
    if (changed || this.#isGarment(index)) this.#shareRoot(skin);
    return { skin: skinIndex, positions };
  }

  #isGarment(binding: number): boolean {
    const { parts, garments } = this.#doc.model;
    return (
      garments !== undefined && parts.some((part) => part.binding === binding && garments.has(part.node))
    );
  }

  #restJoint(parent: number): number {
    return memoized(this.#restJoints, parent, () =>
      this.#addNode({ name: this.#freeName(REST_NAME) }, this.fileNodes[parent] ?? -1),
    );
  }

  /** glTF wants a skin's joints under one root, and under its `skeleton` if it names one. */
  #shareRoot(skin: GLTF.ISkin): void {
    const parents = fileParents(this.#nodes);
    const lineages = skin.joints.map((joint) => {
      const lineage = [joint];
      while (parents[lineage.at(-1)!] >= 0) lineage.push(parents[lineage.at(-1)!]);
      return lineage;
    });
    if (!lineages.every((lineage) => lineage.includes(skin.skeleton!))) delete skin.skeleton;
    const roots = new Set(lineages.map((lineage) => lineage.at(-1)!));
    if (roots.size < 2) return;
    const group = this.#nodes.push({ name: this.#freeName('skeleton'), children: [...roots] }) - 1;
    for (const scene of this.#writer.json.scenes ?? []) {
      scene.nodes &&= [...new Set(scene.nodes.map((node) => (roots.has(node) ? group : node)))];
    }
  }

  #addNode(node: GLTF.INode, parent: number): number {
    const index = this.#nodes.push(node) - 1;
    if (parent >= 0) (this.#nodes[parent].children ??= []).push(index);
    else defaultScene(this.#writer.json)?.nodes?.push(index);
    return index;
  }

  #freeName(name: string): string {
    return freeName(name, (candidate) => this.#nodes.some((node) => node.name === candidate));
  }
}
