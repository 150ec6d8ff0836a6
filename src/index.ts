// The library. What is exported here keeps working in every later release.
export { LimbPlayer, compressedBytes } from './constraints/limb/codec.ts';
export { compressLimb, type LimbMotion } from './constraints/limb/fit.ts';
export type { CompressedLimb } from './model/rig.ts';
