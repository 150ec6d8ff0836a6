import { vec3d } from 'wgpu-matrix';
import { toTriple } from '../math/types.ts';
import { InputError } from '../model/input-error.ts';
import { DEFAULT_RIG, STATES, type Negatives, type State } from '../model/rig.ts';
import { addInfluence, createResolution, resolveWeights } from '../weights/resolve.ts';

/** One bone as one point sees it. docs/states.md gives the meaning of each setting. */
export interface BoneInput {
  readonly head: ArrayLike<number>;
  readonly tail: ArrayLike<number>;
  /** Its map's value at the point. 1 by default, as for a bone without a map. */
  readonly value?: number;
  /** In place of the state that is asked for. */
  readonly state?: State;
  readonly strength?: number;
  readonly scaleByLength?: boolean;
  readonly range?: readonly [min: number, max: number];
  /** Within its range, it takes a share of the point's total in every state. */
  readonly blended?: boolean;
}

export interface WeightOptions {
  readonly falloff?: number;
  readonly negatives?: Negatives;
  readonly fasterBones?: boolean;
}

export function stateOf(state: State): State {
  if (STATES.includes(state)) return state;
  throw new InputError(`There is no state "${state}". The states are a, b and c.`);
}

/** One weight for each bone, under a state. If they sum to less than 1, the remainder stays at rest. */
export function weighPoint(
  point: ArrayLike<number>,
  bones: readonly BoneInput[],
  state: State,
  options: WeightOptions = {},
): number[] {
  const { falloff = DEFAULT_RIG.falloff, negatives = DEFAULT_RIG.negatives, fasterBones = false } = options;
  const resolution = createResolution();
  bones.forEach(
    (
      { value = 1, state: own, strength = 1, scaleByLength = false, range = null, blended = false, ...ends },
      node,
    ) => {
      const head = toTriple(ends.head);
      const tail = toTriple(ends.tail);
      const settings = {
        active: true,
        map: null,
        state: own ? stateOf(own) : null,
        strength,
        scaleByLength,
        range,
        blended,
      };
      addInfluence(
        resolution,
        { ...settings, node, name: '', head, tail, localTail: tail, length: vec3d.distance(head, tail) },
        value,
      );
    },
  );
  resolveWeights(
    { ...DEFAULT_RIG, falloff, negatives, fasterBones },
    stateOf(state),
    toTriple(point),
    resolution,
  );
  return resolution.influences.map(({ weight }) => weight);
}
