import { reflect, reflectAngles, reflectAxis, reflectVector } from '../../model/mesh/mirror-plane.ts';
import { nodeNamed, skeletonOf } from '../../model/skeleton/skeleton.ts';
import type { ConstraintKind } from '../kind.ts';
import { mirrorLimits, renameLimits } from '../limits/settings.ts';
import { chainGuides, goalHandle, goalMark, planeHandles } from './handles.ts';
import { ChainRun } from './run.ts';
import { chainParts, chainSchema, type Chain, type PlaneSettings } from './settings.ts';

const mapPlanes = (chain: Chain, change: (plane: PlaneSettings) => Partial<PlaneSettings>): Chain => ({
  ...chain,
  plane: { ...chain.plane, ...change(chain.plane) },
  subchains: chain.subchains.map((plane) => ({ ...plane, ...change(plane) })),
});

export const chainKind: ConstraintKind<Chain> = {
  label: 'IK chain',
  schema: chainSchema,
  keyable: /^(goal|rotation|hold|(plane|subchains\.\d+)\.(up|axis|roll))$/,

  mapNames(chain, rename) {
    const optional = (name: string | null): string | null => (name === null ? null : rename(name));
    const renamed = mapPlanes(chain, ({ upNode }) => ({ upNode: optional(upNode) }));
    return {
      ...renameLimits(renamed, rename),
      root: rename(chain.root),
      end: rename(chain.end),
      goalNode: optional(chain.goalNode),
      locked: chain.locked.map(rename),
      knee: chain.knee && { ...chain.knee, bone: rename(chain.knee.bone) },
      subchains: renamed.subchains.map((plane) => ({ ...plane, bone: rename(plane.bone) })),
      curves: chain.curves.map((curve) => ({ ...curve, bone: rename(curve.bone) })),
    };
  },

  links(chain, doc) {
    const { nodes, plane } = chainParts(chain, doc);
    const followed = [chain.goalNode, plane.mode === 'upVector' ? plane.upNode : null];
    return {
      moves: nodes,
      follows: followed.filter((name) => name !== null).map((name) => nodeNamed(skeletonOf(doc), name)),
    };
  },

  mirror(chain, mirror) {
    const inWorld = chain.goalNode === null && chain.follow === 'world';
    return {
      ...mapPlanes(mirrorLimits(chain), ({ space, up, axis, roll }) => ({
        up: (space === 'world' ? reflect : reflectVector)(mirror, up),
        axis: reflectAxis(mirror, axis),
        roll: 0 - roll,
      })),
      goal: chain.goal && (inWorld ? reflect : reflectVector)(mirror, chain.goal),
      rotation: chain.rotation && reflectAngles(mirror, chain.rotation),
      hinge: chain.hinge && reflectAxis(mirror, chain.hinge),
      knee: chain.knee && { ...chain.knee, axis: reflectAxis(mirror, chain.knee.axis) },
    };
  },

  bind(chain, setting) {
    const run = new ChainRun(chain, setting);
    const marks = [goalMark(run)];
    return {
      run,
      solve: (pose) => run.solve(pose),
      joints: () => run.joints(),
      marks: () => marks,
      handles: () => [goalHandle(run), ...planeHandles(run)],
      guides: (_, selected) => chainGuides(run, selected),
    };
  },
};
