// Turns a bone with a control, or with another bone.
import { quatd } from 'wgpu-matrix';
import * as z from 'zod/mini';
import { fromDegrees, toDegrees } from '../math/rotation.ts';
import type { Triple } from '../math/types.ts';
import { reflectAngles } from '../model/mesh/mirror-plane.ts';
import { updateWorld, type Pose } from '../model/skeleton/pose.ts';
import { nodeNamed, skeletonOf } from '../model/skeleton/skeleton.ts';
import type { Skeleton } from '../model/document.ts';
import { strengthOf, type ConstraintKind } from './kind.ts';
import { nodeOptions } from './field-options.ts';
import { COMMON, orElse, triple } from './schema.ts';
import { turnOf, turnToward } from './space.ts';

export const orientationSchema = z.strictObject({
  kind: z.literal('orientation'),
  ...COMMON,
  bone: z.string(),
  target: z.string(),
  offset: orElse(triple, [0, 0, 0]),
});

export type Orientation = z.output<typeof orientationSchema>;

/** The offset at which following `target` leaves `bone` as it is in `pose`. */
export function offsetBetween(skeleton: Skeleton, pose: Pose, bone: string, target: string): Triple {
  const [own, followed] = [bone, target].map((name) => turnOf(skeleton, pose, nodeNamed(skeleton, name)));
  return toDegrees(quatd.multiply(quatd.conjugate(followed), own));
}

const NO_MARKS = [] as const;
const wanted = quatd.create();
const offset = quatd.create();

export const orientationKind: ConstraintKind<Orientation> = {
  label: 'Orientation',
  schema: orientationSchema,
  keyable: /^offset$/,
  steers: ({ bone }) => bone,
  mapNames: (old, rename) => ({ ...old, bone: rename(old.bone), target: rename(old.target) }),
  mirror: (old, plane) => ({ ...old, offset: reflectAngles(plane, old.offset) }),
  links: ({ bone, target }, doc) => ({
    moves: [nodeNamed(skeletonOf(doc), bone)],
    follows: [nodeNamed(skeletonOf(doc), target)],
  }),

  bind(live, { doc }) {
    const skeleton = skeletonOf(doc);
    const bone = nodeNamed(skeleton, live.bone);
    const target = nodeNamed(skeleton, live.target);
    return {
      solve(pose) {
        if (strengthOf(live) === 0) return;
        quatd.multiply(turnOf(skeleton, pose, target, wanted), fromDegrees(live.offset, offset), wanted);
        turnToward(skeleton, pose, bone, wanted, strengthOf(live));
        updateWorld(pose, bone);
      },
      marks: () => NO_MARKS,
      handles: () => [],
      guides: (pose, selected) =>
        selected
          ? [
              {
                points: [bone, target].map((node) => pose.world[node].slice(12, 15)),
                tone: 'accent',
                dashed: true,
              },
            ]
          : [],
      groups: (pose) => [
        {
          title: `Turns ${live.bone}`,
          fields: [
            {
              type: 'choice',
              label: 'With',
              path: 'target',
              options: nodeOptions(doc),
              redefines: /^offset$/,
              change: (to: string) => ({
                set: { target: to, offset: offsetBetween(skeleton, pose, live.bone, to) },
              }),
            },
            { type: 'vector', label: 'Offset (°)', path: 'offset', step: 1 },
          ],
        },
      ],
    };
  },
};
