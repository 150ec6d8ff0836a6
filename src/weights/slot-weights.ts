import { partOf } from '../model/document.ts';
import type { WeightedSlots } from './blending.ts';
import { isRigid } from './bound-bones.ts';
import { REST_JOINT, type JointWeight } from './engine-weights.ts';
import { engineReader, type EngineReader } from './file-weights.ts';
import { paletteLayout, restSlot, slotOf, type PaletteLayout } from './palette.ts';
import { engineSettingsOf, type Pane } from './pane.ts';
import { WeightReader } from './weight-reader.ts';

/** Less missing weight than this is rounding. */
const ROUNDING = 1e-15;

const rankOf = ({ joint }: JointWeight): number => (joint === REST_JOINT ? Infinity : joint);
const byJoint = (a: JointWeight, b: JointWeight): number => rankOf(a) - rankOf(b);

/** A pane's weights as palette slots, in a list that grows a vertex at a time. */
export class SlotWeights implements WeightedSlots {
  slots = new Uint32Array(16);
  weights = new Float64Array(16);
  /** How many entries are in use. Set it to 0 to start again. */
  length = 0;

  readonly #pane: Pane;
  readonly #layout: PaletteLayout;
  readonly #reader: WeightReader;
  readonly #engine: EngineReader | undefined;
  readonly #rigid: readonly boolean[];

  constructor(pane: Pane) {
    const { doc } = pane;
    this.#pane = pane;
    this.#layout = paletteLayout(doc);
    this.#reader = new WeightReader(doc);
    this.#engine = pane.engine ? engineReader(doc, engineSettingsOf(pane)) : undefined;
    this.#rigid = doc.model.bindings.map((_, binding) => isRigid(doc, binding));
  }

  /** What a state leaves missing stays at rest. What raw totals leave missing gets no slot, and so goes to the origin. */
  append(vertex: number): void {
    const { binding } = partOf(this.#pane.doc.model, vertex);
    if (this.#engine && !this.#rigid[binding]) {
      const weights = this.#engine.read(vertex);
      // The order counts only for dual quaternions, and must then be the one that the GPU has.
      for (const { joint, weight } of this.#pane.blending === 'dq' ? weights.toSorted(byJoint) : weights)
        this.#push(slotOf(this.#layout, binding, joint), weight / this.#engine.whole);
      return;
    }
    const { influences, count } = this.#reader.read(vertex, this.#pane.state);
    let missing = 1;
    for (let i = 0; i < count; i++) {
      const { bone, weight } = influences[i];
      if (weight !== 0) this.#push(slotOf(this.#layout, binding, bone.node), weight);
      missing -= weight;
    }
    if (Math.abs(missing) > ROUNDING) this.#push(restSlot(binding), missing);
  }

  #push(slot: number, weight: number): void {
    if (this.length === this.slots.length) this.#grow();
    this.slots[this.length] = slot;
    this.weights[this.length] = weight;
    this.length++;
  }

  #grow(): void {
    const { slots, weights } = this;
    this.slots = new Uint32Array(2 * slots.length);
    this.weights = new Float64Array(2 * weights.length);
    this.slots.set(slots);
    this.weights.set(weights);
  }
}
