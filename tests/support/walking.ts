// A walk to retarget, and ways to read the result.
import { quatd, vec3d } from 'wgpu-matrix';
import { angleOf, rotationOf } from '../../src/math/rotation.ts';
import { DEGREE } from '../../src/math/scalar.ts';
import { playerOf } from '../../src/merge/clips/performer.ts';
import { open } from './gltf.ts';
import { jointsOf, skeletonGlb, walkBvh } from './people.ts';
import { misfit, motionOf } from './retargeting.ts';

export const [X, Y, Z] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
export const bvh = (text) => open(new TextEncoder().encode(text), 'walk.bvh');
export const person = (options = {}, joints = jointsOf(options)) => open(skeletonGlb(joints, options));
export const walk = await bvh(walkBvh());
export const walked = motionOf(walk, walk.clips[0]);

/** A joint's world matrix in the last clip. */
export const worldOf = ({ model, clips }, name, time) =>
  playerOf(model)(clips.at(-1), time).world[model.skeleton.names.findIndex((one) => one.endsWith(name))];
export const at = (doc, name, time) => worldOf(doc, name, time).slice(12, 15);
export const line = (doc, from, to, time) => vec3d.subtract(at(doc, to, time), at(doc, from, time));
export const turnBetween = (doc, a, b, time) =>
  angleOf(
    quatd.multiply(quatd.conjugate(rotationOf(worldOf(doc, a, time))), rotationOf(worldOf(doc, b, time))),
  ) / DEGREE;
export const heightOf = ({ model: { bounds } }) => bounds.max[1] - bounds.min[1];
export const fitOf = (doc, source = walked) => misfit(source, motionOf(doc, doc.clips.at(-1)), heightOf(doc));
export const atRest = (doc) => ({ ...doc, clips: [] });
export const snakeCase = (name) =>
  name
    .replace(/^(L|R)(?:eft|ight)(.*)/, '$2_$1')
    .replace('UpLeg', 'thigh')
    .replace(/^Leg/, 'calf')
    .replace('Hand', 'hand_')
    .toLowerCase();
