// A path constraint as it is saved, with its slot: `parent`, `up`, `paths` and `visible`.
import * as z from 'zod/mini';
import { COMMON, fraction, number, orElse, orNull, triple } from '../schema.ts';

const knotSchema = z.strictObject({
  at: triple,
  in: orElse(triple, [0, 0, 0]),
  out: orElse(triple, [0, 0, 0]),
  corner: orElse(z.boolean(), false),
});

export const pathSchema = z.strictObject({
  kind: z.literal('path'),
  ...COMMON,
  bones: z.array(z.strictObject({ bone: z.string(), roll: orElse(number, 0) })).check(z.minLength(1)),
  carryHead: orElse(z.boolean(), false),
  parent: orNull(z.string()),
  up: orElse(triple, [0, 1, 0]),
  paths: z.array(
    z.strictObject({
      name: orElse(z.string(), 'Path'),
      closed: orElse(z.boolean(), false),
      knots: z.array(knotSchema).check(z.minLength(2)),
    }),
  ),
  visible: orElse(z.nullable(z.string()), 'Path'),
  positionMode: orElse(z.enum(['fixed', 'percent']), 'percent'),
  position: orElse(number, 0),
  spacingMode: orElse(z.enum(['length', 'fixed', 'percent', 'proportional']), 'length'),
  spacing: orElse(number, 0),
  rotateMode: orElse(z.enum(['tangent', 'chain', 'chainScale']), 'chain'),
  rotateOffset: orElse(number, 0),
  twist: orElse(number, 0),
  rotateMix: orElse(fraction, 1),
  translateMix: orElse(fraction, 1),
  linkMixes: orElse(z.boolean(), true),
});

export type PathConstraint = z.output<typeof pathSchema>;
export type Path = PathConstraint['paths'][number];
export type Knot = z.output<typeof knotSchema>;
