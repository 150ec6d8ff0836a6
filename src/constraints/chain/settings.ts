// An IK chain as it is saved. docs/rig-files.md describes each field.
import * as z from 'zod/mini';
import { bonesOf } from '../../model/skeleton/bones.ts';
import type { Document } from '../../model/document.ts';
import { InputError } from '../../model/input-error.ts';
import { lineage, nodeNamed, skeletonOf } from '../../model/skeleton/skeleton.ts';
import { checkLimits, limitsSchema } from '../limits/settings.ts';
import { COMMON, fraction, number, orElse, orNull, triple } from '../schema.ts';
import { kneeOf } from './find-knee.ts';
import type { ChainLayout } from './posed-chain.ts';

/** A bend curve's values stay within this, either side of 0. */
export const CURVE_RANGE = 2;

const PLANE = {
  mode: orElse(z.enum(['free', 'default', 'preferredAxis', 'upVector']), 'free'),
  space: orElse(z.enum(['world', 'root', 'clip']), 'world'),
  up: orElse(triple, [0, 0, 0]),
  upNode: orNull(z.string()),
  axis: orElse(triple, [0, 0, 1]),
  roll: orElse(number, 0),
};

export const planeSchema = z.strictObject(PLANE);

const curvePoints = z
  .array(z.tuple([fraction, z.number().check(z.gte(-CURVE_RANGE), z.lte(CURVE_RANGE))]))
  .check(
    z.minLength(1),
    z.refine((points) => points.every(([x], i) => i === 0 || x > points[i - 1][0]), 'x must ascend'),
  );

export const chainSchema = z.strictObject({
  kind: z.literal('chain'),
  ...COMMON,
  root: z.string(),
  end: z.string(),
  tip: orElse(z.enum(['head', 'tail']), 'head'),
  locked: orElse(z.array(z.string()), []),
  follow: orElse(z.enum(['world', 'clip']), 'world'),
  goalNode: orNull(z.string()),
  goal: orNull(triple),
  hold: orElse(z.boolean(), false),
  rotation: orNull(triple),
  plane: z.prefault(planeSchema, {}),
  subchains: orElse(z.array(z.strictObject({ bone: z.string(), ...PLANE })), []),
  flat: orElse(z.boolean(), false),
  hinge: orNull(triple),
  knee: orNull(z.strictObject({ bone: z.string(), axis: triple })),
  curves: orElse(z.array(z.strictObject({ bone: z.string(), points: curvePoints })), []),
  limits: limitsSchema,
});

export type Chain = z.output<typeof chainSchema>;
export type PlaneSettings = z.output<typeof planeSchema>;

export interface ChainParts extends ChainLayout {
  /** The names of all the bones that can turn, from the chain's first, whatever the subchains. */
  readonly names: readonly string[];
  /** The plane of the last subchain, which is the one that is solved, and its path in the chain. */
  readonly plane: PlaneSettings;
  readonly planePath: string;
}

export function chainParts(chain: Chain, doc: Document): ChainParts {
  const skeleton = skeletonOf(doc);
  const all = lineage(skeleton, nodeNamed(skeleton, chain.root), nodeNamed(skeleton, chain.end));
  const names = all.slice(0, chain.tip === 'head' ? -1 : undefined).map((node) => skeleton.names[node]);
  if (names.length === 0)
    throw new InputError(
      `"${chain.name}" needs its first bone, "${chain.root}", to be above "${chain.end}".`,
    );
  const inner = [...chain.locked, ...[...chain.subchains, ...chain.curves].map(({ bone }) => bone)];
  const stray = inner.find((name) => !names.includes(name));
  if (stray !== undefined)
    throw new InputError(`"${chain.name}" names "${stray}", which is not in that chain.`);
  checkLimits(chain, [...names, chain.end]);

  const starts = chain.subchains.map(({ bone }) => names.indexOf(bone));
  const first = Math.max(0, ...starts);
  const subchain = starts.indexOf(first);
  const layout = {
    nodes: all.slice(first),
    pivots: names.slice(first).flatMap((name, i) => (i > 0 && chain.locked.includes(name) ? [] : [i])),
    tip: (chain.tip === 'tail' && bonesOf(doc).byName.get(chain.end)?.localTail) || [0, 0, 0],
  };
  return {
    ...layout,
    names,
    knee: kneeOf(chain, doc, layout),
    plane: chain.subchains[subchain] ?? chain.plane,
    planePath: subchain < 0 ? 'plane' : `subchains.${subchain}`,
  };
}
