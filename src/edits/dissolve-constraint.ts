// Deleting a constraint, with what it did left to the bones as keys.
import { quatd, vec3d } from 'wgpu-matrix';
import { isCorrective } from '../constraints/kinds.ts';
import { clipName, Evaluator } from '../evaluate/evaluate.ts';
import { angleOf, fromDegrees, toDegrees } from '../math/rotation.ts';
import { toTriple, type Triple } from '../math/types.ts';
import type { Document } from '../model/document.ts';
import type { Target } from '../model/keys.ts';
import { localOf } from '../model/skeleton/pose.ts';
import { nodeNamed, parentUnit, skeletonOf } from '../model/skeleton/skeleton.ts';
import { constraintNamed, deleteConstraint, keysConstraint } from './constraints.ts';
import type { Edit } from './edit.ts';
import {
  clipComparer,
  glanceTimes,
  requireAllKeyed,
  riggedSources,
  sizeOf,
  STILL,
  withMotionKept,
} from './keep-motion.ts';
import type { Keeping, RiggedSource } from './keep-motion.ts';
import { fieldValue } from './keys.ts';

/** Each clip is looked at in this many steps, to see which bones need keys. */
const STEPS = 24;

/** What a constraint adds to one node's local transform. */
interface Effect {
  /** In metres. */
  readonly shift: Float64Array;
  readonly turn: Float64Array;
  readonly stretch: Triple;
}

function effectsOf(
  doc: Document,
  name: string,
): (source: RiggedSource, time: number) => (node: number) => Effect {
  const evaluator = new Evaluator(doc);
  return (source, time) => {
    const pose = evaluator.beforeConstraints(source, time);
    const own = evaluator.constraints.findIndex(({ live }) => live.name === name);
    for (let i = 0; i < own; i++) evaluator.constraints[i].solver.solve(pose);
    const given = pose.locals.slice();
    evaluator.constraints[own].solver.solve(pose);
    return (node) => {
      const [translation, rotation, scale] = localOf(given, node);
      return {
        shift: vec3d.scale(
          vec3d.subtract(pose.translations[node], translation),
          parentUnit(skeletonOf(doc), node),
        ),
        turn: quatd.multiply(quatd.inverse(rotation), pose.rotations[node]),
        stretch: toTriple(pose.scales[node].map((part, k) => (scale[k] === 0 ? 1 : part / scale[k]))),
      };
    };
  };
}

/** Corrective joints are part of the skin, and simply go. */
export const dissolveConstraint =
  (name: string): Edit =>
  (before) => {
    const after = deleteConstraint(name)(before);
    if (after === before || isCorrective(constraintNamed(before, name))) return after;
    requireAllKeyed(before);
    const skeleton = skeletonOf(before);
    const effectsAt = effectsOf(before, name);
    const least = STILL / 10;

    const keepingFor = (source: RiggedSource): Keeping => {
      const changed = new Map<string, Target>();
      for (const time of glanceTimes(before, source, STEPS)) {
        const effectOn = effectsAt(source, time);
        skeleton.names.forEach((bone, node) => {
          const { shift, turn, stretch } = effectOn(node);
          const sizes = {
            translation: vec3d.length(shift) / sizeOf(before),
            rotation: angleOf(turn),
            scale: vec3d.distance(stretch, [1, 1, 1]),
          };
          for (const [field, size] of Object.entries(sizes))
            if (size > least) changed.set(`${field} ${bone}`, { owner: 'bone', name: bone, field });
        });
      }
      const targets = [...changed.values()];
      const isReplaced = (track: Target): boolean =>
        track.owner === 'bone' && changed.has(`${track.field} ${track.name}`);
      return {
        source,
        targets,
        replaced: before.rig.keys.filter(
          (track) =>
            track.clip === clipName(before, source) && (keysConstraint(track, name) || isReplaced(track)),
        ),
        valuesAt(time, near) {
          const effectOn = effectsAt(source, time);
          return targets.map((target, f) => {
            const { shift, turn, stretch } = effectOn(nodeNamed(skeleton, target.name));
            const old = fieldValue(before, { source, time }, target) as Triple;
            if (target.field === 'translation') return toTriple(vec3d.add(old, shift));
            if (target.field === 'scale') return toTriple(vec3d.multiply(old, stretch));
            return toDegrees(quatd.multiply(fromDegrees(old), turn), (near?.[f] ?? old) as Triple);
          });
        },
      };
    };
    const keepings = riggedSources(before)
      .filter(clipComparer(before, after, STEPS))
      .map(keepingFor);
    return withMotionKept(
      before,
      after,
      keepings.filter(({ targets }) => targets.length > 0),
    );
  };
