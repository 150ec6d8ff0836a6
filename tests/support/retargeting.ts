// Measures a retargeted clip against its source, from the posed joints alone.
import { vec3d } from 'wgpu-matrix';
import { recognize } from '../../src/humanoid/recognize.ts';
import { angleBetween } from '../../src/math/direction.ts';
import { performerOf, playerOf } from '../../src/merge/clips/performer.ts';

import { openPath } from '../../src/cli/files.ts';
import { borrowClips } from '../../src/merge/borrow-clips.ts';
import { corpusPath } from './shared.ts';

const FPS = 60;
const LIMBS = ['left', 'right'].flatMap((side) =>
  ['UpperArm LowerArm', 'LowerArm Hand', 'UpperLeg LowerLeg', 'LowerLeg Foot'].map((pair) =>
    pair.split(' ').map((part) => side + part),
  ),
);
/** A joint is planted while it stays within this share of the leg's length, for at least this many seconds. */
const PLANTED = { within: 0.005, seconds: 0.15 };

/** The joints of a clip by role, frame by frame, turned so that the character faces +Z at rest. */
export function motionOf(doc, clip) {
  const { nodes } = recognize(performerOf(doc));
  const { bindWorld } = doc.model.skeleton;
  const rest = (role) => bindWorld[nodes[role]].slice(12, 15);
  const [x, , z] = vec3d.subtract(rest('leftUpperLeg'), rest('rightUpperLeg'));
  const facing = (point) => vec3d.rotateY(point, [0, 0, 0], Math.atan2(z, x));
  const play = playerOf(doc.model);
  const frames = Array.from({ length: Math.floor((clip.end - clip.start) * FPS) + 1 }, (_, i) => {
    const { world } = play(clip, clip.start + i / FPS);
    const roles = Object.entries(nodes).filter(([, node]) => node !== undefined);
    return Object.fromEntries(roles.map(([role, node]) => [role, facing(world[node].slice(12, 15))]));
  });
  const leg =
    vec3d.distance(rest('leftUpperLeg'), rest('leftLowerLeg')) +
    vec3d.distance(rest('leftLowerLeg'), rest('leftFoot'));
  return { frames, leg };
}

/** The worst angle of a limb in degrees, and the furthest that a planted ankle or toe slides, as a share of `height`. */
export function misfit(source, result, height) {
  const direction = (frame, [from, to]) => vec3d.subtract(frame[to], frame[from]);
  let [angle, slide, plants] = [0, 0, 0];
  source.frames.forEach((frame, i) => {
    for (const limb of LIMBS)
      angle = Math.max(angle, angleBetween(direction(frame, limb), direction(result.frames[i], limb)));
  });
  for (const role of ['leftFoot', 'rightFoot', 'leftToes', 'rightToes']) {
    if (!source.frames[0][role] || !result.frames[0][role]) continue;
    const [path, own] = [source, result].map(({ frames }) => frames.map((frame) => frame[role]));
    for (let start = 0, end = 0; start < path.length; start = end) {
      while (end < path.length && vec3d.distance(path[end], path[start]) <= PLANTED.within * source.leg)
        end++;
      if (end - start <= PLANTED.seconds * FPS) continue;
      plants++;
      for (const [x, , z] of own.slice(start, end))
        slide = Math.max(slide, Math.hypot(x - own[start][0], z - own[start][2]) / height);
    }
  }
  return { angle: (angle * 180) / Math.PI, slide, plants };
}

const FIVE = [
  'Knight.glb',
  'Mannequiny.glb',
  'Godette.vrm',
  'AnimationLibrary_Godot_Standard.gltf',
  'Mannequin-mixamo-names-cm.glb',
];

/** One row for each chosen clip of five corpus characters on each of the others. One that has no clips passes on those of the second. */
export async function amongFive(choose = (clips) => clips) {
  const docs = await Promise.all(FIVE.map((name) => openPath(corpusPath(name))));
  return docs.flatMap((doc) => {
    const whole = doc.clips.length > 0 ? doc : borrowClips(doc, docs[1]).doc;
    const source = { ...whole, clips: choose(whole.clips) };
    const motions = source.clips.map((clip) => motionOf(source, clip));
    return docs
      .filter((target) => target !== doc)
      .flatMap((target) => {
        const { doc: result, sliding } = borrowClips({ ...target, clips: [] }, source);
        const height = target.model.bounds.max[1] - target.model.bounds.min[1];
        return result.clips.map((clip, i) => ({
          from: doc.model.name,
          to: target.model.name,
          clip: clip.name,
          isReported: sliding.includes(clip.name),
          ...misfit(motions[i], motionOf(result, clip), height),
        }));
      });
  });
}
