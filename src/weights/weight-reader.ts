import { vec3d } from 'wgpu-matrix';
import { bindPosition } from '../model/bind-space.ts';
import { bonesOf, type Bones } from '../model/bones.ts';
import { partOf, type Document } from '../model/document.ts';
import type { State } from '../model/rig.ts';
import { PAGE_SIZE, pageOf } from '../model/weight-map.ts';
import { isRigid } from './bound-bones.ts';
import { influencePage, type InfluencePage } from './influence-page.ts';
import { addInfluence, createResolution, resolveWeights, type Resolution } from './resolve.ts';

/** Resolves one document's weights a vertex at a time. It is quickest in vertex order, as it keeps one page. */
export class WeightReader {
  readonly #doc: Document;
  readonly #bones: Bones;
  readonly #rigid: readonly boolean[];
  readonly #resolution = createResolution();
  readonly #point = vec3d.create();
  #pageNumber = -1;
  #page: InfluencePage | undefined;

  constructor(doc: Document) {
    this.#doc = doc;
    this.#bones = bonesOf(doc);
    this.#rigid = doc.model.bindings.map((_, binding) => isRigid(doc, binding));
  }

  /** The result is overwritten by the next call. A vertex of a rigid part has no influences. */
  read(vertex: number, state: State): Resolution {
    const { model, rig } = this.#doc;
    if (!this.#page || this.#pageNumber !== pageOf(vertex)) {
      this.#pageNumber = pageOf(vertex);
      this.#page = influencePage(this.#doc, this.#pageNumber);
    }
    const { starts, bones, values } = this.#page;
    const resolution = this.#resolution;
    resolution.count = 0;
    for (let i = starts[vertex % PAGE_SIZE]; i < starts[(vertex % PAGE_SIZE) + 1]; i++) {
      addInfluence(resolution, this.#bones.byNode.get(bones[i])!, values[i]);
    }
    if (!this.#rigid[partOf(model, vertex).binding]) {
      for (const bone of this.#bones.mapless) addInfluence(resolution, bone, 1);
    }
    resolveWeights(rig, state, bindPosition(model, vertex, this.#point), resolution);
    return resolution;
  }
}
