// Linear-blend skinning in float64. `shaders/skin.wgsl` is the GPU's twin of this file.
import { vec3d } from 'wgpu-matrix';
import { lastAtMost } from '../math/scalar.ts';
import { views, type Vec3 } from '../math/types.ts';
import { partOf, type Document, type Part } from '../model/document.ts';
import type { Pose } from '../model/skeleton/pose.ts';
import type { State } from '../model/rig.ts';
import { isRigid } from './bound-bones.ts';
import { EngineWeights, type EngineSettings, type Pane } from './engine-weights.ts';
import { paletteLayout, restSlot, SLOT_SIZE, slotOf, writePalette, type PaletteLayout } from './palette.ts';
import { WeightReader } from './weight-reader.ts';

/** Three numbers for each vertex, in world space. Parts without normals get zeros. */
export interface SkinnedMesh {
  readonly positions: Float64Array;
  readonly normals: Float64Array;
}

export function skinMesh(doc: Document, pose: Pose, state: State): SkinnedMesh {
  const count = doc.model.vertexCount;
  const mesh = { positions: new Float64Array(3 * count), normals: new Float64Array(3 * count) };
  const skinner = new Skinner(doc, pose);
  for (let vertex = 0; vertex < count; vertex++) {
    skinner.skin(vertex, state);
    mesh.positions.set(skinner.position, 3 * vertex);
    mesh.normals.set(skinner.normal, 3 * vertex);
  }
  return mesh;
}

/** Skins single vertices of one document in one pose. */
export class Skinner {
  /** The last vertex skinned, in world space. */
  readonly position = vec3d.create();
  readonly normal = vec3d.create();

  readonly #doc: Document;
  readonly #reader: WeightReader;
  readonly #engine: EngineWeights;
  readonly #layout: PaletteLayout;
  readonly #palette: Float64Array;
  readonly #morphWeights: Float64Array;
  readonly #blend = new Float64Array(SLOT_SIZE);
  readonly #rows = views(this.#blend, 3, 3, 4);
  readonly #stored = vec3d.create();
  readonly #storedNormal = vec3d.create();
  readonly #cofactor = vec3d.create();

  /** `engine` gives the engine pane's weights. */
  constructor(doc: Document, pose: Pose, engine: EngineSettings = { state: doc.rig.state }) {
    this.#doc = doc;
    this.#engine = new EngineWeights(doc, engine);
    this.#reader = new WeightReader(doc);
    this.#layout = paletteLayout(doc);
    this.#palette = new Float64Array(this.#layout.nodes.length * SLOT_SIZE);
    this.#morphWeights = new Float64Array(pose.morphWeights.length);
    this.setPose(pose);
  }

  setPose(pose: Pose): void {
    writePalette(this.#layout, pose, this.#palette);
    this.#morphWeights.set(pose.morphWeights);
  }

  skin(vertex: number, pane: Pane): Vec3 {
    const part = partOf(this.#doc.model, vertex);
    this.#blend.fill(0);
    if (pane === 'engine' && !isRigid(this.#doc, part.binding)) {
      for (const { joint, weight } of this.#engine.read(vertex))
        this.#add(slotOf(this.#layout, part.binding, joint), weight / this.#engine.whole);
    } else {
      const { influences, count } = this.#reader.read(vertex, pane === 'engine' ? 'c' : pane);
      let missing = 1;
      for (let i = 0; i < count; i++) {
        this.#add(slotOf(this.#layout, part.binding, influences[i].bone.node), influences[i].weight);
        missing -= influences[i].weight;
      }
      this.#add(restSlot(part.binding), missing);
    }
    this.#morph(part, vertex - part.firstVertex);
    this.#transform();
    return this.position;
  }

  #add(slot: number, weight: number): void {
    for (let i = 0; i < SLOT_SIZE; i++) this.#blend[i] += weight * this.#palette[slot * SLOT_SIZE + i];
  }

  #morph(part: Part, local: number): void {
    const add = (sum: Vec3, from: Float32Array | null, index: number, weight: number): void => {
      if (from) for (let axis = 0; axis < 3; axis++) sum[axis] += weight * from[3 * index + axis];
    };
    add(this.#stored.fill(0), part.positions, local, 1);
    add(this.#storedNormal.fill(0), part.normals, local, 1);
    part.morphs.forEach((morph, i) => {
      const weight = this.#morphWeights[this.#doc.model.morphStarts[part.node] + i];
      const index = weight === 0 ? -1 : lastAtMost(morph.vertices, local);
      if (morph.vertices[index] !== local) return;
      add(this.#stored, morph.positions, index, weight);
      if (part.normals) add(this.#storedNormal, morph.normals, index, weight);
    });
  }

  /** Normals take the inverse transpose, as cofactors, which needs no division and survives any scale. */
  #transform(): void {
    const rows = this.#rows;
    for (let axis = 0; axis < 3; axis++) {
      this.position[axis] = vec3d.dot(rows[axis], this.#stored) + this.#blend[4 * axis + 3];
      vec3d.cross(rows[(axis + 1) % 3], rows[(axis + 2) % 3], this.#cofactor);
      this.normal[axis] = vec3d.dot(this.#cofactor, this.#storedNormal);
    }
    const length = vec3d.length(this.normal);
    const mirrored = vec3d.dot(this.#cofactor, rows[2]) < 0;
    if (length > 0) vec3d.divScalar(this.normal, mirrored ? -length : length, this.normal);
  }
}
