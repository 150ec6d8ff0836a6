import { ChainSolver } from '../constraints/chain/solver.ts';
import { DEGREE } from '../math/scalar.ts';
import { toTriple, type Triple } from '../math/types.ts';
import { InputError } from '../model/input-error.ts';

export interface ChainOptions {
  /** A point for the chain to bow toward. */
  readonly up?: ArrayLike<number>;
  /** Without `up`, an axis to bend about. With neither, the pose's own plane is swung along. */
  readonly axis?: ArrayLike<number>;
  /** Degrees about the line to the goal. */
  readonly roll?: number;
}

export interface SolvedChain {
  readonly joints: Triple[];
  /** For each bone, the quaternion (x, y, z, w) to apply to its rotation, in the space of the joints. */
  readonly turns: number[][];
}

/** Closed-form IK for two joints or more, from root to tip. A goal out of reach is pointed at. */
export function solveChain(
  joints: readonly ArrayLike<number>[],
  goal: ArrayLike<number>,
  { up, axis, roll = 0 }: ChainOptions = {},
): SolvedChain {
  if (joints.length < 2) throw new InputError('A chain needs at least two joints.');
  if (![...joints, goal, up ?? goal, axis ?? goal].every((point) => toTriple(point).every(Number.isFinite)))
    throw new InputError('Each joint, the goal, the up point and the axis must be three finite numbers.');
  const solver = new ChainSolver(joints.length - 1);
  joints.forEach((joint, i) => toTriple(joint).forEach((value, k) => (solver.joints[i][k] = value)));
  const hinge = toTriple(axis ?? [0, 0, 1]);
  solver.read(hinge);
  const modeWithoutUp = axis ? 'preferredAxis' : 'free';
  const mode = up ? 'upVector' : modeWithoutUp;
  solver.solve(toTriple(goal), { mode, toward: up ? toTriple(up) : hinge, roll: roll * DEGREE });
  return {
    joints: solver.solved.map((joint) => toTriple(joint)),
    turns: solver.turns.map((turn) => Array.from(turn)),
  };
}
