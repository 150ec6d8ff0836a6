// A palette, split for dual quaternion blending: each bone first scales about its head, and then moves rigidly.
// Both happen in the armature's space, so that the scale of a whole character is not taken for its bones'.
import { mat4d, quatd, vec3d } from 'wgpu-matrix';
import { IDENTITY, multiplyAffine, tryInverse } from '../math/affine.ts';
import { frameChange } from '../math/rotation.ts';
import { toTriple, type Mat4, type Triple } from '../math/types.ts';
import { derived } from '../model/derived.ts';
import type { Document, Model } from '../model/document.ts';
import { armatureOf } from '../model/mesh/bind-space.ts';
import { paletteLayout, restSlot, SLOT_SIZE, type PaletteLayout } from './palette.ts';

/** Where the dual part starts in a slot of `motions`. */
export const DUAL_PART = 4;

/** A bone in the bind pose, as stored vertices have it and in the armature's space. */
interface BoundBone {
  readonly slot: number;
  readonly storedFrame: Mat4;
  readonly head: Triple;
  readonly xAxis: Triple;
  readonly yAxis: Triple;
}

interface Armature {
  /** From its space to that of the stored vertices. */
  readonly toStored: Mat4;
  readonly bones: readonly BoundBone[];
}

/** One for each binding. */
const armaturesOf = derived((layout: PaletteLayout, model: Model): Armature[] =>
  model.bindings.map((binding, i) => {
    const node = armatureOf(model.skeleton, binding);
    const fromWorld = (node >= 0 && tryInverse(model.skeleton.bindWorld[node])) || IDENTITY;
    const fromStored = mat4d.multiply(fromWorld, binding.rest);
    const { mapped, mapless } = layout.bindings[i];
    const bones = [restSlot(i), ...mapped.values(), ...mapless.values()].map((slot): BoundBone => {
      const storedFrame = tryInverse(layout.offsets[slot]) ?? IDENTITY;
      const frame = mat4d.multiply(fromStored, storedFrame);
      const [xAxis, yAxis, head] = [0, 4, 12].map((at) => toTriple(frame, at));
      return { slot, storedFrame, head, xAxis, yAxis };
    });
    return { toStored: tryInverse(fromStored) ?? IDENTITY, bones };
  }),
);

const toWorld = mat4d.identity();
const fromWorld = mat4d.identity();
const skinning = mat4d.identity();
const posed = mat4d.identity();
const undoing = mat4d.identity();
const rotation = quatd.create();
const reversed = quatd.create();
const shift = quatd.create();
const xAxis = vec3d.create();
const yAxis = vec3d.create();
const point = vec3d.create();

/** Three tables with the palette's slots. For each slot, armature × motion × scale is the palette's matrix. */
export class DualPalette {
  /** From stored vertices to the armature's space, with the bone's scale, shear and mirroring. */
  readonly scales: Float64Array;
  /** A unit dual quaternion: x, y, z and w of the real part, the same of the dual part, and four zeros. */
  readonly motions: Float64Array;
  /** From the armature's space to the world. It is the same in all slots of a binding. */
  readonly armatures: Float64Array;

  readonly #bound: readonly Armature[];

  constructor(doc: Document) {
    const layout = paletteLayout(doc);
    const size = SLOT_SIZE * layout.nodes.length;
    this.#bound = armaturesOf(layout, doc.model);
    this.scales = new Float64Array(size);
    this.motions = new Float64Array(size);
    this.armatures = new Float64Array(size);
  }

  /** Fills the tables from the palette of one pose. */
  split(palette: Float64Array): this {
    for (let binding = 0; binding < this.#bound.length; binding++) {
      const { toStored, bones } = this.#bound[binding];
      // The armature goes wherever the undeformed mesh does.
      multiplyAffine(readSlot(palette, restSlot(binding), skinning), toStored, toWorld);
      if (!mat4d.inverse(toWorld, fromWorld).every(Number.isFinite)) {
        mat4d.identity(toWorld);
        mat4d.identity(fromWorld);
      }
      for (let i = 0; i < bones.length; i++) {
        multiplyAffine(fromWorld, readSlot(palette, bones[i].slot, skinning), skinning);
        this.#splitBone(bones[i]);
        writeSlot(toWorld, bones[i].slot, this.armatures);
      }
    }
    return this;
  }

  /** Splits `skinning`. The motion takes the bone's head and Y axis to their posed places, and X as near as it can. */
  #splitBone(bone: BoundBone): void {
    multiplyAffine(skinning, bone.storedFrame, posed);
    mat4d.getAxis(posed, 0, xAxis);
    mat4d.getAxis(posed, 1, yAxis);
    // A bone that is scaled to nothing has no direction, and is taken not to turn.
    if (vec3d.lengthSq(yAxis) === 0) quatd.identity(rotation);
    else frameChange(bone.yAxis, bone.xAxis, yAxis, xAxis, rotation);
    vec3d.transformQuat(bone.head, rotation, point);
    quatd.set(posed[12] - point[0], posed[13] - point[1], posed[14] - point[2], 0, shift);

    mat4d.fromQuat(quatd.conjugate(rotation, reversed), undoing);
    mat4d.translate(undoing, vec3d.negate(shift, point), undoing);
    writeSlot(multiplyAffine(undoing, skinning, skinning), bone.slot, this.scales);

    quatd.mulScalar(quatd.multiply(shift, rotation, shift), 0.5, shift);
    this.motions.set(rotation, bone.slot * SLOT_SIZE);
    this.motions.set(shift, bone.slot * SLOT_SIZE + DUAL_PART);
  }
}

/** Leaves the last row of `out` as it is. */
function readSlot(table: Float64Array, slot: number, out: Mat4): Mat4 {
  for (let row = 0; row < 3; row++)
    for (let column = 0; column < 4; column++)
      out[4 * column + row] = table[slot * SLOT_SIZE + 4 * row + column];
  return out;
}

function writeSlot(matrix: Mat4, slot: number, table: Float64Array): void {
  for (let row = 0; row < 3; row++)
    for (let column = 0; column < 4; column++)
      table[slot * SLOT_SIZE + 4 * row + column] = matrix[4 * column + row];
}
