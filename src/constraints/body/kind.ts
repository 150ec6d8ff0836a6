import type { ConstraintKind } from '../kind.ts';
import { bodyGuides, bodyHandles, bodyMarks } from './describe.ts';
import { rolesOf } from './figure.ts';
import { BodyRun } from './run.ts';
import { bodySchema, type Body } from './settings.ts';

export const bodyKind: ConstraintKind<Body> = {
  label: 'Full body',
  schema: bodySchema,
  keyable: /^(effectors\.\w+\.\w+|handPullHips\.\w+|gravity|floorContact|floor)$/,
  mapNames: (body) => body,
  links: (_, doc) => ({ moves: [rolesOf(doc).hips], follows: [] }),

  bind(live, { doc }) {
    const run = new BodyRun(live, doc);
    const effectors = Object.values(run.figure.effectors);
    return {
      solve(pose) {
        run.solve(pose);
        for (const effector of effectors) effector.noteSolved(pose);
      },
      marks: bodyMarks(run),
      handles: (pose) => bodyHandles(run, pose),
      guides: (pose) => bodyGuides(run, pose),
      run,
    };
  },
};
