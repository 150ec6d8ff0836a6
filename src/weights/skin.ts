// Skinning in float64. `shaders/skin.wgsl` and `dual-skin.wgsl` are the GPU's twins of this file.
import { vec3d } from 'wgpu-matrix';
import { buildLists, type Lists } from '../math/lists.ts';
import { lastAtMost } from '../math/scalar.ts';
import { views, type Vec3 } from '../math/types.ts';
import { derived } from '../model/derived.ts';
import { partOf, type Document, type Model, type Part } from '../model/document.ts';
import type { State } from '../model/rig.ts';
import type { Morph } from '../model/scene.ts';
import type { Pose } from '../model/skeleton/pose.ts';
import { BLENDINGS, type Blend, type Blending } from './blending.ts';
import { paletteLayout, SLOT_SIZE, writePalette, type PaletteLayout } from './palette.ts';
import { plainPane, type Pane } from './pane.ts';
import { SlotWeights } from './slot-weights.ts';

/** Three numbers for each vertex, in world space. Parts without normals get zeros. */
export interface SkinnedMesh {
  readonly positions: Float64Array;
  readonly normals: Float64Array;
}

/** What `skinAll` fills in. Whatever is left out is not worked out. */
export interface SkinOutputs extends Partial<SkinnedMesh> {
  readonly positions: Float64Array;
  readonly sizes?: {
    /** For each vertex, the volume that blending leaves, as a share of what its bones alone would. */
    readonly volumes: Float32Array;
    /** For each vertex, how much its bones scale lengths, from stored vertices to the world. */
    readonly scales: Float32Array;
  };
}

/** For each vertex of a part, the morph targets that move it. */
const targetsByVertex = derived((morphs: readonly Morph[], vertexCount: number): Lists =>
  buildLists(vertexCount, (add) =>
    morphs.forEach(({ vertices }, target) => {
      for (let i = 0; i < vertices.length; i++) add(vertices[i], target);
    }),
  ),
);

export function skinMesh(
  doc: Document,
  pose: Pose,
  state: State,
  blending: Blending = 'linear',
): SkinnedMesh {
  return skinPane({ ...plainPane(doc, state), blending }, pose);
}

export function skinPane(pane: Pane, pose: Pose): SkinnedMesh {
  const count = pane.doc.model.vertexCount;
  const mesh = { positions: new Float64Array(3 * count), normals: new Float64Array(3 * count) };
  const skinner = new Skinner(pane);
  skinner.setPose(pose);
  skinner.skinAll(mesh);
  return mesh;
}

/** Skins what one pane shows, a vertex at a time or all at once. Give it a pose first. */
export class Skinner {
  /** Of the vertex last passed to `skin`, in world space. */
  readonly position = vec3d.create();
  readonly normal = vec3d.create();

  readonly #pane: Pane;
  readonly #model: Model;
  readonly #layout: PaletteLayout;
  readonly #palette: Float64Array;
  readonly #morphWeights: Float64Array;
  readonly #weights: SlotWeights;
  /** Where each vertex starts in `#weights`, once those are kept. */
  #starts: Uint32Array | undefined;
  #blend!: Blend;
  #morphing = false;

  // The vertex at hand: its range of `#weights`, its blended matrix, and its morphed place and normal.
  #first = 0;
  #end = 0;
  readonly #matrix = new Float64Array(SLOT_SIZE);
  readonly #rows = views(this.#matrix, 3, 3, 4);
  readonly #stored = vec3d.create();
  readonly #cofactor = vec3d.create();

  constructor(pane: Pane) {
    this.#pane = pane;
    this.#model = pane.doc.model;
    this.#layout = paletteLayout(pane.doc);
    this.#palette = new Float64Array(this.#layout.nodes.length * SLOT_SIZE);
    this.#morphWeights = new Float64Array(this.#model.morphWeights.length);
    this.#weights = new SlotWeights(pane);
  }

  /** Works out all weights once, which pays when the whole mesh is skinned in many poses. */
  keepWeights(): void {
    const { vertexCount } = this.#model;
    this.#starts = new Uint32Array(vertexCount + 1);
    this.#weights.length = 0;
    for (let vertex = 0; vertex < vertexCount; vertex++) {
      this.#weights.append(vertex);
      this.#starts[vertex + 1] = this.#weights.length;
    }
  }

  /** The pose is copied. */
  setPose(pose: Pose, withMorphs = true): void {
    writePalette(this.#layout, pose, this.#palette);
    this.#blend = BLENDINGS[this.#pane.blending](this.#palette, this.#pane.doc);
    this.#morphWeights.set(pose.morphWeights);
    this.#morphing = withMorphs && pose.morphWeights.some((weight) => weight !== 0);
  }

  /** Fills `position` and `normal`, and returns the first. */
  skin(vertex: number): Vec3 {
    const part = partOf(this.#model, vertex);
    this.#blendAt(vertex);
    this.#place(part, vertex - part.firstVertex, this.position, 0);
    this.#turnNormal(part, vertex - part.firstVertex);
    return this.position;
  }

  skinAll(outputs: SkinOutputs): void {
    const slotScales = outputs.sizes && this.#slotScales();
    for (const part of this.#model.parts)
      for (let local = 0; local < part.vertexCount; local++) this.#skinInto(outputs, part, local, slotScales);
  }

  /** The other vertices keep what they have in `outputs`. */
  skinSome(vertices: Uint32Array, outputs: SkinOutputs): void {
    const slotScales = outputs.sizes && this.#slotScales();
    for (const vertex of vertices) {
      const part = partOf(this.#model, vertex);
      this.#skinInto(outputs, part, vertex - part.firstVertex, slotScales);
    }
  }

  #skinInto(
    { positions, normals, sizes }: SkinOutputs,
    part: Part,
    local: number,
    slotScales?: Float64Array,
  ): void {
    const vertex = part.firstVertex + local;
    this.#blendAt(vertex);
    this.#place(part, local, positions, 3 * vertex);
    if (normals) normals.set(this.#turnNormal(part, local), 3 * vertex);
    if (!sizes) return;
    const scale = this.#weightedSum(slotScales!);
    sizes.scales[vertex] = Math.abs(scale);
    sizes.volumes[vertex] = scale === 0 ? 1 : determinantAt(this.#matrix, 0) / (scale * scale * scale);
  }

  #blendAt(vertex: number): void {
    if (this.#starts) {
      this.#first = this.#starts[vertex];
      this.#end = this.#starts[vertex + 1];
    } else {
      this.#weights.length = 0;
      this.#weights.append(vertex);
      this.#end = this.#weights.length;
    }
    this.#blend(this.#weights, this.#first, this.#end, this.#matrix);
  }

  /** Writes three numbers to `out`, from `at`. */
  #place(part: Part, local: number, out: Vec3, at: number): void {
    const point = this.#morphed(part, 'positions', part.positions, local);
    const matrix = this.#matrix;
    for (let axis = 0, row = 0; axis < 3; axis++, row += 4) {
      out[at + axis] =
        matrix[row] * point[0] + matrix[row + 1] * point[1] + matrix[row + 2] * point[2] + matrix[row + 3];
    }
  }

  /** Normals take the inverse transpose, as cofactors, which needs no division and survives any scale. */
  #turnNormal(part: Part, local: number): Vec3 {
    if (!part.normals) return this.normal.fill(0);
    const stored = this.#morphed(part, 'normals', part.normals, local);
    const rows = this.#rows;
    for (let axis = 0; axis < 3; axis++) {
      vec3d.cross(rows[(axis + 1) % 3], rows[(axis + 2) % 3], this.#cofactor);
      this.normal[axis] = vec3d.dot(this.#cofactor, stored);
    }
    const length = vec3d.length(this.normal);
    const mirrored = vec3d.dot(this.#cofactor, rows[2]) < 0;
    if (length > 0) vec3d.divScalar(this.normal, mirrored ? -length : length, this.normal);
    return this.normal;
  }

  /** A stored vector, plus what the part's morph targets add to it. The result lasts until the next call. */
  #morphed(part: Part, kind: 'positions' | 'normals', stored: Float32Array, local: number): Vec3 {
    const sum = this.#stored;
    for (let axis = 0; axis < 3; axis++) sum[axis] = stored[3 * local + axis];
    if (!this.#morphing || part.morphs.length === 0) return sum;
    const { starts, items } = targetsByVertex(part.morphs, part.vertexCount);
    const firstWeight = this.#model.morphStarts[part.node];
    for (let i = starts[local]; i < starts[local + 1]; i++) {
      const weight = this.#morphWeights[firstWeight + items[i]];
      if (weight === 0) continue;
      const { vertices, [kind]: offsets } = part.morphs[items[i]];
      const index = lastAtMost(vertices, local);
      for (let axis = 0; offsets && axis < 3; axis++) sum[axis] += weight * offsets[3 * index + axis];
    }
    return sum;
  }

  /** For each slot, how much its matrix scales lengths. It is negative for one that mirrors. */
  #slotScales(): Float64Array {
    return Float64Array.from(this.#layout.nodes, (_, slot) =>
      Math.cbrt(determinantAt(this.#palette, slot * SLOT_SIZE)),
    );
  }

  #weightedSum(bySlot: Float64Array): number {
    const { slots, weights } = this.#weights;
    let sum = 0;
    for (let i = this.#first; i < this.#end; i++) sum += weights[i] * bySlot[slots[i]];
    return sum;
  }
}

/** Of the 3×4 matrix that starts at `at`. */
const determinantAt = (m: Float64Array, at: number): number =>
  m[at] * (m[at + 5] * m[at + 10] - m[at + 6] * m[at + 9]) -
  m[at + 1] * (m[at + 4] * m[at + 10] - m[at + 6] * m[at + 8]) +
  m[at + 2] * (m[at + 4] * m[at + 9] - m[at + 5] * m[at + 8]);
