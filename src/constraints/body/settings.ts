// Full-body control as it is saved. docs/rig-files.md describes each field.
import * as z from 'zod/mini';
import { SIDES, type Side } from '../../model/roles.ts';
import { limitsSchema } from '../limits/settings.ts';
import { COMMON, fraction, number, orElse, orNull, triple } from '../schema.ts';

const PAIRED = ['Shoulder', 'Elbow', 'Wrist', 'Knee', 'Ankle'] as const;

export type EffectorName = 'hips' | 'chest' | 'head' | `${Side}${(typeof PAIRED)[number]}`;

export const EFFECTORS: readonly EffectorName[] = [
  'hips',
  'chest',
  'head',
  ...PAIRED.flatMap((part) => SIDES.map((side) => `${side}${part}` as const)),
];

const effectorSchema = z.strictObject({
  position: orNull(triple),
  rotation: orNull(triple),
  reachT: orElse(fraction, 0),
  reachR: orElse(fraction, 0),
  pull: orElse(fraction, 0),
  resist: orElse(fraction, 0),
});

const effectors = Object.fromEntries(
  EFFECTORS.map((name) => [name, z.prefault(effectorSchema, {})]),
) as Record<EffectorName, z.ZodMiniPrefault<typeof effectorSchema>>;

const perHand = z.union([
  z.strictObject({ left: orElse(fraction, 1), right: orElse(fraction, 1) }),
  z.pipe(
    fraction,
    z.transform((both) => ({ left: both, right: both })),
  ),
]);

export const bodySchema = z.strictObject({
  kind: z.literal('body'),
  ...COMMON,
  effectors: z.prefault(z.strictObject(effectors), {}),
  handPullHips: z.prefault(perHand, {}),
  gravity: orElse(fraction, 0),
  balance: orElse(z.boolean(), false),
  floorContact: orElse(z.boolean(), false),
  floor: orElse(number, 0),
  limits: limitsSchema,
});

export type Body = z.output<typeof bodySchema>;
export type EffectorSettings = z.output<typeof effectorSchema>;
