import type { Solver } from '../kind.ts';

const NO_MARKS = [] as const;

/** A corrective joint follows its limb, so there is nothing to drag or draw. */
export const NO_HANDLES: Omit<Solver, 'solve' | 'groups'> = {
  marks: () => NO_MARKS,
  handles: () => [],
  guides: () => [],
};

export const CORRECTIVE_NOTE =
  'This is solved after IK, paths and the full body. Deleting it, or one of its joints, deletes all of its joints and gives their weight back.';
