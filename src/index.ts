// The library. What is exported here keeps working in every later release.
export type { CheckOptions, Finding } from './checks/finding.ts';
export type { LimbMotion } from './limb-compression/fit.ts';
export { bindWeights, type BindOptions } from './library/bind.ts';
export { solveChain, type ChainOptions, type SolvedChain } from './library/chain.ts';
export { readCharacter, type Character, type PoseOptions, type ReadOptions } from './library/character.ts';
export { fitWeights, type FitOptions, type Fitted } from './library/fit.ts';
export { addCorrectiveJoints, type Corrected, type JointsOptions } from './library/joints.ts';
export { compressedBytes, compressLimb, LimbPlayer } from './library/limbs.ts';
export { RigSolver, type JointInput } from './library/rig-solver.ts';
export type { Solved, SolveOptions } from './library/solve.ts';
export { transferWeights, type TransferOptions, type Transferred } from './library/transfer.ts';
export { weighPoint, type BoneInput, type WeightOptions } from './library/weights.ts';
export { InputError } from './model/input-error.ts';
export type { CompressedLimb, State } from './model/rig.ts';
