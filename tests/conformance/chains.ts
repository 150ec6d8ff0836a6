import { vec3d } from 'wgpu-matrix';
import { ChainSolver } from '../../src/constraints/chain/solver.ts';
import { DEGREE } from '../../src/math/scalar.ts';

export function solveChain({
  joints,
  goal,
  plane = { mode: 'free' },
  roll = 0,
  hinge = [0, 0, 1],
  flat,
  curves,
}) {
  const solver = new ChainSolver(joints.length - 1);
  joints.forEach((joint, i) => vec3d.copy(joint, solver.joints[i]));
  solver.read(hinge, flat);
  const mode = plane.mode === 'default' ? 'preferredAxis' : plane.mode;
  solver.solve(goal, { mode, toward: plane.point ?? plane.axis ?? hinge, roll: roll * DEGREE }, curves);
  return solver;
}

export const lengthsOf = (joints) => joints.slice(1).map((joint, i) => vec3d.distance(joint, joints[i]));

export function runChainCase(chainCase) {
  const { solved } = solveChain(chainCase);
  const lengths = lengthsOf(chainCase.joints);
  const tolerance = 1e-6 * lengths.reduce((sum, length) => sum + length);
  const stretched = lengthsOf(solved).findIndex((length, i) => !(Math.abs(length - lengths[i]) <= tolerance));
  if (stretched >= 0) return `bone ${stretched} does not keep its length`;
  for (const [i, expected] of chainCase.expect.entries()) {
    const miss = expected ? vec3d.distance(solved[i], expected) : 0;
    if (!(miss <= tolerance)) return `joint ${i} is off by ${miss}, tolerance ${tolerance}`;
  }
}
