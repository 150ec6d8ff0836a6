// The test poses as one clip. Each is taken from the bind pose, held, and left again.
import { quatd, vec3d } from 'wgpu-matrix';
import { looseAnatomyOf, type Anatomy } from '../humanoid/anatomy.ts';
import { buildOf } from '../humanoid/build.ts';
import { looseNodesOf, Poser } from '../humanoid/poser.ts';
import { testPosesFor, type TestPose } from '../humanoid/test-poses.ts';
import { clamp, smoothstep } from '../math/scalar.ts';
import { derived } from '../model/derived.ts';
import type { Document, Model } from '../model/document.ts';
import type { Clip, Track } from '../model/scene.ts';
import { LOCAL_PATHS, localOf, type Pose } from '../model/skeleton/pose.ts';

/** In seconds, for each pose. */
export const POSE_TIME = 2;
/** Of that, taking the pose and leaving it each last this long. */
const EASE_TIME = 0.7;
/** Keys on the way to a pose. Planted feet are exact at each. */
const STEPS = 12;

/** None, unless the character is a humanoid. */
export function testPosesOf(doc: Document): readonly TestPose[] {
  const body = looseAnatomyOf(doc);
  return body ? testPosesFor(body) : [];
}

/** When a pose is held. */
export const timeOfPose = (index: number): number => (index + 0.5) * POSE_TIME;

export const poseIndexAt = (doc: Document, time: number): number =>
  clamp(Math.floor(time / POSE_TIME), 0, testPosesOf(doc).length - 1);

/** It is played over the bind pose. */
export function testClipOf(doc: Document): Clip | undefined {
  const body = looseAnatomyOf(doc);
  return body && clipFor(doc.model, body);
}

const clipFor = derived((model: Model, body: Anatomy): Clip => {
  const build = buildOf(model, body);
  const times: number[] = [];
  const frames: Float64Array[] = [];
  testPosesFor(body).forEach(({ take, planted = [] }, index) => {
    const taken = new Poser(body);
    take(taken, build);
    const steps = Array.from({ length: STEPS }, (_, i) => (i + 1) / STEPS);
    const onTheWay = steps.map((step) => {
      const poser = new Poser(body);
      blendToward(taken.pose, smoothstep(step), poser.pose);
      poser.update();
      for (const side of planted) poser.plant(side);
      return poser.toLocals();
    });
    const start = index * POSE_TIME;
    times.push(start, ...steps.map((step) => start + step * EASE_TIME));
    times.push(...steps.map((step) => start + POSE_TIME - step * EASE_TIME).reverse());
    frames.push(body.skeleton.bindPose, ...onTheWay, ...onTheWay.toReversed());
  });
  const end = testPosesFor(body).length * POSE_TIME;
  const keyTimes = Float32Array.from([...times, end]);
  frames.push(body.skeleton.bindPose);
  const trackOf = (node: number, path: (typeof LOCAL_PATHS)[number]): Track => {
    const values = frames.flatMap((locals) => [...localOf(locals, node)[LOCAL_PATHS.indexOf(path)]]);
    return { node, path, interpolation: 'linear', times: keyTimes, values: Float32Array.from(values) };
  };
  const hips = body.nodes.hips!;
  const loose = looseNodesOf(body);
  const turning = [hips, ...body.joints.keys()].filter((node) => !loose.includes(node));
  const tracks = [
    trackOf(hips, 'translation'),
    ...turning.map((node) => trackOf(node, 'rotation')),
    ...loose.flatMap((node) => LOCAL_PATHS.map((path) => trackOf(node, path))),
  ];
  return { name: 'Test poses', start: 0, end, tracks };
});

function blendToward(target: Pose, amount: number, pose: Pose): void {
  pose.rotations.forEach((rotation, node) => {
    quatd.normalize(quatd.slerp(rotation, target.rotations[node], amount, rotation), rotation);
    vec3d.lerp(pose.translations[node], target.translations[node], amount, pose.translations[node]);
  });
}
