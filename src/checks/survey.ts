import { bonesOf } from '../model/skeleton/bones.ts';
import type { Document } from '../model/document.ts';
import { HIDDEN, visibilityOf } from '../model/mesh/visibility.ts';
import { ignoreProgress, type OnProgress } from '../model/progress.ts';
import { countValues, EMPTY_MAP, PAGE_SIZE } from '../model/weight-map.ts';
import { isRigid } from '../weights/bound-bones.ts';
import { NEGLIGIBLE } from '../weights/engine-weights.ts';
import { isBlended } from '../model/rig.ts';
import { WeightReader } from '../weights/weight-reader.ts';

/** All that the checks ask about each vertex, read once into flat arrays. */
export class Survey {
  readonly doc: Document;
  /** The map values of active bones. Vertex `v` owns the entries from `starts[v]` up to `starts[v + 1]`. */
  readonly starts: Uint32Array;
  readonly bones: Uint32Array;
  readonly values: Float32Array;
  /** The sum of those values. */
  readonly sums: Float32Array;
  /** Σ|w| in state C. */
  readonly cumulative: Float32Array;
  /** How many bones move the vertex in the state that is exported. */
  readonly influences: Uint16Array;
  /** 0 on rigid parts, which need no weights. */
  readonly skinned: Uint8Array;

  readonly #flags: Uint8Array | undefined;

  /** With `shownOnly`, hidden vertices are still read, but no fault is found on them. */
  constructor(doc: Document, onProgress: OnProgress = ignoreProgress, shownOnly = false) {
    const { parts, vertexCount } = doc.model;
    const entries = bonesOf(doc).all.reduce(
      (sum, { map }) => sum + (map === null ? 0 : countValues(doc.maps.get(map) ?? EMPTY_MAP)),
      0,
    );
    this.doc = doc;
    this.#flags = shownOnly ? visibilityOf(doc).vertices : undefined;
    this.starts = new Uint32Array(vertexCount + 1);
    this.bones = new Uint32Array(entries);
    this.values = new Float32Array(entries);
    this.sums = new Float32Array(vertexCount);
    this.cumulative = new Float32Array(vertexCount);
    this.influences = new Uint16Array(vertexCount);
    this.skinned = new Uint8Array(vertexCount);
    for (const { binding, firstVertex, vertexCount: count } of parts)
      this.skinned.fill(Number(!isRigid(doc, binding)), firstVertex, firstVertex + count);
    const reader = new WeightReader(doc);
    for (let vertex = 0; vertex < vertexCount; vertex++) {
      if (vertex % PAGE_SIZE === 0) onProgress(vertex / vertexCount);
      this.#read(reader, vertex);
    }
  }

  covers(vertex: number): boolean {
    return !this.#flags || !(this.#flags[vertex] & HIDDEN);
  }

  /** The skinned vertices that it covers, and that pass. */
  where(test: (vertex: number) => boolean): number[] {
    const found: number[] = [];
    for (let vertex = 0; vertex < this.skinned.length; vertex++)
      if (this.skinned[vertex] && this.covers(vertex) && test(vertex)) found.push(vertex);
    return found;
  }

  countAt(vertex: number): number {
    return this.starts[vertex + 1] - this.starts[vertex];
  }

  valueOf(vertex: number, bone: number): number {
    for (let i = this.starts[vertex]; i < this.starts[vertex + 1]; i++)
      if (this.bones[i] === bone) return this.values[i];
    return 0;
  }

  /** The largest difference on any one bone. `partners` says which bone of `b` stands for each of `a`, or -1. */
  difference(a: number, b: number, partners?: Int32Array): number {
    return Math.max(this.#oneWay(a, b, partners), this.#oneWay(b, a, partners));
  }

  #oneWay(from: number, to: number, partners?: Int32Array): number {
    let most = 0;
    for (let i = this.starts[from]; i < this.starts[from + 1]; i++) {
      const bone = partners ? partners[this.bones[i]] : this.bones[i];
      if (bone >= 0) most = Math.max(most, Math.abs(this.values[i] - this.valueOf(to, bone)));
    }
    return most;
  }

  #read(reader: WeightReader, vertex: number): void {
    let next = this.starts[vertex];
    const { influences, count } = reader.read(vertex, 'c');
    for (let i = 0; i < count; i++) {
      const { bone, value, weight } = influences[i];
      this.cumulative[vertex] += Math.abs(weight);
      if (!bone.active || bone.map === null || isBlended(bone)) continue;
      this.bones[next] = bone.node;
      this.values[next++] = value;
      this.sums[vertex] += value;
    }
    this.starts[vertex + 1] = next;
    reader.read(vertex, this.doc.rig.state);
    for (let i = 0; i < count; i++)
      if (Math.abs(influences[i].weight) >= NEGLIGIBLE) this.influences[vertex]++;
  }
}
