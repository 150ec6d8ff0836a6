import { ChainSolver } from '../constraints/chain/solver.ts';
import { DEGREE } from '../math/scalar.ts';
import { toTriple, type Triple } from '../math/types.ts';
import { InputError } from '../model/input-error.ts';
import { checkNumber, checkObject, checkResult, listFrom, pointFrom } from './arguments.ts';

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
  options: ChainOptions = {},
): SolvedChain {
  const { up, axis, roll } = checkObject(options, 'The options');
  const points = listFrom(joints, 'The joints').map((joint, i) => pointFrom(joint, `Joint ${i}`));
  if (points.length < 2) throw new InputError('A chain needs at least two joints.');
  const solver = new ChainSolver(points.length - 1);
  points.forEach((point, i) => point.forEach((value, k) => (solver.joints[i][k] = value)));
  const hinge = pointFrom(axis ?? [0, 0, 1], 'The axis');
  solver.read(hinge);
  const modeWithoutUp = axis ? 'preferredAxis' : 'free';
  solver.solve(pointFrom(goal, 'The goal'), {
    mode: up ? 'upVector' : modeWithoutUp,
    toward: pointFrom(up ?? hinge, 'The up point'),
    roll: checkNumber(roll ?? 0, 'The roll') * DEGREE,
  });
  const solved = {
    joints: solver.solved.map((joint) => toTriple(joint)),
    turns: solver.turns.map((turn) => Array.from(turn)),
  };
  checkResult([...solved.joints, ...solved.turns].flat());
  return solved;
}
