// How far each joint of a person moves, in round figures.

/** The least and the most, in degrees from the neutral pose: a T pose with straight limbs and the palms down. */
export type Range = readonly [least: number, most: number];

/** A joint does not move in a way that has no range. On the right side, each is the mirror image of the left. */
export interface Ranges {
  /** Forward. But a knee bends back, a wrist or a finger toward the palm, and an ankle or the toes up. */
  readonly bend?: Range;
  /** An arm or a collar bone up, a leg out, a wrist toward the thumb, and the trunk to its right. */
  readonly sideways?: Range;
  /** About the bone. An arm or a leg turns inward, and the trunk to its left. */
  readonly twist?: Range;
}

const VERTEBRA: Ranges = { bend: [-15, 30], sideways: [-20, 20], twist: [-25, 25] };

/** From the trunk outward. */
export const RANGES = {
  spine: VERTEBRA,
  chest: VERTEBRA,
  upperChest: { bend: [-10, 20], sideways: [-15, 15], twist: [-20, 20] },
  neck: { bend: [-30, 35], sideways: [-25, 25], twist: [-40, 40] },
  head: { bend: [-30, 25], sideways: [-20, 20], twist: [-45, 45] },
  collar: { bend: [-15, 20], sideways: [-5, 30] },
  // The collar bone gives the rest of the way overhead.
  shoulder: { bend: [-35, 100], sideways: [-75, 55], twist: [-80, 60] },
  // Some rigs turn the forearm at the elbow, and some at the wrist.
  elbow: { bend: [0, 140], twist: [-45, 45] },
  wrist: { bend: [-65, 75], sideways: [-30, 20], twist: [-80, 80] },
  thumbBase: { bend: [-15, 40], sideways: [-25, 20] },
  thumbMiddle: { bend: [0, 50] },
  thumbTip: { bend: [-10, 75] },
  knuckle: { bend: [-20, 90] },
  fingerMiddle: { bend: [0, 100] },
  fingerTip: { bend: [0, 70] },
  hip: { bend: [-20, 120], sideways: [-20, 45], twist: [-45, 35] },
  knee: { bend: [0, 140] },
  ankle: { bend: [-45, 25], twist: [-20, 20] },
  toes: { bend: [-25, 50] },
} as const satisfies Record<string, Ranges>;

export type JointKind = keyof typeof RANGES;

/** For a humanoid's bones that are no joint of a person. */
export const OTHER_RANGES = {
  /** One that carries a joint, such as a further vertebra or a bone in the palm. */
  link: { bend: [-10, 10], sideways: [-10, 10], twist: [-10, 10] },
  twistBone: { twist: [-45, 45] },
  /** Hair, cloth, a tail and the like. */
  loose: { bend: [-30, 30], sideways: [-30, 30], twist: [-20, 20] },
} as const satisfies Record<string, Ranges>;
